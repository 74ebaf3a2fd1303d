package sandboxtest

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// AwaitWebhookCA waits until each webhook of a ValidatingWebhookConfiguration has its CA. Gardener's library adds the CA
// with a second write. An API server that handles a request between the two writes may cache the configuration without
// the CA.
func AwaitWebhookCA(c client.Reader, name string) {
	GinkgoHelper()
	Eventually(Getter[admissionregistrationv1.ValidatingWebhookConfiguration](c, "", name)).Should(
		HaveField("Webhooks", HaveEach(HaveField("ClientConfig.CABundle", Not(BeEmpty())))))
}
