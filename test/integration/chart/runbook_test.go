package chart_test

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// landscape does for a runbook's kubectl commands what Gardener would: it installs the chart on each seed, replaces the
// pods whose template has changed, and reconciles shoots.
type landscape struct {
	seeds  []*runningSite
	shoots map[string]*sandbox.Fixture
	// values are what the operator has saved. Each YAML block of a runbook replaces the keys that it shows.
	values map[string]json.RawMessage
}

type runningSite struct {
	*site
	proxy      *sandbox.Proxy
	leader     *pod
	generation int64
}

func (l *landscape) edit(values string) {
	GinkgoHelper()
	maps.Copy(l.values, *parse[map[string]json.RawMessage](values))
}

func (l *landscape) apply(ctx context.Context) {
	GinkgoHelper()
	for _, s := range l.seeds {
		s.install(ctx, string(Must(yaml.Marshal(l.values))))
		if generation := Get[appsv1.Deployment](s.Client, namespace, name).Generation; generation != s.generation {
			if s.leader != nil {
				s.leader.Stop()
			}
			s.leader, s.generation = s.startPod(ctx, s.proxy), generation
			Eventually(ctx, s.leader.leads).Should(BeTrue())
		}
	}
}

// follow runs a numbered section of the CVE runbook, and returns the outcome of its last ccmctl command.
// All earlier commands must succeed.
func (l *landscape) follow(ctx context.Context, number string) (last ccmctltest.Outcome) {
	GinkgoHelper()
	section := captures(`(?s)\n## `+number+`\. (.*?)\n## `, read("docs/operations/runbooks/cve.md"))[0]
	for _, values := range captures("(?s)```yaml\n(.*?)```", section) {
		l.edit(values)
	}
	files := strings.NewReplacer(
		"extension.yaml", Must(sb.WriteFile("extension.yaml", []byte(`{"apiVersion": "operator.gardener.cloud/v1alpha1", "kind": "Extension",
			"spec": {"deployment": {"extension": {"values": `+string(Must(json.Marshal(l.values)))+"}}}}"))),
		"cloudprofile.yaml", Must(sb.WriteFile("cloudprofile.yaml", []byte(
			"{apiVersion: core.gardener.cloud/v1beta1, kind: CloudProfile, spec: {type: azure, kubernetes: {versions: [{version: 1.34.3}]}}}"))),
	)
	annotate := regexp.MustCompile(`^kubectl -n garden-test annotate shoot (\w+) gardener.cloud/operation=reconcile$`)

	for command := range strings.Lines(strings.Join(captures("(?s)```sh\n(.*?)```", section), "")) {
		Expect(last.Code).To(BeZero(), "%s%s", last.Stdout, last.Stderr)
		switch command = strings.TrimSpace(command); {
		case strings.HasPrefix(command, "ccmctl "):
			last = ccmctltest.Run(strings.Fields(files.Replace(command))[1:]...)
			GinkgoWriter.Printf("$ %s\n%s%s", command, last.Stdout, last.Stderr)
		case command == "kubectl apply -f extension.yaml":
			l.apply(ctx)
		case annotate.MatchString(command):
			Expect(l.shoots[annotate.FindStringSubmatch(command)[1]].Reconcile(ctx)).To(Succeed())
		default:
			Fail("the test cannot follow: " + command)
		}
	}
	return last
}

// useContexts gives each user a context that is named after its seed, in $KUBECONFIG.
func useContexts(users map[string]*sandbox.User) {
	GinkgoHelper()
	var paths []string
	for seedName, user := range users {
		Expect(Must(clientcmd.LoadFromFile(user.Kubeconfig)).Contexts).To(HaveKey(seedName))
		paths = append(paths, user.Kubeconfig)
	}
	GinkgoT().Setenv("KUBECONFIG", strings.Join(paths, string(os.PathListSeparator)))
}

// newViewer returns a user with the rights that docs/operations/ccmctl.md asks for, which cover no Secret.
func newViewer(ctx context.Context, s *site) *sandbox.User {
	GinkgoHelper()
	viewer := metav1.ObjectMeta{Name: "viewer"}
	Expect(s.Client.Create(ctx, &rbacv1.ClusterRole{ObjectMeta: viewer, Rules: []rbacv1.PolicyRule{{
		Verbs: []string{"list"}, APIGroups: []string{"*"},
		Resources: []string{"clusters", "controlplanes", "extensions", "managedresources", "deployments", "configmaps", "pods"},
	}}})).To(Succeed())
	Expect(s.Client.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: viewer, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: viewer.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: viewer.Name}},
	})).To(Succeed())
	return Must(s.NewUser(viewer.Name))
}

var _ = Describe("The CVE runbook on two seeds", Ordered, func() {
	const flawed, fixed = "registry.example.com/azure/ccm:v1.34.40", "registry.example.com/azure/ccm:v1.34.41"
	var (
		l               *landscape
		admins, viewers = map[string]*sandbox.User{}, map[string]*sandbox.User{}
	)
	// found returns "seed shoot reason" for each row of what step 5 prints.
	found := func(ctx context.Context) (rows []string) {
		for _, row := range regexp.MustCompile(`(?m)^(\w+) +shoot--test--(\w+) +\S+ +([\w-]+)`).FindAllStringSubmatch(l.follow(ctx, "5").Stdout, -1) {
			rows = append(rows, strings.Join(row[1:], " "))
		}
		return rows
	}
	eventuallyFound := func(ctx context.Context) AsyncAssertion {
		return Eventually(ctx, found).WithOffset(1).WithPolling(2 * time.Second)
	}
	deployed := func(shoot string) (string, error) {
		f := l.shoots[shoot]
		deployment, err := Getter[appsv1.Deployment](f.Seed.Client, f.Namespace, "cloud-controller-manager")()
		if err != nil {
			return "", err
		}
		return deployment.Spec.Template.Spec.Containers[0].Image, nil
	}

	BeforeAll(func(ctx context.Context) {
		l = &landscape{values: map[string]json.RawMessage{}}
		for _, seedName := range []string{"eu1", "us1"} {
			s := startSite(ctx, sandbox.SeedOptions{Name: seedName, Nodes: &sandbox.NodeOptions{Linux: 1}})
			running := &runningSite{site: s, proxy: Must(s.StartProxy())}
			DeferCleanup(func() { running.leader.Stop() })
			l.seeds, admins[seedName], viewers[seedName] = append(l.seeds, running), s.User, newViewer(ctx, s)
		}
		l.edit(`{mode: Owner, config: {pinnableVersions: [v1.34.40]}, imageVectorOverwrite: {images: [
			{name: cloud-controller-manager, repository: registry.example.com/azure/ccm},
			{name: cloud-controller-manager, tag: v1.34.40, targetVersion: 1.34.x}]}}`)
		l.apply(ctx)

		eu, us := l.seeds[0], l.seeds[1]
		l.shoots = map[string]*sandbox.Fixture{
			"dev": eu.NewFixture("dev", "1.34.3"), "hibernated": eu.NewFixture("hibernated", "1.34.3"),
			"prod": us.NewFixture("prod", "1.34.3"), "pinned": us.NewFixture("pinned", "1.34.3"),
		}
		l.shoots["dev"].Shoot.Spec.Purpose = new(gardencorev1beta1.ShootPurposeDevelopment)
		l.shoots["pinned"].Settings = &shootv1alpha1.ShootConfig{CloudControllerManager: &shootv1alpha1.CloudControllerManager{Version: "v1.34.40"}}
		for _, f := range l.shoots {
			Expect(f.Reconcile(ctx)).To(Succeed())
		}
		Expect(l.shoots["hibernated"].Hibernate(ctx)).To(Succeed())
	})

	It("finds the old image in every shoot, with the right to list and no Secret", func(ctx context.Context) {
		useContexts(viewers)
		Expect(l.follow(ctx, "1").Code).To(Equal(1))
		Expect(found(ctx)).To(ConsistOf("eu1 dev current", "eu1 hibernated hibernated", "us1 pinned pinned", "us1 prod current"))

		Eventually(func() string {
			return ccmctltest.Run("images", "find", flawed, "--context", "eu1", "-o", "json").Stdout
		}).Should(
			ContainSubstring(`"cloud-controller-manager-`), "the pod's name")
	})

	It("gives the first seed the fix, and leaves the second alone", func(ctx context.Context) {
		useContexts(admins)
		untouched := l.seeds[1].leader
		status := l.follow(ctx, "2")

		Expect(status.Code).To(BeZero())
		Expect(status.Stdout).To(MatchRegexp(`(?m)^eu1 +v\S+ +Owner +Accepted +2 .*\nus1 +v\S+ +Owner +Accepted +2 `))
		Expect(status.Stdout).To(MatchRegexp(fixed + `\n  OnTrial +eu1 \(1\)\n`))
		Expect(l.seeds[1].leader).To(BeIdenticalTo(untouched))
		Expect(l.shoots["prod"].Reconcile(ctx)).To(Succeed())
		eventuallyFound(ctx).Should(ConsistOf(HavePrefix("eu1 hibernated"), "us1 pinned pinned", "us1 prod current"))
	})

	It("gives the second seed the fix, and sees the old pod until it has gone", func(ctx context.Context) {
		useContexts(viewers)
		Expect(l.follow(ctx, "3").Code).To(BeZero())

		l.seeds[1].Nodes.SetImage(fixed, sandbox.NeverStarts)
		Expect(l.shoots["prod"].Reconcile(ctx)).To(Succeed())
		Expect(l.shoots["pinned"].Reconcile(ctx)).To(Succeed())
		Expect(found(ctx)).To(ContainElement("us1 prod old-pod"))

		l.seeds[1].Nodes.SetImage(fixed, sandbox.Works)
		eventuallyFound(ctx).Should(ConsistOf(HavePrefix("eu1 hibernated"), "us1 pinned pinned"))
	})

	It("denies the old image, and the pinned and the hibernated shoot follow without a reconcile", func(ctx context.Context) {
		useContexts(viewers)
		Expect(l.follow(ctx, "4").Code).To(BeZero())

		eventuallyFound(ctx).Should(BeEmpty())
		Expect(l.follow(ctx, "5")).To(And(HaveField("Code", 0), HaveField("Stdout", HavePrefix("Not found in 4 shoots. 2 of 2 seeds answered."))))
		for shoot := range l.shoots {
			Eventually(deployed).WithArguments(shoot).Should(Equal(fixed), shoot)
		}
		Expect(Get[appsv1.Deployment](l.seeds[0].Client, "shoot--test--hibernated", "cloud-controller-manager").Spec.Replicas).To(HaveValue(BeZero()))
		Expect(slices.Concat(forbidden(l.seeds[0].proxy), forbidden(l.seeds[1].proxy))).To(BeEmpty())
	})

	It("previews with the defaults only if it says so", func() {
		Expect(ccmctltest.Run("diff", "--kubeconfig", admins["us1"].Kubeconfig, "--overwrite=").Stderr).To(ContainSubstring("assumes the default configuration"))
	})
})
