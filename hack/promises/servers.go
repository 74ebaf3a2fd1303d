package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// windowsImage is the only image in the registry.
const windowsImage = "cnm:v1.34.1"

func startRegistry() (*httptest.Server, error) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	tag, err := name.NewTag(server.Listener.Addr().String() + "/" + windowsImage)
	if err == nil {
		platform := &v1.Platform{OS: "windows", Architecture: "amd64", OSVersion: "10.0.20348.1"}
		err = remote.WriteIndex(tag, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: empty.Image, Descriptor: v1.Descriptor{Platform: platform}}))
	}
	if err != nil {
		server.Close()
		return nil, err
	}
	return server, nil
}

// shootAnswers maps the end of a request's path to the answer. The answers describe a shoot with Windows, and a Node that
// is not initialised.
var shootAnswers = map[string]string{
	"/version": `{"gitVersion": "v1.34.3"}`,
	"/nodes": `{"items": [{"metadata": {"name": "win", "labels": {"kubernetes.io/os": "windows"}},
		"spec": {"taints": [{"key": "node.cloudprovider.kubernetes.io/uninitialized", "effect": "NoSchedule"}]}}]}`,
	"/daemonsets":                            `{"items": []}`,
	"/daemonsets/cloud-node-manager-windows": `{}`,
	"/secrets":                               `{}`,
	// A takeover leaves these two ClusterRoleBindings behind.
	":provider-azure:cloud-controller-manager":       `{"roleRef": {"name": "cluster-admin"}}`,
	":azure-cloud-provider:cloud-controller-manager": `{"roleRef": {"name": "ours"}}`,
}

// startShoot stands in for a shoot's API server. It answers every other request with 404, so that doctor also reports
// checks that it could not run.
func startShoot() *httptest.Server {
	return httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for end, answer := range shootAnswers {
			if strings.HasSuffix(r.URL.Path, end) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, answer) // The command reports what does not arrive.
				return
			}
		}
		http.NotFound(w, r)
	}))
}
