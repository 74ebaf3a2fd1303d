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

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/contents"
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
	imageWrong      = "wrong"
	imageUnknown    = "unknown"
)

const windowsPlatform = "windows/amd64"

// parallelLookups stays well below the rate limits of public registries.
const parallelLookups = 8

// The defaults of --timeout.
const (
	manifestTimeout = 30 * time.Second
	contentsTimeout = 10 * time.Minute
)

type verification struct {
	Images []*verifiedImage `json:"images"`

	withContents bool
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
	// Programs are those that --contents has identified.
	Programs []foundProgram `json:"programs,omitempty"`

	uses []imageUse
}

type verifyOptions struct {
	versions, names, architectures []string
	windowsBuilds                  []string
	contents, plainHTTP            bool
	timeout                        time.Duration
}

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that every image is in its registry, for the platforms needed",
		Long: `Check that every image is in its registry, for the platforms needed. That includes the pinnableVersions.

It reads manifests, with the credentials of "docker login" and through $HTTPS_PROXY if that is set.
With --contents it also downloads layers, and checks that each image has the right program at the path that is started.
It runs nothing. An image that is missing, lacks a platform, is wrong or cannot be looked up makes the exit code 1.`,
		Example: `  ccmctl images verify --overwrite overwrite.yaml

  # Only what a landscape without Arm machines runs:
  ccmctl images verify --overwrite overwrite.yaml --kubernetes 1.34,1.35 --architecture amd64

  # Are these the programs that their names and tags say?
  ccmctl images verify --overwrite overwrite.yaml --kubernetes 1.35 --contents`,
		Args: cobra.NoArgs,
	}
	flags, out := addOperatorFlags(cmd), addOutputFlag(cmd)
	options := addVerifyFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := options.complete(cmd); err != nil {
			return err
		}
		operator, err := flags.load(cmd)
		if err != nil {
			return err
		}
		needed, err := options.needed(operator)
		if err != nil {
			return err
		}
		v, failed := options.verify(cmd.Context(), operator, needed)
		return errors.Join(out.print(cmd, v, v.write), failIf(failed, "unverified image"))
	}
	return cmd
}

func addVerifyFlags(cmd *cobra.Command) *verifyOptions {
	options := &verifyOptions{}
	cmd.Flags().StringSliceVar(&options.versions, "kubernetes", nil, "check only these `versions`, such as 1.34 or 1.34.3")
	cmd.Flags().StringSliceVar(&options.names, "image", nil, "check only the images of these `names`, such as "+images.CloudNodeManager)
	cmd.Flags().StringSliceVar(&options.architectures, "architecture", []string{"amd64", "arm64"}, "`architectures` that Linux images must have")
	cmd.Flags().StringSliceVar(&options.windowsBuilds, "windows-build", nil, "`builds` that Windows images must serve, such as 2022 or 10.0.20348")
	cmd.Flags().BoolVar(&options.contents, "contents", false, "also download layers, and check the program in each image")
	cmd.Flags().BoolVar(&options.plainHTTP, "plain-http", false, "accept registries without TLS")
	cmd.Flags().DurationVar(&options.timeout, "timeout", 0, fmt.Sprintf("time allowed for each image (default %s, with --contents %s)", manifestTimeout, contentsTimeout))
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("kubernetes", completeMinors),
		cmd.RegisterFlagCompletionFunc("image", cobra.FixedCompletions(images.Names(), cobra.ShellCompDirectiveNoFileComp)),
	))
	return options
}

// complete refuses wrong usage, and spells each build of Windows as registries do.
func (o *verifyOptions) complete(cmd *cobra.Command) error {
	if !cmd.Flags().Changed("timeout") {
		o.timeout = manifestTimeout
		if o.contents {
			o.timeout = contentsTimeout
		}
	}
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

// needed lists the images that the flags select.
func (o verifyOptions) needed(operator plan.Operator) ([]neededImage, error) {
	needed, err := neededImages(operator, o.versions)
	if err != nil {
		return nil, err
	}
	needed = slices.DeleteFunc(needed, func(n neededImage) bool {
		return len(o.names) > 0 && !slices.Contains(o.names, n.name) && !slices.Contains(o.names, strings.TrimSuffix(n.name, "-in-tree"))
	})
	if len(needed) == 0 {
		return nil, errors.New("none of those images is used by those versions. Widen --image or --kubernetes")
	}
	if len(o.windowsBuilds) > 0 && !slices.ContainsFunc(needed, func(n neededImage) bool { return n.name == images.CloudNodeManagerWindows }) {
		return nil, errors.New("none of those images is for Windows. Widen --image or --kubernetes, or leave --windows-build out")
	}
	return needed, nil
}

// verify judges each reference once, for all that it is used for, and counts those that are not ok.
func (o verifyOptions) verify(ctx context.Context, operator plan.Operator, needed []neededImage) (v *verification, failed int) {
	v = &verification{withContents: o.contents}
	for _, n := range needed {
		v.need(n.image, o.platforms(n.name, n.version.Minor), contents.Expect(operator, n.name, n.image, n.version))
	}
	return v, v.lookUp(ctx, o)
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

func (v *verification) need(image string, platforms []string, expected contents.Expected) {
	i := slices.IndexFunc(v.Images, func(known *verifiedImage) bool { return known.Image == image })
	if i < 0 {
		i, v.Images = len(v.Images), append(v.Images, &verifiedImage{Image: image})
	}
	v.Images[i].Platforms = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Images[i].Platforms, platforms))))
	for _, platform := range platforms {
		if use := (imageUse{platform, expected}); !slices.Contains(v.Images[i].uses, use) {
			v.Images[i].uses = append(v.Images[i].uses, use)
		}
	}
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
	if options.contents && err == nil && len(lacking) == 0 && len(lackingBuilds) == 0 {
		err = i.lookInside(ctx, found)
	}
	switch {
	case errors.As(err, new(contents.Mismatch)):
		i.Status, i.Problem = imageWrong, err.Error()
	case errors.Is(err, registry.ErrNotFound) && found.Digest != "":
		i.Status, i.Problem = imageIncomplete, "lacks a layer. Copy the image again"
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
		row := []string{image.Status, image.Image, platforms}
		if v.withContents {
			row = append(row, image.describePrograms())
		}
		rows = append(rows, append(row, image.Problem))
	}
	header := []string{"STATUS", "IMAGE", "PLATFORMS"}
	if v.withContents {
		header = append(header, "PROGRAM")
	}
	return writeTable(w, append(header, "PROBLEM"), rows)
}
