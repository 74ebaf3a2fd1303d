// The rollout demo offers a good image and then a crashing one to the shoots of a local seed, and shows ccmctl status on the way.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	shoots, canaries = 10, 3
	repository       = "mirror.example/cloud-controller-manager"
	good, crashing   = "v1.31.90", "v1.31.91"

	// The deadline outlasts this period, for which the resource manager may miss that an old pod has gone.
	healthSyncPeriod = 15 * time.Second

	config = `apiVersion: azure-cloud-provider.extensions.config.gardener.cloud/v1alpha1
kind: ControllerConfiguration
rollout: {canaries: 3, deadline: 25s, soak: 10s}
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

func (d *demo) run(ctx context.Context) error {
	for _, chapter := range []struct {
		title string
		steps []step
	}{
		{"Ten shoots run the built-in image. Four are for development, and six for production", []step{d.start}},
		{"The operator turns rollouts on and offers " + good + ". In the next maintenance window three canaries take it", []step{d.offer(good), d.maintain}},
		{"They stay healthy for the soak, so the image is proven", []step{d.await(good, "Proven")}},
		{"In the next window all others take it", []step{d.maintain}},
		{"The operator offers " + crashing + ", which crashes in a loop", []step{d.offer(crashing), d.maintain}},
		{"The canaries miss the deadline and go back by themselves. That cures them, so the image is halted", []step{d.await(crashing, "Halted")}},
		{"In the next window nobody takes it", []step{d.maintain}},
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
	return d.conclude(ctx)
}

func (d *demo) start(ctx context.Context) (err error) {
	fmt.Print("The seed's API server, controller manager, scheduler and resource manager are real. Its kubelet is a stand-in,\n",
		"and the shoots have no API server. So only their control planes in the seed have a health, and ccmctl status\n",
		"reports throughout that extension-controlplane-shoot has not been applied.\n\n")
	if d.seed, err = d.sandbox.StartSeed(ctx, sandbox.SeedOptions{Nodes: &sandbox.NodeOptions{Linux: 1, HealthSyncPeriod: healthSyncPeriod}}); err != nil {
		return err
	}
	d.seed.Nodes.SetImage(crashing, sandbox.CrashLoops)
	for i := range shoots {
		purpose := gardencorev1beta1.ShootPurposeProduction
		if i < 4 {
			purpose = gardencorev1beta1.ShootPurposeDevelopment
		}
		f := d.seed.NewFixture(fmt.Sprint(string(purpose[:3]), i), "1.31.4")
		f.Shoot.Spec.Purpose = &purpose
		d.fixtures = append(d.fixtures, f)
	}
	if d.extension, err = d.seed.StartExtension(ctx, sandbox.ExtensionOptions{}); err != nil {
		return err
	}
	return d.maintain(ctx)
}

func (d *demo) offer(tag string) step {
	return func(ctx context.Context) error {
		for _, f := range d.fixtures {
			if err := d.seed.WaitHealthy(ctx, f.Namespace, "extension-controlplane-seed"); err != nil {
				return err
			}
		}
		configFile, err := d.sandbox.WriteFile("config.yaml", []byte(config))
		if err != nil {
			return err
		}
		overwrite, err := d.sandbox.WriteFile("overwrite.yaml",
			fmt.Appendf(nil, "images: [{name: cloud-controller-manager, repository: %s, tag: %s, targetVersion: 1.31.x}]", repository, tag))
		if err != nil {
			return err
		}
		d.extension.Stop()
		d.extension, err = d.seed.StartExtension(ctx, sandbox.ExtensionOptions{ConfigFile: configFile, Env: []string{"IMAGEVECTOR_OVERWRITE=" + overwrite}})
		return err
	}
}

// maintain has gardenlet reconcile all shoots at once.
func (d *demo) maintain(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, f := range d.fixtures {
		group.Go(func() error { return f.Reconcile(ctx) })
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

// await waits for a verdict, and for the canaries to have drawn their conclusions.
func (d *demo) await(tag, state string) step {
	type rollout struct {
		Image, State string
		Canaries     []struct{}
	}
	return func(ctx context.Context) error {
		return wait.PollUntilContextTimeout(ctx, time.Second, 5*time.Minute, true, func(context.Context) (bool, error) {
			var status struct{ Rollouts []rollout }
			text, err := d.status("-o", "json")
			if err == nil {
				err = json.Unmarshal([]byte(text), &status)
			}
			return slices.ContainsFunc(status.Rollouts, func(r rollout) bool {
				return r.Image == repository+":"+tag && r.State == state && len(r.Canaries) == 0
			}), err
		})
	}
}

// conclude checks the story against the seed's ReplicaSets, which outlast a rollback.
func (d *demo) conclude(ctx context.Context) error {
	var sets appsv1.ReplicaSetList
	if err := d.seed.Client.List(ctx, &sets); err != nil {
		return err
	}
	var saw []string
	for _, set := range sets.Items {
		if set.Spec.Template.Spec.Containers[0].Image == repository+":"+crashing {
			saw = append(saw, set.Namespace)
		}
	}
	if fmt.Printf("\nOf %d shoots, %d ever ran %s: %s\n", shoots, len(saw), crashing, strings.Join(saw, ", ")); len(saw) != canaries {
		return fmt.Errorf("the crashing image should have reached %d shoots", canaries)
	}
	return nil
}
