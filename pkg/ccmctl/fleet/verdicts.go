package fleet

import "cmp"

// noVerdict stands for an image that the seed has not judged, such as another controller's.
const noVerdict = "no verdict"

// Use is an image with one of a seed's verdicts on it.
type Use struct {
	Image, Verdict string
}

// Uses counts the seed's shoots by image and verdict. An image that is on its way counts too, with no shoot.
func (s Seed) Uses() map[Use]int {
	uses := map[Use]int{}
	if s.Status == nil {
		return uses
	}
	for _, rollout := range s.Status.Rollouts {
		uses[Use{rollout.Image, string(rollout.State)}] = 0
	}
	for _, image := range s.Status.Images {
		for minor, shoots := range image.Shoots {
			uses[Use{image.Image, cmp.Or(string(image.Verdicts[minor]), noVerdict)}] += shoots
		}
	}
	return uses
}
