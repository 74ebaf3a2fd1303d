package windows_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/windows"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("ccmctl windows leave", Ordered, func() {
	var l *landscape
	labels := map[string]string{"app": "web"}
	podOn := func(node string) corev1.PodSpec {
		return corev1.PodSpec{NodeSelector: map[string]string{corev1.LabelHostname: node}, Containers: []corev1.Container{{Name: "main", Image: "any"}}}
	}
	join := func(ctx context.Context, host string) {
		GinkgoHelper()
		Expect(l.windowsCommand("join", host, "--output-dir", GinkgoT().TempDir())).To(HaveField("Code", 0))
		Expect(l.Nodes.Add(ctx, sandbox.NewNode(host, corev1.Windows))).To(Succeed())
	}
	tokens := func(ctx context.Context) (descriptions []string) {
		var secrets corev1.SecretList
		Expect(l.Client.List(ctx, &secrets, client.MatchingFields{"type": string(corev1.SecretTypeBootstrapToken)})).To(Succeed())
		for _, secret := range secrets.Items {
			descriptions = append(descriptions, string(secret.Data["description"]))
		}
		return descriptions
	}
	refuse := func(why string) OmegaMatcher {
		return And(HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(why)))
	}
	// documented holds the arguments of the manual's two commands.
	documented := func() (commands [][]string) {
		page := Must(os.ReadFile(filepath.Join(Must(sandbox.Root()), "docs", "usage", "windows.md")))
		for _, match := range regexp.MustCompile(`(?m)^ccmctl windows (leave .*)$`).FindAllStringSubmatch(string(page), -1) {
			commands = append(commands, strings.Fields(strings.Replace(match[1], "shoot.kubeconfig", l.Kubeconfig, 1)))
		}
		Expect(commands).To(HaveLen(2))
		return commands
	}
	budget := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, MinAvailable: new(intstr.FromInt32(1))},
	}

	BeforeAll(func(ctx context.Context) {
		l = startLandscape(ctx, "leave", "1.36", &sandbox.NodeOptions{Linux: 1})
		l.turnOn(ctx, shootv1alpha1.WindowsModeService)
		Eventually(Getter[corev1.Secret](l.Client, metav1.NamespaceSystem, agentapi.TokenSecret)).Should(HaveField("Data", HaveKey("token")))
		join(ctx, "winworker-1")
		join(ctx, "winworker-10")
		l.register(ctx, "pooled", corev1.Windows, "a", false)

		selector := &metav1.LabelSelector{MatchLabels: labels}
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: podOn("winworker-1")}
		daemonSet := gardeners("nodeSelector: {kubernetes.io/os: windows}")
		for _, object := range []client.Object{&appsv1.Deployment{ObjectMeta: budget.ObjectMeta, Spec: appsv1.DeploymentSpec{Selector: selector, Template: template}}, budget, daemonSet} {
			Expect(l.Client.Create(ctx, object)).To(Succeed())
		}
		Eventually(Getter[policyv1.PodDisruptionBudget](l.Client, "default", "web")).Should(HaveField("Status.CurrentHealthy", BeEquivalentTo(1)))
		Eventually(Getter[appsv1.DaemonSet](l.Client, daemonSet.Namespace, daemonSet.Name)).Should(HaveField("Status.NumberReady", BeEquivalentTo(3)))
	})

	It("refuses a Linux node, a pool's, and a name that the shoot does not know", func(ctx context.Context) {
		Expect(l.windowsCommand("leave", "linux-1")).To(refuse("not a Windows node"))
		Expect(l.windowsCommand("leave", "pooled")).To(refuse("belongs to the worker pool a"))
		Expect(l.windowsCommand("leave", "winworker-2")).To(refuse("Check the name"))
		Expect(l.nodeNames(ctx)).To(HaveLen(4))
	})

	It("changes nothing in a dry run, and foresees a disruption budget", func(ctx context.Context) {
		Expect(l.windowsCommand(documented()[0]...)).To(And(
			HaveField("Code", 0), HaveField("Stderr", ContainSubstring("does not let default/web-")),
			HaveField("Stdout", And(HavePrefix("Dry run."), ContainSubstring("the pod default/web-"), Not(ContainSubstring("probe")))),
		))
		Expect(Get[corev1.Node](l.Client, "", "winworker-1").Spec.Unschedulable).To(BeFalse())
		Expect(tokens(ctx)).To(HaveLen(2))
		Expect(admitted(l.APIServer)).To(HaveLen(2))
	})

	It("takes nothing from a host whose pods may not go", func(ctx context.Context) {
		Expect(l.windowsCommand("leave", "winworker-1", "--timeout=1s")).To(refuse("A PodDisruptionBudget protects 1 of them"))
		Expect(Get[corev1.Node](l.Client, "", "winworker-1").Spec.Unschedulable).To(BeTrue())
		Expect(tokens(ctx)).To(HaveLen(2))
		Expect(admitted(l.APIServer)).To(HaveLen(2))
	})

	It("drains and deletes the Node, and removes that host's token and access alone", func(ctx context.Context) {
		readToken := Getter[corev1.Secret](Must(l.NewUser("system:node:winworker-1", "system:nodes")).Client, metav1.NamespaceSystem, agentapi.TokenSecret)
		token := string(Must(readToken()).Data["token"])
		Expect(l.Client.Delete(ctx, budget)).To(Succeed())
		Expect(l.windowsCommand(documented()[0]...)).To(HaveField("Code", 0))
		var pods corev1.PodList
		Expect(l.Client.List(ctx, &pods, client.MatchingLabels(labels))).To(Succeed())
		Expect(pods.Items).To(ConsistOf(And(HaveField("Spec.NodeName", "winworker-1"), HaveField("DeletionTimestamp", BeNil()))), "a dry run evicts nothing")

		Expect(l.windowsCommand(documented()[1]...)).To(And(HaveField("Code", 0), HaveField("Stdout", And(
			MatchRegexp(`may have read, until \d{4}-`), ContainSubstring("cloud-node-agent.exe uninstall"), Not(ContainSubstring(token)),
		))))

		Expect(Exists[corev1.Pod](l.Client, "default", pods.Items[0].Name)()).To(BeFalse())
		Expect(l.nodeNames(ctx)).To(ConsistOf("linux-1", "pooled", "winworker-10"))
		Expect(tokens(ctx)).To(ConsistOf(HaveSuffix("winworker-10")))
		Expect(admitted(l.APIServer)).To(ConsistOf("winworker-10"))
		Eventually(func() error { _, err := readToken(); return err }).Should(MatchError(apierrors.IsForbidden, "IsForbidden"))
	})

	It("needs --force for a pod without a controller, and does not wait for a host that is powered off", func(ctx context.Context) {
		Expect(l.Client.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "hello"}, Spec: podOn("winworker-10")})).To(Succeed())
		Eventually(Getter[corev1.Pod](l.Client, "default", "hello")).Should(HaveField("Status.Phase", corev1.PodRunning))
		l.powerOff(ctx, "winworker-10")

		Expect(l.windowsCommand("leave", "winworker-10")).To(refuse("default/hello. Move them, or add --force"))
		Expect(l.windowsCommand("leave", "winworker-10", "--force", "--timeout=1ms", "-o", "json")).To(HaveField("Stdout", ContainSubstring(`"default/hello"`)))
		Expect(l.nodeNames(ctx)).To(ConsistOf("linux-1", "pooled"))
	})

	It("strikes off a host that has not come back from a hibernation, and says if the Shoot still lists it", func(ctx context.Context) {
		l.fixture.Settings.CloudNodeManager.Windows.Nodes = []string{"gone"}
		Expect(l.fixture.Reconcile(ctx)).To(Succeed())
		Expect(l.seed.WaitApplied(ctx, l.fixture.Namespace)).To(Succeed())
		absent := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: windows.AbsentHosts}, Data: map[string]string{"gone": "", "late": ""}}
		Expect(l.Client.Create(ctx, absent)).To(Succeed())

		Expect(l.windowsCommand("leave", "gone")).To(And(HaveField("Code", 0), HaveField("Stderr", ContainSubstring("take it out of cloudNodeManager.windows.nodes"))))
		Expect(Get[corev1.ConfigMap](l.Client, absent.Namespace, absent.Name).Data).To(Equal(map[string]string{"late": ""}))
	})
})
