package ccmctl

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

type imageList struct {
	Images []listedImage `json:"images"`
}

type listedImage struct {
	Name  string `json:"name"`
	Image string `json:"image"`
	// Target is the image's place in the mirror.
	Target string `json:"target,omitempty"`
}

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List every image that a seed can need, or how to copy them to a mirror",
		Long: `List every image that a seed can need, one on each line. That includes the Windows images and the pinnableVersions.

With --mirror, each line holds a source and a target for a copy tool. ccmctl itself copies nothing.
For an image that already comes from that mirror, the source is the upstream repository.`,
		Example: `  ccmctl images list --kubernetes 1.34,1.35

  # Fill a mirror, and check it:
  ccmctl images list --mirror registry.example.com/gardener --write-overwrite mirror.yaml | xargs -n2 crane copy
  ccmctl images verify --overwrite mirror.yaml`,
		Args: cobra.NoArgs,
	}
	var (
		flags    = addOperatorFlags(cmd)
		out      = addOutputFlag(cmd)
		versions = cmd.Flags().StringSlice("kubernetes", nil, "list only for these `versions`, such as 1.34 or 1.34.3")
		mirror   = cmd.Flags().String("mirror", "", "print each image with its target under this `registry/path`")
		path     = cmd.Flags().String("write-overwrite", "", "write the overwrite that points at the mirror to this `file`")
	)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("kubernetes", completeMinors))

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		mirrored, writes := cmd.Flags().Changed("mirror"), cmd.Flags().Changed("write-overwrite")
		if writes && !mirrored {
			return usageErrorf("--write-overwrite needs --mirror")
		}
		if err := flags.refuseAsOutput(*path); err != nil {
			return err
		}
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		needed, err := neededImages(operator, *versions)
		if err != nil {
			return err
		}
		if mirrored {
			needed = fromUpstream(needed, *mirror)
		}
		list := listOf(needed)
		if mirrored {
			if err := list.setTargets(*mirror); err != nil {
				return err
			}
		}
		if writes {
			if err := writeOverwrite(*path, mirrorOverwrite(operator.Images, needed, *mirror, len(*versions) == 0)); err != nil {
				return err
			}
		}
		return out.print(cmd, list, list.write)
	}
	return cmd
}

// neededImage is an image that shoots of one Kubernetes version can get.
type neededImage struct {
	name, image string
	version     release.Kubernetes
}

// neededImages takes the values of --kubernetes. None stands for all versions.
func neededImages(operator plan.Operator, texts []string) (needed []neededImage, err error) {
	versions, err := selectVersions(operator.Images, texts)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		offer := offerFor(operator, version)
		if offer.Refusal != "" && len(texts) > 0 {
			return nil, errors.New(offer.Refusal)
		}
		if offer.inTree { // It comes alone, and cannot be pinned.
			needed = append(needed, neededImage{images.CloudControllerManagerInTree, offer.Images[images.CloudControllerManager].Image, version})
			continue
		}
		for _, name := range offer.names() {
			needed = append(needed, neededImage{name, offer.Images[name].Image, version})
		}
		for _, tag := range operator.Config.PinnableVersions {
			if pinned, err := operator.Images.Pin(version, tag); err == nil && pinned.Release.Minor == version.Minor {
				needed = append(needed, neededImage{images.CloudControllerManager, pinned.Image, version})
			}
		}
	}
	return needed, nil
}

// selectVersions takes a minor for all of its patches.
func selectVersions(vector *images.Vector, texts []string) ([]release.Kubernetes, error) {
	all := vector.Versions()
	if len(texts) == 0 {
		return all, nil
	}
	var selected []release.Kubernetes
	for _, text := range texts {
		version, err := release.ParseKubernetes(text)
		if err != nil {
			return nil, usageErrorf("--kubernetes: %w", err)
		}
		selected = append(selected, version)
		if strings.Count(text, ".") == 1 {
			selected = append(selected, slices.DeleteFunc(slices.Clone(all), func(k release.Kubernetes) bool { return k.Minor != version.Minor })...)
		}
	}
	return selected, nil
}

func listOf(needed []neededImage) (list imageList) {
	for _, n := range needed {
		list.Images = append(list.Images, listedImage{Name: n.name, Image: n.image})
	}
	slices.SortFunc(list.Images, func(a, b listedImage) int { return strings.Compare(a.Image+" "+a.Name, b.Image+" "+b.Name) })
	list.Images = slices.Compact(list.Images)
	return list
}

// write prints a reference once, although older releases have one image for Linux and Windows.
func (l imageList) write(w io.Writer) error {
	var lines []string
	for _, image := range l.Images {
		lines = append(lines, strings.TrimSpace(image.Image+" "+image.Target))
	}
	return writeLines(w, slices.Compact(lines)...)
}
