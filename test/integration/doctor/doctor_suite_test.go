// Package doctor_test runs ccmctl doctor against a real API server that holds the extension's real objects. Nothing
// runs pods there, so the tests stand in for kubelets and for the DaemonSet controller.
package doctor_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/ccmctltest"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

var (
	sb    *sandbox.Sandbox
	shoot *sandbox.APIServer
	// reader has the permissions that the manual lists, which allow no write.
	reader *sandbox.User
)

func TestDoctor(t *testing.T) { Run(t, "ccmctl doctor") }

var _ = BeforeSuite(func(ctx context.Context) {
	sb = New()
	shoot = Must(sb.StartAPIServer(ctx, sandbox.ServerOptions{Name: "shoot"}))
	reader = userWithout(ctx, "")
})

// userWithout returns a user with the manual's role, less one resource.
func userWithout(ctx context.Context, resource string) *sandbox.User {
	GinkgoHelper()
	role := Must(sandbox.Decode([]byte(manual("yaml"))))[0].(*rbacv1.ClusterRole)
	role.Name += strings.TrimSuffix("-"+resource, "-")
	for _, rule := range role.Rules {
		for i := range rule.Resources {
			if rule.Resources[i] == resource {
				rule.Resources[i] = "withheld"
			}
		}
	}
	given(ctx, role, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: role.Name}},
	})

	user := Must(shoot.NewUser(role.Name))
	// The authorizer learns of the role a moment later.
	Eventually(func() string { return doctor(user).Stderr }, "1m").ShouldNot(ContainSubstring("listing the Nodes"))
	return user
}

// manual returns the first code block of a language in docs/usage/doctor.md.
func manual(language string) string {
	GinkgoHelper()
	page := Must(os.ReadFile(filepath.Join(Must(sandbox.Root()), "docs", "usage", "doctor.md")))
	return string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1])
}

func doctor(user *sandbox.User, args ...string) ccmctltest.Outcome {
	return ccmctltest.Run(append([]string{"doctor", "--kubeconfig", user.Kubeconfig}, args...)...)
}

// checks lists the checks that found something, for each node and under "shoot". Those that did not run are under "unchecked".
type checks map[string][]string

// diagnose also verifies that each finding has a remedy, and that the exit code fits.
func diagnose(user *sandbox.User) checks {
	GinkgoHelper()
	type finding struct{ Check, Message, Remedy string }
	var report struct {
		Nodes []struct {
			Name     string
			Findings []finding
		}
		Findings  []finding
		Unchecked []struct{ Checks []string }
	}
	result := doctor(user, "-o", "json")
	Expect(json.Unmarshal([]byte(result.Stdout), &report)).To(Succeed(), result.Stderr)

	found := checks{}
	add := func(where string, findings []finding) {
		for _, finding := range findings {
			Expect([]string{finding.Message, finding.Remedy}).NotTo(ContainElement(""))
			found[where] = append(found[where], finding.Check)
		}
	}
	add("shoot", report.Findings)
	for _, node := range report.Nodes {
		add(node.Name, node.Findings)
	}
	for _, unchecked := range report.Unchecked {
		found["unchecked"] = append(found["unchecked"], unchecked.Checks...)
	}
	Expect(result.Code).To(Equal(min(len(found), 1)))
	return found
}
