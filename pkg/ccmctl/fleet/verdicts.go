package fleet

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
	verdicts := map[string]string{}
	for _, rollout := range s.Status.Rollouts {
		verdicts[rollout.Image] = string(rollout.State)
		uses[Use{rollout.Image, string(rollout.State)}] = 0
	}
	for _, image := range s.Status.Images {
		use := Use{image.Image, noVerdict}
		if verdict, judged := verdicts[image.Image]; judged {
			use.Verdict = verdict
		}
		for _, shoots := range image.Shoots {
			uses[use] += shoots
		}
	}
	return uses
}
