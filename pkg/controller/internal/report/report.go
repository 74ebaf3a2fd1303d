// Package report tells people what an operation did: in status.providerStatus, in events and in metrics.
package report

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	v1beta1helper "github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	reconcilerutils "github.com/gardener/gardener/pkg/controllerutils/reconciler"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/internal/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

// refusalRetry is long because only new input can help, and gardenlet asks for a reconcile when there is some.
const refusalRetry = 10 * time.Minute

// Reporter starts the Reports of one controller.
type Reporter struct {
	Client   client.Client
	Recorder events.EventRecorder
}

// Report collects the outcome of one operation on a ControlPlane or an Extension.
type Report struct {
	Reporter
	resource       extensionsv1alpha1.Object
	before, status shootv1alpha1.Status
}

// On starts a Report. Unless told otherwise, it says that the images are still the same.
func (r Reporter) On(resource extensionsv1alpha1.Object) *Report {
	before := statusOf(resource)
	return &Report{Reporter: r, resource: resource, before: before, status: shootv1alpha1.Status{
		TypeMeta:    metav1.TypeMeta{APIVersion: shootv1alpha1.APIVersion, Kind: shootv1alpha1.KindStatus},
		Kubernetes:  before.Kubernetes,
		Images:      before.Images,
		WindowsMode: before.WindowsMode,
	}}
}

// statusOf returns the zero Status for one that is absent, or another extension's.
func statusOf(resource extensionsv1alpha1.Object) (status shootv1alpha1.Status) {
	raw := resource.GetExtensionStatus().GetProviderStatus()
	if raw == nil || json.Unmarshal(raw.Raw, &status) != nil || status.APIVersion != shootv1alpha1.APIVersion {
		return shootv1alpha1.Status{}
	}
	return status
}

// Deployed records the selection's images. If windowsFollows is false, Windows still runs what it ran before.
func (r *Report) Deployed(selection *plan.Selection, windowsFollows bool) {
	r.status.Kubernetes = selection.Kubernetes.String()
	r.status.Images = nil
	for name, choice := range selection.Images {
		if windowsFollows || name != images.CloudNodeManagerWindows {
			r.addImage(name, shootv1alpha1.Image{Image: choice.Image, Reason: choice.Reason})
		}
	}

	if windowsFollows {
		r.status.WindowsMode = ""
		if selection.Windows != nil {
			r.status.WindowsMode = selection.Windows.Mode
		}
	} else if image, ok := r.before.Images[images.CloudNodeManagerWindows]; ok {
		r.addImage(images.CloudNodeManagerWindows, image)
	}
	for _, warning := range selection.Warnings {
		r.Warn("ImageWarning", warning)
	}
}

func (r *Report) addImage(name string, image shootv1alpha1.Image) {
	if r.status.Images == nil {
		r.status.Images = map[string]shootv1alpha1.Image{}
	}
	r.status.Images[name] = image
}

// Warn records something that needs attention. It sends an event when the warning is new.
func (r *Report) Warn(reason, warning string) {
	r.status.Warnings = append(r.status.Warnings, warning)
	if !slices.Contains(r.before.Warnings, warning) {
		r.event(corev1.EventTypeWarning, reason, warning)
	}
}

// SecondWriter records that another controller replaced the content of these ManagedResources.
func (r *Report) SecondWriter(resources []string) {
	secondWriters.WithLabelValues(r.resource.GetNamespace()).Inc()
	r.Warn("SecondWriter", fmt.Sprintf("another controller has written ManagedResource %s since this extension did. "+
		"Unless the shoot was just taken over again, add controlplane to the disableControllers of gardener-extension-provider-azure.",
		strings.Join(resources, ", ")))
}

// Tolerate records a refusal that must not fail the operation.
func (r *Report) Tolerate(problems refusal.Problems) {
	r.count(problems)
	r.Warn("Refused", "keeping the last good objects: "+problems.Error())
}

// Refuse records a refusal and returns the error that fails the operation.
// With withCode, problems in the shoot's configuration carry the code that marks the whole Shoot as Failed.
func (r *Report) Refuse(ctx context.Context, problems refusal.Problems, withCode bool) error {
	r.count(problems)
	r.event(corev1.EventTypeWarning, "Refused", problems.Error())
	if err := r.Publish(ctx, nil); err != nil {
		return err
	}

	var cause error = problems
	if withCode && slices.ContainsFunc(problems, isConfigurationProblem) {
		cause = v1beta1helper.NewErrorWithCodes(cause, gardencorev1beta1.ErrorConfigurationProblem)
	}
	return &reconcilerutils.RequeueAfterError{Cause: cause, RequeueAfter: refusalRetry}
}

// isConfigurationProblem leaves out what gardenlet or the operator must fix, so that gardenlet keeps retrying.
func isConfigurationProblem(problem refusal.Problem) bool {
	return problem.Reason != refusal.NoCredentials && problem.Reason != refusal.Takeover && problem.Reason != refusal.Windows
}

func (r *Report) count(problems refusal.Problems) {
	r.status.Refusal = string(problems[0].Reason)
	refusals.WithLabelValues(r.status.Refusal).Inc()
}

// Publish announces the ManagedResources that were written, and stores the status if it differs.
func (r *Report) Publish(ctx context.Context, written []string) error {
	if len(written) > 0 {
		note := "Wrote " + strings.Join(written, ", ") + r.newImages()
		logf.FromContext(ctx).Info("Wrote ManagedResources", "names", written)
		r.event(corev1.EventTypeNormal, "Updated", note)
	}
	if reflect.DeepEqual(r.before, r.status) {
		return nil
	}

	// A merge patch would keep the images that are gone.
	patch, err := json.Marshal([]struct {
		Op    string               `json:"op"`
		Path  string               `json:"path"`
		Value shootv1alpha1.Status `json:"value"`
	}{{"add", "/status/providerStatus", r.status}})
	if err == nil {
		err = r.Client.Status().Patch(ctx, r.resource, client.RawPatch(types.JSONPatchType, patch))
	}
	if err != nil {
		return fmt.Errorf("writing status.providerStatus: %w", err)
	}
	return nil
}

func (r *Report) newImages() string {
	var note string
	for _, name := range watchedImages {
		if image, ok := r.status.Images[name]; ok && image.Image != r.before.Images[name].Image {
			note += fmt.Sprintf("; %s is now %s", name, image.Image)
		}
	}
	return note
}

func (r *Report) event(eventType, reason, note string) {
	const maxNote = 1024 // the API server refuses longer ones
	if len(note) > maxNote {
		note = string(bytes.ToValidUTF8([]byte(note[:maxNote-3]), nil)) + "..."
	}
	r.Recorder.Eventf(r.resource, nil, eventType, reason, gardencorev1beta1.EventActionReconcile, "%s", note)
}
