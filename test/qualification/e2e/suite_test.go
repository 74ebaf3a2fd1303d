// Package e2e_test checks a live shoot. It reads, apart from one LoadBalancer Service that it creates and deletes.
package e2e_test

import (
	"flag"
	"testing"
	"time"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/format"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	seedKubeconfig  = flag.String("seed-kubeconfig", "", "file with the seed's kubeconfig")
	shootKubeconfig = flag.String("shoot-kubeconfig", "", "file with the shoot's kubeconfig")
	namespace       = flag.String("namespace", "", "the shoot's control plane namespace in the seed, such as shoot--team--dev")
	wait            = flag.Duration("wait", 10*time.Minute, "how long to wait for each expectation")

	seed, shoot client.Client
)

func TestShoot(t *testing.T) {
	if *seedKubeconfig == "" || *shootKubeconfig == "" || *namespace == "" {
		t.Fatal("this suite needs a live shoot: give -seed-kubeconfig, -shoot-kubeconfig and -namespace after -args")
	}
	logf.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	// An error's text says all; its fields would only repeat it.
	format.RegisterCustomFormatter(func(value any) (string, bool) {
		_, isError := value.(error)
		return "", isError
	})
	SetDefaultEventuallyTimeout(*wait)
	SetDefaultEventuallyPollingInterval(time.Second)
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, "Shoot")
}

var _ = BeforeSuite(func() {
	Expect(extensionsv1alpha1.AddToScheme(scheme.Scheme)).To(Succeed())
	seed, shoot = connect(*seedKubeconfig), connect(*shootKubeconfig)
})

func connect(kubeconfig string) client.Client {
	GinkgoHelper()
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	config.QPS, config.Timeout = 50, time.Minute
	c, err := client.New(config, client.Options{})
	Expect(err).NotTo(HaveOccurred())
	return c
}
