// Package windowsnode helps to test cloud-node-agent. It joins nodes to a sandbox's API server, serves Windows images
// on loopback, and has a Host that stands in for Windows.
package windowsnode

import (
	"context"
	"fmt"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// Taint is what a kubelet with an external cloud provider registers with.
const Taint = "node.cloudprovider.kubernetes.io/uninitialized"

// Join registers a tainted Node as its kubelet would, and returns the kubelet. A Windows host is admitted first.
func Join(ctx context.Context, server *sandbox.APIServer, name string, os corev1.OSName) (*sandbox.User, error) {
	kubelet, err := server.NewUser("system:node:"+name, "system:nodes")
	if err != nil {
		return nil, err
	}
	if os == corev1.Windows {
		if err := Admit(ctx, server, name); err != nil {
			return nil, err
		}
	}
	return kubelet, kubelet.Client.Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelOSStable: string(os)}},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: Taint, Value: "true", Effect: corev1.TaintEffectNoSchedule}}},
	})
}

// Admit lets a host read the agents' token, as `ccmctl windows join` does. It can be called before Service mode is on.
func Admit(ctx context.Context, server *sandbox.APIServer, name string) error {
	binding := cnmservice.Admissions()
	_, err := controllerutil.CreateOrUpdate(ctx, server.Client, binding, func() error {
		binding.Subjects = cnmservice.Admissions(append(cnmservice.HostsIn(binding), name)...).Subjects
		return nil
	})
	if err != nil {
		return err
	}
	if err := server.Client.Get(ctx, client.ObjectKey{Namespace: binding.Namespace, Name: binding.RoleRef.Name}, &rbacv1.Role{}); err != nil {
		return client.IgnoreNotFound(err)
	}
	// The authorizer learns of the binding a moment later.
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:node:" + name,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Namespace: binding.Namespace, Name: agentapi.TokenSecret},
		}}
		err := server.Client.Create(ctx, review)
		return review.Status.Allowed, err
	})
}

// Initialize does to a Node what the cloud-node-manager does, with the given kubeconfig.
func Initialize(ctx context.Context, kubeconfig, name string) error {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	c, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	node := &corev1.Node{}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := c.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
			return err
		}
		node.Spec.ProviderID = "azure:///" + name
		node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == Taint })
		return c.Update(ctx, node)
	}); err != nil {
		return err
	}
	patch := client.StrategicMergeFrom(node.DeepCopy())
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeHostName, Address: name}}
	return c.Status().Patch(ctx, node, patch)
}

// Publish writes objects of package cnmservice, and fills a new token Secret. It stands in for the seed in tests of
// what happens on the host.
func Publish(ctx context.Context, server *sandbox.APIServer, objects []component.Object) error {
	var newSecret *corev1.Secret
	for _, object := range objects {
		secret, isSecret := object.(*corev1.Secret)
		err := server.Client.Create(ctx, object)
		switch {
		case err == nil && isSecret:
			newSecret = secret
		case apierrors.IsAlreadyExists(err):
			if _, isRecord := object.(*corev1.ConfigMap); isRecord {
				err = server.Client.Update(ctx, object)
			}
		}
		if client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("writing %T %s: %w", object, object.GetName(), err)
		}
	}
	if newSecret == nil {
		return nil
	}
	agent, err := server.ServiceAccountUser(ctx, newSecret.Namespace, agentapi.AgentAccount)
	if err != nil {
		return err
	}
	newSecret.Data = map[string][]byte{"token": []byte(agent.Config.BearerToken), "bundle.crt": server.CA}
	return server.Client.Update(ctx, newSecret)
}
