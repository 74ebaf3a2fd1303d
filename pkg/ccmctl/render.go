package ccmctl

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

type renderResult struct {
	ManagedResources []render.ManagedResource `json:"managedResources"`
}

func newRenderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render -f FILE",
		Short: "Print the objects that the extension writes for a shoot",
		Long: `Print the objects that the extension writes for a shoot, without contacting any server.

The input is a Cluster with its ControlPlane and cloudprovider Secret, or a Shoot alone. For a Shoot alone,
` + placeholder.Text + ` stands for what only the seed knows. The name of the server certificate's Secret
lacks the suffix that Gardener gives it. In add-on mode, whether the cloud-node-manager waits for routes depends on
the cloud-controller-manager's Deployment or ManagedResource, if the input has one.`,
		Example: `  # What does this Shoot get?
  ccmctl render -f shoot.yaml

  # What does the extension write for a live shoot?
  ns=shoot--team--dev
  kubectl -n $ns get cluster/$ns controlplane/dev secret/cloudprovider -o yaml | ccmctl render -f -`,
		Args: cobra.NoArgs,
	}
	var (
		files         = addFileFlags(cmd)
		operatorFiles = addOperatorFlags(cmd).withMode(cmd)
		out           = addOutputFlag(cmd, formatYAML, formatJSON)
		showSecrets   = cmd.Flags().Bool("show-secrets", false, "print the credentials in the cloud config")
		namespace     = cmd.Flags().StringP("namespace", "n", "", "control plane `namespace` of the shoot, if the input holds several")
	)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		objects, err := files.read(cmd)
		if err != nil {
			return err
		}
		operator, err := operatorFiles.load(cmd)
		if err != nil {
			return err
		}
		state, err := chooseState(cmd, objects, operator, *namespace)
		if err != nil {
			return err
		}
		warn(cmd, unknownProviderKeys(state.Input.Shoot)...)
		outcome, err := desired.FromScratch(state, desired.Decide)
		if err != nil {
			return err
		}
		warn(cmd, slices.Concat(outcome.Status.Warnings, outcome.Status.Advice)...)

		result := renderResult{ManagedResources: outcome.Resources()}
		if !*showSecrets {
			if err := result.maskCredentials(); err != nil {
				return err
			}
		}
		if out.format == formatYAML {
			return result.writeManifests(cmd.OutOrStdout())
		}
		return out.print(cmd, result, nil)
	}
	return cmd
}

func chooseState(cmd *cobra.Command, objects *export.Objects, operator plan.Operator, namespace string) (desired.State, error) {
	controlPlanes := objects.Azure(namespace)
	switch {
	case len(controlPlanes) == 1:
		return objects.State(operator, controlPlanes[0])
	case len(controlPlanes) > 1:
		var namespaces []string
		for _, controlPlane := range controlPlanes {
			namespaces = append(namespaces, controlPlane.Namespace)
		}
		return desired.State{}, fmt.Errorf("the input holds several ControlPlanes. Choose one with --namespace: %s", strings.Join(namespaces, ", "))
	case namespace != "":
		return desired.State{}, fmt.Errorf("the input holds no ControlPlane of type azure in namespace %q. Correct --namespace", namespace)
	case len(objects.Shoots) == 1:
		warn(cmd, fmt.Sprintf("the input is a Shoot alone: %s and the network %s stand for what only the seed knows.", placeholder.Text, placeholder.Network))
		input, err := placeholder.Input(slices.Collect(maps.Values(objects.Shoots))[0])
		return desired.State{Operator: operator, Input: input}, err
	default:
		return desired.State{}, errors.New("the input must hold a ControlPlane of type azure with its Cluster and Secret, or exactly one Shoot")
	}
}

func (r *renderResult) maskCredentials() error {
	for _, resource := range r.ManagedResources {
		for _, object := range resource.Objects {
			if secret, ok := object.(*corev1.Secret); ok && cloudconfig.IsSecret(secret.Name) {
				config, err := cloudconfig.Parse(secret.Data[cloudconfig.SecretKey])
				if err != nil {
					return err
				}
				secret.Data[cloudconfig.SecretKey] = config.Masked().ForControllers()
			}
		}
	}
	return nil
}

// writeManifests writes one YAML document for each object, so that other tools can read them.
func (r *renderResult) writeManifests(w io.Writer) error {
	for _, resource := range r.ManagedResources {
		for _, object := range resource.Objects {
			manifest, err := marshalYAML(object)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintf(w, "---\n# ManagedResource: %s\n%s", resource.Name, manifest); err != nil {
				return err
			}
		}
	}
	return nil
}
