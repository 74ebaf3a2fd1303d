//go:build linux

package e2e_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// auditLog holds the requests of every ServiceAccount to one API server.
type auditLog struct {
	// flags make an API server write the log.
	flags []string
	file  string
}

func newAuditLog() *auditLog {
	GinkgoHelper()
	policy := Must(sb.WriteFile("audit.yaml", []byte(`{
		"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
		"rules": [{"level": "Metadata", "userGroups": ["system:serviceaccounts"]}]}`)))
	file := Must(sb.WriteFile("audit.log", nil))
	return &auditLog{file: file, flags: []string{"--audit-policy-file=" + policy, "--audit-log-path=" + file}}
}

func (a *auditLog) allowed() []string { return a.decided("allow") }

func (a *auditLog) denied() []string { return a.decided("forbid") }

// decided returns lines such as "route-controller patch nodes/status machine-1", each once.
func (a *auditLog) decided(decision string) []string {
	GinkgoHelper()
	lines := bytes.Split(Must(os.ReadFile(a.file)), []byte("\n"))
	requests := sets.New[string]()
	for _, line := range lines[:len(lines)-1] { // The last is empty, or incomplete.
		event := auditv1.Event{ObjectRef: &auditv1.ObjectReference{}}
		Expect(json.Unmarshal(line, &event)).To(Succeed())
		if event.Annotations["authorization.k8s.io/decision"] != decision {
			continue
		}
		account := event.User.Username[strings.LastIndex(event.User.Username, ":")+1:]
		target := strings.TrimSpace(path.Join(event.ObjectRef.Resource, event.ObjectRef.Subresource) + " " + event.ObjectRef.Name)
		requests.Insert(account + " " + event.Verb + " " + cmp.Or(target, event.RequestURI))
	}
	return sets.List(requests)
}
