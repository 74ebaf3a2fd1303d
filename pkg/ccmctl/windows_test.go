package ccmctl_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("render advises a Shoot with Windows", func(flags ...string) {
	example, err := os.ReadFile("../../example/shoot.yaml")
	Expect(err).NotTo(HaveOccurred())
	render := func(shoot string) outcome {
		return ccmctlWithStdin(shoot, append([]string{"render", "-f", "-"}, flags...)...)
	}

	Expect(render(string(example))).To(And(
		HaveField("Stdout", ContainSubstring("apiVersion: admissionregistration.k8s.io/v1beta1\nkind: MutatingAdmissionPolicy\n")),
		HaveField("Stderr", Not(ContainSubstring("Warning: spec."))),
	))

	careless := strings.Replace(string(example), "MutatingAdmissionPolicy: true", "MutatingAdmissionPolicy: false", 1) +
		"  hibernation: {schedules: [{start: 0 20 * * *}]}\n"
	Expect(render(careless)).To(And(
		HaveField("Code", 0), HaveField("Stdout", Not(ContainSubstring("kind: MutatingAdmissionPolicy"))),
		HaveField("Stderr", And(ContainSubstring("Warning: spec.kubernetes: without MutatingAdmissionPolicy"), ContainSubstring("Warning: spec.hibernation.schedules: "))),
	))
},
	Entry("in owner mode"),
	Entry("in add-on mode", "--add-on"),
)
