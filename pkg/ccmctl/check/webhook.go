package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/values"
)

// ofWebhook checks that the webhook would start, and that it would judge a Shoot in the same way as the seeds.
func ofWebhook(file *values.File) []problem {
	webhook, err := file.Webhook.Operator()
	problems := slices.Concat(refusals(checkChart, file.RenderWebhookChart()), refusals(checkInvalid, err))

	anyOwner := file.Top.Mode == charts.ModeOwner ||
		slices.ContainsFunc(file.Groups, func(group values.Settings) bool { return group.Mode == charts.ModeOwner })
	switch {
	case anyOwner && file.Webhook.Mode == charts.ModeAddOn:
		problems = append(problems, warning(checkWebhook, "The webhook's mode is AddOn, so it refuses the settings that the owners among the seeds take. Set it to Owner"))
	case !anyOwner && file.Webhook.Mode == charts.ModeOwner:
		problems = append(problems, warning(checkWebhook, "The webhook's mode is Owner, so it admits settings that every seed refuses. Set it to AddOn"))
	}

	top, topErr := file.Top.Operator()
	if err != nil || topErr != nil {
		return problems
	}
	const differs = "The webhook's %s differs from the extension's, so it judges a Shoot differently from the seeds. Give it the top-level one"
	webhook.Config.TypeMeta = top.Config.TypeMeta
	if !equality.Semantic.DeepEqual(webhook.Config, top.Config) {
		problems = append(problems, warning(checkWebhook, differs, "config"))
	}
	sameImage := func(a, b offered) bool {
		return a.name == b.name && a.kubernetes == b.kubernetes && a.Image == b.Image && a.Release == b.Release
	}
	if !slices.EqualFunc(offers(webhook.Images), offers(top.Images), sameImage) {
		problems = append(problems, warning(checkWebhook, differs, "imageVectorOverwrite"))
	}
	return problems
}
