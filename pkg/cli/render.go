package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cli/internal/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/cloudconfig"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/placeholder"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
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
lacks the suffix that Gardener gives it.`,
		Example: `  # What does this Shoot get?
  ccmctl render -f shoot.yaml

  # What does the extension write for a live shoot?
  ns=shoot--team--dev
  kubectl -n $ns get cluster/$ns controlplane/dev secret/cloudprovider -o yaml | ccmctl render -f -`,
		Args: cobra.NoArgs,
	}
	var (
		files         = addFileFlags(cmd)
		operatorFiles = addOperatorFlags(cmd)
		out           = addOutputFlag(cmd, formatYAML, formatJSON)
		showSecrets   = cmd.Flags().Bool("show-secrets", false, "print the credentials in the cloud config")
		addOn         = cmd.Flags().Bool("add-on", false, "answer as in add-on mode, which deploys only the Windows variant")
		namespace     = cmd.Flags().StringP("namespace", "n", "", "control plane `namespace` of the shoot, if the input holds several")
	)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, err := files.read(cmd)
		if err != nil {
			return err
		}
		operator, err := operatorFiles.load(cmd)
		if err != nil {
			return err
		}
		operator.AddOn = *addOn
		objects, err := export.Read(documents)
		if err != nil {
			return err
		}
		input, err := chooseInput(cmd, objects, *namespace)
		if err != nil {
			return err
		}

		result := renderResult{ManagedResources: []render.ManagedResource{}}
		if operator.AddOn {
			err = result.addWindows(cmd, operator, input)
		} else {
			err = result.addAll(cmd, operator, input, *showSecrets)
		}
		if err != nil {
			return err
		}
		if out.format == formatYAML {
			return result.writeManifests(cmd.OutOrStdout())
		}
		return out.print(cmd, result, nil)
	}
	return cmd
}

func chooseInput(cmd *cobra.Command, objects *export.Objects, namespace string) (plan.Input, error) {
	controlPlanes := slices.DeleteFunc(objects.Azure(), func(controlPlane *extensionsv1alpha1.ControlPlane) bool {
		return namespace != "" && controlPlane.Namespace != namespace
	})
	switch {
	case len(controlPlanes) == 1:
		return objects.For(controlPlanes[0])
	case len(controlPlanes) > 1:
		var namespaces []string
		for _, controlPlane := range controlPlanes {
			namespaces = append(namespaces, controlPlane.Namespace)
		}
		return plan.Input{}, fmt.Errorf("the input holds several ControlPlanes. Choose one with --namespace: %s", strings.Join(namespaces, ", "))
	case namespace != "":
		return plan.Input{}, fmt.Errorf("the input holds no ControlPlane of type azure in namespace %q. Correct --namespace", namespace)
	case len(objects.Shoots) == 1:
		warn(cmd, fmt.Sprintf("the input is a Shoot alone: %s and the network %s stand for what only the seed knows.", placeholder.Text, placeholder.Network))
		return placeholder.Input(slices.Collect(maps.Values(objects.Shoots))[0])
	default:
		return plan.Input{}, errors.New("the input must hold a ControlPlane of type azure with its Cluster and Secret, or exactly one Shoot")
	}
}

func (r *renderResult) addAll(cmd *cobra.Command, operator plan.Operator, input plan.Input, showSecrets bool) error {
	p, err := plan.For(operator, input)
	if err != nil {
		return err
	}
	if p.WindowsRefusal != nil {
		return p.WindowsRefusal
	}
	warn(cmd, p.Warnings...)

	r.ManagedResources = render.All(p, render.Runtime{
		ServerCertificateSecret: render.ServerCertificate,
		ScaledDown:              v1beta1helper.HibernationIsEnabled(input.Shoot) && !plan.Leaving(input.Shoot),
	})
	for _, resource := range r.ManagedResources {
		for _, object := range resource.Objects {
			if secret, ok := object.(*corev1.Secret); ok && cloudconfig.IsSecret(secret.Name) && !showSecrets {
				secret.Data[cloudconfig.SecretKey] = p.Cloud.Masked().ForControllers()
			}
		}
	}
	return nil
}

func (r *renderResult) addWindows(cmd *cobra.Command, operator plan.Operator, input plan.Input) error {
	selection, err := plan.Select(operator, input.Shoot)
	if err != nil {
		return err
	}
	warn(cmd, selection.Warnings...)
	windows, err := plan.ForWindows(operator, selection, input.Shoot, input.InternalDomain)
	if windows != nil {
		r.ManagedResources = append(r.ManagedResources, render.Windows(windows))
	}
	return err
}

// writeManifests writes one YAML document for each object, so that other tools can read them.
func (r *renderResult) writeManifests(w io.Writer) error {
	for _, resource := range r.ManagedResources {
		for _, object := range resource.Objects {
			manifest, err := yaml.Marshal(object)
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
