package ccmctl

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// operatorFlags name the two files that an operator gives to the extension.
type operatorFlags struct {
	configPath    string
	overwritePath string
}

// addOperatorFlags adds --config and --overwrite.
func addOperatorFlags(cmd *cobra.Command) *operatorFlags {
	f := &operatorFlags{}
	cmd.Flags().StringVar(&f.configPath, "config", "", "`file` with the operator's ControllerConfiguration")
	addOverwriteFlag(cmd, &f.overwritePath)
	return f
}

// load reads both files as the extension does, and prints the overwrite's warnings.
func (f *operatorFlags) load(cmd *cobra.Command) (plan.Operator, error) {
	operator, err := plan.LoadOperator(f.configPath, f.overwritePath)
	if err == nil {
		warn(cmd, operator.Images.Warnings()...)
	}
	return operator, err
}

func addOverwriteFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "overwrite", os.Getenv(images.OverwriteEnv), "`file` with an image vector overwrite; $"+images.OverwriteEnv+" sets the default")
}

// fileFlags is the repeatable flag -f.
type fileFlags struct {
	paths []string
}

func addFileFlags(cmd *cobra.Command) *fileFlags {
	f := &fileFlags{}
	cmd.Flags().StringArrayVarP(&f.paths, "filename", "f", nil, "YAML or JSON `file` with objects, or - for stdin; may be repeated")
	return f
}

// read returns the objects of all the files, and prints their warnings.
func (f *fileFlags) read(cmd *cobra.Command) (*export.Objects, error) {
	if len(f.paths) == 0 {
		return nil, usageErrorf("no input: name a file with -f, or use -f - for stdin")
	}
	var all []yamlfile.Document
	for _, path := range f.paths {
		documents, err := readInput(cmd, path)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	objects, err := export.Read(all)
	if err == nil {
		warn(cmd, objects.Warnings...)
	}
	return objects, err
}

func readInput(cmd *cobra.Command, path string) ([]yamlfile.Document, error) {
	if path == "-" {
		return yamlfile.Read("stdin", cmd.InOrStdin())
	}
	return yamlfile.ReadFile(path)
}

// seedFlags name a live seed, or the files with its export.
type seedFlags struct {
	cluster *cluster
	files   *fileFlags
}

// addSeedFlags requires one of the flags, because kubectl's current context is seldom the seed that is meant.
func addSeedFlags(cmd *cobra.Command) seedFlags {
	f := seedFlags{cluster: addClusterFlags(cmd, "seed"), files: addFileFlags(cmd)}
	cmd.MarkFlagsOneRequired("kubeconfig", "context", "filename")
	cmd.MarkFlagsMutuallyExclusive("kubeconfig", "filename")
	cmd.MarkFlagsMutuallyExclusive("context", "filename")
	return f
}

type fetchFunc func(ctx context.Context, client dynamic.Interface, namespace string) (*export.Objects, error)

// read returns the seed's objects, from the files or through fetch.
func (f seedFlags) read(cmd *cobra.Command, namespace string, fetch fetchFunc) (*export.Objects, error) {
	if len(f.files.paths) > 0 {
		return f.files.read(cmd)
	}
	if *f.cluster == (cluster{}) {
		return nil, usageErrorf("no seed to look at: give --kubeconfig or --context a value")
	}
	config, err := f.cluster.seedConfig()
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, unusableKubeconfig(err)
	}
	return fetch(cmd.Context(), client, namespace)
}
