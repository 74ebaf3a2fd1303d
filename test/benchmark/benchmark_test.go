//go:build linux

package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	. "github.com/onsi/gomega/gstruct"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func TestBenchmark(t *testing.T) { Run(t, "Benchmark") }

// These specs check the instrument on two shoots. They set no bound on time or memory.
var _ = Describe("The benchmark", Ordered, func() {
	var (
		program Program
		output  string
	)
	start := func(env ...string) *gexec.Session {
		GinkgoHelper()
		output = GinkgoT().TempDir()
		return program.Start(append([]string{"SHOOTS=2", "PEER=", "PROFILE=", "REUSE_KEYS=", "UNRELATED_SECRETS=", "ROLLOUTS=", "PLAIN_LISTS="}, env...), "-output-dir", output)
	}

	BeforeAll(func() { program = Compile("../benchmark") })

	It("writes its figures and profiles, and says that keys were reused", func() {
		session := start("REUSE_KEYS=1", "PROFILE=1", "UNRELATED_SECRETS=10", "ROLLOUTS=1", "PLAIN_LISTS=1")
		Eventually(session).Should(gexec.Exit(0))
		Expect(session).To(gbytes.Say("2 shoots, 10 unrelated Secrets"))
		Expect(session).To(gbytes.Say("Keys were made beforehand"))
		Expect(filepath.Glob(filepath.Join(output, "*.pprof"))).To(HaveLen(10))

		content, err := os.ReadFile(filepath.Join(output, "bench.json"))
		Expect(err).NotTo(HaveOccurred())
		var figures any
		Expect(json.Unmarshal(content, &figures)).To(Succeed())
		phase := func(writes OmegaMatcher) OmegaMatcher {
			return MatchAllKeys(Keys{
				"seconds":          BeNumerically(">", 0),
				"cpuMsPerShoot":    BeNumerically(">=", 0), // The kernel counts in steps of 10 ms.
				"requestsPerShoot": BeNumerically(">", 0),
				"writesPerShoot":   writes,
				"allocMiBPerShoot": BeNumerically(">", 0),
				"shootsWithError":  BeZero(),
			})
		}
		Expect(figures).To(MatchAllKeys(Keys{
			"shoots":            BeEquivalentTo(2),
			"peakRSSMiB":        BeNumerically(">", 0),
			"restartPeakRSSMiB": BeNumerically(">", 0),
			"create":            phase(BeNumerically(">", 10)),
			"noChange":          phase(BeEquivalentTo(3)),
			"rollout": MatchAllKeys(Keys{
				"held":    phase(BeNumerically(">", 3)), // One of the two shoots becomes a canary in this phase.
				"moved":   phase(BeNumerically(">=", 3)),
				"watched": phase(BeNumerically("<=", 1)),
			}),
		}))
	})

	DescribeTable("writes no result", func(setting string, exitCode int, message string) {
		session := start(setting)
		Eventually(session).Should(gexec.Exit(exitCode))
		Expect(session.Err).To(gbytes.Say(message))
		Expect(os.ReadDir(output)).To(BeEmpty())
	},
		Entry("for no shoots", "SHOOTS=0", 2, "SHOOTS=0: give a whole number of 1 or more"),
		Entry("for an unclear switch", "REUSE_KEYS=perhaps", 2, "REUSE_KEYS=perhaps: give 1 or 0"),
		Entry("for a peer that ends", `PEER=echo "metrics at $METRICS_ADDRESS"`, 1, `(?s)measuring the peer: .*metrics at 127\.0\.0\.1:\d+`),
	)
})
