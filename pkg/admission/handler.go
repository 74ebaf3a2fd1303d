package admission

import (
	"context"
	"fmt"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// NewHandler returns the handler for the creation and the update of Shoots.
func NewHandler(operator plan.Operator) admission.Handler {
	return admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		if request.SubResource != "" || (request.Operation != admissionv1.Create && request.Operation != admissionv1.Update) {
			return admission.Allowed("")
		}
		old, shoot, err := decode(request)
		if err != nil {
			logf.FromContext(ctx).Error(err, "Letting a Shoot pass unchecked")
			return warn(admission.Allowed(""), fmt.Sprintf("the Shoot was not checked, because it cannot be read: %v", err))
		}

		refused, warnings := review(operator, old, shoot)
		if len(refused) == 0 {
			return warn(admission.Allowed(""), warnings...)
		}
		logf.FromContext(ctx).Info("Refusing a Shoot", "problems", refused.Error())
		return warn(deny(shoot, refused.Few()), warnings...)
	})
}

// decode passes over fields that it does not know, since the garden may be newer than this program.
func decode(request admission.Request) (old, shoot *gardencorev1beta1.Shoot, err error) {
	if request.Operation == admissionv1.Update {
		old = &gardencorev1beta1.Shoot{}
		if err := json.Unmarshal(request.OldObject.Raw, old); err != nil {
			return nil, nil, err
		}
	}
	shoot = &gardencorev1beta1.Shoot{}
	return old, shoot, json.Unmarshal(request.Object.Raw, shoot)
}

// deny answers as the API server's own validation does, with one cause for each field.
func deny(shoot *gardencorev1beta1.Shoot, problems refusal.Problems) admission.Response {
	var causes field.ErrorList
	for _, problem := range problems {
		causes = append(causes, &field.Error{Type: field.ErrorTypeInvalid, Field: problem.Field, BadValue: field.OmitValueType{}, Detail: problem.Detail})
	}
	status := apierrors.NewInvalid(gardencorev1beta1.Kind("Shoot"), shoot.Name, causes).Status()
	return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: &status}}
}

// warn names the extension in each warning, because clients do not say which webhook sent it.
func warn(response admission.Response, warnings ...string) admission.Response {
	for _, warning := range refusal.FewWarnings(warnings) {
		response = response.WithWarnings(shootv1alpha1.ExtensionType + ": " + warning)
	}
	return response
}
