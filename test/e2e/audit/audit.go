// Package audit reads what ServiceAccounts have asked of an API server. Controllers swallow many denials, so only
// that server's log shows them all.
package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// KnownDenial is harmless: upstream asks whether it must create the namespace, and goes on if it is refused.
const KnownDenial = "cloud-controller-manager get namespaces kube-system"

const policy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Metadata
  userGroups: ["system:serviceaccounts"]
`

// Log is the audit log of one API server.
type Log struct {
	// Flags make an API server write the log.
	Flags []string
	file  string
}

// NewLog returns an empty log.
func NewLog(sb *sandbox.Sandbox) *Log {
	GinkgoHelper()
	file := Must(sb.WriteFile("audit.log", nil))
	return &Log{file: file, Flags: []string{
		"--audit-policy-file=" + Must(sb.WriteFile("audit.yaml", []byte(policy))),
		"--audit-log-path=" + file,
	}}
}

// Allowed returns lines such as "route-controller patch nodes/status machine-1", each once.
func (l *Log) Allowed() []string { return l.decided("allow") }

// Denied returns lines of the same form.
func (l *Log) Denied() []string { return l.decided("forbid") }

// UnexpectedDenials is Denied without KnownDenial.
func (l *Log) UnexpectedDenials() []string {
	return slices.DeleteFunc(l.Denied(), func(request string) bool { return request == KnownDenial })
}

// WithoutNames cuts each line down to its account, verb and resource.
func WithoutNames(requests []string) []string {
	short := sets.New[string]()
	for _, request := range requests {
		short.Insert(strings.Join(strings.Fields(request)[:3], " "))
	}
	return sets.List(short)
}

func (l *Log) decided(decision string) []string {
	GinkgoHelper()
	lines := bytes.Split(Must(os.ReadFile(l.file)), []byte("\n"))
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
