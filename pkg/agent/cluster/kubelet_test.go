package cluster_test

import (
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/cluster"
)

var _ = Describe("The service's kubeconfig", func() {
	var kubelet cluster.Kubelet

	newCertificates := func() []byte {
		GinkgoHelper()
		certificates, _, err := certutil.GenerateSelfSignedCertKey("api.example", nil, nil)
		Expect(err).NotTo(HaveOccurred())
		return certificates
	}
	trusting := func(bundles ...[]byte) []byte {
		GinkgoHelper()
		kubeconfig, err := kubelet.ServiceKubeconfig(slices.Concat(bundles...), "token")
		Expect(err).NotTo(HaveOccurred())
		return kubeconfig
	}

	BeforeEach(func() {
		path := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
		Expect(clientcmd.WriteToFile(clientcmdapi.Config{
			CurrentContext: "shoot",
			Contexts:       map[string]*clientcmdapi.Context{"shoot": {Cluster: "shoot"}},
			Clusters: map[string]*clientcmdapi.Cluster{"shoot": {
				Server: "https://127.0.0.1:6443", TLSServerName: "api.example", ProxyURL: "http://127.0.0.1:3128",
				CertificateAuthorityData: newCertificates(),
			}},
		}, path)).To(Succeed())
		var err error
		kubelet, err = cluster.LoadKubelet(path)
		Expect(err).NotTo(HaveOccurred())
	})

	It("reaches the server the way the kubelet does", func() {
		Expect(clientcmd.Load(trusting())).To(HaveField("Clusters", ConsistOf(And(
			HaveField("Server", "https://127.0.0.1:6443"),
			HaveField("TLSServerName", "api.example"),
			HaveField("ProxyURL", "http://127.0.0.1:3128"),
		))))
	})

	It("changes with the set of CAs, but not with their order or a repetition", func() {
		one, other := newCertificates(), newCertificates()
		Expect(trusting(one, other)).To(And(Equal(trusting(other, one, other)), Not(Equal(trusting(one)))))
	})
})
