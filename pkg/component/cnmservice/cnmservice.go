// Package cnmservice builds what a shoot needs so that cloud-node-agent can run the cloud-node-manager as a Windows
// service: the wanted state, and a chain of permissions that leads from a kubelet's identity to the service's token.
package cnmservice

import (
	"slices"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/confinement"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/workload"
)

const (
	// TokenLifetime is how long a token in TokenSecret should be valid.
	TokenLifetime = 12 * time.Hour

	recordReaders = "cloud-node-manager-windows-record-reader"
)

// Values describes the service.
type Values struct {
	Image string
	// Executable is the executable's path inside the image.
	Executable string
	// Args holds the flags that all variants of the cloud-node-manager share.
	Args []string
	// Nodes names the Nodes that may fetch credentials. Empty leaves that to the Admissions.
	Nodes []string
	// Confine keeps each service to its own Node. It needs release.NodeConfinement.
	Confine bool
}

// Objects returns everything for Service mode in the shoot.
func Objects(values Values) []component.Object {
	objects := slices.Concat(
		publish(agentapi.Record{
			Mode:       agentapi.ModeService,
			Image:      values.Image,
			Executable: values.Executable,
			Args:       slices.Concat([]string{"--windows-service"}, values.Args),
		}),
		agentToken(),
		tokenAccess(values.Nodes),
		agentAccount(),
		serviceAccount(),
	)
	if values.Confine {
		objects = append(objects, confinement.Objects(agentapi.ServiceAccount, agentapi.ServiceAccount, corev1.Windows)...)
	}
	return objects
}

// Off returns the record that tells agents to remove the service. It outlives its ManagedResource, because a host may
// be powered off meanwhile, and an agent that finds no record changes nothing.
func Off() []component.Object {
	objects := publish(agentapi.Record{Mode: agentapi.ModeOff})
	for _, object := range objects {
		workload.Keep(object)
	}
	return objects
}

func publish(record agentapi.Record) []component.Object {
	return []component.Object{
		&corev1.ConfigMap{
			ObjectMeta: workload.SystemMeta(agentapi.ConfigMap, nil),
			Data:       map[string]string{agentapi.RecordKey: record.Encode()},
		},
		workload.Role(recordReaders, workload.Only(workload.Rule("", "configmaps", "get"), agentapi.ConfigMap)),
		workload.RoleBinding(recordReaders, recordReaders, allKubelets),
	}
}

// agentToken returns the Secret empty and ignored: the resource manager then leaves its content to the token
// requestor, but still deletes it when Service mode ends, which the token requestor never does.
func agentToken() []component.Object {
	secret := &corev1.Secret{ObjectMeta: workload.SystemMeta(agentapi.TokenSecret, nil), Type: corev1.SecretTypeOpaque}
	return []component.Object{workload.Annotate(secret, resourcesv1alpha1.Ignore, "true")}
}

func agentAccount() []component.Object {
	return []component.Object{
		workload.ServiceAccount(agentapi.AgentAccount),
		workload.Role(agentapi.AgentAccount, workload.Only(workload.Rule("", "serviceaccounts/token", "create"), agentapi.ServiceAccount)),
		workload.RoleBinding(agentapi.AgentAccount, agentapi.AgentAccount, workload.Account(agentapi.AgentAccount)),
	}
}

func serviceAccount() []component.Object {
	const name = agentapi.ServiceAccount
	return []component.Object{
		workload.ServiceAccount(name),
		workload.ClusterRole(name, workload.NodeManagerRules()...),
		workload.ClusterRoleBinding(name, name, workload.Account(name)),
	}
}
