package ccmctl_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A wrong kubeconfig is refused without its credentials", func(old, replacement, cause string) {
	const valid = `apiVersion: v1
kind: Config
current-context: a
contexts: [{name: a, context: {cluster: a, user: a}}]
clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]
users:
- name: a
  user:
    token: hunter2
`
	path := tempFile("config", strings.Replace(valid, old, replacement, 1))
	for _, command := range []string{"diff", "status", "doctor", "windows join vm --dry-run"} {
		Expect(ccmctl(append(strings.Fields(command), "--kubeconfig", path)...)).To(And(
			HaveField("Code", 1),
			HaveField("Stdout", ""),
			HaveField("Stderr", And(MatchRegexp(cause), Not(ContainSubstring("hunter2")))),
		), command)
	}
},
	Entry("a user twice", "users:", "users:\n- {name: a, user: {token: hunter2}}", `config" \(duplicate name "a"\)\. Correct it`),
	Entry("a value like an alias", "hunter2", "*hunter2", `config"\. Correct it.*in quotes`),
	Entry("a template", "hunter2", "{{ hunter2 }}", `config"\. Correct it.*template`),
	Entry("a wrong tag", "hunter2", "!!int hunter2", `config"\. Correct it`),
	Entry("a value without a key", "token", "~", `config"\. Correct it`),
	Entry("a tab", "    token", "\ttoken", `line 9: found character that cannot start any token`),
	Entry("a wrong type", "hunter2", "[hunter2]", `users.user.token of type string`),
	Entry("a key that is not base64", "token: hunter2", "client-key-data: hunter2!", `illegal base64 data`),
	Entry("a proxy with a wrong scheme", "server:", "proxy-url: 'htp://u:hunter2@127.0.0.1:2', server:", `invalid 'proxy-url'\. Write a URL`),
	Entry("a proxy that is no URL", "server:", "proxy-url: 'http://u:hunter2/@127.0.0.1:2', server:", `invalid 'proxy-url'\. Write a URL`),
	Entry("a password in a server that is no URL", "https://", "https://u:hunter2/@", `the server is no URL\. Write one`),
	Entry("a password in a server without a scheme", "https://", "u:hunter2/@", `the server is no URL\. Write one`),
	Entry("a password in a server that does not answer", "https://", "https://u:hunter2@", `connection refused|names no certificate-authority`),
	Entry("a token in place of its path", "token: hunter2", "tokenFile: "+strings.Repeat("hunter2.", 30), `REDACTED`),
	Entry("a key in place of its path", "token: hunter2", "client-certificate-data: YQ==\n    client-key: "+strings.Repeat("hunter2/", 30), `unable to read client-key REDACTED`),
	Entry("a key in PEM in place of its path", "token: hunter2",
		"client-certificate-data: YQ==\n    client-key: \"-----BEGIN KEY-----\\nhunter2\\n-----END KEY-----\"", `unable to read client-key .*REDACTED`),
)

var _ = It("A kubeconfig in place of its path is not repeated", func() {
	Expect(ccmctl("status", "--kubeconfig", "apiVersion: v1\nusers: [{name: a, user: {token: hunter2}}]")).To(And(
		HaveField("Code", 1), HaveField("Stderr", "Error: reading the kubeconfig: stat REDACTED\n")))
})

var _ = DescribeTable("A kubeconfig that leads nowhere is refused with a remedy that works", func(text string) {
	GinkgoT().Setenv("KUBERNETES_SERVICE_HOST", "") // or the client would fall back to the cluster that the test runs in
	for command, code := range map[string]int{"status": 1, "diff": 1, "doctor": 2} {
		Expect(ccmctl(command, "--kubeconfig", tempFile("config", text))).To(And(HaveField("Code", code), HaveField("Stderr", ContainSubstring("current-context"))), command)
	}
},
	Entry("empty", ""),
	Entry("without a current context", `clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]`),
)

var _ = It("Of several wrong kubeconfigs, the first is named with its own cause", func() {
	first, second := tempFile("first", "users: *hunter2"), tempFile("second", "users: [{name: a, user: {token: hunter2}}, {name: a}]")
	GinkgoT().Setenv("KUBECONFIG", first+string(os.PathListSeparator)+second)
	Expect(ccmctl("doctor").Stderr).To(And(ContainSubstring(`first". Correct it`), Not(ContainSubstring("hunter2"))))
})

var _ = DescribeTableSubtree("A command finds its cluster as kubectl does", func(command ...string) {
	// The ID token is unsigned, and expires in 2099.
	const idToken = "eyJhbGciOiJub25lIn0.eyJleHAiOjQwNzA5MDg4MDB9.x"
	var (
		path          string
		authorization atomic.Value
	)
	sent := func(args ...string) any {
		authorization.Store("no request")
		GinkgoWriter.Print(ccmctl(append(args, command...)...).Stderr)
		return authorization.Load()
	}

	BeforeEach(func() {
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			authorization.Store(r.Header.Get("Authorization"))
			w.WriteHeader(http.StatusForbidden)
		}))
		DeferCleanup(server.Close)
		authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
		path = tempFile("config", fmt.Sprintf(`
current-context: person
clusters: [{name: a, cluster: {server: %[1]q, certificate-authority-data: %[2]s}}]
contexts: [{name: person, context: {cluster: a, user: person}}, {name: robot, context: {cluster: a, user: robot}}]
users:
- {name: robot, user: {token: made-up}}
- {name: person, user: {auth-provider: {name: oidc, config: {client-id: operators, idp-issuer-url: %[1]q, id-token: %[3]s}}}}
`, server.URL, base64.StdEncoding.EncodeToString(authority), idToken))
	})

	It("signs in with OIDC", func() {
		Expect(sent("--kubeconfig", path)).To(Equal("Bearer " + idToken))
	})

	It("takes a context from the files in $KUBECONFIG", func() {
		GinkgoT().Setenv("KUBECONFIG", tempFile("first", "")+string(os.PathListSeparator)+path)
		Expect(sent("--context", "robot")).To(Equal("Bearer made-up"))
	})

	It("does not take another context for one that is missing", func() {
		Expect(sent("--kubeconfig", path, "--context", "absent")).To(Equal("no request"))
	})
},
	Entry("diff", "diff"), Entry("status", "status"), Entry("doctor", "doctor"), Entry("windows join", "windows", "join", "vm", "--dry-run"),
)
