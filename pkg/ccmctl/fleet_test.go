package ccmctl_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/fleet"
)

const oldCCM, newCCM = "example.com/ccm:v1.34.1", "example.com/ccm:v1.34.2"

// fakeSeed answers lists from objects in JSON. The chart's tests ask real API servers.
type fakeSeed struct {
	// items are by resource, with "/name" appended where a list selects by name.
	items map[string][]string
	// asked, if set, is called at the first request.
	asked func()
	once  sync.Once
}

type fakeShoot struct {
	name string
	// status and shoot are fields of the providerStatus and of the Shoot, each with a comma at its end.
	status, shoot string
	foreign       bool
	// pod is the image of a pod in the seed, and imageID what the kubelet says of it.
	pod, imageID string
}

func given(image, more string) string {
	return fmt.Sprintf(`"images": {"cloud-controller-manager": {%s "image": %q}},`, more, image)
}

func newFakeSeed(shoots ...fakeShoot) *fakeSeed {
	s := &fakeSeed{items: map[string][]string{}}
	for _, shoot := range shoots {
		add := func(key, apiVersion, kind, name, rest string, args ...any) {
			namespace := map[bool]string{false: shoot.name}[kind == "Cluster"]
			s.items[key] = append(s.items[key], fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"namespace": %q, "name": %q,
				"annotations": {"azure-cloud-provider.extensions.gardener.cloud/secret": "ours"}}, %s}`, apiVersion, kind, namespace, name, fmt.Sprintf(rest, args...)))
		}
		add("clusters", "extensions.gardener.cloud/v1alpha1", "Cluster", shoot.name, `"spec": {"shoot": {%s "kind": "Shoot"}}`, shoot.shoot)
		add("controlplanes", "extensions.gardener.cloud/v1alpha1", "ControlPlane", "cp", `"spec": {"type": "azure"},
			"status": {"providerStatus": {%s "apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kubernetes": "1.34.3"}}`, shoot.status)
		add("managedresources/extension-controlplane-seed", "resources.gardener.cloud/v1alpha1", "ManagedResource", "extension-controlplane-seed",
			`"spec": {"secretRefs": [{"name": %q}]}, "status": {"conditions": [{"type": "ResourcesApplied", "status": "True"},
			{"type": "ResourcesHealthy", "status": "True"}, {"type": "ResourcesProgressing", "status": "False"}]}`, map[bool]string{false: "ours", true: "theirs"}[shoot.foreign])
		if shoot.pod != "" {
			add("pods", "v1", "Pod", "ccm-1", `"spec": {"containers": [{"name": "a", "image": %q}]}, "status": {"containerStatuses": [{"name": "a", "imageID": %q}]}`, shoot.pod, shoot.imageID)
		}
	}
	return s
}

func (s *fakeSeed) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.asked != nil {
		s.once.Do(s.asked)
	}
	resource := path.Base(r.URL.Path)
	key := resource
	if name, ok := strings.CutPrefix(r.URL.Query().Get("fieldSelector"), "metadata.name="); ok {
		key += "/" + name
	}
	list, known := map[string]string{
		"pods": `"v1", "kind": "PodList"`, "configmaps": `"v1", "kind": "ConfigMapList"`, "deployments": `"apps/v1", "kind": "DeploymentList"`,
	}[resource]
	if !known {
		list = `"v1", "kind": "List"`
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"apiVersion": %s, "items": [%s]}`, list, strings.Join(s.items[key], ","))
}

// serve writes a kubeconfig with a context for each seed.
func serve(seeds map[string]http.Handler) string {
	GinkgoHelper()
	config := clientcmdapi.NewConfig()
	for name, seed := range seeds {
		server := httptest.NewServer(seed)
		DeferCleanup(server.Close)
		config.Clusters[name], config.Contexts[name], config.CurrentContext = &clientcmdapi.Cluster{Server: server.URL}, &clientcmdapi.Context{Cluster: name}, name
	}
	file := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(clientcmd.WriteToFile(*config, file)).To(Succeed())
	return file
}

var _ = Describe("Several seeds", func() {
	digest := "@sha256:" + strings.Repeat("a", 64)
	use := func(seeds map[string]http.Handler) { GinkgoT().Setenv("KUBECONFIG", serve(seeds)) }
	current := func() *fakeSeed { return newFakeSeed(fakeShoot{name: "a", status: given(newCCM, "")}) }
	find := func(reference string, shoot fakeShoot) (found fleet.Findings) {
		GinkgoHelper()
		use(map[string]http.Handler{"eu1": newFakeSeed(shoot)})
		result := ccmctl("images", "find", reference, "--context", "eu1", "-o", "json")
		result.decode(&found)
		Expect(result.Code).To(Equal(len(found.Shoots)), result.Stderr)
		return found
	}

	DescribeTable("give the reason why a shoot has an image", func(shoot fakeShoot, reasons ...fleet.Reason) {
		shoot.name = "a"
		Expect(find(oldCCM, shoot).Shoots).To(ConsistOf(And(HaveField("Seed", "eu1"), HaveField("Namespace", "a"), HaveField("Reasons", reasons))))
	},
		Entry(nil, fakeShoot{status: given(oldCCM+digest, "")}, fleet.Current),
		Entry(nil, fakeShoot{status: given(oldCCM, `"rollout": {"state": "Held"},`), pod: oldCCM}, fleet.Held),
		Entry(nil, fakeShoot{status: given(oldCCM, `"rollout": {"state": "RolledBack"},`)}, fleet.Held),
		Entry(nil, fakeShoot{status: given(oldCCM, "") + `"refusal": "InvalidSettings",`}, fleet.Refused),
		Entry(nil, fakeShoot{status: given(oldCCM, ""), shoot: `"status": {"hibernated": true},
			"spec": {"extensions": [{"type": "azure-cloud-provider", "providerConfig": {"cloudControllerManager": {"version": "v1.34.1"}}}]},`}, fleet.Pinned, fleet.Hibernated),
		Entry(nil, fakeShoot{status: given(newCCM, ""), pod: oldCCM}, fleet.OldPod),
		Entry(nil, fakeShoot{status: given(newCCM, `"stillRunning": ["`+oldCCM+`"],`)}, fleet.OldPod),
		Entry(nil, fakeShoot{foreign: true, pod: oldCCM}, fleet.OtherController),
	)

	It("find a digest behind a pod's tag", func() {
		Expect(find("example.com/ccm"+digest, fakeShoot{name: "a", status: given(oldCCM, ""), pod: oldCCM, imageID: "example.com/ccm" + digest}).Shoots).To(
			ConsistOf(And(HaveField("Image", oldCCM), HaveField("Pods", ConsistOf("ccm-1")))))
	})

	It("do not trust the status of a shoot that was handed back, and say what they could not see", func() {
		found := find(oldCCM, fakeShoot{name: "a", foreign: true, status: given(oldCCM, ""), pod: newCCM})
		Expect(found.Shoots).To(BeEmpty())
		Expect(found.Unseen).To(ConsistOf(HaveField("Namespaces", ConsistOf("a"))))
		Expect(found.Hints).To(BeEmpty())
	})

	It("doubt a reference to a repository that no shoot uses", func() {
		Expect(find("example.com/cmm:v1.34.1", fakeShoot{name: "a", status: given(oldCCM, "")}).Hints).To(ConsistOf(ContainSubstring("any image from example.com/cmm.")))
	})

	DescribeTable("exit 1 if one does not answer, and show the others", func(shown string, command ...string) {
		use(map[string]http.Handler{"eu1": current(), "us1": http.NotFoundHandler()})
		result := ccmctl(append(command, "--context", "eu1", "--context", "us1", "--context", "misspelt")...)

		Expect(result.Code).To(Equal(1))
		Expect(result.Stdout).To(ContainSubstring(shown))
		Expect(result.Stderr).To(MatchRegexp(`^Error: us1 did not answer: listing .*\nmisspelt did not answer: .*\n$`))
	},
		Entry(nil, "eu1 (1)", "status"),
		Entry(nil, "Not found in 1 shoot. 1 of 3 seeds answered.", "images", "find", oldCCM),
	)

	It("give no all-clear if none has a shoot", func() {
		use(map[string]http.Handler{"eu1": newFakeSeed()})
		Expect(ccmctl("images", "find", oldCCM, "--context", "eu1")).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("found no ControlPlane"))))
	})

	It("are asked side by side", func() {
		meeting, met := make(chan bool), make(chan bool, 1)
		eu, us := current(), current()
		eu.asked = func() {
			select {
			case <-meeting:
				met <- true
			case <-time.After(time.Minute):
			}
		}
		us.asked = func() { close(meeting) }
		use(map[string]http.Handler{"eu1": eu, "us1": us})

		Expect(ccmctl("status", "--context", "eu1", "--context", "us1").Code).To(BeZero())
		Expect(met).To(Receive())
	})

	It("have in the JSON what one seed's is alone", func() {
		eu, us := serve(map[string]http.Handler{"a": current()}), serve(map[string]http.Handler{"b": newFakeSeed()})
		for _, flags := range [][]string{{"--kubeconfig", eu, "--kubeconfig", us}, {"--kubeconfig", eu, "--context", "a", "--kubeconfig", us, "--context", "b"}} {
			var result struct {
				Seeds []struct{ Status json.RawMessage }
			}
			ccmctl(append(flags, "status", "-o", "json")...).decode(&result)
			Expect(result.Seeds).To(HaveLen(2))
			Expect(result.Seeds[0].Status).To(MatchJSON(ccmctl("status", "--kubeconfig", eu, "-o", "json").Stdout))
			Expect(result.Seeds[1].Status).NotTo(BeEmpty())
		}
	})

	DescribeTable("are wrong usage", func(command, message string) {
		Expect(ccmctl(strings.Fields(command)...)).To(And(HaveField("Code", 2), HaveField("Stderr", And(ContainSubstring(message), Not(ContainSubstring("made-up"))))))
	},
		Entry(nil, "diff --context a --context b", "looks at one seed"),
		Entry(nil, "status --kubeconfig a --kubeconfig b --context a --context b --context c", "do not pair"),
		Entry(nil, "status --context a --context=", "give --kubeconfig or --context a value"),
		Entry(nil, "images find "+oldCCM, "no seed to look at"),
		Entry(nil, "images find v1.34.1 --context a", "argument 1 is not a whole image reference"),
		Entry(nil, "images find "+oldCCM+" https://user:made-up@example.com/ccm:v1 --context a", "argument 2"),
	)
})
