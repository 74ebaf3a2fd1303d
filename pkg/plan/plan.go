package plan

import (
	"cmp"
	"encoding/json"
	"slices"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	azurev1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/azure/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// ignoresRateLimits is the first line of cloud-provider-azure that parses the rate limits and never applies them.
// The CSI drivers are built on a later one.
const ignoresRateLimits release.Minor = 32

// Input is what the seed knows about one shoot.
type Input struct {
	Shoot        *gardencorev1beta1.Shoot
	ControlPlane *extensionsv1alpha1.ControlPlane
	// Credentials is the Secret that the ControlPlane refers to, or nil if it does not exist.
	Credentials *corev1.Secret
	// ClusterAnnotations are the Cluster's annotations, which name Gardener's generic kubeconfig.
	ClusterAnnotations map[string]string
	// InternalDomain is the name in the shoot's internal DNSRecord. It is used only while NeedsInternalDomain is true.
	InternalDomain string
	// RanWithoutRoutes is set for a shoot that this extension has deployed without routes.
	RanWithoutRoutes bool
}

// Plan is everything that a shoot's objects are rendered from. Nothing in it needs further checks.
type Plan struct {
	*Selection

	Namespace               string
	GenericKubeconfigSecret string
	// WorkloadIdentitySecret is empty when the shoot uses a client secret.
	WorkloadIdentitySecret string

	Cloud cloudconfig.Config
	// RegistryIdentity is the client ID with which kubelets pull images, if they have one.
	RegistryIdentity string
	FeatureGates     map[string]bool
	PodNetworks      []string
	Routes           Routes
	// Egress is set when outbound traffic needs a load balancer rule.
	Egress bool
	// ShootHasAutoscaler is set when the shoot can run VerticalPodAutoscalers.
	ShootHasAutoscaler bool

	// Storage is nil for shoots that are too old for this extension's CSI drivers.
	Storage *Storage
	// WindowsVariant is nil while Windows is off, and when WindowsRefusal is set.
	WindowsVariant *Windows
}

// For selects the vector's images for a shoot, and returns its Plan. The error lists all that is wrong.
func For(operator Operator, in Input) (*Plan, error) {
	selection, err := SelectFor(operator, in)
	if err != nil {
		return nil, err
	}
	return selection.Plan(in)
}

// SelectFor is like Select, but also checks that the images support the ControlPlane's config and the credentials. A refusal
// includes the problems with those two as well, so that the owner can fix everything at once.
func SelectFor(operator Operator, in Input) (*Selection, error) {
	read, problems := in.read()
	selection, err := selectFor(operator, in.Shoot, needsOf(read.config, read.credentials.WorkloadIdentity))
	if err != nil {
		return nil, slices.Concat(refusal.Of(err), problems)
	}
	return selection, nil
}

// Plan checks the rest of a shoot's input, and returns its Plan. The error lists all that is wrong.
func (s *Selection) Plan(in Input) (*Plan, error) {
	read, problems := in.read()
	problems = append(problems, refusal.Of(s.checkRoutes(in))...)
	routes := s.routes(in)
	networks, err := podNetworks(in.Shoot, routes)
	problems = append(problems, refusal.Of(err)...)
	storage, err := s.readStorage(in.Shoot, read.config.Storage)
	problems = append(problems, refusal.Of(err)...)
	if len(problems) > 0 {
		return nil, problems
	}

	registryClientID, registryAdvice := registryIdentity(read.status.Identity, in.Shoot)
	selection := *s
	selection.Warnings = slices.Concat(s.Warnings, warningsOf(WarningImage, storage.warnings(s.Images)...), warningsOf(WarningRoutesResumed, s.routeWarnings(routes)...))
	selection.Advice = slices.Concat(s.Advice, registryAdvice)
	plan := &Plan{
		Selection: &selection,
		Namespace: in.ControlPlane.Namespace,
		GenericKubeconfigSecret: cmp.Or(in.ClusterAnnotations[v1beta1constants.AnnotationKeyGenericTokenKubeconfigSecretName],
			v1beta1constants.SecretNameGenericTokenKubeconfig), // Gardener falls back to this name too.
		Cloud: cloudconfig.Config{
			Credentials:              read.credentials,
			Infrastructure:           read.infrastructure,
			NodeNotFoundGraceSeconds: int(s.ControllerManager.NodeNotFoundGracePeriod.Seconds()),
			Tags:                     s.ControllerManager.Tags,
		},
		FeatureGates:       s.featureGates,
		PodNetworks:        networks,
		Routes:             routes,
		RegistryIdentity:   registryClientID,
		Egress:             read.status.Networks.OutboundAccessType != azurev1alpha1.OutboundAccessNATGateway && in.Shoot.Annotations[annotationSkipEgress] != "true",
		ShootHasAutoscaler: v1beta1helper.ShootWantsVerticalPodAutoscaler(in.Shoot),
		Storage:            storage,
	}
	if s.Images[images.CloudControllerManager].Release.Minor >= ignoresRateLimits {
		plan.Cloud.Infrastructure = read.infrastructure.WithoutRateLimits()
	}
	if read.credentials.WorkloadIdentity {
		plan.WorkloadIdentitySecret = in.ControlPlane.Spec.SecretRef.Name
	}
	plan.WindowsVariant, plan.WindowsRefusal = s.PlanWindows(in)
	return plan, nil
}

// readInput is what the ControlPlane and the credentials say.
type readInput struct {
	config         azurev1alpha1.ControlPlaneConfig
	credentials    cloudconfig.Credentials
	status         azurev1alpha1.InfrastructureStatus
	infrastructure cloudconfig.Infrastructure
}

func (in Input) read() (read readInput, problems refusal.Problems) {
	spec := in.ControlPlane.Spec
	var credentialsErr error
	read.credentials, credentialsErr = in.ReadCredentials()
	configErr := decode(spec.ProviderConfig, &read.config, refusal.Settings, fieldControlPlaneConfig)
	infrastructureErr := decode(spec.InfrastructureProviderStatus, &read.status, refusal.Infrastructure, "ControlPlane spec.infrastructureProviderStatus")
	if infrastructureErr == nil {
		read.infrastructure, infrastructureErr = cloudconfig.ReadInfrastructure(spec.Region, read.status, maxNodes(in.Shoot))
	}
	return read, slices.Concat(refusal.Of(credentialsErr), refusal.Of(configErr), refusal.Of(infrastructureErr))
}

// ReadCredentials checks and returns the shoot's credentials alone.
func (in Input) ReadCredentials() (cloudconfig.Credentials, error) {
	if in.Credentials == nil {
		ref := in.ControlPlane.Spec.SecretRef
		return cloudconfig.Credentials{}, refusal.New(refusal.NoCredentials, "ControlPlane spec.secretRef",
			"the Secret %s/%s does not exist. Reconcile the shoot, so that gardenlet writes it.", ref.Namespace, ref.Name)
	}
	return cloudconfig.ReadCredentials(in.Credentials)
}

func decode(raw *runtime.RawExtension, into any, reason refusal.Reason, field string) error {
	if raw == nil || len(raw.Raw) == 0 {
		return nil
	}
	if err := json.Unmarshal(raw.Raw, into); err != nil {
		return refusal.New(reason, field, "cannot be read: %v. Correct that value.", err)
	}
	return nil
}

func maxNodes(shoot *gardencorev1beta1.Shoot) (sum int) {
	for _, worker := range shoot.Spec.Provider.Workers {
		sum += int(worker.Maximum)
	}
	return sum
}
