package agent_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/windowsnode"
)

// parsedReport reads the report as the extension does.
func (n *node) parsedReport(ctx context.Context) agentapi.Report {
	GinkgoHelper()
	return Must(agentapi.ParseReport(n.object(ctx).Annotations[reportAnnotation]))
}

var _ = Describe("Upgrading", func() {
	var n *node

	BeforeEach(func(ctx context.Context) { n = nodeRunning(ctx) })

	It("does nothing while nothing changes", func(ctx context.Context) {
		// A patch that changes nothing leaves no trace on the Node.
		nodePatches := func() []string {
			metrics := Must(sandbox.Get(ctx, Must(rest.HTTPClientFor(server.Config)), server.URL+"/metrics"))
			return regexp.MustCompile(`apiserver_request_total\{.*resource="nodes".*verb="PATCH".*`).FindAllString(string(metrics), -1)
		}
		requests, token, version, patches := registry.Requests.Load(), n.read("token"), n.object(ctx).ResourceVersion, nodePatches()
		Expect(patches).NotTo(BeEmpty())

		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.Started()).To(Equal([]string{"first"}))
		Expect(registry.Requests.Load()).To(Equal(requests))
		Expect(n.read("token")).To(Equal(token))
		Expect(n.object(ctx).ResourceVersion).To(Equal(version))
		Expect(nodePatches()).To(Equal(patches))
	})

	It("follows a new image, and deletes the old executable", func(ctx context.Context) {
		publish(ctx, "second")
		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.Started()).To(Equal([]string{"first", "second"}))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(n.report(ctx)).To(And(HaveField("Image", imageOf("second")), HaveField("Problem", "")))
	})

	It("follows new arguments without a download", func(ctx context.Context) {
		requests := registry.Requests.Load()
		want(ctx, "first", "--v=4")
		Expect(n.pass(ctx)).To(Succeed())

		Expect(n.service(managerService).Command).To(ContainElement("--v=4"))
		Expect(n.Started()).To(HaveLen(2))
		Expect(registry.Requests.Load()).To(Equal(requests))
	})

	It("looks into the same image again for another executable", func(ctx context.Context) {
		values := cnmservice.Values{Image: imageOf("first"), Executable: "other.exe"}
		Expect(windowsnode.Publish(ctx, server, cnmservice.Objects(values))).To(Succeed())

		Expect(n.pass(ctx)).To(complain("getting other.exe from"))
		Expect(n.Started()).To(Equal([]string{"first"}))
		Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", ""))
	})

	DescribeTable("goes back to the previous executable and arguments", func(ctx context.Context, release, complaint string) {
		command := n.service(managerService).Command
		publish(ctx, release, "--new-flag")

		Expect(n.pass(ctx)).To(complain(complaint))

		Expect(n.Started()).To(Equal([]string{"first", release, "first"}))
		Expect(n.Running()).To(Equal("first"))
		Expect(n.service(managerService).Command).To(Equal(command))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(n.report(ctx)).To(And(HaveField("Image", imageOf("first")), HaveField("Problem", ContainSubstring(imageOf(release)))))
		Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", imageOf(release)))
	},
		Entry("if the new one cannot start", windowsnode.Unstartable, "did not respond to the start request"),
		Entry("if it ends", windowsnode.Crashing, "did not stay up"),
		Entry("if Windows keeps restarting it", windowsnode.Flapping, "did not stay up"),
	)

	Context("after a rollback", func() {
		BeforeEach(func(ctx context.Context) {
			publish(ctx, windowsnode.Crashing)
			Expect(n.pass(ctx)).To(complain("next attempt at"))
		})

		It("tries again ever more rarely, but at least every eight hours", func(ctx context.Context) {
			for _, minutes := range []time.Duration{15, 30, 60, 120, 240, 480, 480} {
				starts := len(n.Started())
				n.Advance((minutes - 5) * time.Minute)
				Expect(n.pass(ctx)).To(complain("did not stay up"))
				Expect(n.Started()).To(HaveLen(starts))
				Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", imageOf(windowsnode.Crashing)))

				n.Advance(5 * time.Minute)
				Expect(n.pass(ctx)).To(complain("did not stay up"))
				Expect(n.Started()[starts:]).To(Equal([]string{"crashing", "first"}))
			}
		})

		It("takes the next release at once", func(ctx context.Context) {
			publish(ctx, "fixed")
			Expect(n.pass(ctx)).To(Succeed())
			Expect(n.Running()).To(Equal("fixed"))
		})

		It("is content when the shoot goes back too", func(ctx context.Context) {
			want(ctx, "first")
			Expect(n.pass(ctx)).To(Succeed())
			Expect(n.Started()).To(Equal([]string{"first", "crashing", "first"}))
			Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", ""))
		})

		It("downloads and tries again at once after another install", func(ctx context.Context) {
			Expect(registry.Push(imageOf(windowsnode.Crashing), []byte("repaired"))).To(Succeed())
			n.install(ctx)
			Expect(n.pass(ctx)).To(Succeed())
			Expect(n.Running()).To(Equal("repaired"))
		})
	})

	It("tries again soon if the shoot was out of reach when the new executable ended", func(ctx context.Context) {
		n.install(ctx, "--probation=1m")
		publish(ctx, "second")
		passing, stop := context.WithCancel(ctx)
		defer stop()
		ended := make(chan error, 1)
		go func() { ended <- n.pass(passing) }()
		Eventually(n.Running).Should(Equal("second"))

		Expect(server.Client.Delete(ctx, recordObject())).To(Succeed())
		Expect(n.Stop(managerService)).To(Succeed())
		Eventually(n.Running).Should(Equal("first"))
		stop()
		Eventually(ended).Should(Receive())
		Expect(n.read("state.json")).NotTo(ContainSubstring("failedImage"))

		n.Advance(time.Minute)
		want(ctx, "second")
		n.write("config.json", strings.Replace(n.read("config.json"), `"probation": "1m0s"`, `"probation": "1us"`, 1)) // an install would end the pause
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("second"))
	})

	It("leaves the service alone while the download fails, and spares the registry", func(ctx context.Context) {
		want(ctx, "late")
		Expect(n.pass(ctx)).To(complain("MANIFEST_UNKNOWN"))
		requests := registry.Requests.Load()
		Expect(n.pass(ctx)).To(complain("MANIFEST_UNKNOWN"))
		Expect(registry.Requests.Load()).To(Equal(requests))
		Expect(n.Started()).To(Equal([]string{"first"}))
		Expect(n.files()).To(onlyTheFilesInUse())
		Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", imageOf("late")))

		publish(ctx, "late")
		n.Advance(time.Minute)
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("late"))
		Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", ""))
	})

	It("never starts a damaged executable, and fetches it again", func(ctx context.Context) {
		Expect(n.Stop(managerService)).To(Succeed())
		n.write("bin/cloud-node-manager-"+shortSum("first")+".exe", "damaged")

		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Started()).To(Equal([]string{"first", "first"}))
	})

	It("undoes a change to the service's command", func(ctx context.Context) {
		command := n.service(managerService).Command
		Expect(n.Define(host.Service{Name: managerService, Command: command[:len(command)-1]})).To(Succeed())

		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.service(managerService).Command).To(Equal(command))
	})

	It("tells if the proven executable does not stay up after a restart", func(ctx context.Context) {
		n.install(ctx, "--probation=30s")
		Expect(n.Stop(managerService)).To(Succeed())
		ended := make(chan error, 1)
		go func() { ended <- n.pass(ctx) }()
		Eventually(n.Running).Should(Equal("first"))

		Expect(n.Stop(managerService)).To(Succeed())
		Eventually(ended).Should(Receive(complain("did not stay up")))
		Expect(n.parsedReport(ctx)).To(HaveField("FailedImage", imageOf("first")))
	})

	It("keeps the proven executable while the service is somebody else's", func(ctx context.Context) {
		Expect(n.Stop(managerService)).To(Succeed())
		Expect(n.Define(host.Service{Name: managerService, Command: []string{"theirs.exe"}})).To(Succeed())
		Expect(n.pass(ctx)).To(complain("was not created by this agent"))

		Expect(n.Delete(managerService)).To(Succeed())
		n.cutOff()
		Expect(n.pass(ctx)).To(complain("connection refused"))
		Expect(n.Running()).To(Equal("first"))
	})

	DescribeTable("finds its way back", func(ctx context.Context, mishap func()) {
		mishap()
		Expect(n.pass(ctx)).To(Succeed())
		Expect(n.Running()).To(Equal("first"))
		Expect(n.files()).To(onlyTheFilesInUse())
	},
		Entry("from a damaged state", func() { n.write("state.json", "\x00\x00\x00") }),
		Entry("from a deleted kubeconfig", func() { Expect(os.Remove(n.path("kubeconfig"))).To(Succeed()) }),
		Entry("from a deleted service", func() {
			Expect(n.Stop(managerService)).To(Succeed())
			Expect(n.Delete(managerService)).To(Succeed())
		}),
	)
})
