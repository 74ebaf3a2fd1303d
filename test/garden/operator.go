package garden

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	operatorv1alpha1 "github.com/gardener/gardener/pkg/apis/operator/v1alpha1"
	"github.com/gardener/gardener/pkg/client/kubernetes"
	"github.com/gardener/gardener/pkg/operator/controller/extension/extension/admission"
	"github.com/gardener/gardener/pkg/operator/controller/extension/extension/controllerregistration"
	"k8s.io/client-go/tools/events"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// ReadExtension reads gardener-operator's Extension from a file of the project, such as example/registration/owner/extension.yaml.
func ReadExtension(path string) (*operatorv1alpha1.Extension, error) {
	content, err := readProjectFile(path)
	if err != nil {
		return nil, err
	}
	extension := &operatorv1alpha1.Extension{}
	return extension, yaml.UnmarshalStrict(content, extension)
}

// Register runs gardener-operator's code that turns an Extension into a ControllerRegistration and a
// ControllerDeployment. A resource manager applies them, so attach Server to the namespace garden of runtimeCluster.
func Register(ctx context.Context, runtimeCluster *sandbox.Seed, extension *operatorv1alpha1.Extension) error {
	return controllerregistration.New(runtimeCluster.Client, &events.FakeRecorder{}, v1beta1constants.GardenNamespace).
		Reconcile(ctx, logf.FromContext(ctx), extension)
}

// DeployAdmission runs gardener-operator's code that deploys an Extension's admission charts, and that waits until
// they are healthy. Their pods mount the named Secret of the namespace garden.
func (g *Garden) DeployAdmission(ctx context.Context, runtimeCluster *sandbox.Seed, extension *operatorv1alpha1.Extension, genericKubeconfig string) error {
	runtimeClientSet, err := connect(runtimeCluster.APIServer, kubernetes.SeedScheme)
	if err != nil {
		return err
	}
	return admission.New(runtimeClientSet, &events.FakeRecorder{}, v1beta1constants.GardenNamespace, &g.charts).
		Reconcile(ctx, logf.FromContext(ctx), g.clientSet, genericKubeconfig, extension)
}

// charts stands in for an OCI registry. It serves the project's charts, packaged as for a release.
type charts struct{ dir string }

func (c *charts) Pull(ctx context.Context, repository *gardencorev1.OCIRepository) ([]byte, error) {
	if _, err := os.Stat(c.dir); err != nil {
		root, err := sandbox.Root()
		if err != nil {
			return nil, err
		}
		if printed, err := exec.CommandContext(ctx, "go", "-C", root, "run", "./hack/packager", "-dist="+c.dir).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("packaging the charts: %w\n%s", err, printed)
		}
	}
	return os.ReadFile(filepath.Join(c.dir, strings.Replace(path.Base(repository.GetURL()), ":", "-", 1)+".tgz"))
}
