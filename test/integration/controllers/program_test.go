package controllers_test

import (
	"encoding/json"
	"net/http"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	eventsv1 "k8s.io/api/events/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func fetch(address, path string) (string, error) {
	body, err := sandbox.Get(ctx, http.DefaultClient, "http://"+address+path)
	return string(body), err
}

func lease(name string) func() (*coordinationv1.Lease, error) {
	return Getter[coordinationv1.Lease](seed.Client, sandbox.ExtensionNamespace, name)
}

func startLeader() {
	GinkgoHelper()
	useExtension(sandbox.ExtensionOptions{LeaderElection: true})
	Eventually(lease("gardener-extension-azure-cloud-provider-leader-election")).Should(HaveField("Spec.HolderIdentity", HaveValue(Not(BeEmpty()))))
}

var _ = Describe("The program", func() {
	It("leads, answers its probes and keeps the heartbeat", func() {
		startLeader()
		Eventually(lease("gardener-extension-heartbeat")).Should(HaveField("Spec.HolderIdentity", HaveValue(Equal("gardener-extension-azure-cloud-provider"))))
		Expect(fetch(extension.HealthAddress, "/healthz")).To(Equal("ok"))
		Expect(fetch(extension.HealthAddress, "/readyz")).To(Equal("ok"))
	})

	It("serves profiles only when asked to", func() {
		const path = "/debug/pprof/heap?debug=1"
		useExtension(sandbox.ExtensionOptions{})
		Expect(fetch(extension.MetricsAddress, path)).Error().To(MatchError(ContainSubstring("404")))

		useExtension(sandbox.ExtensionOptions{Args: []string{"--enable-profiling=true"}})
		Expect(fetch(extension.MetricsAddress, path)).To(HavePrefix("heap profile"))
	})

	Context("as a second replica that may not read a resource", func() {
		var (
			replica *sandbox.Extension
			denying *sandbox.Proxy
		)
		probe := func(path string) (string, error) { return fetch(replica.HealthAddress, path) }
		launchWithout := func(resource string) {
			GinkgoHelper()
			startLeader()
			denying = Must(seed.StartProxy())
			denying.SetHooks(sandbox.Hooks{Before: func(r sandbox.Request) int {
				if r.Resource == resource {
					return http.StatusForbidden
				}
				return 0
			}})
			replica = Must(seed.LaunchExtension(ctx, sandbox.ExtensionOptions{Kubeconfig: denying.Kubeconfig, LeaderElection: true}))
			DeferCleanup(replica.Stop)
			Eventually(probe).WithArguments("/healthz").Should(Equal("ok"))
		}

		DescribeTable("is not ready until it may",
			func(resource string) {
				launchWithout(resource)
				readiness := func() error {
					_, err := probe("/readyz")
					return err
				}
				Consistently(readiness, "500ms", "100ms").Should(MatchError(ContainSubstring("500 Internal Server Error")))

				denying.SetHooks(sandbox.Hooks{})
				Eventually(readiness).Should(Succeed())
			},
			Entry("ControlPlanes", "controlplanes"),
			Entry("Extensions", "extensions"),
			Entry("Clusters", "clusters"),
		)

		It("says why, and ends when it is told to", func() {
			launchWithout("clusters")
			Eventually(replica.Log).Should(ContainSubstring("failed to list *v1alpha1.Cluster"))

			replica.Stop()
			Expect(replica.State().ExitCode()).To(BeZero())
		})
	})

	It("leaves finished shoots alone when it starts", func() {
		finished := newFixture("1.24.3")
		reconcile(finished)

		proxy.Reset()
		useExtension(sandbox.ExtensionOptions{})
		reconcile(newFixture("1.24.3"))
		Expect(written(finished)).To(BeEmpty())
	})

	It("with --ignore-operation-annotation follows each change unasked, and then rests", func() {
		f := newFixture("1.31.4")
		reconcile(f)
		status := func() shootv1alpha1.Status { return statusOf(Must(f.ControlPlane().Get(ctx))) }
		upgrade := func(version string) {
			GinkgoHelper()
			f.Shoot.Spec.Kubernetes.Version = version
			Expect(f.Sync(ctx)).To(Succeed())
		}
		rests := func(g Gomega) {
			proxy.Reset()
			g.Consistently(func() []string { return written(f) }).WithTimeout(time.Second).Should(BeEmpty())
		}

		By("starting after a change")
		upgrade("1.32.1")
		useExtension(sandbox.ExtensionOptions{Args: []string{"--ignore-operation-annotation=true"}})
		Eventually(status).Should(HaveField("Kubernetes", "1.32.1"))
		Eventually(rests).Should(Succeed())

		By("changing the ControlPlane")
		Expect(seed.WaitApplied(ctx, f.Namespace, seedResource)).To(Succeed())
		generation := ccm(f).Generation
		Change(seed.Client, f.Namespace, f.Shoot.Name, func(controlPlane *extensionsv1alpha1.ControlPlane) { controlPlane.Spec.Region = "northeurope" })
		Eventually(ccm).WithArguments(f).ShouldNot(HaveField("Generation", generation))
		// The new cloud config is in another ManagedResource, and may be applied after the Deployment that mounts it.
		Expect(seed.WaitApplied(ctx, f.Namespace, configResource)).To(Succeed())
		Expect(string(mounted(f, "cloud-provider-config").Data["cloudprovider.conf"])).To(ContainSubstring("northeurope"))

		By("changing the Cluster, to a version that is refused and then to a good one")
		upgrade("1.99.0")
		Eventually(status).Should(HaveField("Refusal", "NoImage"))
		Eventually(rests).Should(Succeed())
		upgrade("1.33.1")
		Eventually(status).Should(And(HaveField("Kubernetes", "1.33.1"), HaveField("Refusal", "")))

		By("changing the Cluster of a shoot that has left the seed")
		Eventually(rests).Should(Succeed())
		f.MarkMigrating()
		Must(f.ControlPlane().Migrate(ctx))
		Eventually(resourceNames(f)).Should(BeEmpty())
		upgrade("1.34.1")
		Consistently(resourceNames(f)).WithTimeout(time.Second).Should(BeEmpty())
		Expect(f.ControlPlane().Delete(ctx)).To(Succeed())
	})

	DescribeTable("does not start on a wrong file",
		func(options func() sandbox.ExtensionOptions, message string) {
			process := Must(seed.LaunchExtension(ctx, options()))
			DeferCleanup(process.Stop)
			Eventually(process.Exited()).Should(BeClosed())
			Expect(process.State().ExitCode()).To(Equal(1))
			Expect(process.Log()).To(And(MatchRegexp(message), Not(ContainSubstring("hunter2"))))
		},
		Entry("the configuration", func() sandbox.ExtensionOptions {
			return sandbox.ExtensionOptions{ConfigFile: operatorConfig("outOfTreeSinse: '1.23'")}
		}, `config.yaml:3: outOfTreeSinse.*outOfTreeSince`),
		Entry("rollouts without a namespace for their verdicts", func() sandbox.ExtensionOptions {
			return sandbox.ExtensionOptions{ConfigFile: operatorConfig("rollout: {}"), Args: []string{
				"--leader-election-namespace=", "--heartbeat-namespace=", "--disable-controllers=heartbeat"}}
		}, `the verdicts need a namespace. Set --leader-election-namespace`),
		Entry("the overwrite", func() sandbox.ExtensionOptions {
			overwrite := Must(sb.WriteFile("overwrite.yaml", []byte("images:\n- name: cloud-node-manager\n  tga: v1.34.1\n")))
			return sandbox.ExtensionOptions{Env: []string{"IMAGEVECTOR_OVERWRITE=" + overwrite}}
		}, `overwrite.yaml:3: .*tga.*tag`),
		Entry("the kubeconfig", func() sandbox.ExtensionOptions {
			return sandbox.ExtensionOptions{Kubeconfig: Must(sb.WriteFile("twice", []byte("users: [{name: a, user: {token: hunter2}}, {name: a}]")))}
		}, `duplicate name "a"`),
		Entry("the kubeconfig's server", func() sandbox.ExtensionOptions {
			const text = "{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: 'https://u:hunter2/@127.0.0.1:1'}}]}"
			return sandbox.ExtensionOptions{Kubeconfig: Must(sb.WriteFile("server", []byte(text)))}
		}, `the server is no URL`),
	)

	It("can keep running on a wrong file, and then refuses its shoots without an error code and lets them sleep", func() {
		f := newFixture("1.31.4")
		reconcile(f)
		extension.Stop()
		stopped := time.Now()
		useExtension(sandbox.ExtensionOptions{ConfigFile: operatorConfig("outOfTreeSince: soon"), Args: []string{"--keep-running-on-invalid-config=true"}})
		Eventually(lease("gardener-extension-heartbeat")).Should(HaveField("Spec.RenewTime.Time", BeTemporally(">", stopped)))

		lastError := refused(f.ControlPlane()).Status.LastError
		Expect(lastError.Description).To(MatchRegexp(`config.yaml:3: outOfTreeSince: "soon".*The operator must correct it`))
		Expect(lastError.Codes).To(BeEmpty())
		Expect(fetch(extension.MetricsAddress, "/metrics")).To(ContainSubstring("azure_cloud_provider_config_refused 1"))

		Expect(f.Hibernate(ctx)).To(Succeed())
		Eventually(replicas(f)).Should(BeZero())
		Expect(container(ccm(f).Spec.Template).Image).To(HaveSuffix(":v1.31.12"))
	})

	Context("with one change and one refusal behind it", Ordered, func() {
		const clientSecret = "never-show-this"
		var f *sandbox.Fixture

		events := func() ([]eventsv1.Event, error) {
			var list eventsv1.EventList
			err := seed.Client.List(ctx, &list, client.InNamespace(f.Namespace))
			return list.Items, err
		}
		metrics := func() (string, error) { return fetch(extension.MetricsAddress, "/metrics") }

		BeforeAll(func() {
			f = newFixture("1.24.3")
			f.SetWindowsMode(shootv1alpha1.WindowsModeHostProcess)
			f.Credentials.Data["clientSecret"] = []byte(clientSecret)
			reconcile(f)

			f.Credentials.Data["clientSecret"] = []byte(clientSecret + "\xff")
			refused(f.ControlPlane())
		})

		It("has sent an event for each", func() {
			Eventually(events).Should(ConsistOf(
				And(HaveField("Reason", "Updated"), HaveField("Note", ContainSubstring("cloud-controller-manager is now "+oldRegistry))),
				And(HaveField("Reason", "Refused"), HaveField("Type", "Warning"), HaveField("Note", ContainSubstring("data.clientSecret"))),
			))
		})

		It("has shown the credentials nowhere", func() {
			Expect(events()).To(HaveEach(HaveField("Note", Not(ContainSubstring(clientSecret)))))
			Expect(json.Marshal(Must(f.ControlPlane().Get(ctx)))).NotTo(ContainSubstring(clientSecret))
			Expect(extension.Log()).To(And(ContainSubstring("data.clientSecret"), Not(ContainSubstring(clientSecret))))
		})

		It("counts the refusal, and shows tags and variants also after a restart", func() {
			Expect(metrics()).To(MatchRegexp(`azure_cloud_provider_refusals_total{reason="InvalidCredentials"} [1-9]`))

			startExtension(sandbox.ExtensionOptions{})
			shoot := `shoot_namespace="` + f.Namespace + `"`
			Eventually(metrics).Should(And(
				ContainSubstring(`image_info{image="cloud-controller-manager",kind="ControlPlane",kubernetes="1.24.3",`+shoot+`,still_running="",tag="v1.24.22",variant="OutOfTree"} 1`),
				ContainSubstring(`image_info{image="cloud-node-manager-windows",kind="ControlPlane",kubernetes="1.24.3",`+shoot+`,still_running="",tag="v1.24.22",variant="HostProcess"} 1`),
				ContainSubstring(`shoot_refused{kind="ControlPlane",reason="InvalidCredentials",`+shoot+`} 1`),
			))
		})
	})
})
