package ccmctl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/join"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/kubeconfig"
)

func newWindowsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "windows", Short: "Work with a shoot's Windows nodes"}
	cmd.AddCommand(newJoinCommand(), newLeaveCommand())
	return cmd
}

func newJoinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "join VM",
		Short: "Write the files with which a Windows VM joins a live shoot",
		Long: `Write the files with which a Windows VM joins a live shoot, and create a short-lived bootstrap token for it.

VM is the machine's name in Azure. In a shoot without zones it must be its computer name too. The token is written
only to the file bootstrap-kubeconfig. Until it expires, whoever has it can join the shoot under any name.

In Service mode, unless the Shoot lists its nodes, this also lets the host's kubelet read the token of cloud-node-agent.`,
		Example: `  ccmctl windows join winworker-1 --kubeconfig shoot.kubeconfig --dry-run

  # For a VM outside the shoot's resource group:
  ccmctl windows join winworker-1 --kubeconfig shoot.kubeconfig --resource-group windows-workers`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var request join.Request
	cmd.Flags().StringVar(&request.ResourceGroup, "resource-group", "", "`name` of the VM's resource group; the default is the shoot's")
	cmd.Flags().StringVar(&request.Directory, "output-dir", "", "`directory` for the files; the default is the Node's name")
	cmd.Flags().DurationVar(&request.TTL, "ttl", time.Hour, "how long the token is valid, from 1m to 24h")
	cmd.Flags().BoolVar(&request.AdmitOnly, "admit-only", false, "only let the host read the agents' token, for a kubelet that is set up already")
	var (
		server = cmd.Flags().String("server", "", "`URL` at which the VM reaches the API server; the default is the kubeconfig's")
		dryRun = cmd.Flags().Bool("dry-run", false, "check everything, but change nothing")
		access = addClusterFlags(cmd)
		out    = addOutputFlag(cmd)
	)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		node, err := join.NodeName(args[0])
		if err != nil {
			return err
		}
		if request.TTL < time.Minute || request.TTL > 24*time.Hour {
			return usageErrorf("--ttl: %s is out of range. Choose a time from 1m to 24h", request.TTL)
		}
		config, err := access.shootConfig()
		if err != nil {
			return err
		}
		request.Node, request.Directory = node, cmp.Or(request.Directory, node)
		if !request.AdmitOnly {
			if request.Server, err = serverForHost(config, *server); err != nil {
				return err
			}
		}
		client, err := kubernetes.NewForConfig(config)
		if err != nil {
			return err
		}

		j, err := join.Prepare(cmd.Context(), client, request)
		if err != nil {
			return err
		}
		do := j.Perform
		if *dryRun {
			do = j.Rehearse
		}
		if err := do(cmd.Context(), client); err != nil {
			return err
		}
		warn(cmd, j.Warnings...)
		lines := describeAdmission(j, *dryRun)
		if !request.AdmitOnly {
			lines = append(describeJoin(j), lines...)
		} else if !j.Admitted {
			lines = []string{"cloudNodeManager.windows.nodes lists " + j.Node + ", so it needs no admission."}
		}
		return out.print(cmd, j, func(w io.Writer) error { return writeLines(w, lines...) })
	}
	return cmd
}

// serverForHost takes the server and its CA from the user's kubeconfig, and nothing of the user's identity.
func serverForHost(config *rest.Config, override string) (clientcmdapi.Cluster, error) {
	host, err := kubeconfig.Server(config)
	if err := errors.Join(err, rest.LoadTLSFiles(config)); err != nil {
		return clientcmdapi.Cluster{}, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	server := clientcmdapi.Cluster{Server: host, CertificateAuthorityData: config.CAData}
	if override != "" {
		if address, err := url.Parse(override); err != nil || address.Scheme != "https" || address.Host == "" || address.User != nil {
			return server, usageErrorf("--server: write a URL such as https://api.dev.example.com")
		}
		server.Server = override
	}
	if address, err := url.Parse(host); override == "" && config.ServerName != "" && (err != nil || address.Hostname() != config.ServerName) {
		return server, fmt.Errorf("the kubeconfig sets tls-server-name, which the kubelet drops once it has joined. "+
			"Give --server an address that the API server's certificate names, such as https://%s", config.ServerName)
	}
	if len(config.CAData) == 0 {
		return server, errors.New("the kubeconfig names no certificate-authority, which the VM needs to recognise the API server. " +
			"Choose the --context of the shoot's external or internal address")
	}
	return server, nil
}

func describeAdmission(j *join.Join, dryRun bool) []string {
	switch {
	case !j.Admitted:
		return nil
	case dryRun:
		return []string{j.Node + " would be admitted: its kubelet could then read the agents' token."}
	default:
		return []string{j.Node + " is admitted: its kubelet may read the agents' token."}
	}
}

func describeJoin(j *join.Join) []string {
	lines := []string{fmt.Sprintf("%s joins %s in %s mode.", j.Node, j.Server, j.Mode)}
	if j.TokenSecret == "" {
		lines = append(append(lines, "Dry run. No token was created, and these files were not written:"), indented(j.Files)...)
		return append(append(lines, "The kubelet would get these flags:"), indented(j.KubeletFlags)...)
	}

	programs := "a kubelet.exe of Kubernetes " + j.Kubernetes
	if j.Mode == shootv1alpha1.WindowsModeService {
		programs += " and cloud-node-agent.exe"
	}
	return append(append(append(lines, "Wrote:"), indented(j.Files)...),
		fmt.Sprintf("Before the token expires at %s:", j.TokenExpires.Format(time.RFC3339)),
		"  1. Install containerd on the VM.",
		fmt.Sprintf("  2. Copy these files to %s, with %s.", join.HostDirectory, programs),
		fmt.Sprintf(`  3. In an elevated prompt, run: powershell -ExecutionPolicy Bypass -File %s\join.ps1`, join.HostDirectory),
		"  4. Here, run: ccmctl doctor",
		"To revoke the token sooner, run: kubectl -n kube-system delete secret "+j.TokenSecret,
	)
}

func indented(items []string) (lines []string) {
	for _, item := range items {
		lines = append(lines, "  "+item)
	}
	return lines
}
