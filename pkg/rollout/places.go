package rollout

import (
	"maps"
	"strings"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

// settlePlaces makes the Verdicts agree with the shoot's watch. It claims or renews the place that the watch names, and frees the
// shoot's other places.
func (m *machine) settlePlaces() {
	holds := m.status.Watch != nil && m.status.Watch.Place != "" && m.Phase != Removed
	if holds {
		m.renewPlace()
	}

	prefix := m.Slot.Name() + " "
	for slot, trials := range m.verdicts.Trials {
		if !strings.HasPrefix(string(slot), prefix) {
			continue
		}
		for image, trial := range trials {
			switch place, ok := trial.Places[m.Namespace]; {
			case !ok || place.RolledBack || (holds && slot == m.Slot && image == m.status.Image):
			case m.readOnly || (image == m.Deployed.Reference && image != m.status.Image && m.Phase != Removed):
				// Leave the place to the next decision. Either the Verdicts cannot be stored, or the shoot runs the image until
				// this decision is written, and no other shoot may get the place before that.
				m.placeToFree = true
			default:
				m.freePlace(slot, image)
			}
		}
	}
}

func (m *machine) renewPlace() {
	place, ok := m.verdicts.Trials[m.Slot][m.status.Image].Places[m.Namespace]
	steady := m.status.Watch.Health == shootv1alpha1.HealthSteady
	fresh := place.Steady == steady && m.Now.Sub(place.Renewed) < m.policy.Deadline
	// A request that does not move the shoot leaves the renewal to the next Look, so that it makes no extra write.
	if ok && (fresh || (m.Occasion == Request && m.status.Image == m.Deployed.Reference)) {
		return
	}
	m.verdicts = m.verdicts.withTrial(m.Slot, m.status.Image, func(trial *Trial) {
		maps.DeleteFunc(trial.Places, func(_ string, place Place) bool { return place.lapsed(m.policy, m.Now) })
		trial.Places[m.Namespace] = Place{Renewed: m.Now, Steady: steady}
	})
}

// freePlace removes the shoot's place. If the shoot no longer runs the image, its move is not counted any more. Otherwise
// short-lived shoots would raise the number of rollbacks that a halt needs.
func (m *machine) freePlace(slot Slot, image string) {
	m.verdicts = m.verdicts.withTrial(slot, image, func(trial *Trial) { delete(trial.Places, m.Namespace) })
	if image != m.status.Image || m.Phase == Removed {
		m.verdicts = m.verdicts.withRecord(image, func(record *Record) { record.Moves = max(record.Moves-1, 0) })
	}
}
