package doctor

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout/evidence"
)

func (s *Shoot) loadBalancers() (findings []*Finding) {
	for _, service := range s.LoadBalancers {
		if !s.inTrouble(service) {
			continue
		}
		check, state := loadBalancerPending, fmt.Sprintf("was created %s and has no address", s.ago(service.CreationTimestamp.Time))
		switch {
		case service.DeletionTimestamp != nil:
			check, state = loadBalancerFailing, "cannot be deleted"
		case !isPending(service):
			check, state = loadBalancerFailing, "has an address, but its last sync failed"
		}
		why, remedy := s.explain(s.syncFailure(service), fmt.Sprintf("kubectl -n %s describe service %s", service.Namespace, service.Name))
		findings = append(findings, &Finding{check, fmt.Sprintf("The Service %s/%s %s. %s", service.Namespace, service.Name, state, why), remedy})
	}
	return findings
}

func (s *Shoot) inTrouble(service corev1.Service) bool {
	return isPending(service) || s.syncFailure(service) != nil
}

func (s *Shoot) syncFailure(service corev1.Service) *corev1.Event {
	return evidence.LastSyncFailure(s.Events[service.UID], time.Time{})
}

func isPending(service corev1.Service) bool {
	return len(service.Status.LoadBalancer.Ingress) == 0 && service.DeletionTimestamp == nil
}
