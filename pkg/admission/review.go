package admission

import (
	"slices"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// review splits what is wrong with a Shoot into refusals and warnings. old is nil for a new Shoot.
func review(operator plan.Operator, old, shoot *gardencorev1beta1.Shoot) (refused refusal.Problems, warnings []string) {
	if shoot.DeletionTimestamp != nil || (old != nil && equality.Semantic.DeepEqual(old.Spec, shoot.Spec)) {
		return nil, nil
	}
	current := entryOf(shoot)
	problems := problemsOf(operator, shoot, current)
	newVersion := old == nil || old.Spec.Kubernetes.Version != shoot.Spec.Kubernetes.Version

	switch {
	case !current.enabled():
	case old == nil:
		refused = problems
	default:
		change := edit{from: entryOf(old).at(current.index), to: current}
		// An edit that was right before an upgrade must not hold that upgrade up.
		if !newVersion || len(change.causes(operator, old)) > 0 {
			refused = change.causes(operator, shoot)
		}
	}
	refused = append(refused, without(brokenByControlPlaneConfig(operator, old, shoot, problems), refused)...)

	for _, problem := range without(problems, refused) {
		warnings = append(warnings, problem.String())
	}
	if selection, err := plan.Select(operator, shoot); err == nil && plan.CheckServed(shoot) == nil {
		var told []string
		if selection.LapsedPin != nil {
			told = append(told, selection.LapsedPin.Error())
		}
		if !newVersion {
			if before, err := plan.Select(operator, old); err == nil {
				told = append(told, before.Warnings.Texts()...)
			}
		}
		warnings = slices.Concat(warnings, without(selection.Warnings.Texts(), told), selection.Advice)
	}
	return refused, warnings
}

// brokenByControlPlaneConfig returns the problems that the shoot would not have with its previous feature gates.
func brokenByControlPlaneConfig(operator plan.Operator, old, shoot *gardencorev1beta1.Shoot, problems refusal.Problems) refusal.Problems {
	before := *shoot
	before.Spec.Provider.ControlPlaneConfig = nil
	if old != nil {
		before.Spec.Provider.ControlPlaneConfig = old.Spec.Provider.ControlPlaneConfig
	}
	return without(problems, problemsOf(operator, &before, entryOf(shoot)))
}

func without[S ~[]T, T comparable](all, unwanted S) S {
	return slices.DeleteFunc(slices.Clone(all), sets.New(unwanted...).Has)
}

// edit is a change of this extension's entry.
type edit struct{ from, to entry }

// causes returns the problems that the edit brings to a shoot: the new ones, and those of the fields that it touches.
// Any other was there before, and must not keep an owner from changing, or repairing, one setting at a time.
func (e edit) causes(operator plan.Operator, shoot *gardencorev1beta1.Shoot) refusal.Problems {
	// Thousands of problems may concern the items of one list, so each value is compared once.
	from, to, touched := e.from.config(), e.to.config(), map[string]bool{}
	touches := func(field string) bool {
		inside, ours := strings.CutPrefix(field, e.to.configPath())
		inside, _, _ = strings.Cut(inside, "[")
		if _, compared := touched[inside]; ours && !compared {
			touched[inside] = !equality.Semantic.DeepEqual(valueAt(from, inside), valueAt(to, inside))
		}
		return ours && touched[inside]
	}
	if e.from.enabled() && !touches(e.to.configPath()) {
		return nil
	}
	standing := sets.New(problemsOf(operator, shoot, e.from)...)
	return slices.DeleteFunc(problemsOf(operator, shoot, e.to), func(problem refusal.Problem) bool {
		return standing.Has(problem) && !touches(problem.Field)
	})
}

// problemsOf returns what the controllers would refuse or pass over if the shoot had that entry.
func problemsOf(operator plan.Operator, shoot *gardencorev1beta1.Shoot, entry entry) (problems refusal.Problems) {
	if notServed := refusal.Of(plan.CheckServed(shoot)); notServed != nil {
		if entry.enabled() {
			problems.Add(refusal.Settings, entry.path()+".type", "%s", notServed[0].Detail)
		}
		return problems
	}

	selection, err := plan.Select(operator, entry.into(shoot))
	if err == nil {
		err = selection.WindowsRefusal
	}
	problems = refusal.Of(err)
	if !operator.AddOn {
		problems = append(problems, refusal.Of(plan.CheckRoutes(entry.into(shoot)))...)
	}

	// The pin is judged alone, because Select does not tell of a lapse when it refuses something else.
	if selection, err := plan.Select(operator, entry.onlyPin().into(shoot)); err == nil {
		problems = append(problems, refusal.Of(selection.LapsedPin)...)
	}
	return problems
}
