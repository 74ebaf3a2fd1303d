package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gardener/gardener/pkg/chartrenderer"
	"k8s.io/apimachinery/pkg/version"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// maxProblems keeps the report readable when a generated file repeats a mistake many times.
const maxProblems = 20

// RenderChart renders the extension's chart with gardenlet's renderer, and returns the chart's errors. It renders only once,
// because the chart checks all seed groups whichever seed it is rendered for.
func (f *File) RenderChart() error {
	return render(charts.Extension, f.Top.block)
}

// RenderWebhookChart does the same for the webhook, if the file deploys it.
func (f *File) RenderWebhookChart() error {
	if f.Webhook == nil {
		return nil
	}
	return render(charts.Admission, f.Webhook.block)
}

func render(chart string, block yamlfile.Document) error {
	values := json.RawMessage("{}")
	if err := block.Decode(&values); err != nil {
		return err
	}
	_, err := chartrenderer.NewWithServerVersion(&version.Info{}).RenderEmbeddedFS(charts.FS, chart, chart, "garden", values)
	if err == nil {
		return nil
	}

	// Helm lists the schema's findings under headings, which end in a colon.
	var problems []error
	for line := range strings.Lines(err.Error()) {
		if line = strings.Trim(line, " -\n"); line != "" && !strings.HasSuffix(line, ":") {
			problems = append(problems, block.Errorf("", "refused by the chart: %s", line))
		}
	}
	if len(problems) == 0 {
		return block.Errorf("", "refused by the chart: %w", err)
	}
	if len(problems) > maxProblems {
		problems = append(problems[:maxProblems], fmt.Errorf("and %d more", len(problems)-maxProblems))
	}
	return errors.Join(problems...)
}
