package rollout_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

func forBothPolicies(b *testing.B, run func(*testing.B, configv1alpha1.ControllerConfiguration)) {
	b.Run("without-block", func(b *testing.B) { run(b, withoutBlock()) })
	b.Run("with-block", func(b *testing.B) { run(b, withBlock()) })
}

func median[T int | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func requireKept(b *testing.B, referee *referee) {
	b.Helper()
	for promise, violation := range referee.broken {
		b.Errorf("promise %d is broken: %s", promise, violation)
	}
}

// BenchmarkSixtyDays reports what 250 shoots of five minors go through with a release a day, half of them flawed.
// Run it with -benchtime=1x.
func BenchmarkSixtyDays(b *testing.B) {
	forBothPolicies(b, func(b *testing.B, config configv1alpha1.ControllerConfiguration) {
		for b.Loop() {
			st := newStory(1, newWorld(config, manager, linux, images.CSIDriverDisk, sidecar), 250, 32, 33, 34, 35, 36)
			st.releaseEvery, st.referee.sweep = day, 5*time.Minute
			st.run(2*day, false)
			st.run(58*day, true)
			requireKept(b, st.referee)

			hurt, good, halted := map[string]int{}, 0, 0
			var longest, stranded time.Duration
			for image, kind := range st.kinds {
				history := st.referee.history(image)
				hurt[kind], longest = max(hurt[kind], len(history.hurt)), max(longest, history.longestHurt)
				stranded = max(stranded, history.longestStranded)
				if kind == "good" {
					good++
					if !st.verdicts.Records[image].Halted.IsZero() {
						halted++
					}
				}
			}
			var proofs []time.Duration
			for key, trial := range st.referee.trials {
				if st.kinds[key.image] == "good" && trial.untilProof > 0 {
					proofs = append(proofs, trial.untilProof)
				}
			}
			b.ReportMetric(float64(hurt["bad"]), "most-hurt-by-bad")
			b.ReportMetric(float64(hurt["late"]), "most-hurt-by-late")
			b.ReportMetric(float64(hurt["partly bad"]), "most-hurt-by-partly-bad")
			b.ReportMetric(longest.Minutes(), "longest-broken-minutes")
			b.ReportMetric(stranded.Minutes(), "longest-without-way-back-minutes")
			b.ReportMetric(median(proofs).Hours(), "median-proof-hours")
			b.ReportMetric(slices.Max(proofs).Hours(), "longest-proof-hours")
			b.ReportMetric(float64(good), "good-images")
			b.ReportMetric(float64(halted), "good-images-halted")
		}
	})
}

// BenchmarkOneRelease reports the medians of 20 runs in which a minor of 90 shoots gets a new cloud-controller-manager.
// Two in a hundred shoots have expired credentials. Run it with -benchtime=1x.
func BenchmarkOneRelease(b *testing.B) {
	const runs, minor = 20, release.Minor(34)
	forBothPolicies(b, func(b *testing.B, config configv1alpha1.ControllerConfiguration) {
		offer := func(run uint64, flaw flaw) (*story, string) {
			st := newStory(run, newWorld(config, manager), 90, minor)
			st.referee.sweep = 5 * time.Minute
			st.run(st.verdicts.Policy.Soak+time.Hour+time.Duration(st.chance.Int64N(int64(day))), false)
			chance := rand.New(rand.NewPCG(run, 2))
			for _, s := range st.shoots {
				s.expired = chance.IntN(50) == 0
			}
			return st, st.offer(manager, 1, flaw, minor)
		}
		for b.Loop() {
			var bad, late []int
			var broken, arrival []time.Duration
			halted := 0
			for run := range uint64(runs) {
				st, image := offer(run, atOnce)
				st.run(6*time.Hour, false)
				bad, broken = append(bad, st.hurt(image)), append(broken, st.referee.history(image).longestHurt)

				st, image = offer(run, after(3*time.Hour))
				st.run(12*time.Hour, false)
				late = append(late, st.hurt(image))

				st, image = offer(run, nil)
				begin := st.now
				for len(st.running(image)) < len(st.shoots) && st.now.Sub(begin) < 3*day {
					st.run(5*time.Minute, false)
				}
				if arrival = append(arrival, st.now.Sub(begin)); st.state(manager, minor, image) == rollout.Halted {
					halted++
				}
				requireKept(b, st.referee)
			}
			b.ReportMetric(float64(median(bad)), "hurt-by-bad")
			b.ReportMetric(median(broken).Minutes(), "broken-minutes")
			b.ReportMetric(float64(median(late)), "hurt-by-late")
			b.ReportMetric(median(arrival).Hours(), "hours-to-all")
			b.ReportMetric(float64(halted), "runs-with-good-halted")
		}
	})
}
