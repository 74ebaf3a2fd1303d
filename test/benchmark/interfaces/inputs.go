package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// inputs makes the files and servers of one size. Each is made when the first row asks for it.
type inputs struct {
	size    int
	sandbox *sandbox.Sandbox
	ccmctl  string

	seed     func() (*sandbox.Seed, error)
	export   func() (export, error)
	cluster  func() (*sandbox.APIServer, error)
	registry func() (*registry, error)
	answers  func() (answers, error)
	// variables holds the value of each $NAME that a row has used.
	variables map[string]string
	cleanups  []func()
}

func withInputs(ctx context.Context, size int, do func(*inputs) error) error {
	return sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) (err error) {
		in := &inputs{size: size, sandbox: sb, variables: map[string]string{"DIR": sb.Dir}}
		in.seed = once(ctx, in.startSeed)
		in.export = once(ctx, in.exportSeed)
		in.cluster = once(ctx, in.startCluster)
		in.registry = once(ctx, in.startRegistry)
		in.answers = once(ctx, in.askWebhook)
		defer func() {
			for _, cleanup := range in.cleanups {
				cleanup()
			}
		}()

		// With an empty Docker configuration, ccmctl reads none of the developer's credentials.
		if err := os.WriteFile(filepath.Join(sb.Dir, "config.json"), []byte("{}"), 0o600); err != nil {
			return err
		}
		if in.ccmctl, err = sb.Build(ctx, "ccmctl"); err != nil {
			return err
		}
		return do(in)
	})
}

func once[T any](ctx context.Context, create func(context.Context) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (T, error) { return create(ctx) })
}

// makers returns the function that makes the value of each $NAME. Most values are the path of a file.
func (in *inputs) makers() map[string]func(context.Context) (string, error) {
	return map[string]func(context.Context) (string, error){
		"SHOOT":          in.writeShoot,
		"CLOUDPROFILE":   in.writeCloudProfile,
		"VALUES":         in.writeValues,
		"OVERWRITE":      in.writeOverwrite,
		"HOTFIXES":       in.writeHotfixes,
		"MIRROR":         in.fillMirror,
		"ONE_IMAGE":      in.pushOneImage,
		"SEED":           in.seedKubeconfig,
		"SEED_AGAIN":     in.linkSeedKubeconfig,
		"IMAGE":          imageInUse,
		"JSON_LIST":      in.writeJSONList,
		"YAML_LIST":      in.writeYAMLList,
		"YAML_DOCUMENTS": in.writeYAMLDocuments,
		"CLUSTER":        in.clusterKubeconfig,
		"AGENT_MIRROR":   in.startAgentMirror,
	}
}

func (in *inputs) variable(ctx context.Context, name string) (string, error) {
	if value, known := in.variables[name]; known {
		return value, nil
	}
	value, err := in.makers()[name](ctx)
	if err != nil {
		return "", fmt.Errorf("making $%s: %w", name, err)
	}
	if file, err := os.Stat(value); err == nil && file.Size() > 2000 {
		say("  $%s has %d kB", name, file.Size()/1000)
	}
	in.variables[name] = value
	return value, nil
}

// expand splits a command line and replaces its variables. $RUN counts the repetitions of a command.
func (in *inputs) expand(ctx context.Context, line string, run int) (args []string, err error) {
	in.variables["RUN"] = fmt.Sprint(run)
	for word := range strings.FieldsSeq(line) {
		args = append(args, os.Expand(word, func(name string) (value string) {
			if err == nil {
				value, err = in.variable(ctx, name)
			}
			return value
		}))
	}
	return args, err
}

// command returns a call of ccmctl that the developer's own settings cannot reach.
func (in *inputs) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, in.ccmctl, args...)
	command.Env = append(os.Environ(), "DOCKER_CONFIG="+in.sandbox.Dir, "KUBECONFIG=", images.OverwriteEnv+"=")
	return command
}

func (in *inputs) String() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(in.variables)) {
		fmt.Fprintf(&lines, "%s=%s\n", name, in.variables[name])
	}
	return lines.String()
}

// inParallel calls do with each number below count.
func inParallel(count int, do func(int) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
