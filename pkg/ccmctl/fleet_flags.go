package ccmctl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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

// clusters pairs the flags in their order. One that is given once goes with each of the others.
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

// ask asks the seeds side by side, and shows on a terminal which are left.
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
	question.Progress = func(waiting []string) { showProgress(cmd.ErrOrStderr(), len(sources), waiting) }
	return fleet.Ask(cmd.Context(), sources, question), nil
}

// showProgress keeps one line of a terminal up to date, and blanks it at the end.
func showProgress(w io.Writer, total int, waiting []string) {
	file, ok := w.(*os.File)
	if !ok {
		return
	}
	width, _, err := term.GetSize(int(file.Fd())) // #nosec G115 -- a file descriptor fits.
	if err != nil || width < 2 {
		return
	}
	line := ""
	if len(waiting) > 0 {
		line = escape(fmt.Sprintf("%d of %d seeds are done. Waiting for %s", total-len(waiting), total, strings.Join(waiting, ", ")))
	}
	_, _ = fmt.Fprintf(w, "\r%-*.*s\r", width-1, width-1, line)
}
