// Package cluster is the agent's side of the shoot's API server.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

const requestTimeout = 20 * time.Second

// ErrNoRecord means that the API server answered, but the record does not exist or this node may not read it.
var ErrNoRecord = errors.New("the shoot publishes no record for Windows hosts; set cloudNodeManager.windows.mode to Service")

// Cluster is a connection that acts as the kubelet. Use a new one for each pass, to follow the kubelet's files.
type Cluster struct {
	config *rest.Config
	server string
	node   string
	api    *rest.RESTClient
}

// Connect prepares a connection for a node. It trusts the kubelet's CAs and those in the service's last kubeconfig. The latter
// keep it working after a CA rotation, until somebody updates the kubelet's kubeconfig.
func Connect(kubelet Kubelet, node string, serviceKubeconfig []byte) (*Cluster, error) {
	config := rest.CopyConfig(kubelet.config)
	config.CAData = mergeCertificates(config.CAData, authoritiesIn(serviceKubeconfig))
	api, err := newClient(config)
	if err != nil {
		return nil, fmt.Errorf("using the kubelet's kubeconfig: %w", err)
	}
	return &Cluster{config: config, server: kubelet.server, node: node, api: api}, nil
}

// Close ends the connection.
func (c *Cluster) Close() {
	utilnet.CloseIdleConnectionsFor(c.api.Client.Transport)
}

// Record reads the wanted state.
func (c *Cluster) Record(ctx context.Context) (agentapi.Record, error) {
	var configMap corev1.ConfigMap
	err := c.api.Get().Namespace(agentapi.Namespace).Resource("configmaps").Name(agentapi.ConfigMap).Do(ctx).Into(&configMap)
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return agentapi.Record{}, fmt.Errorf("%w (%w)", ErrNoRecord, err)
	}
	if err != nil {
		return agentapi.Record{}, fmt.Errorf("reading the record from %s as the kubelet: %w", c.server, err)
	}
	record, err := agentapi.ParseRecord(configMap.Data[agentapi.RecordKey])
	if err != nil {
		return agentapi.Record{}, fmt.Errorf("ConfigMap %s/%s: %w", agentapi.Namespace, agentapi.ConfigMap, err)
	}
	return record, nil
}

// Report puts the report on the Node, or takes it off if it is nil. It writes only what differs.
func (c *Cluster) Report(ctx context.Context, report *agentapi.Report) error {
	node, err := c.getNode(ctx, c.api)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	var value *string
	if report != nil {
		value = new(report.Encode())
	}
	if old, exists := node.Annotations[agentapi.ReportAnnotation]; exists == (value != nil) && (!exists || old == *value) {
		return nil
	}

	var patch struct {
		Metadata struct {
			Annotations map[string]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.Annotations = map[string]*string{agentapi.ReportAnnotation: value}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return c.api.Patch(types.MergePatchType).Resource("nodes").Name(c.node).Body(body).Do(ctx).Error()
}

func (c *Cluster) getNode(ctx context.Context, api *rest.RESTClient) (*corev1.Node, error) {
	var node corev1.Node
	return &node, api.Get().Resource("nodes").Name(c.node).Do(ctx).Into(&node)
}

// newClient returns a client for the two API groups that the agent uses. The generated clients would link all the others into the
// program.
func newClient(config *rest.Config) (*rest.RESTClient, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), authenticationv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	config.APIPath = "/api"
	config.GroupVersion = &corev1.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.UserAgent = "cloud-node-agent/" + extension.Version()
	config.Timeout = requestTimeout
	if config.Proxy == nil {
		// This is also the default, but setting it keeps the transport out of client-go's cache.
		config.Proxy = http.ProxyFromEnvironment
	}
	return rest.RESTClientFor(config)
}
