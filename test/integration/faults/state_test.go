package faults_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	configResource = "extension-controlplane-configuration-seed"
	seedResource   = "extension-controlplane-seed"
	webhooks       = "extension-controlplane-shoot-webhooks"
)

// state describes a control plane namespace in lines that do not depend on which shoot it belongs to.
type state []string

// ownToShoot matches a shoot's name, and the hashes that follow from it or from its keys.
var ownToShoot = regexp.MustCompile(`fixture\d+|\b[0-9a-f]{64}\b|-[0-9a-f]{8}\b`)

func (s *snapshot) state() (lines state) {
	GinkgoHelper()
	add := func(what string, value any) {
		lines = append(lines, ownToShoot.ReplaceAllString(what+" "+string(Must(json.Marshal(value))), "*"))
	}

	for _, resource := range s.resources {
		add("ManagedResource "+resource.Name, []any{resource.Labels, resource.Annotations, resource.Spec})
		for _, object := range s.objectsIn(resource) {
			switch object := object.(type) {
			case *corev1.Secret:
				add("  Secret "+object.Name, string(object.Data["cloudprovider.conf"]))
			case *appsv1.Deployment:
				// Hashes are masked, so it is the lookup that shows a stale reference.
				for _, volume := range object.Spec.Template.Spec.Volumes {
					if volume.Secret != nil {
						add("  mounted", string(s.secret(volume.Secret.SecretName).Data["cloudprovider.conf"]))
					}
				}
				add("  Deployment "+object.Name, []any{object.Spec.Replicas, object.Spec.Template.Spec})
			default:
				add("  "+resource.Name, object)
			}
		}
	}

	for _, secret := range s.secrets.Items {
		add("Secret "+secret.Name, secret.Labels["valid-until-time"] != "")
		// A retry may supersede a ManagedResource's Secret. Gardener collects that one later.
		if last := len(lines) - 1; strings.HasPrefix(secret.Name, "managedresource-") && slices.Contains(lines[:last], lines[last]) {
			lines = lines[:last]
		}
	}
	if controlPlane, err := s.fixture.ControlPlane().Get(ctx); client.IgnoreNotFound(err) != nil {
		Fail(err.Error())
	} else if err == nil {
		// What a shoot has seen of an image depends on the time.
		status := desired.StatusOf(controlPlane)
		for name, image := range status.Images {
			image.Watch = nil
			status.Images[name] = image
		}
		status.Pending = slices.DeleteFunc(status.Pending, needsShoot)
		add("ControlPlane", []any{controlPlane.Finalizers, controlPlane.Status.LastError, status})
	}
	slices.Sort(lines)
	return lines
}

// inventory maps all that a shoot could lose to its UID. Objects inside ManagedResources have none.
type inventory map[string]types.UID

func (s *snapshot) inventory() inventory {
	GinkgoHelper()
	found := inventory{}
	for _, resource := range s.resources {
		found["ManagedResource "+resource.Name] = resource.UID
		for _, object := range s.objectsIn(resource) {
			if !strings.HasPrefix(object.GetName(), "cloud-provider-config") { // replaced by design
				found[fmt.Sprintf("%T %s in %s", object, object.GetName(), resource.Name)] = ""
			}
		}
	}

	for _, deployment := range s.deployments.Items {
		found["Deployment "+deployment.Name] = deployment.UID
	}
	for _, secret := range s.secrets.Items {
		if strings.HasPrefix(secret.Name, "shoot-access-") || secret.Labels["managed-by"] == "secrets-manager" {
			found["Secret "+secret.Name] = secret.UID
		}
	}
	return found
}

func (before inventory) mustRemainIn(s *snapshot) {
	GinkgoHelper()
	now := s.inventory()
	for name, uid := range before {
		Expect(now).To(HaveKeyWithValue(name, uid), s.fixture.Namespace)
	}
}

// handBack leaves the namespace as another owner of the ControlPlane would: the same objects in Secrets of its own,
// a cloud config with a fixed name, and none of this extension's marks.
func handBack(f *sandbox.Fixture) {
	GinkgoHelper()
	unmark := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {
		"labels": {"azure-cloud-provider.extensions.gardener.cloud/managed": null},
		"annotations": {"azure-cloud-provider.extensions.gardener.cloud/secret": null, "azure-cloud-provider.extensions.gardener.cloud/checksum": null}}}`))
	cloudConfigName := regexp.MustCompile(`cloud-provider-config-[0-9a-f]{8}`)

	s := snapshotOf(f)
	for _, resource := range s.resources {
		if !strings.HasPrefix(resource.Name, "extension-controlplane-") || resource.Name == webhooks {
			continue
		}
		var manifests []byte
		for _, object := range s.objectsIn(resource) {
			manifests = slices.Concat(manifests, []byte("\n---\n"), Must(json.Marshal(object)))
		}
		theirs := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: resource.Name},
			Data:       map[string][]byte{"chart": cloudConfigName.ReplaceAll(manifests, []byte("cloud-provider-config"))},
		}
		ours := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: resource.Spec.SecretRefs[0].Name}}

		Expect(seed.Client.Create(ctx, theirs)).To(Succeed())
		Expect(seed.Client.Patch(ctx, &resource, unmark)).To(Succeed())
		patch := client.MergeFrom(resource.DeepCopy())
		resource.Spec.SecretRefs[0].Name = theirs.Name
		Expect(seed.Client.Patch(ctx, &resource, patch)).To(Succeed())
		Expect(seed.Client.Delete(ctx, ours)).To(Succeed())
	}

	var access corev1.SecretList
	Expect(seed.Client.List(ctx, &access, client.InNamespace(f.Namespace), client.HasLabels{"resources.gardener.cloud/purpose"})).To(Succeed())
	for _, secret := range access.Items {
		if !strings.Contains(secret.Name, "windows") {
			Expect(seed.Client.Patch(ctx, &secret, unmark)).To(Succeed())
		}
	}
	Expect(seed.WaitApplied(ctx, f.Namespace, configResource, seedResource)).To(Succeed())
}
