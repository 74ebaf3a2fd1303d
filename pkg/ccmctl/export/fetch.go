package export

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"

	v1beta1constants "github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/ccm"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/managedresource"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

var (
	clusters         = extensionsv1alpha1.SchemeGroupVersion.WithResource("clusters")
	controlPlanes    = extensionsv1alpha1.SchemeGroupVersion.WithResource("controlplanes")
	dnsRecords       = extensionsv1alpha1.SchemeGroupVersion.WithResource("dnsrecords")
	extensions       = extensionsv1alpha1.SchemeGroupVersion.WithResource("extensions")
	deployments      = appsv1.SchemeGroupVersion.WithResource("deployments")
	managedResources = resourcesv1alpha1.SchemeGroupVersion.WithResource("managedresources")
	secrets          = corev1.SchemeGroupVersion.WithResource("secrets")
)

// Fetch reads one namespace of a live seed, or all for "". It asks for Secrets by name, and only for those it needs.
func Fetch(ctx context.Context, client dynamic.Interface, namespace string, withVerdicts bool) (*Objects, error) {
	f := newFetcher(client)
	err := f.list(ctx, controlPlanes, namespace, metav1.ListOptions{})
	if err == nil && withVerdicts {
		err = f.list(ctx, configMaps, "", metav1.ListOptions{LabelSelector: rollout.Label})
	}
	if err != nil {
		return nil, err
	}
	for _, controlPlane := range f.objects.Azure() {
		if err := f.shoot(ctx, controlPlane); err != nil {
			return nil, err
		}
	}
	return f.objects, nil
}

// fetcher makes the export that an operator could have made by hand.
type fetcher struct {
	client  dynamic.Interface
	objects *Objects
}

func newFetcher(client dynamic.Interface) *fetcher {
	objects := NewObjects()
	objects.Live = true
	return &fetcher{client: client, objects: objects}
}

func (f *fetcher) shoot(ctx context.Context, controlPlane *extensionsv1alpha1.ControlPlane) error {
	namespace, credentials := controlPlane.Namespace, controlPlane.Spec.SecretRef
	cluster, err := f.get(ctx, clusters, "", namespace)
	if cluster == nil {
		return err
	}
	shoot, _, _ := unstructured.NestedString(cluster.Object, "spec", "shoot", "metadata", "name")
	if _, err := f.get(ctx, dnsRecords, namespace, shoot+"-"+v1beta1constants.DNSRecordInternalName); err != nil {
		return err
	}
	if _, err := f.get(ctx, secrets, cmp.Or(credentials.Namespace, namespace), credentials.Name); err != nil {
		return err
	}
	// These only sharpen the answer, so an account that may not read them still gets one.
	_, extensionErr := f.get(ctx, extensions, namespace, shootv1alpha1.ExtensionType)
	_, apiServerErr := f.get(ctx, deployments, namespace, v1beta1constants.DeploymentNameKubeAPIServer)
	_, controllerManagerErr := f.get(ctx, deployments, namespace, ccm.Name)
	for _, err := range []error{extensionErr, apiServerErr, controllerManagerErr} {
		if err != nil && !apierrors.IsForbidden(err) {
			return err
		}
	}

	for _, name := range append(render.SharedNames(), render.ShootWindows) {
		resource, err := f.get(ctx, managedResources, namespace, name)
		if err != nil {
			return err
		}
		if resource == nil {
			continue
		}
		refs, _, _ := unstructured.NestedSlice(resource.Object, "spec", "secretRefs")
		for _, ref := range refs {
			fields, _ := ref.(map[string]any)
			if _, err := f.get(ctx, secrets, namespace, fmt.Sprint(fields["name"])); err != nil {
				return err
			}
		}
	}
	return nil
}

// get adds an object to the export and returns it, or nil if it does not exist.
func (f *fetcher) get(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) (*unstructured.Unstructured, error) {
	if name == "" {
		return nil, nil
	}
	object, err := f.client.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", resource.Resource, path.Join(namespace, name), err)
	}
	return object, f.add(object)
}

func (f *fetcher) add(object *unstructured.Unstructured) error {
	// These are most of a seed's bytes.
	object.SetManagedFields(nil)
	unstructured.RemoveNestedField(object.Object, "spec", "cloudProfile")

	encoded, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	return yamlfile.Read(managedresource.IDOf(object).String(), bytes.NewReader(encoded), f.objects.Add)
}
