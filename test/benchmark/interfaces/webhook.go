package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

const (
	webhookProgram = "gardener-extension-azure-cloud-provider-admission"
	reviewsToTime  = 2000
)

// answers is what the webhook took for a series of reviews.
type answers struct {
	sortedTimes []time.Duration
	// mean has the CPU time of one answer, and the peak memory of the process.
	mean cost
}

func measureWebhook(percentile int) func(context.Context, *inputs) (cost, error) {
	return func(_ context.Context, in *inputs) (cost, error) {
		measured, err := in.answers()
		if err != nil {
			return cost{}, err
		}
		measured.mean.wall = measured.sortedTimes[len(measured.sortedTimes)*percentile/100]
		return measured.mean, nil
	}
}

// review is a request to the webhook, and the answer that it must get.
type review struct {
	body    []byte
	allowed bool
}

// reviews returns a creation, an edit of the settings, an upgrade, an update that changes nothing, and a wrong edit.
func (in *inputs) reviews() (reviews []review, _ error) {
	shoot := in.gardenShoot("1.34.3", 2)
	for _, change := range []struct {
		old, new *gardencorev1beta1.Shoot
		allowed  bool
	}{
		{nil, shoot, true},
		{shoot, in.gardenShoot("1.34.3", 4), true},
		{shoot, in.gardenShoot("1.35.2", 2), true},
		{shoot, shoot, true},
		{shoot, in.gardenShoot("1.34.3", -1), false},
	} {
		request := &admissionv1.AdmissionRequest{UID: "review", Operation: admissionv1.Create, Object: runtime.RawExtension{Object: change.new}}
		if change.old != nil {
			request.Operation, request.OldObject.Object = admissionv1.Update, change.old
		}
		body, err := json.Marshal(admissionv1.AdmissionReview{TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request})
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, review{body, change.allowed})
	}
	say("  the review of an update has %d kB", len(reviews[1].body)/1000)
	return reviews, nil
}

// askWebhook sends one review at a time over a connection that stays open, as an API server does.
func (in *inputs) askWebhook(ctx context.Context) (answers, error) {
	reviews, err := in.reviews()
	if err != nil {
		return answers{}, err
	}
	hook, err := in.startWebhook(ctx)
	if err != nil {
		return answers{}, err
	}
	defer hook.Stop()
	if err := hook.WaitFor(ctx, func(ctx context.Context) error { return hook.send(ctx, reviews[0]) }); err != nil {
		return answers{}, err
	}

	before, errBefore := usageOf(hook.PID())
	var times []time.Duration
	for i := range reviewsToTime {
		start := time.Now()
		if err := hook.send(ctx, reviews[i%len(reviews)]); err != nil {
			return answers{}, err
		}
		times = append(times, time.Since(start))
	}
	after, errAfter := usageOf(hook.PID())
	slices.Sort(times)
	return answers{times, cost{cpu: (after.cpu - before.cpu) / reviewsToTime, peakBytes: after.peakBytes}}, errors.Join(errBefore, errAfter)
}

// webhook is the real program, and a client that trusts its CA.
type webhook struct {
	*sandbox.Process
	url    string
	client *http.Client
}

func (in *inputs) startWebhook(ctx context.Context) (*webhook, error) {
	garden, err := in.startGarden(ctx)
	if err != nil {
		return nil, err
	}
	program, err := in.sandbox.Build(ctx, webhookProgram)
	if err != nil {
		return nil, err
	}
	var address, health string
	if err := sandbox.FreeAddresses(&address, &health); err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address)
	process, err := in.sandbox.Start(sandbox.Command{Path: program, Env: []string{images.OverwriteEnv + "="}, Args: []string{
		"--mode=Owner", "--kubeconfig=" + garden.Kubeconfig, "--health-bind-address=" + health, "--metrics-bind-address=0",
		"--webhook-config-mode=url", "--webhook-config-url=" + address, "--webhook-config-namespace=" + metav1.NamespaceDefault,
		"--webhook-config-server-host=" + host, "--webhook-config-server-port=" + port, "--webhook-config-cert-dir=" + in.sandbox.Dir + "/webhook",
	}})
	if err != nil {
		return nil, err
	}

	hook := &webhook{Process: process, url: "https://" + address + "/webhooks/settings"}
	return hook, process.WaitFor(ctx, func(ctx context.Context) (err error) {
		registration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
		if err := garden.Client.Get(ctx, client.ObjectKey{Name: webhookProgram}, registration); err != nil {
			return err
		}
		ca := registration.Webhooks[0].ClientConfig.CABundle
		if len(ca) == 0 {
			return errors.New("it has not published its CA")
		}
		hook.client, err = rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{CAData: ca}})
		return err
	})
}

// startGarden returns an API server that knows Shoots, which the webhook needs to register itself.
func (in *inputs) startGarden(ctx context.Context) (*sandbox.APIServer, error) {
	garden, err := in.sandbox.StartAPIServer(ctx, sandbox.ServerOptions{Name: "garden"})
	if err != nil {
		return nil, err
	}
	schema := &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}}
	return garden, garden.InstallCRDs(ctx, &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: "shoots." + gardencorev1beta1.GroupName},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: gardencorev1beta1.GroupName, Scope: apiextensionsv1.NamespaceScoped,
			Names:    apiextensionsv1.CustomResourceDefinitionNames{Kind: "Shoot", Plural: "shoots"},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1beta1", Served: true, Storage: true, Schema: schema}},
		},
	})
}

func (w *webhook) send(ctx context.Context, r review) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := w.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	var answer admissionv1.AdmissionReview
	if json.Unmarshal(body, &answer) != nil || answer.Response == nil || answer.Response.Allowed != r.allowed {
		return fmt.Errorf("expected allowed=%t, but got: %s", r.allowed, body)
	}
	return nil
}
