package ccmctl

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/fleet"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

// fleetFlags are --kubeconfig and --context for seeds. Both can be repeated.
type fleetFlags struct {
	kubeconfigs, contexts []string
}

func addFleetFlags(cmd *cobra.Command) *fleetFlags {
	f := &fleetFlags{}
	cmd.Flags().StringArrayVar(&f.kubeconfigs, "kubeconfig", nil, "`file` with access to a seed; the default is $KUBECONFIG, then ~/.kube/config")
	cmd.Flags().StringArrayVar(&f.contexts, "context", nil, "`name` of the kubeconfig's context; the default is the current one")
	return f
}

// clusters pairs the kubeconfigs with the contexts, in their order. A flag that is given once applies to every pair.
func (f *fleetFlags) clusters() ([]cluster, error) {
	count := max(len(f.kubeconfigs), len(f.contexts), 1)
	if least := min(len(f.kubeconfigs), len(f.contexts)); least > 1 && least != count {
		return nil, usageErrorf("%d kubeconfigs do not pair with %d contexts: give one of either, or as many of each", len(f.kubeconfigs), len(f.contexts))
	}
	nth := func(values []string, i int) string {
		if len(values) == 0 {
			return ""
		}
		return values[i%len(values)]
	}

	var clusters []cluster
	for i := range count {
		c := cluster{kubeconfig: nth(f.kubeconfigs, i), context: nth(f.contexts, i)}
		// kubectl's current context is seldom the seed that is meant.
		if c == (cluster{}) {
			return nil, usageErrorf("no seed to look at: give --kubeconfig or --context a value")
		}
		if !slices.Contains(clusters, c) {
			clusters = append(clusters, c)
		}
	}
	return clusters, nil
}

// several reports whether a flag was repeated. The shape of a result depends on that alone.
func (f *fleetFlags) several() bool {
	return len(f.kubeconfigs) > 1 || len(f.contexts) > 1
}

// ask asks the seeds concurrently, and shows on a terminal which of them have not answered yet.
func (f *fleetFlags) ask(cmd *cobra.Command, question fleet.Question) ([]fleet.Seed, error) {
	clusters, err := f.clusters()
	if err != nil {
		return nil, err
	}
	var sources []fleet.Source
	for _, c := range clusters {
		// A whole kubeconfig may have been pasted in place of its path.
		name := kubeconfig.Redact(errors.New(strings.TrimSpace(c.kubeconfig + " " + c.context))).Error()
		sources = append(sources, fleet.Source{Name: name, Config: c.seedConfig})
	}
	progress := newProgress(cmd)
	defer progress.clear()
	question.Progress = func(waiting []string) {
		progress.show("%d of %d seeds are done. Waiting for %s", len(sources)-len(waiting), len(sources), strings.Join(waiting, ", "))
	}
	return fleet.Ask(cmd.Context(), sources, question), nil
}
