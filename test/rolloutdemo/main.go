// The rollout demo offers good and bad images to the shoots of a local seed, and shows ccmctl status on the way.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/status"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	shoots, canaries = 8, 3

	repository = "mirror.example/ccm"
	good       = repository + ":v1.30.90"
	missing    = repository + ":v1.30.91"
	crashing   = repository + ":v1.30.92"
	fix        = repository + ":v1.30.93"

	config = `apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration
deniedImages: [%s]
rollout: {deadline: 16s, soak: 5s, approved: [%s]}
`
	introduction = `The seed's API server, controller manager, scheduler and resource manager are real. Its kubelet is a stand-in.
The shoots have no API server, so ccmctl status reports throughout that extension-controlplane-shoot has not been applied,
and their cloud-node-manager stays on trial. The deadline is 16 seconds in place of 10 minutes, and the soak 5 seconds.
`
)

func main() {
	sandbox.Main(func(ctx context.Context) error {
		return sandbox.With(os.Stderr, func(sb *sandbox.Sandbox) error { return (&demo{sandbox: sb}).run(ctx) })
	})
}

type demo struct {
	sandbox   *sandbox.Sandbox
	seed      *sandbox.Seed
	extension *sandbox.Extension
	fixtures  []*sandbox.Fixture
}

type step = func(context.Context) error

// files is what the operator has set.
type files struct {
	offered, approved, denied string
}

func (d *demo) run(ctx context.Context) error {
	fmt.Print(introduction)
	for _, chapter := range []struct {
		title string
		steps []step
	}{
		{"Eight shoots run the built-in image. The operator offers a good one, which waits for their next reconcile",
			[]step{d.start, d.configure(files{offered: good}), d.awaitRollout(good, rollout.OnTrial)}},
		{"In that reconcile three canaries take it. They stay steady for the soak, so it is proven",
			[]step{d.reconcile, d.awaitRollout(good, rollout.Proven)}},
		{"The others take it in the next one. Then the operator offers a tag that the mirror lacks",
			[]step{d.reconcile, d.awaitAll(good), d.configure(files{offered: missing}), d.reconcile, d.awaitTrouble}},
		{"The canaries go back by themselves, and the image is halted",
			[]step{d.awaitRollout(missing, rollout.Halted), d.awaitAll(good), d.reconcile, d.expectReach(missing, canaries)}},
		{"The operator approves an image without a trial. All shoots take it, it crashes, and all go back",
			[]step{d.configure(files{offered: crashing, approved: crashing}), d.reconcile, d.expectReach(crashing, shoots), d.awaitAll(good)}},
		{"A flaw is found in the good image. The operator denies it and offers a fix, and the shoots move without a reconcile",
			[]step{d.configure(files{offered: fix, denied: good}), d.awaitAll(fix)}},
	} {
		fmt.Printf("\n=== %s.\n\n", chapter.title)
		for _, step := range chapter.steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
		text, err := d.status()
		if err != nil {
			return err
		}
		fmt.Print("$ ccmctl status\n", text)
	}
	return nil
}

func (d *demo) start(ctx context.Context) (err error) {
	if d.seed, err = d.sandbox.StartSeed(ctx, sandbox.SeedOptions{Nodes: &sandbox.NodeOptions{Linux: 1, HealthSyncPeriod: 15 * time.Second}}); err != nil {
		return err
	}
	d.seed.Nodes.SetImage(missing, sandbox.FailsToPull)
	d.seed.Nodes.SetImage(crashing, sandbox.CrashLoop(0, time.Minute))
	for i := range shoots {
		d.fixtures = append(d.fixtures, d.seed.NewFixture(fmt.Sprint("s", i+1), "1.30.4"))
	}
	if d.extension, err = d.seed.StartExtension(ctx, sandbox.ExtensionOptions{}); err != nil {
		return err
	}
	return d.reconcile(ctx)
}

// configure restarts the extension with other files, as a change of the chart's values does.
func (d *demo) configure(f files) step {
	return func(ctx context.Context) error {
		configFile, err := d.sandbox.WriteFile("config.yaml", fmt.Appendf(nil, config, f.denied, f.approved))
		if err != nil {
			return err
		}
		overwrite, err := d.sandbox.WriteFile("overwrite.yaml", fmt.Appendf(nil, "images: [{name: %s, repository: %s, tag: %s, targetVersion: 1.30.x}]",
			images.CloudControllerManager, repository, strings.TrimPrefix(f.offered, repository+":")))
		if err != nil {
			return err
		}
		d.extension.Stop()
		d.extension, err = d.seed.StartExtension(ctx, sandbox.ExtensionOptions{ConfigFile: configFile, Env: []string{"IMAGEVECTOR_OVERWRITE=" + overwrite}})
		return err
	}
}

// reconcile has gardenlet ask for all shoots at once.
func (d *demo) reconcile(ctx context.Context) error {
	group, reconciling := errgroup.WithContext(ctx)
	for _, f := range d.fixtures {
		group.Go(func() error { return f.Reconcile(reconciling) })
	}
	return group.Wait()
}

func (d *demo) status(args ...string) (string, error) {
	var stdout strings.Builder
	if code := ccmctl.Main(append([]string{"status", "--kubeconfig", d.seed.Kubeconfig}, args...), nil, &stdout, os.Stderr); code != 0 {
		return "", fmt.Errorf("ccmctl status ended with %d", code)
	}
	return stdout.String(), nil
}

func poll(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, time.Second, 3*time.Minute, true, done); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

func (d *demo) awaitStatus(ctx context.Context, what string, done func(status.Seed) bool) error {
	return poll(ctx, what, func(context.Context) (bool, error) {
		var seed status.Seed
		text, err := d.status("-o", "json")
		if err == nil {
			err = json.Unmarshal([]byte(text), &seed)
		}
		return err == nil && done(seed), err
	})
}

func (d *demo) awaitRollout(image string, state rollout.State) step {
	return func(ctx context.Context) error {
		return d.awaitStatus(ctx, "the state "+string(state), func(seed status.Seed) bool {
			return slices.ContainsFunc(seed.Rollouts, func(r status.Rollout) bool { return r.Image == image && r.State == state })
		})
	}
}

func (d *demo) awaitTrouble(ctx context.Context) error {
	return d.awaitStatus(ctx, "the canaries to fail", func(seed status.Seed) bool {
		return slices.ContainsFunc(seed.Rollouts, func(r status.Rollout) bool {
			return r.Image == missing && len(r.Canaries) > 0 && !slices.ContainsFunc(r.Canaries, func(c status.Canary) bool { return c.State == "Starting" })
		})
	})
}

// awaitAll waits until every shoot has the image, and has seen it run steadily.
func (d *demo) awaitAll(image string) step {
	return func(ctx context.Context) error {
		return d.awaitStatus(ctx, "all shoots to run "+image, func(seed status.Seed) bool {
			return !slices.ContainsFunc(seed.Shoots, func(shoot status.Shoot) bool {
				manager := shoot.Images[images.CloudControllerManager]
				return manager.Image != image || (manager.Watch != nil && (manager.Watch.Health != shootv1alpha1.HealthSteady || len(manager.StillRunning) > 0))
			})
		})
	}
}

// expectReach checks the story against the seed's ReplicaSets, which outlast a rollback.
func (d *demo) expectReach(image string, count int) step {
	return func(ctx context.Context) error {
		return poll(ctx, fmt.Sprintf("%s to reach exactly %d shoots", image, count), func(ctx context.Context) (bool, error) {
			var sets appsv1.ReplicaSetList
			err := d.seed.Client.List(ctx, &sets, client.MatchingLabels{"role": images.CloudControllerManager})
			reached := slices.DeleteFunc(sets.Items, func(set appsv1.ReplicaSet) bool { return set.Spec.Template.Spec.Containers[0].Image != image })
			return len(reached) == count, err
		})
	}
}
