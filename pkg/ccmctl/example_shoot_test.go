package ccmctl_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("example/shoot.yaml renders",
	func(flag string) {
		result := ccmctl("render", "-f", "../../example/shoot.yaml", flag)

		Expect(result.Code).To(BeZero(), result.Stderr)
		Expect(result.Stdout).To(ContainSubstring("hostProcess: true"))
	},
	Entry("in owner mode", "--add-on=false"),
	Entry("in add-on mode", "--add-on=true"),
)
