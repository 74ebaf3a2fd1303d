package ccmctl

import (
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/join"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/leave"
)

func newLeaveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "leave NAME",
		Short: "Take a Windows host out of a live shoot",
		Long: `Drain and delete a Windows Node, and remove the host's bootstrap tokens and its access to the agents' token.

It refuses a Linux node and one of a worker pool, and touches no VM. It then says which credentials stay valid,
and what to do on the host.`,
		Example:           `  ccmctl windows leave winworker-1 --kubeconfig shoot.kubeconfig --dry-run`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var request leave.Request
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "check everything, but change nothing")
	cmd.Flags().BoolVar(&request.Force, "force", false, "also evict pods that no controller would create again")
	cmd.Flags().DurationVar(&request.Timeout, "timeout", 5*time.Minute, "how long to wait for the evicted pods to end")
	access, out := addClusterFlags(cmd), addOutputFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if request.Node, err = join.NodeName(args[0]); err != nil {
			return err
		}
		if request.Timeout <= 0 {
			return usageErrorf("--timeout: %s is not a time to wait. Choose one such as 5m", request.Timeout)
		}
		config, err := access.shootConfig()
		if err != nil {
			return err
		}
		client, err := kubernetes.NewForConfig(config)
		if err != nil {
			return err
		}

		l, err := leave.Prepare(cmd.Context(), client, request)
		if err != nil {
			return err
		}
		if err := l.Perform(cmd.Context()); err != nil {
			return err
		}
		warn(cmd, l.Warnings...)
		return out.print(cmd, l, func(w io.Writer) error { return writeLines(w, describeLeave(l, request.DryRun)...) })
	}
	return cmd
}

func describeLeave(l *leave.Leave, dryRun bool) []string {
	var removed []string
	for _, pod := range l.Pods {
		removed = append(removed, "the pod "+pod)
	}
	for _, secret := range l.TokenSecrets {
		removed = append(removed, "the bootstrap token in Secret kube-system/"+secret)
	}
	if l.Admitted {
		removed = append(removed, "its access to the agents' token")
	}
	if l.Registered {
		removed = append(removed, "the Node")
	}
	if removed == nil {
		removed = []string{"nothing, since it has no Node, bootstrap token or admission"}
	}

	heading := l.Node + " has left the shoot. Removed:"
	if dryRun {
		heading = "Dry run. For " + l.Node + " to leave the shoot, this would be removed:"
	}
	return slices.Concat(
		[]string{heading}, indented(removed),
		[]string{"What stays valid:"}, indented(l.StaysValid),
		[]string{"Delete the VM, or run in an elevated prompt on it:"}, indented(l.OnHost),
	)
}
