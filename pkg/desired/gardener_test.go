package desired_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/lifecycle"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/seedsecret"
)

// shoot is one cluster of a world, with what gardenlet, the resource managers and the Windows agents do to it.
type shoot struct {
	world                   *world
	input                   plan.Input
	controlPlane, extension *resource
	apiServers              int32
	certificate             string

	resources map[string]*resourcesv1alpha1.ManagedResource
	secrets   map[string]*corev1.Secret
	decoded   map[string][]component.Object
	// objects are those in the shoot.
	objects map[managedresource.ID]applied
	// serviceRuns is what the agents have last read.
	serviceRuns bool

	// silent is a shoot whose API server does not answer, and withoutAccess one for which Gardener has no kubeconfig.
	silent, withoutAccess bool
}

type applied struct {
	component.Object
	origin string
}

// badTag is that of an image whose pods never become healthy.
const badTag = "-bad"

var tokenSecret = managedresource.ID{Kind: "Secret", Namespace: "kube-system", Name: agentapi.TokenSecret}

func (w *world) newShoot(version string) *shoot {
	spec := &gardencorev1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("s", len(w.shoots))}}
	spec.Spec.Kubernetes.Version = version
	spec.Spec.Provider.Workers = []gardencorev1beta1.Worker{{Name: "linux", Maximum: 3}}
	s := &shoot{world: w, input: must(placeholder.Input(spec)), apiServers: 1, certificate: render.ServerCertificate + "-first", objects: map[managedresource.ID]applied{}}
	s.emptyNamespace()
	w.shoots = append(w.shoots, s)
	return s
}

func (s *shoot) emptyNamespace() {
	s.resources, s.secrets, s.decoded = map[string]*resourcesv1alpha1.ManagedResource{}, map[string]*corev1.Secret{}, map[string][]component.Object{}
	s.controlPlane, s.extension = &resource{}, nil
}

func (s *shoot) namespace() string { return s.input.ControlPlane.Namespace }

// configure gives the Shoot an entry with these fields, or none for "".
func (s *shoot) configure(fields string) *shoot {
	if s.input.Shoot.Spec.Extensions = nil; fields != "" {
		settings := fmt.Sprintf(`{"apiVersion": %q, "kind": "ShootConfig", %s}`, shootv1alpha1.APIVersion, fields)
		s.input.Shoot.Spec.Extensions = []gardencorev1beta1.Extension{{Type: shootv1alpha1.ExtensionType, ProviderConfig: &runtime.RawExtension{Raw: []byte(settings)}}}
	}
	return s
}

func windows(mode string) string {
	return fmt.Sprintf(`"cloudNodeManager": {"windows": {"mode": %q}}`, mode)
}

// request asks for an operation and returns its first decision.
func (s *shoot) request(r *resource, operation lifecycle.Operation) desired.Outcome {
	r.operation, r.requested, r.due = operation, true, s.world.now
	s.pass(r)
	return r.last
}

func (s *shoot) await(r *resource) {
	GinkgoHelper()
	for i := 0; r.operation != ""; i++ {
		Expect(i).To(BeNumerically("<", 60), "%s of %s is still waiting for %s", r.operation, s.namespace(), r.last.Wait)
		s.world.tick()
	}
}

// reconcile takes gardenlet's steps, which wait for no Extension while the shoot hibernates.
func (s *shoot) reconcile() *shoot {
	GinkgoHelper()
	s.deploy(lifecycle.Reconcile)
	return s
}

func (s *shoot) deploy(operation lifecycle.Operation) {
	GinkgoHelper()
	if s.world.operator.AddOn {
		s.runProviderAzure()
	} else {
		s.request(s.controlPlane, operation)
		s.await(s.controlPlane)
	}

	hibernation := s.input.Shoot.Spec.Hibernation
	waits := hibernation == nil || !*hibernation.Enabled
	_, entry := plan.Entry(s.input.Shoot)
	if stale := s.extension; stale != nil && (entry == nil || stale.operation == lifecycle.Delete) {
		if s.request(stale, lifecycle.Delete); !waits {
			return
		}
		s.await(stale)
	}
	if entry != nil {
		if s.extension == nil {
			s.extension = &resource{}
		}
		if s.request(s.extension, operation); waits || operation == lifecycle.Restore {
			s.await(s.extension)
		}
	}
}

// runProviderAzure writes, as another controller, what this extension would write for the default settings.
func (s *shoot) runProviderAzure() {
	input := s.input
	input.Shoot = input.Shoot.DeepCopy()
	input.Shoot.Spec.Extensions = nil
	for _, write := range must(desired.FromScratch(desired.State{Operator: plan.Operator{Images: images.BuiltIn()}, Input: input}, desired.ControlPlane)).Write {
		s.write(write)
		delete(s.resources[write.Name].Annotations, managedresource.AnnotationSecret)
	}
}

func (s *shoot) hibernate() *shoot {
	GinkgoHelper()
	s.input.Shoot.Spec.Hibernation = &gardencorev1beta1.Hibernation{Enabled: new(true)}
	if s.reconcile(); s.world.happens(2) {
		s.world.restart()
	}
	s.apiServers, s.input.Shoot.Status.IsHibernated = 0, true
	return s
}

func (s *shoot) wakeUp() *shoot {
	GinkgoHelper()
	s.input.Shoot.Spec.Hibernation, s.apiServers = nil, 1
	s.reconcile()
	s.input.Shoot.Status.IsHibernated = false
	return s
}

// migrate moves the shoot to an empty namespace. gardenlet starts a sleeping shoot's API server on the old seed.
func (s *shoot) migrate() *shoot {
	GinkgoHelper()
	apiServers := s.apiServers
	s.apiServers = 1
	s.setLastOperation(gardencorev1beta1.LastOperationTypeMigrate)
	if extension := s.extension; extension != nil {
		operation := lifecycle.Migrate
		if _, entry := plan.Entry(s.input.Shoot); entry == nil {
			operation = lifecycle.Delete
		}
		s.request(extension, operation)
		s.await(extension)
	}
	persisted := s.controlPlane.persisted
	if !s.world.operator.AddOn {
		s.request(s.controlPlane, lifecycle.Migrate)
		s.await(s.controlPlane)
	}
	for name, resource := range s.resources {
		if resource.DeletionTimestamp != nil {
			s.apply(name)
		}
	}

	s.emptyNamespace()
	s.apiServers, s.controlPlane.persisted = apiServers, persisted
	s.setLastOperation(gardencorev1beta1.LastOperationTypeRestore)
	s.deploy(lifecycle.Restore)
	s.setLastOperation(gardencorev1beta1.LastOperationTypeReconcile)
	return s
}

// held returns the objects in a ManagedResource.
func (s *shoot) held(name string) []component.Object {
	if s.resources[name] == nil {
		return nil
	}
	if s.decoded[name] == nil {
		s.decoded[name] = managedresource.Stored{Resources: s.resources, Secrets: s.secrets}.Objects(name)
	}
	return s.decoded[name]
}

func (s *shoot) controllerManager() *appsv1.Deployment {
	return s.held(render.Seed)[0].(*appsv1.Deployment)
}

func (s *shoot) image() string {
	return s.controllerManager().Spec.Template.Spec.Containers[0].Image
}

func (s *shoot) runResourceManagers() {
	// The token requestor creates its target, and never deletes it.
	if _, exists := s.objects[tokenSecret]; !exists && s.apiServers > 0 && s.secrets[seedsecret.AccessName(agentapi.AgentAccount)] != nil {
		s.objects[tokenSecret] = applied{Object: &corev1.Secret{}}
	}
	for _, name := range slices.Sorted(maps.Keys(s.resources)) {
		if (s.apiServers > 0 || (render.ManagedResource{Name: name}).InSeed()) && !s.world.happens(2) {
			s.apply(name)
		}
	}
}

// apply deletes only what the resource manager has applied before, as the real one does.
func (s *shoot) apply(name string) {
	resource, objects := s.resources[name], s.held(name)
	if resource.DeletionTimestamp != nil {
		delete(s.resources, name)
		if objects = nil; *resource.Spec.KeepObjects {
			return
		}
	}
	wanted := managedresource.NewIndex(objects)
	for id, object := range s.objects {
		if managedresource.Position(resource, id) >= 0 && wanted[id] == nil && object.GetAnnotations()[resourcesv1alpha1.KeepObject] != "true" {
			delete(s.objects, id)
		}
	}

	resource.Finalizers, resource.Status.ObservedGeneration, resource.Status.Resources = []string{"resource-manager"}, resource.Generation, nil
	for _, id := range slices.SortedFunc(maps.Keys(wanted), func(a, b managedresource.ID) int { return strings.Compare(a.Group+a.String(), b.Group+b.String()) }) {
		object := wanted[id]
		apiVersion, _ := object.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
		resource.Status.Resources = append(resource.Status.Resources, resourcesv1alpha1.ObjectReference{
			ObjectReference: corev1.ObjectReference{APIVersion: apiVersion, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name},
		})
		if _, exists := s.objects[id]; !(render.ManagedResource{Name: name}).InSeed() && (!exists || object.GetAnnotations()[resourcesv1alpha1.Ignore] == "") {
			s.objects[id] = applied{object, s.namespace() + "/" + name}
		}
		if id.Kind == "ConfigMap" && id.Name == agentapi.ConfigMap {
			s.serviceRuns = strings.Contains(s.objects[id].Object.(*corev1.ConfigMap).Data[agentapi.RecordKey], `"mode":"Service"`)
		}
	}
	resource.Status.Conditions = []gardencorev1beta1.Condition{{Type: resourcesv1alpha1.ResourcesApplied, Status: gardencorev1beta1.ConditionTrue}}
}

func containersOf(object component.Object) []corev1.Container {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		return workload.Spec.Template.Spec.Containers
	case *appsv1.DaemonSet:
		return workload.Spec.Template.Spec.Containers
	default:
		return nil
	}
}
