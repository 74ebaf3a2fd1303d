package rollout

import (
	"slices"
	"time"
)

// Total sums up an image's Standings in all Slots where it has the same State.
type Total struct {
	Image     string
	State     State
	Standings []Standing

	Offered                bool
	Running, Held, Waiting int
	// Canaries lists the namespaces that hold a place.
	Canaries []string
	// Progress is the earliest Progress of the Slots in which shoots wait, because only those can be stalled. If no shoot waits,
	// it is the earliest of all.
	Progress time.Time
}

// Totals sums up the Standings by image and State, and keeps their order.
func Totals(standings []Standing) (totals []Total) {
	for _, standing := range standings {
		i := slices.IndexFunc(totals, func(total Total) bool { return total.Image == standing.Image && total.State == standing.State })
		if i < 0 {
			i, totals = len(totals), append(totals, Total{Image: standing.Image, State: standing.State})
		}
		totals[i].add(standing)
	}
	return totals
}

func (t *Total) add(standing Standing) {
	switch waits, waited := standing.Waiting > 0, t.Waiting > 0; {
	case standing.Progress.IsZero():
	case t.Progress.IsZero(), waits && !waited, waits == waited && standing.Progress.Before(t.Progress):
		t.Progress = standing.Progress
	}
	t.Standings = append(t.Standings, standing)
	t.Offered = t.Offered || standing.Offered
	t.Running += standing.Running
	t.Held += standing.Held
	t.Waiting += standing.Waiting
	t.Canaries = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Canaries, standing.Canaries))))
}
