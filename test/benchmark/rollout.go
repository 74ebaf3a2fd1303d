package main

import (
	"context"
	"fmt"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/util/sets"

	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

const (
	newRepository = "mirror.example/ccm"
	newTag        = "v1.34.99"
	newImage      = newRepository + ":" + newTag
)

// rolloutPhases follow one new cloud-controller-manager from the overwrite to all shoots.
type rolloutPhases struct {
	Held    phase `json:"held"`
	Moved   phase `json:"moved"`
	Watched phase `json:"watched"`
}

func (t *trial) rollOut(ctx context.Context) (_ *rolloutPhases, err error) {
	overwrite := fmt.Sprintf("images: [{name: %s, repository: %s, tag: %s, targetVersion: 1.34.x}]", images.CloudControllerManager, newRepository, newTag)
	if t.overwriteFile, err = t.sandbox.WriteFile("overwrite.yaml", []byte(overwrite)); err != nil {
		return nil, err
	}
	canaries := rollout.PolicyOf(configv1alpha1.ControllerConfiguration{}).Canaries
	var phases rolloutPhases
	if phases.Held, err = t.measureNewImage(ctx, "held", min(canaries, t.shoots)); err != nil {
		return nil, err
	}
	t.approved = newImage
	if phases.Moved, err = t.measureNewImage(ctx, "moved", t.shoots); err != nil {
		return nil, err
	}
	phases.Watched, err = t.measure(ctx, "watched", t.awaitLooks)
	return &phases, err
}

// measureNewImage reconciles all shoots with the operator's present files, and checks how many then run the new image.
// It does not wait for quiet, because a shoot that has moved keeps watching its image.
func (t *trial) measureNewImage(ctx context.Context, name string, wanted int) (phase, error) {
	if err := t.restart(ctx); err != nil {
		return phase{}, err
	}
	measured, err := t.measure(ctx, name, t.reconcileAll)
	if err != nil {
		return phase{}, err
	}

	var controlPlanes extensionsv1alpha1.ControlPlaneList
	if err := t.seed.Client.List(ctx, &controlPlanes); err != nil {
		return phase{}, err
	}
	moved := 0
	for _, controlPlane := range controlPlanes.Items {
		if desired.StatusOf(&controlPlane).Images[images.CloudControllerManager].Image == newImage {
			moved++
		}
	}
	if moved != wanted {
		return phase{}, fmt.Errorf("phase %s: %d shoots run the new image, and not %d", name, moved, wanted)
	}
	return measured, nil
}

// awaitLooks asks for nothing, and waits until the extension has looked at every shoot. Each look begins with the Cluster.
func (t *trial) awaitLooks(ctx context.Context) (outcome, error) {
	begin, looks := time.Now(), 0
	err := t.controller.WaitFor(ctx, func(context.Context) error {
		time.Sleep(quietPeriod)
		var seen []string
		for _, request := range t.proxy.Requests() {
			if request.Verb == "get" && request.Resource == "clusters" {
				seen = append(seen, request.Name)
			}
		}
		looks = len(seen)
		if missing := t.shoots - sets.New(seen...).Len(); missing > 0 {
			return fmt.Errorf("it has not looked at %d shoots", missing)
		}
		return nil
	})
	return outcome{duration: time.Since(begin), visits: looks}, err
}
