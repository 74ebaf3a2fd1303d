package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/values"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// ofSeeds checks what the seeds of one group get.
func ofSeeds(settings values.Settings, versions []release.Kubernetes) (problems []problem) {
	operator, err := settings.Operator()
	if err != nil {
		return refusals(checkInvalid, err)
	}
	for _, finding := range operator.Images.Lint() {
		problems = append(problems, warning(finding.Check, "%s", finding.Message))
	}
	problems = slices.Concat(problems, linesBehind(operator.Images), unusedApprovals(operator))
	if settings.Mode == charts.ModeStandby {
		return problems
	}
	operator.AddOn = settings.Mode == charts.ModeAddOn
	return slices.Concat(problems, deniedOffers(operator), unservedVersions(operator, versions))
}

// offered is an image of the vector, with a Kubernetes version that gets it.
type offered struct {
	images.Choice
	name       string
	kubernetes release.Kubernetes
}

// offers lists every image that a vector gives to any version.
func offers(vector *images.Vector) (all []offered) {
	for _, kubernetes := range vector.Versions() {
		for _, name := range images.Names() {
			if choice, err := vector.Resolve(name, kubernetes); err == nil {
				all = append(all, offered{choice, name, kubernetes})
			}
		}
	}
	return all
}

// byMinors collects the Kubernetes minors that have the same problem, so that it is reported once.
type byMinors map[problem][]string

func (b byMinors) add(p problem, kubernetes release.Kubernetes) {
	b[p] = append(b[p], kubernetes.Minor.String())
}

func (b byMinors) problems() (problems []problem) {
	for _, p := range slices.SortedFunc(maps.Keys(b), func(x, y problem) int { return strings.Compare(x.message, y.message) }) {
		p.message = fmt.Sprintf("Kubernetes %s: %s", strings.Join(slices.Compact(b[p]), ", "), p.message)
		problems = append(problems, p)
	}
	return problems
}

func linesBehind(vector *images.Vector) []problem {
	found := byMinors{}
	for _, offer := range offers(vector) {
		builtIn, err := images.BuiltIn().Resolve(offer.name, offer.kubernetes)
		if err == nil && images.CompareReleases(offer.Choice, builtIn) < 0 {
			found.add(warning(checkBehind, "the overwrite keeps %s at %s, behind the built-in %s. Remove the entry's tag, unless you mean to stay there",
				offer.name, offer.Image, builtIn.Tag), offer.kubernetes)
		}
	}
	return found.problems()
}

func deniedOffers(operator plan.Operator) []problem {
	found := byMinors{}
	for _, offer := range offers(operator.Images) {
		deployed := !operator.AddOn || offer.name == images.CloudNodeManagerWindows
		if deployed && imageref.Listed(operator.Config.DeniedImages, offer.Image) {
			found.add(warning(checkDenied, "the vector offers %s, which is denied. Give %s another tag in the overwrite", offer.Image, offer.name), offer.kubernetes)
		}
	}
	return found.problems()
}

func unusedApprovals(operator plan.Operator) (problems []problem) {
	if operator.Config.Rollout == nil {
		return nil
	}
	all := offers(operator.Images)
	for _, approved := range operator.Config.Rollout.Approved {
		if !slices.ContainsFunc(all, func(offer offered) bool { return imageref.Listed([]string{approved}, offer.Image) }) {
			problems = append(problems, warning(checkUnusedApproval,
				"config.rollout.approved: %s matches no image of the vector. Write it as ccmctl images list does, or remove it", approved))
		}
	}
	return problems
}

// unservedVersions reports the versions whose shoots would be refused, or could have no Windows nodes.
func unservedVersions(operator plan.Operator, versions []release.Kubernetes) (problems []problem) {
	windows := byMinors{}
	for _, kubernetes := range versions {
		needed := operator.ImageNames(kubernetes.Minor)
		lacking := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { return hasImage(operator, name, kubernetes) })
		lacksWindows := slices.Contains(lacking, images.CloudNodeManagerWindows)
		switch {
		case len(lacking) == 0:
		case operator.AddOn && !lacksWindows: // Add-on mode deploys only the Windows image.
		case len(lacking) == 1 && lacksWindows:
			windows.add(warning(checkNoWindowsImage, "there is no %s image, or only a denied one, so shoots can have no Windows nodes. Add an entry to the overwrite",
				images.CloudNodeManagerWindows), kubernetes)
		default:
			problems = append(problems, problem{fatal: true, check: checkNoImage, message: fmt.Sprintf(
				"The CloudProfile offers Kubernetes %s, which has no image, or only a denied one, for %s. Add an entry to the overwrite, or take the version out",
				kubernetes, strings.Join(lacking, ", "))})
		}
	}
	return append(problems, windows.problems()...)
}

// hasImage reports whether a version has an image that is not denied. The built-in image counts too, because a new shoot gets it
// in place of a denied one, unless its tag is denied in some repository.
func hasImage(operator plan.Operator, name string, kubernetes release.Kubernetes) bool {
	denied := operator.Config.DeniedImages
	if offered, err := operator.Images.Resolve(name, kubernetes); err == nil && !imageref.Listed(denied, offered.Image) {
		return true
	}
	builtIn, err := images.BuiltIn().Resolve(name, kubernetes)
	return err == nil && !imageref.TagListed(denied, builtIn.Image)
}
