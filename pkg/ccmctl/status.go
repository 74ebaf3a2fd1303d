package ccmctl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

func newStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status (--kubeconfig FILE | --context NAME | -f FILE)...",
		Short: "Show what the shoots of one seed or many run, and where each rollout stands",
		Long: `Show how many shoots of a seed run which image, where each rollout stands, and which shoots are refused,
unhealthy or held. It only reads, and needs no Secret.

With --kubeconfig or --context repeated, it shows for each seed the extension's version and mode, whether it has accepted
its configuration and overwrite, and the verdict on each image. It then exits 1 if a seed did not answer.`,
		Example: `  ccmctl status --kubeconfig seed.yaml

  # The whole landscape.
  ccmctl status --context eu1 --context eu2 --context us1

  # One seed, from an export.
  kubectl get clusters,controlplanes,extensions,managedresources,deployments -A -o json >seed.json
  kubectl get configmaps -A -l ` + rollout.Label + ` -o json | ccmctl status -f seed.json -f -`,
		Args: cobra.NoArgs,
	}
	var (
		source    = addSeedFlags(cmd)
		out       = addOutputFlag(cmd)
		namespace = cmd.Flags().StringP("namespace", "n", "", "control plane `namespace` of one shoot; the default is all")
	)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(source.files.paths) == 0 {
			return printLiveStatus(cmd, out, source.live, *namespace)
		}
		objects, err := source.files.read(cmd)
		if err != nil {
			return err
		}
		seed, err := status.Of(objects, *namespace)
		if err != nil {
			return err
		}
		if len(seed.Shoots) == 0 {
			return errNoShoots
		}
		if !seed.Verdicts {
			warn(cmd, noVerdicts)
		}
		if len(objects.ManagedResources) == 0 {
			warn(cmd, "the input holds no ManagedResource, so it shows neither health nor which shoots are this extension's. Export them too.")
		}
		return out.print(cmd, seed, func(w io.Writer) error { return writeStatus(w, seed, false) })
	}
	return cmd
}

const noVerdicts = "the input lacks the rollouts' verdicts. Add: kubectl get configmaps -A -l " + rollout.Label + " -o yaml"

func writeStatus(w io.Writer, seed status.Seed, live bool) error {
	owned := len(slices.DeleteFunc(slices.Clone(seed.Shoots), func(shoot status.Shoot) bool { return !shoot.Owned }))
	var rows [][]string
	for _, image := range seed.Images {
		var counts []string
		for _, minor := range slices.Sorted(maps.Keys(image.Shoots)) {
			counts = append(counts, fmt.Sprintf("%s: %d", minor, image.Shoots[minor]))
		}
		rows = append(rows, []string{image.Name, image.Image, strings.Join(counts, ", ")})
	}

	lines := []string{""}
	switch {
	case !seed.Verdicts && live:
		lines = append(lines, "The seed has no verdicts on its images yet.")
	case !seed.Verdicts:
		lines = append(lines, "The input lacks the rollouts' verdicts.")
	case len(seed.Rollouts) == 0:
		lines = append(lines, "No rollout is under way.")
	}
	for _, rollout := range seed.Rollouts {
		lines = append(lines, rolloutLines(rollout)...)
	}
	return errors.Join(
		writeLines(w, fmt.Sprintf("%s, of which this extension owns %d", countShoots(len(seed.Shoots)), owned), ""),
		writeTable(w, []string{"NAME", "IMAGE", "SHOOTS BY KUBERNETES MINOR"}, rows),
		writeLines(w, append(lines, attentionLines(seed.Shoots)...)...),
	)
}

func rolloutLines(rollout status.Rollout) []string {
	heading := fmt.Sprintf("%s %s: %d running, %d held", rollout.State, rollout.Image, rollout.Running, rollout.Held)
	if unasked := rollout.Waiting - rollout.Held; unasked > 0 && !rollout.State.Stopped() {
		heading += fmt.Sprintf(", %d waiting for a reconcile", unasked)
	}
	var soaks []string
	for _, minor := range slices.Sorted(maps.Keys(rollout.SoakLeft)) {
		soaks = append(soaks, rollout.SoakLeft[minor]+" on "+minor)
	}
	if len(soaks) > 0 {
		heading += "; soak left: " + strings.Join(soaks, ", ")
	}
	if rollout.Reason != "" {
		heading += "; " + rollout.Reason
	}

	lines := []string{heading}
	for _, canary := range rollout.Canaries {
		line := fmt.Sprintf("  canary %s: %s", canary.Namespace, canary.State)
		if canary.TimeLeft != "" {
			line += ", " + canary.TimeLeft + " left"
		}
		if canary.Reason != "" {
			line += "; " + canary.Reason
		}
		lines = append(lines, line)
	}
	return lines
}

// attentionLines names the commonest reasons of each kind, each with the first few shoots that have it.
func attentionLines(shoots []status.Shoot) (lines []string) {
	const maxReasons, maxShoots = 3, 5
	byKind := map[string]map[string][]string{}
	for _, shoot := range shoots {
		for _, attention := range shoot.Attention {
			if byKind[attention.Kind] == nil {
				byKind[attention.Kind] = map[string][]string{}
			}
			byReason, reason := byKind[attention.Kind], strings.ReplaceAll(attention.Reason, shoot.Namespace+"/", "")
			byReason[reason] = append(byReason[reason], shoot.Namespace)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		byReason := byKind[kind]
		reasons := slices.SortedFunc(maps.Keys(byReason), func(a, b string) int {
			return cmp.Or(len(byReason[b])-len(byReason[a]), strings.Compare(a, b))
		})
		for _, reason := range reasons[:min(len(reasons), maxReasons)] {
			namespaces := byReason[reason]
			list := strings.Join(namespaces[:min(len(namespaces), maxShoots)], ", ")
			if len(namespaces) > maxShoots {
				list += fmt.Sprintf(" and %d more", len(namespaces)-maxShoots)
			}
			lines = append(lines, "", kind+": "+reason, "  "+list)
		}
		if len(reasons) > maxReasons {
			lines = append(lines, "", fmt.Sprintf("%s: and %d more reasons, which -o json lists", kind, len(reasons)-maxReasons))
		}
	}
	return lines
}
