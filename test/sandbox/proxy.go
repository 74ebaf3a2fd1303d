package sandbox

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Request is a request to the API server, in the terms of RBAC. Resource is empty for discovery.
type Request struct {
	Verb, Group, Resource, Subresource, Namespace, Name string
	// Status is the HTTP status of the answer, and zero before there is one.
	Status int
	// Look is set for a status patch that only reports how a watched image is doing, and so belongs to no operation.
	Look bool
}

// IsWrite reports whether the request asks for a change. It is false for events and leases, because their number depends
// on how long the process runs, and not on what it does for a shoot.
func (r Request) IsWrite() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb) &&
		r.Resource != "events" && r.Resource != "leases"
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s/%s: %d", r.Verb, strings.TrimSuffix(r.Resource+"/"+r.Subresource, "/"), r.Namespace, r.Name, r.Status)
}

// Hooks disturb requests. They are called concurrently, and either may be nil.
type Hooks struct {
	// Before runs before the request reaches the server. It returns an HTTP status for the proxy to answer with, or zero to
	// pass the request on.
	Before func(Request) int
	// After runs when the server has answered, before the client gets the answer.
	After func(Request)
}

// Proxy stands between a process and an API server, and records its requests.
type Proxy struct {
	// User is the administrator, connected through the proxy. Give its Kubeconfig to the process under test.
	*User

	server  *APIServer
	url     string
	forward httputil.ReverseProxy

	mu       sync.Mutex
	hooks    Hooks
	requests []*Request
}

// StartProxy starts a proxy that lasts until the sandbox is closed.
func (a *APIServer) StartProxy() (*Proxy, error) {
	target, err := url.Parse(a.URL)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(a.Config))
	if err != nil {
		return nil, err
	}
	certificate, err := tls.LoadX509KeyPair(a.file("tls.crt"), a.file("tls.key"))
	if err != nil {
		return nil, err
	}

	// Broken connections are what the fault tests are about.
	quiet := log.New(io.Discard, "", 0)
	proxy := &Proxy{server: a, forward: httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: transport,
		ErrorLog:  quiet,
	}}
	serving, cancel := context.WithCancel(context.Background())
	listener := httptest.NewUnstartedServer(http.HandlerFunc(proxy.serve))
	listener.EnableHTTP2 = true
	listener.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	listener.Config.ErrorLog = quiet
	listener.Config.BaseContext = func(net.Listener) context.Context { return serving }
	listener.StartTLS()
	a.sandbox.onClose(func() {
		cancel()
		listener.CloseClientConnections()
		listener.Close()
	})

	proxy.url = listener.URL
	proxy.User, err = proxy.As(a.User)
	return proxy, err
}

// As returns access through the proxy for a user who has a token.
func (p *Proxy) As(user *User) (*User, error) {
	if user.Config.BearerToken == "" {
		return nil, errors.New("only a user with a token can pass through the proxy")
	}
	return p.server.newUser(p.url, &clientcmdapi.AuthInfo{Token: user.Config.BearerToken})
}

// SetHooks replaces the hooks. The zero value removes them.
func (p *Proxy) SetHooks(hooks Hooks) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks = hooks
}

// Requests returns the requests that the proxy has passed on or refused since its start or the last Reset. It includes
// those that have no answer yet.
func (p *Proxy) Requests() []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests := make([]Request, len(p.requests))
	for i, r := range p.requests {
		requests[i] = *r
	}
	return requests
}

// Writes returns those of Requests that are writes.
func (p *Proxy) Writes() []Request {
	return slices.DeleteFunc(p.Requests(), func(r Request) bool { return !r.IsWrite() })
}

// Reset forgets the recorded requests.
func (p *Proxy) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

func (p *Proxy) record(r *Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, r)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	described, err := describe(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	hooks := p.hooks
	p.mu.Unlock()

	if hooks.Before != nil {
		if described.Status = hooks.Before(described); described.Status != 0 {
			p.record(&described)
			refuse(w, described)
			return
		}
	}
	// Others can see what a write has done before its answer gets here, so the record must not wait for that.
	p.record(&described)
	forward := p.forward
	forward.ModifyResponse = func(response *http.Response) error {
		p.mu.Lock()
		described.Status = response.StatusCode
		p.mu.Unlock()
		if hooks.After != nil {
			hooks.After(described)
		}
		return nil
	}
	forward.ServeHTTP(w, r)
}

var requestParser = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func describe(r *http.Request) (Request, error) {
	info, err := requestParser.NewRequestInfo(r)
	if err != nil {
		return Request{}, err
	}
	described := Request{Verb: info.Verb, Group: info.APIGroup, Resource: info.Resource, Subresource: info.Subresource, Namespace: info.Namespace, Name: info.Name}
	unnamed, patchesStatus := described.Verb == "create" && described.Name == "", described.Verb == "patch" && described.Subresource == "status"
	if !unnamed && !patchesStatus {
		return described, nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if unnamed {
		described.Name = nameIn(body)
	}
	described.Look = patchesStatus && bytes.Contains(body, []byte(`"watch":`)) && !bytes.Contains(body, []byte(`"lastOperation":`))
	return described, nil
}

// nameIn returns the name of an object in JSON, or of a built-in one in protobuf.
func nameIn(body []byte) string {
	var metadata metav1.PartialObjectMetadata
	if json.Unmarshal(body, &metadata) == nil {
		return metadata.Name
	}
	decoded, _, _ := clientgoscheme.Codecs.UniversalDeserializer().Decode(body, nil, nil)
	if object, ok := decoded.(metav1.Object); ok {
		return object.GetName()
	}
	return ""
}

// refuse sends no Retry-After, or client-go would hide the failure from the code under test.
func refuse(w http.ResponseWriter, r Request) {
	status := apierrors.NewGenericServerResponse(r.Status, r.Verb, schema.GroupResource{Group: r.Group, Resource: r.Resource}, r.Name, "injected by the sandbox", 0, false).Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.Status)
	_ = json.NewEncoder(w).Encode(status)
}
