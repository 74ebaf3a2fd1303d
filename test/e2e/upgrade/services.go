package upgrade

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
)

// ownersServices returns Services as the owners of shoots write them. Two of them share an address that exists already.
func ownersServices(sharedAddress string) []*corev1.Service {
	const (
		prefix   = "service.beta.kubernetes.io/"
		internal = prefix + "azure-load-balancer-internal"
		denyRest = prefix + "azure-deny-all-except-load-balancer-source-ranges"
	)
	type annotations = map[string]string
	service := func(name string, annotations annotations, spec corev1.ServiceSpec) *corev1.Service {
		spec.Type = corev1.ServiceTypeLoadBalancer
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name, Annotations: annotations}, Spec: spec}
	}
	tcp := func(numbers ...int32) (ports []corev1.ServicePort) {
		for _, number := range numbers {
			ports = append(ports, corev1.ServicePort{Name: fmt.Sprint("port-", number), Port: number})
		}
		return ports
	}

	return []*corev1.Service{
		service("public", nil, corev1.ServiceSpec{Ports: tcp(80, 443)}),
		service("internal", annotations{internal: "true"}, corev1.ServiceSpec{Ports: tcp(8080)}),
		service("source-ranges", annotations{denyRest: "true"},
			corev1.ServiceSpec{Ports: tcp(443), LoadBalancerSourceRanges: []string{"198.51.100.0/24", "192.0.2.7/32"}}),
		service("internal-source-ranges", annotations{internal: "true", denyRest: "true"},
			corev1.ServiceSpec{Ports: tcp(5432), LoadBalancerSourceRanges: []string{"10.10.0.0/16"}}),
		// Some releases drop this Service's deny rule when they turn to the next one, which has the same address.
		service("shared-tcp", annotations{denyRest: "true"},
			corev1.ServiceSpec{Ports: tcp(53), LoadBalancerIP: sharedAddress, LoadBalancerSourceRanges: []string{"198.51.100.0/24"}}),
		service("shared-udp", nil, corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 53, Protocol: corev1.ProtocolUDP}}, LoadBalancerIP: sharedAddress}),
		service("dns-label", annotations{prefix + "azure-dns-label-name": "qualify-upgrade"}, corev1.ServiceSpec{Ports: tcp(443)}),
		service("local-traffic", nil, corev1.ServiceSpec{Ports: tcp(443), ExternalTrafficPolicy: corev1.ServiceExternalTrafficPolicyLocal}),
		service("custom-probes", annotations{
			prefix + "azure-load-balancer-health-probe-protocol":     "http",
			prefix + "azure-load-balancer-health-probe-request-path": "/healthz",
			prefix + "azure-load-balancer-health-probe-interval":     "10",
			prefix + "port_8443_health-probe_protocol":               "https",
			prefix + "port_8443_health-probe_num-of-probe":           "3",
		}, corev1.ServiceSpec{Ports: tcp(8080, 8443)}),
	}
}

// serviceState is what a program has made of a LoadBalancer Service.
type serviceState struct {
	// egress marks the Services that this extension deploys.
	egress bool
	// azureName is made of the Service's UID, and is part of the names of its resources.
	azureName string
	addresses []string
	// failure is the message of a Service that the program has tried and never served.
	failure string
}

// readServices returns the states by namespace/name, or an error while the program has not tried one of the Services.
// At its start, a cloud-controller-manager ensures each of them again, and tells the result in an event.
func readServices(ctx context.Context, shoot client.Reader) (map[string]serviceState, error) {
	events, services := &corev1.EventList{}, &corev1.ServiceList{}
	if err := shoot.List(ctx, events, client.MatchingFields{"involvedObject.kind": "Service"}); err != nil {
		return nil, err
	}
	if err := shoot.List(ctx, services); err != nil {
		return nil, err
	}
	ensured, failures := map[string]bool{}, map[string]string{}
	for _, event := range events.Items {
		switch name := event.Namespace + "/" + event.InvolvedObject.Name; event.Reason {
		case "EnsuredLoadBalancer":
			ensured[name] = true
		case "SyncLoadBalancerFailed":
			failures[name] = event.Message
		}
	}

	states := map[string]serviceState{}
	for _, service := range services.Items {
		if service.Spec.Type != corev1.ServiceTypeLoadBalancer {
			continue
		}
		name := service.Namespace + "/" + service.Name
		state := serviceState{egress: service.Namespace == metav1.NamespaceSystem, azureName: "a" + strings.ReplaceAll(string(service.UID), "-", "")[:31]}
		for _, ingress := range service.Status.LoadBalancer.Ingress {
			state.addresses = append(state.addresses, ingress.IP)
		}
		if !ensured[name] {
			state.failure = failures[name]
		}
		if state.failure == "" && (!ensured[name] || len(state.addresses) == 0) {
			return nil, fmt.Errorf("Service %s has been neither served nor refused", name)
		}
		states[name] = state
	}
	return states, nil
}

// withServiceNames writes {web} for the part of a name that stands for the Service web, which nobody could tell otherwise.
func withServiceNames(history []azure.State, services map[string]serviceState) []azure.State {
	var pairs []string
	for name, service := range services {
		pairs = append(pairs, service.azureName, "{"+path.Base(name)+"}")
	}
	rename := strings.NewReplacer(pairs...).Replace

	var renamed []azure.State
	for _, state := range history {
		readable := azure.State{Resources: map[string]json.RawMessage{}}
		for name, resource := range state.Resources {
			readable.Resources[rename(name)] = json.RawMessage(rename(string(resource)))
		}
		for _, vital := range state.Vital {
			readable.Vital = append(readable.Vital, rename(vital))
		}
		renamed = append(renamed, readable)
	}
	return renamed
}

// judgeServices adds to the outcome how the Services have fared under the two programs.
func (o *Outcome) judgeServices(before, after map[string]serviceState) {
	o.Services = len(before)
	for _, name := range keysOfBoth(before, after) {
		old, current := before[name], after[name]
		for _, address := range old.addresses {
			if !slices.Contains(current.addresses, address) {
				o.Losses = append(o.Losses, fmt.Sprintf("address of Service %s: %s, now %v", name, address, current.addresses))
			}
		}
		switch {
		case old.failure != "":
			o.FailedBefore = append(o.FailedBefore, name+": "+oneLine(old.failure))
		case current.failure != "":
			o.Failing = append(o.Failing, name+": "+oneLine(current.failure))
		}
		// A program that cannot serve even these would change nothing, and so seem harmless.
		if current.egress && (old.failure != "" || current.failure != "") {
			o.Faults = append(o.Faults, "the egress Service "+name+" fails")
		}
	}
}

func oneLine(message string) string { return strings.Join(strings.Fields(message), " ") }
