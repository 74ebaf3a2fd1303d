package sandbox_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var _ = Describe("Servers without a kube-controller-manager", func() {
	It("get a stand-in that completes foreground deletions, and the sandbox says so", func(ctx context.Context) {
		sb, said := newSandbox()
		complete, assets := Must(sb.Binaries(ctx, sandbox.DefaultVersion, false)), GinkgoT().TempDir()
		for _, program := range []string{"etcd", "kube-apiserver"} {
			Expect(os.Symlink(filepath.Join(complete.Dir, program), filepath.Join(assets, program))).To(Succeed())
		}
		GinkgoT().Setenv("KUBEBUILDER_ASSETS", assets)
		server := Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Version: complete.Version.String()}))

		agent := sandbox.Find[*appsv1.DaemonSet](Must(sandbox.Decode([]byte(twoObjects))), "agent")
		Expect(server.Client.Create(ctx, agent)).To(Succeed())
		Expect(server.Client.Delete(ctx, agent, client.PropagationPolicy(metav1.DeletePropagationForeground))).To(Succeed())
		get := func() error { return server.Client.Get(ctx, client.ObjectKeyFromObject(agent), agent) }
		Expect(get()).To(Succeed())

		Expect(server.StartGarbageCollector()).To(Succeed())
		Expect(said).To(gbytes.Say("has no kube-controller-manager: a stand-in completes foreground deletions"))
		Eventually(get).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})
})
