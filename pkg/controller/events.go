package controller

import (
	"context"
	"fmt"
	"strings"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
)

// announce sends the events of an Outcome that has been applied, and counts it. Call it before the status is stored.
func announce(ctx context.Context, recorder events.EventRecorder, resource extensionsv1alpha1.Object, outcome desired.Outcome, written []string) {
	if outcome.Refusal != nil {
		refusals.WithLabelValues(string(outcome.Refusal[0].Reason)).Inc()
	}
	if outcome.Guarded != nil && outcome.Guarded.SecondWriter {
		secondWriters.WithLabelValues(resource.GetNamespace()).Inc()
	}

	all := outcome.Events
	if len(written) > 0 {
		logf.FromContext(ctx).Info("Wrote ManagedResources", "names", written)
		note, before := "Wrote "+strings.Join(written, ", "), desired.StatusOf(resource)
		for _, name := range watchedImages {
			if image, ok := outcome.Status.Images[name]; ok && image.Image != before.Images[name].Image {
				note += fmt.Sprintf("; %s is now %s", name, image.Image)
			}
		}
		all = append(all, desired.Event{Type: corev1.EventTypeNormal, Reason: "Updated", Note: note})
	}
	sent := map[string]int{}
	for _, event := range all {
		const maxNote = 1024 // the API server refuses longer ones
		if len(event.Note) > maxNote {
			event.Note = strings.ToValidUTF8(event.Note[:maxNote-3], "") + "..."
		}
		// The recorder drops an event that differs from an earlier one only in its note, as those about two images do.
		action := gardencorev1beta1.EventActionReconcile
		if earlier := sent[event.Reason]; earlier > 0 {
			action += fmt.Sprint(earlier + 1)
		}
		sent[event.Reason]++
		recorder.Eventf(resource, nil, event.Type, event.Reason, action, "%s", event.Note)
	}
}
