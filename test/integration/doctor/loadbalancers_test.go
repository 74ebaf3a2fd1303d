package doctor_test

import (
	"context"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func givenLoadBalancer(ctx context.Context, address string, changes ...func(*corev1.Service)) *corev1.Service {
	GinkgoHelper()
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "web"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}},
	}
	for _, change := range changes {
		change(service)
	}
	given(ctx, service)
	if address != "" {
		service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: address}}
		Expect(shoot.Client.Status().Update(ctx, service)).To(Succeed())
	}
	return service
}

func givenEvent(ctx context.Context, about client.Object, age time.Duration, reason, message string) {
	GinkgoHelper()
	kind := "Service"
	if _, isNode := about.(*corev1.Node); isNode {
		kind = "Node"
	}
	given(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: "default", GenerateName: "event-"},
		InvolvedObject: corev1.ObjectReference{Kind: kind, Namespace: about.GetNamespace(), Name: about.GetName(), UID: about.GetUID()},
		Reason:         reason, Message: message, LastTimestamp: metav1.NewTime(time.Now().Add(-age)),
	})
}

// givenLease creates the cloud-controller-manager's, which lasts an hour so that no spec outlives it.
func givenLease(ctx context.Context, age time.Duration) {
	GinkgoHelper()
	given(ctx, &coordinationv1.Lease{ObjectMeta: system("cloud-controller-manager"), Spec: coordinationv1.LeaseSpec{
		HolderIdentity: new("pod_1"), LeaseDurationSeconds: new(int32(3600)), RenewTime: &metav1.MicroTime{Time: time.Now().Add(-age)},
	}})
}

func withCondition(kind corev1.NodeConditionType, status corev1.ConditionStatus, reason, message string) func(*corev1.Node) {
	return func(n *corev1.Node) {
		n.Status.Conditions = append(n.Status.Conditions, corev1.NodeCondition{Type: kind, Status: status, Reason: reason, Message: message})
	}
}

// The end-to-end test has the real cloud-controller-manager write such events.
var _ = Describe("The doctor says of a load balancer", func() {
	const failed, ensured = "SyncLoadBalancerFailed", "EnsuredLoadBalancer"
	pending := checks{"shoot": {"load-balancer-pending"}}

	It("what the manual shows", func(ctx context.Context) {
		givenLease(ctx, 0)
		givenEvent(ctx, givenLoadBalancer(ctx, ""), 0, failed, "Error syncing load balancer: \n--------------------\nERROR CODE: PublicIPCountLimitReached\n")

		Expect(regexp.MustCompile(`created \w+ ago`).ReplaceAllString(doctor(reader).Stdout, "created 12m ago")).To(HaveSuffix(manual("text")))
	})

	DescribeTable("why it is pending", func(ctx context.Context, message, remedy string) {
		givenLease(ctx, 0)
		service := givenLoadBalancer(ctx, "")
		givenEvent(ctx, service, time.Minute, failed, "an earlier QuotaExceeded")
		givenEvent(ctx, service, 0, failed, message)

		Expect(diagnose(reader)).To(Equal(pending))
		Expect(doctor(reader).Stdout).To(ContainSubstring("The provider says: %s\n    %s", message, remedy))
	},
		Entry(nil, `Retriable: false, HTTPStatusCode: 403, RawError: {"error":{"code":"LinkedAuthorizationFailed"}}`, "The shoot's Azure identity lacks a role."),
		Entry(nil, "RESPONSE 403: 403 Forbidden ERROR CODE: RequestDisallowedByPolicy", "An Azure Policy forbids this."),
		Entry(nil, "AADSTS7000222: the keys are expired", "Azure refuses the shoot's credentials."),
		Entry(nil, "throttled due to too many requests", "Requests to Azure are being throttled."),
		Entry(nil, "azure cloud provider rate limited(write) for operation", "Requests to Azure are being throttled."),
		Entry(nil, "failed to parse annotation service.beta.kubernetes.io/port_443_no_lb_rule", "Correct or remove the Service's annotation"),
		Entry(nil, "something else", "Fix what the message names"),
	)

	It("that no cloud-controller-manager holds the lease", func(ctx context.Context) {
		givenLoadBalancer(ctx, "")
		Expect(doctor(reader).Stdout).To(ContainSubstring("No cloud-controller-manager holds the lease."))
		givenLease(ctx, 2*time.Hour)
		Expect(doctor(reader).Stdout).To(ContainSubstring("No cloud-controller-manager holds the lease."))
	})

	It("nothing of an earlier Service of the same name", func(ctx context.Context) {
		givenLease(ctx, 0)
		earlier := givenLoadBalancer(ctx, "").DeepCopy()
		earlier.UID = "earlier"
		givenEvent(ctx, earlier, 0, failed, "QuotaExceeded")

		Expect(doctor(reader).Stdout).To(ContainSubstring("has no address. No event tells of a failure."))
	})

	It("that its last sync failed, until one succeeds", func(ctx context.Context) {
		givenLease(ctx, 0)
		service := givenLoadBalancer(ctx, "203.0.113.1")
		givenEvent(ctx, service, 2*time.Minute, ensured, "")
		givenEvent(ctx, service, time.Minute, failed, "AuthorizationFailed")
		Expect(diagnose(reader)).To(Equal(checks{"shoot": {"load-balancer-failing"}}))

		givenEvent(ctx, service, 0, ensured, "")
		Expect(diagnose(reader)).To(BeEmpty())
	})

	It("nothing if it is another controller's", func(ctx context.Context) {
		givenLoadBalancer(ctx, "", func(service *corev1.Service) { service.Spec.LoadBalancerClass = new("example.com/other") })
		Expect(diagnose(reader)).To(BeEmpty())
	})

	DescribeTable("what it can with fewer rights", func(ctx context.Context, resource, why string) {
		givenLease(ctx, 0)
		givenEvent(ctx, givenLoadBalancer(ctx, ""), 0, failed, "QuotaExceeded")
		user := userWithout(ctx, resource)

		Expect(diagnose(user)).To(And(HaveKeyWithValue("shoot", pending["shoot"]), HaveKeyWithValue("unchecked", ContainElement("load-balancer-pending"))))
		Expect(doctor(user).Stdout).To(ContainSubstring("has no address. " + why))
	},
		Entry(nil, "events", "Its events could not be read."),
		Entry(nil, "leases", "The provider says: QuotaExceeded"),
	)
})

var _ = Describe("The doctor says of a node", func() {
	It("that it is not ready", func(ctx context.Context) {
		given(ctx,
			node("linux-1", "linux", withCondition(corev1.NodeReady, "True", "", "")),
			node("linux-2", "linux", withCondition(corev1.NodeReady, "Unknown", "", "")),
			node("win-1", "windows", withCondition(corev1.NodeReady, "False", "KubeletNotReady", "cni plugin not initialized")),
		)
		Expect(diagnose(reader)).To(Equal(checks{"linux-2": {"not-ready"}, "win-1": {"not-ready"}}))
		Expect(doctor(reader).Stdout).To(And(ContainSubstring("stopped reporting"), ContainSubstring("says: cni plugin not initialized")))
	})

	DescribeTable("why it has no route", func(ctx context.Context, nameAsUID bool) {
		givenLease(ctx, 0)
		refused := node("linux-1", "linux", withCondition(corev1.NodeNetworkUnavailable, "True", "NoRouteCreated", ""))
		given(ctx, refused,
			node("linux-2", "linux", withCondition(corev1.NodeNetworkUnavailable, "True", "NodeInitialization", "")),
			node("linux-3", "linux", withCondition(corev1.NodeNetworkUnavailable, "False", "RouteCreated", "")),
			node("linux-4", "linux", withCondition(corev1.NodeNetworkUnavailable, "True", "CalicoIsDown", "")),
		)
		about := refused.DeepCopy()
		if nameAsUID {
			about.UID = types.UID(about.Name)
		}
		givenEvent(ctx, about, 0, "FailedToCreateRoute", "AuthorizationFailed")

		Expect(diagnose(reader)).To(Equal(checks{"linux-1": {"no-route"}, "linux-2": {"no-route"}}))
		Expect(doctor(reader).Stdout).To(ContainSubstring("says: AuthorizationFailed\n    The shoot's Azure identity lacks a role."))
	},
		Entry("from an event with the Node's UID", false),
		Entry("from an event with the Node's name as its UID, as k8s.io/cloud-provider writes it up to v0.34", true),
	)
})
