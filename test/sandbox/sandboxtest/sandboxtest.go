// Package sandboxtest ties the sandbox to Ginkgo.
package sandboxtest

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// Run runs a suite, with timeouts that are long enough for a busy machine.
func Run(t *testing.T, name string) {
	logf.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	// Gomega would otherwise wait for ever where it is given a context.
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, name)
}

// New returns a sandbox that is closed after the current spec, container or suite.
func New() *sandbox.Sandbox {
	GinkgoHelper()
	sb := Must(sandbox.New(GinkgoWriter))
	DeferCleanup(sb.Close)
	return sb
}

// LogFailures adds the processes' logs to the report of every spec that fails. Call it at the top level of a suite.
func LogFailures(sb **sandbox.Sandbox) bool {
	return JustAfterEach(func() {
		if CurrentSpecReport().Failed() && *sb != nil {
			GinkgoWriter.Println((*sb).Logs())
		}
	})
}

// Must returns the value, and fails the spec on an error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// Getter returns a function that reads an object, for Must and Eventually.
func Getter[T any, P interface {
	*T
	client.Object
}](c client.Reader, namespace, name string) func() (P, error) {
	return func() (P, error) {
		object := P(new(T))
		if err := c.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
			return nil, err
		}
		return object, nil
	}
}

// Get reads an object that must exist.
func Get[T any, P interface {
	*T
	client.Object
}](c client.Reader, namespace, name string) P {
	GinkgoHelper()
	return Must(Getter[T, P](c, namespace, name)())
}

// Change edits an object that must exist. It uses a patch, so that a controller's write in between causes no conflict.
func Change[T any, P interface {
	*T
	client.Object
}](c client.Client, namespace, name string, edit func(P)) {
	GinkgoHelper()
	object := Get[T, P](c, namespace, name)
	patch := client.MergeFrom(object.DeepCopyObject().(P))
	edit(object)
	Expect(c.Patch(context.Background(), object, patch)).To(Succeed())
}

// Exists returns a function that says whether an object exists, for Eventually.
func Exists[T any, P interface {
	*T
	client.Object
}](c client.Reader, namespace, name string) func() (bool, error) {
	return func() (bool, error) {
		_, err := Getter[T, P](c, namespace, name)()
		return err == nil, client.IgnoreNotFound(err)
	}
}
