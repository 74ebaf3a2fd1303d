package main

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	inputs = "hack/promises/testdata/"
	// stored is the folder with the shoots that the last release wrote to a seed.
	stored = "pkg/desired/testdata/released/"
)

// call is a command of ccmctl, with arguments that make it print as many keys as it can. Flags that change the
// shape of the result are part of the command. $TMP is the folder of the files that writeInputs makes.
type call struct{ command, arguments string }

var calls = []call{
	{"version", ""},
	{"images explain", "1.22.0"},
	{"images explain", "1.34.3 --overwrite " + inputs + "overwrite.yaml"},
	{"images matrix", "--overwrite " + inputs + "overwrite.yaml"},
	{"images list", "--mirror mirror.example.com/azure"},
	{"images lint", inputs + "overwrite.yaml"},
	{"images diff", inputs + "overwrite.yaml"},
	{"images verify", "--overwrite $TMP/registry.yaml --plain-http --kubernetes 1.34 --image cloud-node-manager --image cloud-node-manager-windows"},
	{"qualify", "--overwrite " + inputs + "overwrite.yaml"},
	{"render", "-f " + stored + "storage.shoot.yaml"},
	{"diff", "-f $TMP/changed.yaml -f $TMP/refused.yaml --config " + inputs + "retire.yaml --overwrite " + inputs + "overwrite.yaml"},
	{"diff", "-f " + stored + "storage.shoot.yaml -f " + inputs + "verdicts.yaml --config " + inputs + "rollout.yaml --overwrite " + inputs + "overwrite.yaml"},
	{"diff", "-f $TMP/healthy.yaml --config " + inputs + "rollout.yaml --overwrite " + inputs + "overwrite.yaml"},
	{"diff", "-f $TMP/routes.yaml"},
	{"diff --summary", "-f $TMP/changed.yaml"},
	{"status", "-f " + stored + "storage.shoot.yaml -f " + inputs + "held.yaml -f " + inputs + "verdicts.yaml"},
	{"doctor", "--kubeconfig $TMP/kubeconfig"},
	{"windows join", "vm --kubeconfig $TMP/kubeconfig --output-dir $TMP/vm"},
}

// ccmctlResults runs all the calls. It ignores their exit codes, because many of the calls report a finding on purpose.
func ccmctlResults() (results []result, err error) {
	folder, err := os.MkdirTemp("", "promises")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	registry, err := startRegistry()
	if err != nil {
		return nil, err
	}
	defer registry.Close()
	shoot := startShoot()
	defer shoot.Close()
	if err := writeInputs(folder, registry, shoot); err != nil {
		return nil, err
	}

	for _, c := range calls {
		args := slices.Concat(strings.Fields(c.command), strings.Fields(c.arguments), []string{"-o", "json"})
		for i := range args {
			args[i] = strings.Replace(args[i], "$TMP", folder, 1)
		}
		var stdout, stderr bytes.Buffer
		command := exec.Command(filepath.Join(*programs, "ccmctl"), args...)
		// This HOME hides the user's own files, and the proxy keeps every request on loopback.
		command.Env = []string{"HOME=" + folder, "HTTP_PROXY=" + registry.URL, "HTTPS_PROXY=" + registry.URL}
		command.Stdout, command.Stderr = &stdout, &stderr
		if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
			return nil, err
		}
		results = append(results, result{command: "ccmctl " + c.command, stdout: stdout.Bytes(), stderr: stderr.Bytes()})
	}
	return results, nil
}

// writeInputs writes the input files that cannot be checked in: those with the servers' addresses, and edited copies of
// the stored shoots.
func writeInputs(folder string, registry, shoot *httptest.Server) error {
	storage, storageErr := os.ReadFile(stored + "storage.shoot.yaml")
	asleep, asleepErr := os.ReadFile(stored + "asleep.shoot.yaml")
	if err := errors.Join(storageErr, asleepErr); err != nil {
		return err
	}
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: shoot.Certificate().Raw})
	// Another route table changes the cloud config, and an overlay network lets the routes be turned off.
	changed := strings.NewReplacer(
		"name: worker_route_table", "name: other_route_table",
		"type: calico", "type: cilium\n        providerConfig: {overlay: {enabled: true}}",
	).Replace(string(storage))

	for name, text := range map[string]string{
		"changed.yaml": changed,
		// The last release turned routes off for an overlay alone, and refuses this setting.
		"routes.yaml":  strings.Replace(changed, "kind: ShootConfig", "kind: ShootConfig\n          cloudControllerManager: {routes: false}", 1),
		"healthy.yaml": healthy(string(storage)),
		"refused.yaml": strings.ReplaceAll(string(asleep), "outboundAccessType: LoadBalancer", "outboundAccessType: Other"),
		"registry.yaml": fmt.Sprintf(`images:
- {name: cloud-node-manager, ref: "%[1]s/absent:v1.34.1", targetVersion: 1.34.x}
- {name: cloud-node-manager-windows, ref: "%[1]s/%[2]s", targetVersion: 1.34.x}
`, registry.Listener.Addr(), windowsImage),
		"kubeconfig": fmt.Sprintf(`current-context: shoot
contexts: [{name: shoot, context: {cluster: shoot}}]
clusters: [{name: shoot, cluster: {server: %q, certificate-authority-data: %s}}]
`, shoot.URL, base64.StdEncoding.EncodeToString(authority)),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// healthy gives each ManagedResource of an export a status in which all is well, so that the shoot may be a canary.
func healthy(export string) string {
	documents := strings.Split(export, "\n---\n")
	for i, document := range documents {
		if strings.Contains(document, "\nkind: ManagedResource\n") {
			withoutStatus, _, _ := strings.Cut(document, "\nstatus:")
			documents[i] = withoutStatus + `
status:
  observedGeneration: 1
  conditions:
  - {type: ResourcesApplied, status: "True"}
  - {type: ResourcesHealthy, status: "True"}
  - {type: ResourcesProgressing, status: "False"}`
		}
	}
	return strings.Join(documents, "\n---\n")
}
