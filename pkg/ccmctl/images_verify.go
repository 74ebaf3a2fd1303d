package ccmctl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/registry"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// The values of verifiedImage.Status.
const (
	imageOK         = "ok"
	imageMissing    = "missing"
	imageIncomplete = "incomplete"
	imageUnknown    = "unknown"
)

const windowsPlatform = "windows/amd64"

// parallelLookups stays well below the rate limits of public registries.
const parallelLookups = 8

type verification struct {
	Images []*verifiedImage `json:"images"`
}

type verifiedImage struct {
	Image string `json:"image"`
	// Platforms are those needed.
	Platforms []string `json:"platforms"`
	// WindowsBuilds are those found.
	WindowsBuilds []string `json:"windowsBuilds,omitempty"`
	Status        string   `json:"status"`
	Digest        string   `json:"digest,omitempty"`
	Problem       string   `json:"problem,omitempty"`
}

type verifyOptions struct {
	versions, names, architectures []string
	windowsBuilds                  []string
	plainHTTP                      bool
	timeout                        time.Duration
}

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that every image is in its registry, for the platforms needed",
		Long: `Check that every image is in its registry, for the platforms needed. That includes the pinnableVersions.

It reads manifests only, with the credentials of "docker login" and through $HTTPS_PROXY if that is set.
An image that is missing, lacks a platform or cannot be looked up makes the exit code 1.`,
		Example: `  ccmctl images verify --overwrite overwrite.yaml

  # Only what a landscape without Arm machines runs:
  ccmctl images verify --overwrite overwrite.yaml --kubernetes 1.34,1.35 --architecture amd64`,
		Args: cobra.NoArgs,
	}
	flags, out := addOperatorFlags(cmd), addOutputFlag(cmd)
	var options verifyOptions
	cmd.Flags().StringSliceVar(&options.versions, "kubernetes", nil, "check only these `versions`, such as 1.34 or 1.34.3")
	cmd.Flags().StringSliceVar(&options.names, "image", nil, "check only the images of these `names`, such as "+images.CloudNodeManager)
	cmd.Flags().StringSliceVar(&options.architectures, "architecture", []string{"amd64", "arm64"}, "`architectures` that Linux images must have")
	cmd.Flags().StringSliceVar(&options.windowsBuilds, "windows-build", nil, "`builds` that Windows images must serve, such as 2022 or 10.0.20348")
	cmd.Flags().BoolVar(&options.plainHTTP, "plain-http", false, "accept registries without TLS")
	cmd.Flags().DurationVar(&options.timeout, "timeout", 30*time.Second, "time allowed for each image")
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("kubernetes", completeMinors),
		cmd.RegisterFlagCompletionFunc("image", cobra.FixedCompletions(images.Names(), cobra.ShellCompDirectiveNoFileComp)),
	))

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := options.complete(); err != nil {
			return err
		}
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		v, err := options.needed(operator)
		if err != nil {
			return err
		}
		failed := v.lookUp(cmd.Context(), options)
		return errors.Join(out.print(cmd, v, v.write), failIf(failed, "unverified image"))
	}
	return cmd
}

// complete refuses wrong usage, and spells each build of Windows as registries do.
func (o *verifyOptions) complete() error {
	for i, text := range o.windowsBuilds {
		var ok bool
		if o.windowsBuilds[i], ok = parseWindowsBuild(text); !ok {
			return usageErrorf("--windows-build: %q is not a build of Windows. Write 2019, 2022, 2025, or one such as 10.0.20348", text)
		}
	}
	for _, name := range o.names {
		if !slices.Contains(images.Names(), name) {
			return usageErrorf("--image: no image is named %q. Use one of: %s", name, strings.Join(images.Names(), ", "))
		}
	}
	if len(o.architectures) == 0 || o.timeout <= 0 {
		return usageErrorf("--architecture must not be empty, and --timeout must be positive")
	}
	return nil
}

// needed lists each image once, with all the platforms that it is used on.
func (o verifyOptions) needed(operator plan.Operator) (*verification, error) {
	needed, err := neededImages(operator, o.versions)
	if err != nil {
		return nil, err
	}
	v := &verification{}
	for _, n := range needed {
		if len(o.names) == 0 || slices.Contains(o.names, n.name) || slices.Contains(o.names, strings.TrimSuffix(n.name, "-in-tree")) {
			v.need(n.image, o.platforms(n.name, n.version.Minor))
		}
	}
	if len(v.Images) == 0 {
		return nil, errors.New("none of those images is used by those versions. Widen --image or --kubernetes")
	}
	if len(o.windowsBuilds) > 0 && !slices.ContainsFunc(v.Images, (*verifiedImage).forWindows) {
		return nil, errors.New("none of those images is for Windows. Widen --image or --kubernetes, or leave --windows-build out")
	}
	return v, nil
}

func (o verifyOptions) platforms(name string, minor release.Minor) []string {
	if name == images.CloudNodeManagerWindows {
		return []string{windowsPlatform}
	}
	if minor < release.MultiArchitecture {
		return []string{"linux/amd64"}
	}
	var platforms []string
	for _, architecture := range o.architectures {
		platforms = append(platforms, "linux/"+architecture)
	}
	return platforms
}

func (v *verification) need(image string, platforms []string) {
	i := slices.IndexFunc(v.Images, func(known *verifiedImage) bool { return known.Image == image })
	if i < 0 {
		i, v.Images = len(v.Images), append(v.Images, &verifiedImage{Image: image})
	}
	v.Images[i].Platforms = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Images[i].Platforms, platforms))))
}

// lookUp sets the status of every image, and returns how many are not ok.
func (v *verification) lookUp(ctx context.Context, options verifyOptions) (failed int) {
	var group errgroup.Group
	group.SetLimit(parallelLookups)
	for _, image := range v.Images {
		group.Go(func() error {
			image.lookUp(ctx, options)
			return nil
		})
	}
	_ = group.Wait() // A failure is part of the result.

	for _, image := range v.Images {
		if image.Status != imageOK {
			failed++
		}
	}
	return failed
}

func (i *verifiedImage) forWindows() bool {
	return slices.Contains(i.Platforms, windowsPlatform)
}

func (i *verifiedImage) lookUp(ctx context.Context, options verifyOptions) {
	ctx, cancel := context.WithTimeout(ctx, options.timeout)
	defer cancel()

	found, err := registry.Inspect(ctx, i.Image, i.Platforms, options.plainHTTP)
	lacking := slices.DeleteFunc(slices.Clone(i.Platforms), func(platform string) bool { return slices.Contains(found.Platforms, platform) })
	lackingBuilds := slices.DeleteFunc(slices.Clone(options.windowsBuilds), func(build string) bool {
		return !i.forWindows() || slices.Contains(found.WindowsBuilds, build) || slices.Contains(found.WindowsBuilds, registry.AnyBuild)
	})
	i.Digest, i.WindowsBuilds = found.Digest, found.WindowsBuilds
	switch {
	case errors.Is(err, registry.ErrNotFound):
		i.Status, i.Problem = imageMissing, err.Error()
	case err != nil && ctx.Err() != nil:
		i.Status, i.Problem = imageUnknown, fmt.Sprintf("no answer within %s. Check the proxy settings, or raise --timeout", options.timeout)
	case err != nil:
		i.Status, i.Problem = imageUnknown, strings.Join(strings.Fields(err.Error()), " ")
	case len(lacking) > 0:
		i.Status, i.Problem = imageIncomplete, "lacks "+strings.Join(lacking, ", ")
	case len(lackingBuilds) > 0:
		i.Status, i.Problem = imageIncomplete, "lacks "+describeWindowsBuilds(lackingBuilds)
	default:
		i.Status = imageOK
	}
}

func (v *verification) write(w io.Writer) error {
	var rows [][]string
	for _, image := range v.Images {
		platforms := strings.Join(image.Platforms, ",")
		if len(image.WindowsBuilds) > 0 {
			platforms += " (builds: " + strings.Join(image.WindowsBuilds, ", ") + ")"
		}
		rows = append(rows, []string{image.Status, image.Image, platforms, image.Problem})
	}
	return writeTable(w, []string{"STATUS", "IMAGE", "PLATFORMS", "PROBLEM"}, rows)
}
