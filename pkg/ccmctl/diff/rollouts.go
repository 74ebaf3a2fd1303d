package diff

import (
	"maps"
	"slices"
	"time"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

// Previewer previews the shoots of a seed as if they were reconciled in the order of the calls, which decides who is a canary.
type Previewer struct {
	seed     *export.Objects
	operator plan.Operator
	ledger   *rollout.Ledger
	peers    []rollout.Peer
}

// NewPreviewer takes the seed's verdicts up as a new leader with this configuration would.
func NewPreviewer(seed *export.Objects, operator plan.Operator) (*Previewer, error) {
	p := &Previewer{seed: seed, operator: operator, peers: []rollout.Peer{}}
	if operator.Config.Rollout == nil {
		return p, nil
	}
	for _, controlPlane := range seed.Azure() {
		if peer := seed.Peer(controlPlane, operator.AddOn); peer.Shoot != nil {
			p.peers = append(p.peers, peer)
		}
	}
	stored, err := seed.Ledger()
	if p.ledger = rollout.New(rollout.Policy{}); stored != nil {
		p.ledger = stored.Clone()
	}
	p.ledger.Adopt(operator, p.peers, time.Now())
	if stored != nil {
		p.ledger.Trials = stored.Trials // the input may hold only some of the shoots
	}
	return p, err
}

func (p *Previewer) decide(state desired.State) (desired.Outcome, error) {
	state.Ledger, state.Peers = p.ledger, func() []rollout.Peer { return p.peers }
	outcome, err := desired.Decide(state)
	if outcome.Ledger != nil {
		p.ledger = outcome.Ledger
	}
	return outcome, err
}

// addRollouts lists the images that the shoot would try, and those that it would be kept from.
func (s *Shoot) addRollouts(status shootv1alpha1.Status) {
	for _, name := range slices.Sorted(maps.Keys(status.Images)) {
		switch image := status.Images[name]; {
		case image.Rollout == nil:
		case image.Rollout.State == shootv1alpha1.RolloutCanary:
			s.Tries = append(s.Tries, image.Image)
		default:
			s.Held = append(s.Held, "on "+image.Image+" instead of "+image.Rollout.Image+": "+image.Rollout.Reason)
		}
	}
}
