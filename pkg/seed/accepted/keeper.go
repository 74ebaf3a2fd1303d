package accepted

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	project "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/providerazure"
)

const (
	requestTimeout = 30 * time.Second
	retryPause     = 5 * time.Second
)

var errOutdated = errors.New("an earlier leader has accepted other files since this process started. Exiting, to start again with those")

// Keeper finds the last accepted files for a process that has refused its own, and records the verdict once it leads.
// Only a leader writes, or an old pod that restarts during an update could bring its files back.
type Keeper struct {
	Client    kubernetes.Interface
	Log       logr.Logger
	Namespace string
	// Given are the files of this process. Problem is nil if it has accepted them.
	Given   Files
	Problem error

	// recalled is what Recall has read, and inUse whether the process runs with that.
	recalled Files
	inUse    bool
}

// Recall returns the last accepted files, or nil if there are none that count. Its error means that the seed has not answered.
func (k *Keeper) Recall(ctx context.Context) (*plan.Operator, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	configMap, err := k.get(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the last accepted files: %w", err)
	}
	k.recalled = RecordIn(configMap).Last

	// An add-on's files were never meant for the control planes, nor an owner's for an add-on.
	if k.recalled.Mode != k.Given.Mode {
		k.Log.Info("No files were accepted in this mode", "mode", k.Given.Mode, "lastAcceptedMode", k.recalled.Mode)
		return nil, nil
	}
	operator, refusal := k.recalled.operator()
	if refusal != nil {
		k.Log.Error(refusal, "This release refuses the last accepted files too")
		return nil, nil //nolint:nilerr // The seed has answered.
	}
	if operator.Config.RetireRemedyController {
		if operator.Config.RetireRemedyController, err = k.mayRetire(ctx); err != nil {
			return nil, fmt.Errorf("asking for the rights on the remedy controller's objects: %w", err)
		}
	}
	k.inUse = true
	return &operator, nil
}

// mayRetire asks for the only rights that depend on the files. The chart grants them by the refused ones.
func (k *Keeper) mayRetire(ctx context.Context) (bool, error) {
	review, err := k.Client.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx, &authorizationv1.SelfSubjectAccessReview{
		Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "delete", Group: providerazure.RemedyGroup, Resource: "virtualmachines"},
		},
	}, metav1.CreateOptions{})
	if err != nil {
		return false, err
	}
	if !review.Status.Allowed {
		k.Log.Info("Not retiring the remedy controller, because the new values have taken the rights away")
	}
	return review.Status.Allowed, nil
}

// Start records the verdict, and tries until that succeeds. No shoot waits for it. A manager calls it only in the leader.
func (k *Keeper) Start(ctx context.Context) error {
	for {
		err := k.record(ctx)
		if err == nil || errors.Is(err, errOutdated) {
			return err
		}
		k.Log.Error(err, "Could not record the verdict on the operator's files")
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(retryPause):
		}
	}
}

func (k *Keeper) record(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()

	configMap, err := k.get(ctx)
	if err != nil {
		return err
	}
	stored := RecordIn(configMap)
	record := Record{Version: project.Version(), Checksum: k.Given.Checksum(), Verdict: Accepted, Last: k.Given}
	if k.Problem != nil {
		if stored.Last != k.recalled {
			return errOutdated
		}
		record.Verdict, record.Last = Refused, stored.Last
		record.Problem, _, _ = strings.Cut(k.Problem.Error(), "\n")
		if k.inUse {
			record.Verdict = LastAccepted
		}
	}
	if record == stored {
		return nil
	}

	record.writeTo(configMap)
	if configMap.ResourceVersion == "" {
		_, err = k.Client.CoreV1().ConfigMaps(k.Namespace).Create(ctx, configMap, metav1.CreateOptions{})
	} else {
		_, err = k.Client.CoreV1().ConfigMaps(k.Namespace).Update(ctx, configMap, metav1.UpdateOptions{})
	}
	return err
}

// get returns an empty ConfigMap if there is none.
func (k *Keeper) get(ctx context.Context) (*corev1.ConfigMap, error) {
	configMap, err := k.Client.CoreV1().ConfigMaps(k.Namespace).Get(ctx, ConfigMapName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: ConfigMapName}}, nil
	}
	return configMap, err
}
