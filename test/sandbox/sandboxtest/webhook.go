package sandboxtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AwaitWebhookCA waits until each webhook of a ValidatingWebhookConfiguration has its CA. Gardener's library adds that
// with a second write, and an API server that admits a request just then may cache the first.
func AwaitWebhookCA(c client.Reader, name string) {
	GinkgoHelper()
	Eventually(Getter[admissionregistrationv1.ValidatingWebhookConfiguration](c, "", name)).Should(
		HaveField("Webhooks", HaveEach(HaveField("ClientConfig.CABundle", Not(BeEmpty())))))
}
