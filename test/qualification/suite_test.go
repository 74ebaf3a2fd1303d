// Package qualification_test lets judges that we did not write examine the rendered objects: real API servers, and
// upstream's parsers and controllers. It is a module of its own because those bring the Azure SDK.
package qualification_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/klog/v2"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// minorsEnv narrows the API servers to some minors, such as "1.21 1.34".
const minorsEnv = "QUALIFY_MINORS"

var (
	operator plan.Operator
	// withServer lists the minors whose kube-apiserver is at hand, oldest first.
	withServer []release.Minor
)

func TestQualification(t *testing.T) {
	klog.SetLogger(GinkgoLogr)
	logf.SetLogger(GinkgoLogr)

	var err error
	if operator, err = plan.LoadOperator("", os.Getenv(images.OverwriteEnv)); err != nil {
		t.Fatal(err)
	}
	// The specs depend on the servers, so those are looked for first.
	report, err := findServers(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	Run(t, "Qualification")
	fmt.Print(report)
}

func findServers(ctx context.Context) (report string, err error) {
	sb, err := sandbox.New(os.Stderr)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, sb.Close()) }()

	var found, unavailable, leftOut []string
	for _, minor := range release.Minors() {
		if chosen := strings.Fields(os.Getenv(minorsEnv)); len(chosen) > 0 && !slices.Contains(chosen, minor.String()) {
			leftOut = append(leftOut, minor.String())
			continue
		}
		switch binaries, err := sb.Binaries(ctx, minor.String(), true); {
		case errors.Is(err, sandbox.ErrVersionUnavailable):
			unavailable = append(unavailable, minor.String())
		case err != nil:
			return "", err
		default:
			found, withServer = append(found, binaries.Describe()), append(withServer, minor)
		}
	}
	if len(found) == 0 {
		return "", fmt.Errorf("no kube-apiserver can be installed for any minor in question; check %s", minorsEnv)
	}

	line := func(title string, minors []string) {
		if len(minors) > 0 {
			report += title + ": " + strings.Join(minors, ", ") + "\n"
		}
	}
	line("API servers", found)
	line("Minors that had no server", unavailable)
	line("Minors left out by "+minorsEnv, leftOut)
	return report, nil
}

// outputsFor renders the cases of the minors, and passes over those that are refused.
func outputsFor(minors ...release.Minor) []*qualify.Output {
	GinkgoHelper()
	var outputs []*qualify.Output
	for _, c := range qualify.Cases(operator) {
		if !slices.Contains(minors, c.Kubernetes.Minor) {
			continue
		}
		if output, err := qualify.Render(operator, c.Input()); err == nil {
			outputs = append(outputs, output)
		}
	}
	Expect(outputs).NotTo(BeEmpty())
	return outputs
}

// plainCase is a shoot with no settings.
func plainCase(minor release.Minor) qualify.Case {
	return qualify.Case{Kubernetes: release.Kubernetes{Minor: minor}}
}

func plainOutput(minor release.Minor) *qualify.Output {
	GinkgoHelper()
	return Must(qualify.Render(operator, plainCase(minor).Input()))
}

type destination bool

const (
	toSeed  destination = true
	toShoot destination = false
)

func objectsIn(to destination, outputs ...*qualify.Output) []component.Object {
	var objects []component.Object
	for _, output := range outputs {
		for _, resource := range output.Resources {
			if destination(resource.InSeed()) == to {
				objects = append(objects, resource.Objects...)
			}
		}
	}
	return objects
}

// named returns a copy of the object with a type and a name.
func named[T component.Object](objects []component.Object, name string) T {
	GinkgoHelper()
	i := slices.IndexFunc(objects, func(object component.Object) bool {
		_, ok := object.(T)
		return ok && object.GetName() == name
	})
	Expect(i).To(BeNumerically(">=", 0), "no %T is named %s", *new(T), name)
	return objects[i].DeepCopyObject().(T)
}

// untilCleanup returns a context that ends with the current spec or container.
func untilCleanup() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	return ctx
}
