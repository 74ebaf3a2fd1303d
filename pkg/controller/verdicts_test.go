package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/desired"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/rollout"
)

var _ = Describe("The store of the verdicts", func() {
	const offered = "mirror.example/ccm:v1.34.90"
	var (
		store   *verdictStore
		refusal error
	)
	slot := rollout.SlotOf(images.CloudControllerManager, 34, false)

	BeforeEach(func() {
		refusal = nil
		scheme := runtime.NewScheme()
		Expect(errors.Join(corev1.AddToScheme(scheme), extensionsv1alpha1.AddToScheme(scheme))).To(Succeed())
		seed := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{
			Update: func(ctx context.Context, c client.WithWatch, object client.Object, options ...client.UpdateOption) error {
				if refusal != nil {
					return refusal
				}
				return c.Update(ctx, object, options...)
			},
		}).Build()
		store = &verdictStore{client: seed, cache: seed, namespace: "extension", list: &extensionsv1alpha1.ControlPlaneList{}, operator: plan.Operator{Images: images.BuiltIn()}}
	})

	// reconcile returns the shoot's part in the rollout of the offered image.
	reconcile := func(ctx context.Context, namespace string) shootv1alpha1.Rollout {
		outcome, err := store.Decide(ctx, func(seed rollout.Seed) (outcome desired.Outcome, _ error) {
			decision := rollout.Decide(seed, rollout.Shoot{
				Namespace: namespace, Purpose: "testing", Occasion: rollout.Request, Now: time.Now(),
				Observe: func(rollout.Question) rollout.Observation { return rollout.Observation{} },
			}, rollout.Subject{
				Slot: slot, Offered: rollout.Image{Reference: offered}, Deployed: rollout.Image{Reference: "mirror.example/ccm:v1.34.1"},
				Accepts: func(string) bool { return true },
			})
			if decision.Verdicts != seed.Verdicts {
				outcome.Verdicts = decision.Verdicts
			}
			outcome.Status.Images = map[string]shootv1alpha1.Image{"": decision.Status}
			return outcome, nil
		})
		Expect(err).NotTo(HaveOccurred())
		return *outcome.Status.Images[""].Rollout
	}
	storedPlaces := func(ctx context.Context) map[string]rollout.Place {
		stored, _, err := store.read(ctx, nil)
		Expect(err).NotTo(HaveOccurred())
		return stored.Trials[slot][offered].Places
	}

	It("gives each place to one of many shoots that ask at once, and an answer to all", func(ctx context.Context) {
		notes := make([]shootv1alpha1.Rollout, 100)
		var group sync.WaitGroup
		for i := range notes {
			group.Go(func() {
				defer GinkgoRecover()
				notes[i] = reconcile(ctx, fmt.Sprint("shoot--", i))
			})
		}
		group.Wait()

		Expect(storedPlaces(ctx)).To(HaveLen(3))
		Expect(slices.DeleteFunc(notes, func(note shootv1alpha1.Rollout) bool { return note.Cause == shootv1alpha1.HoldUnproven })).To(
			And(HaveLen(3), HaveEach(HaveField("State", shootv1alpha1.RolloutCanary))))
	})

	It("decides again if someone has deleted the ConfigMap", func(ctx context.Context) {
		reconcile(ctx, "first")
		Expect(store.client.Delete(ctx, rollout.New(rollout.Policy{}).ConfigMap("extension"))).To(Succeed())

		Expect(reconcile(ctx, "second").State).To(Equal(shootv1alpha1.RolloutCanary))
		Expect(storedPlaces(ctx)).To(HaveKey("second"))
	})

	It("holds a shoot whose place cannot be stored, says so, and recovers", func(ctx context.Context) {
		reconcile(ctx, "first")
		refusal = errors.New("the request is too large")
		usable := func() bool {
			_, usable := store.Snapshot()
			return usable
		}

		Expect(reconcile(ctx, "second").Cause).To(Equal(shootv1alpha1.HoldNoVerdicts))
		store.refresh(ctx)
		Expect(usable()).To(BeFalse())

		refusal = nil
		store.refresh(ctx)
		Expect(usable()).To(BeTrue())
		Expect(reconcile(ctx, "second").State).To(Equal(shootv1alpha1.RolloutCanary))
	})

	It("does not overwrite verdicts that it cannot read", func(ctx context.Context) {
		configMap := rollout.New(rollout.Policy{}).ConfigMap("extension")
		configMap.Data["ledger.json"] = `{"formatVersion": 3}`
		Expect(store.client.Create(ctx, configMap)).To(Succeed())

		Expect(reconcile(ctx, "first").Cause).To(Equal(shootv1alpha1.HoldNoVerdicts))
		Expect(store.client.Get(ctx, client.ObjectKeyFromObject(configMap), configMap)).To(Succeed())
		Expect(configMap.Data).To(HaveKeyWithValue("ledger.json", `{"formatVersion": 3}`))
	})

	It("answers a scrape while a decision holds the lock", func(ctx context.Context) {
		reconcile(ctx, "first")
		store.mutex.Lock()
		defer store.mutex.Unlock()

		verdicts, _ := store.Snapshot()
		Expect(verdicts.Trials[slot][offered].Places).To(HaveKey("first"))
	})
})
