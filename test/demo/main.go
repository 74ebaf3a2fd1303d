// The demo runs the extension on the shoots in example/shoots, and shows what arrives on their API servers.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

var begin = time.Now()

// progress prints to stderr what it is given, behind the time since the start.
type progress struct{}

func (progress) Write(line []byte) (int, error) {
	_, err := fmt.Fprintf(os.Stderr, "%4.0fs  %s", time.Since(begin).Seconds(), line)
	return len(line), err
}

func say(format string, args ...any) { fmt.Fprintf(progress{}, format+"\n", args...) }

func main() {
	keep := flag.Bool("keep", false, "stay up until Ctrl-C, and print kubeconfigs and commands to try")
	flag.Parse()

	sandbox.Main(func(ctx context.Context) error {
		return sandbox.With(progress{}, func(sb *sandbox.Sandbox) error {
			defer say("Stopping the servers and removing their files")
			return (&demo{sandbox: sb}).run(ctx, *keep)
		})
	})
}

type demo struct {
	sandbox   *sandbox.Sandbox
	seed      *sandbox.Seed
	extension *sandbox.Extension
	shoots    []*shoot
}

func (d *demo) run(ctx context.Context, keep bool) error {
	root, err := sandbox.Root()
	if err != nil {
		return err
	}
	if _, err := d.sandbox.Build(ctx, sandbox.ExtensionProgram); err != nil {
		return err
	}

	say("Starting the seed")
	if d.seed, err = d.sandbox.StartSeed(ctx, sandbox.SeedOptions{Name: seedName, Nodes: &sandbox.NodeOptions{Linux: 1}}); err != nil {
		return err
	}
	say("The seed runs Kubernetes %s", d.seed.Version)
	if d.shoots, err = readShoots(d.seed, filepath.Join(root, "example", "shoots")); err != nil {
		return err
	}
	if err := d.forEachShoot(ctx, d.start); err != nil {
		return err
	}

	say("Starting the extension with example/config.yaml")
	options := sandbox.ExtensionOptions{ConfigFile: filepath.Join(root, "example", "config.yaml"), LeaderElection: true}
	if d.extension, err = d.seed.StartExtension(ctx, options); err != nil {
		return err
	}
	if err := d.forEachShoot(ctx, d.reconcile); err != nil {
		return err
	}

	if err := d.printImages(ctx); err != nil {
		return err
	}
	if err := d.printPods(ctx); err != nil || !keep {
		return err
	}
	if err := d.printCommands(ctx); err != nil {
		return err
	}
	return d.followValues(ctx)
}

func (d *demo) forEachShoot(ctx context.Context, do func(context.Context, *shoot) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, s := range d.shoots {
		group.Go(func() error {
			if err := do(ctx, s); err != nil {
				return fmt.Errorf("shoot %s: %w", s.name, err)
			}
			return nil
		})
	}
	return group.Wait()
}
