//go:build linux

package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	gardencorev1 "github.com/gardener/gardener/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/garden"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

func (l *landscape) rollsBack() {
	const tag, deadline = "v1.37.90", 20 * time.Second
	var before string

	imageStatus := func(ctx context.Context) shootv1alpha1.Image {
		var status shootv1alpha1.Status
		Expect(json.Unmarshal(Must(l.faulty.ControlPlane().Get(ctx)).Status.ProviderStatus.Raw, &status)).To(Succeed())
		return status.Images[images.CloudControllerManager]
	}
	restart := func(ctx context.Context) {
		s := l.faulty
		s.target().Stop(ctx, s.controllerManager)
		s.runControllerManager(ctx, s.controllerManagerPod(ctx))
	}

	It("the operator offers another tag, and a shoot tries it", func(ctx context.Context) {
		before = imageStatus(ctx).Image
		extension := Must(garden.ReadExtension(operatorExtension))
		extension.Spec.Deployment.ExtensionDeployment.Values.Raw = fmt.Appendf(nil, `{
			"mode": "Owner", "image": {"repository": "registry.example.com/extension"}, "config": {"rollout": {"deadline": %q}},
			"imageVectorOverwrite": {"images": [{"name": "cloud-controller-manager", "tag": %q, "targetVersion": "1.37.x"}]}
		}`, deadline, tag)
		Expect(garden.Register(ctx, l.seed, extension)).To(Succeed())
		Eventually(Getter[gardencorev1.ControllerDeployment](l.garden.Client, "", registration)).Should(HaveField("Helm.Values.Raw", ContainSubstring(tag)))
		replaced := l.extension
		Eventually(func() <-chan struct{} { l.install(ctx); return replaced.Ended() }).Should(BeClosed())
		l.runExtension(ctx, l.install(ctx))

		l.faulty.reconcile(ctx)
		Expect(imageStatus(ctx)).To(And(HaveField("Image", HaveSuffix(tag)), HaveField("Rollout.State", shootv1alpha1.RolloutCanary)))
		restart(ctx)
	})

	It("the shoot keeps it, with a notice, when only a user's Service fails", func(ctx context.Context) {
		s := l.faulty
		// The egress Services have their addresses already.
		DeferCleanup(s.cloud.Refuse(azure.Fault{Method: http.MethodPut, Path: "/publicIPAddresses/", Status: http.StatusBadRequest, Code: "PublicIPCountLimitReached"}))
		Expect(s.server.Client.Create(ctx, webService())).To(Succeed())

		Eventually(imageStatus).WithContext(ctx).Should(HaveField("Watch.Notice", ContainSubstring("default/web")))
		Consistently(imageStatus, deadline+5*time.Second, time.Second).WithContext(ctx).Should(
			And(HaveField("Image", HaveSuffix(tag)), HaveField("Watch.Failed.Duration", BeZero())))
	})

	It("it returns by itself once Azure refuses the load balancer calls", func(ctx context.Context) {
		s := l.faulty
		DeferCleanup(s.cloud.Refuse(azure.Fault{Path: "/loadBalancers", Status: http.StatusForbidden, Code: "AuthorizationFailed"}))
		// Only a new leader looks at Services that have not changed. Each maintenance brings one.
		restart(ctx)

		Eventually(imageStatus).WithContext(ctx).Should(And(
			HaveField("Image", before),
			HaveField("Rollback.Reason", MatchRegexp("allow-.*-egress fails \\(SyncLoadBalancerFailed")),
		))
		Eventually(s.controllerManager.Ended()).Should(BeClosed())
		Expect(s.controllerManagerPod(ctx).Spec.Containers[0].Image).To(Equal(before))
	})
}
