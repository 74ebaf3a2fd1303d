//go:build linux

// Package ccm starts upstream's cloud-controller-manager against a simulated Azure, once it is sure that the program
// will look for no other.
package ccm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/audit"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/azure"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/isolation"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/e2e/program"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

// PinnedIn returns the program that the go.mod in a folder of the checkout pins.
func PinnedIn(module string) sandbox.Tool {
	return sandbox.Tool{Name: "cloud-controller-manager", Module: module, Package: "sigs.k8s.io/cloud-provider-azure/cmd/cloud-controller-manager"}
}

// Target is all that a cloud-controller-manager works on.
type Target struct {
	// Seed holds the pod and what it mounts.
	Seed, Shoot *sandbox.APIServer
	// Audit is the shoot's log.
	Audit *audit.Log
	Cloud *azure.Cloud
}

// Start runs the program for the pod. It adds two things only: the simulator as its proxy, and the simulator's
// certificate in the node's trust store.
func (t Target) Start(ctx context.Context, runner *program.Runner, pod *corev1.Pod, image program.Image) *program.Process {
	GinkgoHelper()
	p := runner.Prepare(ctx, t.Seed, pod, image, map[string][]byte{"/etc/ssl/certs/ca-certificates.crt": t.Cloud.CA})
	p.Spec.Hostname = pod.Name
	p.Spec.Env = append(p.Spec.Env, "HTTPS_PROXY=http://"+t.Cloud.Proxy)
	Expect(CheckHarmless(p.Spec, t.Cloud.Proxy)).To(Succeed())
	p.Start(program.AddressOf(t.Shoot), t.Cloud.Proxy)
	return p
}

// Stop kills the program and frees its leases, so that the next one need not wait for them to run out.
func (t Target) Stop(ctx context.Context, p *program.Process) {
	GinkgoHelper()
	p.Kill()
	Expect(t.Shoot.Client.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(metav1.NamespaceSystem))).To(Succeed())
}

// Complaints lists what Azure and the shoot's API server have refused. The controllers hide much of it by retrying.
func (t Target) Complaints() (complaints []string) {
	GinkgoHelper()
	if slices.Contains(t.Cloud.SignIns(), azure.Refused) {
		complaints = append(complaints, "Azure refused a sign-in")
	}
	for _, request := range t.Cloud.Unknown() {
		complaints = append(complaints, "Azure does not know "+request)
	}
	for _, request := range t.Audit.UnexpectedDenials() {
		complaints = append(complaints, "RBAC denied "+request)
	}
	return complaints
}

// CheckHarmless makes sure that a cloud-controller-manager will not even try the instance metadata. Upstream calls it
// only behind two keys of the cloud config, and through the SDK's AZURE_* and MSAL_* variables.
// Read that again in the source of each release that is added here.
func CheckHarmless(spec isolation.Spec, proxy string) error {
	if !slices.Equal(spec.Env, []string{"HTTPS_PROXY=http://" + proxy}) {
		return fmt.Errorf("the environment must name the simulator and nothing else, but is %q", spec.Env)
	}
	var configs []string
	for _, arg := range spec.Command {
		if file, ok := strings.CutPrefix(arg, "--cloud-config="); ok {
			configs = append(configs, file)
		}
	}
	if len(configs) != 1 {
		return errors.New("the command must have one --cloud-config")
	}
	i := slices.IndexFunc(spec.Mounts, func(mount isolation.Mount) bool { return mount.Target == path.Dir(configs[0]) })
	if i < 0 {
		return fmt.Errorf("no mount holds %s", configs[0])
	}
	content, err := os.ReadFile(filepath.Join(spec.Mounts[i].Source, path.Base(configs[0])))
	if err != nil {
		return err
	}
	var config struct{ UseInstanceMetadata, UseManagedIdentityExtension bool }
	if err := yaml.Unmarshal(content, &config); err != nil {
		return err
	}
	if config.UseInstanceMetadata || config.UseManagedIdentityExtension {
		return fmt.Errorf("the cloud config would call the instance metadata: %+v", config)
	}
	return nil
}
