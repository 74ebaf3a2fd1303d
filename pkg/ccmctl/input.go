package ccmctl

import (
	"github.com/spf13/cobra"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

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
	objects := export.NewObjects()
	if err := f.each(cmd, objects.Add); err != nil {
		return nil, err
	}
	warn(cmd, objects.Warnings...)
	return objects, nil
}

// each passes every object in the files to visit.
func (f *fileFlags) each(cmd *cobra.Command, visit func(yamlfile.Document) error) error {
	progress := newProgress(cmd)
	defer progress.clear()
	for _, path := range f.paths {
		err := readInput(cmd, path, func(d yamlfile.Document) error {
			progress.count("Reading %s", d.Position())
			return visit(d)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func readInput(cmd *cobra.Command, path string, visit func(yamlfile.Document) error) error {
	if path == "-" {
		return yamlfile.Read("stdin", cmd.InOrStdin(), visit)
	}
	return yamlfile.ReadFile(path, visit)
}

// documents returns all the objects at once, which suits only a few.
func (f *fileFlags) documents(cmd *cobra.Command) (all []yamlfile.Document, err error) {
	err = f.each(cmd, func(d yamlfile.Document) error {
		all = append(all, d)
		return nil
	})
	return all, err
}

// seedFlags name a live seed, or the files with its export.
type seedFlags struct {
	live  *fleetFlags
	files *fileFlags
}

// addSeedFlags requires one of the flags, because kubectl's current context is seldom the seed that is meant.
func addSeedFlags(cmd *cobra.Command) seedFlags {
	f := seedFlags{live: addFleetFlags(cmd), files: addFileFlags(cmd)}
	cmd.MarkFlagsOneRequired("kubeconfig", "context", "filename")
	cmd.MarkFlagsMutuallyExclusive("kubeconfig", "filename")
	cmd.MarkFlagsMutuallyExclusive("context", "filename")
	return f
}

// read returns the objects that diff needs, from the files or from the live seed.
func (f seedFlags) read(cmd *cobra.Command, namespace string) (*export.Objects, error) {
	if len(f.files.paths) > 0 {
		return f.files.read(cmd)
	}
	if f.live.several() {
		return nil, usageErrorf("%s looks at one seed: give --kubeconfig and --context once", cmd.CommandPath())
	}
	clusters, err := f.live.clusters()
	if err != nil {
		return nil, err
	}
	config, err := clusters[0].seedConfig()
	if err != nil {
		return nil, err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, unusableKubeconfig(err)
	}
	progress := newProgress(cmd)
	defer progress.clear()
	return export.Fetch(cmd.Context(), client, namespace, func(done, total int) { progress.count("Reading the seed: %d of %s", done, countShoots(total)) })
}
