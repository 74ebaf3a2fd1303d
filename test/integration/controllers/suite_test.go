package controllers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	configResource  = "extension-controlplane-configuration-seed"
	seedResource    = "extension-controlplane-seed"
	shootResource   = "extension-controlplane-shoot"
	windowsResource = "extension-azure-cloud-provider-windows"

	ccmName     = "cloud-controller-manager"
	linuxName   = "cloud-node-manager"
	windowsName = "cloud-node-manager-windows"

	oldRegistry = "mcr.microsoft.com/oss/kubernetes/"
	newRegistry = "mcr.microsoft.com/oss/v2/kubernetes/"
)

var (
	ctx = context.Background()

	sb        *sandbox.Sandbox
	seed      *sandbox.Seed
	proxy     *sandbox.Proxy
	extension *sandbox.Extension
	// shoot runs Kubernetes 1.34. Specs attach it to their namespace in turn.
	shoot *sandbox.Shoot

	fixtures int
)

func TestControllers(t *testing.T) { Run(t, "Controllers") }

var _ = BeforeSuite(func() {
	sb = New()
	seed = Must(sb.StartSeed(ctx, sandbox.SeedOptions{}))
	shoot = Must(sb.StartShoot(ctx, sandbox.ShootOptions{Version: "1.34"}))
	proxy = Must(seed.StartProxy())
	startExtension(sandbox.ExtensionOptions{})
})

var _ = LogFailures(&sb)

func startExtension(options sandbox.ExtensionOptions) {
	GinkgoHelper()
	if extension != nil {
		extension.Stop()
	}
	options.Kubeconfig = proxy.Kubeconfig
	extension = Must(seed.StartExtension(ctx, options))
}

// useExtension runs the extension with other options until the spec or container ends.
func useExtension(options sandbox.ExtensionOptions) {
	GinkgoHelper()
	startExtension(options)
	DeferCleanup(startExtension, sandbox.ExtensionOptions{})
}

func operatorConfig(fields string) string {
	GinkgoHelper()
	const header = "apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1\nkind: ControllerConfiguration\n"
	return Must(sb.WriteFile("config.yaml", []byte(header+fields)))
}

func settings(fields string) string {
	return `{"apiVersion": "azure-cloud-provider.extensions.gardener.cloud/v1alpha1", "kind": "ShootConfig", ` + fields + `}`
}

func newFixture(version string) *sandbox.Fixture {
	fixtures++
	return seed.NewFixture(fmt.Sprint("s", fixtures), version)
}

// reconcile expects the first attempt to succeed, and waits until the seed's objects are applied.
func reconcile(f *sandbox.Fixture) shootv1alpha1.Status {
	GinkgoHelper()
	controlPlane := Must(f.ControlPlane().Reconcile(ctx))
	Expect(seed.WaitApplied(ctx, f.Namespace, configResource, seedResource)).To(Succeed())
	return statusOf(controlPlane)
}

// reconcileShoot also waits for the objects of the attached shoot.
func reconcileShoot(f *sandbox.Fixture) shootv1alpha1.Status {
	GinkgoHelper()
	status := reconcile(f)
	Expect(seed.WaitApplied(ctx, f.Namespace)).To(Succeed())
	return status
}

func refused[T extensionsv1alpha1.Object](resource sandbox.Resource[T]) T {
	GinkgoHelper()
	failed, err := resource.Reconcile(ctx)
	Expect(err).To(MatchError(sandbox.ErrOperationFailed))
	return failed
}

func statusOf(resource extensionsv1alpha1.Object) (status shootv1alpha1.Status) {
	GinkgoHelper()
	if raw := resource.GetExtensionStatus().GetProviderStatus(); raw != nil {
		Expect(json.Unmarshal(raw.Raw, &status)).To(Succeed())
	}
	return status
}

func ccm(f *sandbox.Fixture) *appsv1.Deployment {
	GinkgoHelper()
	return Get[appsv1.Deployment](seed.Client, f.Namespace, ccmName)
}

func replicas(f *sandbox.Fixture) func() (int32, error) {
	return func() (int32, error) {
		deployment, err := Getter[appsv1.Deployment](seed.Client, f.Namespace, ccmName)()
		if err != nil {
			return 0, err
		}
		return *deployment.Spec.Replicas, nil
	}
}

func container(template corev1.PodTemplateSpec) corev1.Container {
	return template.Spec.Containers[0]
}

// mounted returns the Secret behind a volume of the live cloud-controller-manager.
func mounted(f *sandbox.Fixture, volume string) *corev1.Secret {
	GinkgoHelper()
	volumes := ccm(f).Spec.Template.Spec.Volumes
	i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == volume })
	Expect(i).NotTo(Equal(-1))
	return Get[corev1.Secret](seed.Client, f.Namespace, volumes[i].Secret.SecretName)
}

type cloudConfig struct {
	ClientSecret string `json:"aadClientSecret"`
	TokenFile    string `json:"aadFederatedTokenFile"`
}

func mountedCloudConfig(f *sandbox.Fixture) (config cloudConfig) {
	GinkgoHelper()
	Expect(json.Unmarshal(mounted(f, "cloud-provider-config").Data["cloudprovider.conf"], &config)).To(Succeed())
	return config
}

func resourceNames(f *sandbox.Fixture) func() ([]string, error) {
	return func() (names []string, err error) {
		var list resourcesv1alpha1.ManagedResourceList
		err = seed.Client.List(ctx, &list, client.InNamespace(f.Namespace))
		for _, item := range list.Items {
			names = append(names, item.Name)
		}
		return names, err
	}
}

func secretNames(f *sandbox.Fixture) func() ([]string, error) {
	return func() (names []string, err error) {
		var list corev1.SecretList
		err = seed.Client.List(ctx, &list, client.InNamespace(f.Namespace))
		for _, item := range list.Items {
			names = append(names, item.Name)
		}
		return names, err
	}
}

// written returns the resource of each write that the extension has sent to the fixture's namespace since proxy.Reset.
func written(f *sandbox.Fixture) (resources []string) {
	for _, request := range proxy.Writes() {
		// A look at a new image comes with the passing of time.
		if request.Namespace == f.Namespace && !request.Look {
			resources = append(resources, request.Resource)
		}
	}
	return resources
}

// fallAsleep takes gardenlet's steps that follow the ControlPlane's reconcile in a hibernation.
func fallAsleep(f *sandbox.Fixture) {
	GinkgoHelper()
	f.APIServerReplicas = 0
	f.Shoot.Status.IsHibernated = true
	Expect(f.Sync(ctx)).To(Succeed())
}

// wakeUp takes gardenlet's steps that come before the ControlPlane's reconcile.
func wakeUp(f *sandbox.Fixture) {
	f.SetHibernation(false)
	f.APIServerReplicas = 1
}
