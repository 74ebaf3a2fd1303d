// Package azure simulates as much of Entra ID and Azure Resource Manager as the cloud-controller-manager uses for one
// resource group. It knows nothing of SKUs, quotas, roles or throttling.
//
// It is an HTTPS proxy that answers every tunnel itself and never dials. So a program reaches it under Azure's own
// host names, with a cloud config that nobody has edited.
package azure

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"k8s.io/client-go/util/cert"
)

const (
	loginHost      = "login.microsoftonline.com"
	managementHost = "management.azure.com"
)

// Account is the only identity that may sign in, and what it may reach. It has a Secret or an Assertion.
type Account struct {
	Tenant, Client, Secret, Assertion     string
	Subscription, ResourceGroup, Location string
}

// Cloud is a running simulator.
type Cloud struct {
	// Proxy is the loopback address for HTTPS_PROXY.
	Proxy string
	// CA is the PEM certificate that clients must trust.
	CA []byte

	account Account
	proxy   *httptest.Server
	server  *http.Server
	mux     *http.ServeMux

	mu      sync.Mutex
	tokens  map[string]bool
	signIns []SignIn
	unknown []string
	faults  []*Fault
	// history is nil until Record is called.
	history []State
	group
}

// Start starts a simulator, which writes a line for each request to log.
func Start(account Account, log io.Writer) (*Cloud, error) {
	chain, key, err := cert.GenerateSelfSignedCertKey(managementHost, nil, []string{loginHost})
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, err
	}
	c := &Cloud{CA: chain, account: account, mux: http.NewServeMux(), tokens: map[string]bool{}}
	c.serveSignIn()
	c.serveZones()
	c.serveResources()
	c.handle("/", func(r *http.Request) answer {
		c.unknown = append(c.unknown, r.Method+" "+r.Host+r.URL.Path)
		return refusal(http.StatusBadRequest, "NotSimulated")
	})

	tunnels := &tunnels{opened: make(chan net.Conn), closed: make(chan struct{})}
	c.server = &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintln(log, r.Method, r.Host+r.URL.Path)
		c.mux.ServeHTTP(w, r)
	})}
	go func() {
		_ = c.server.Serve(tls.NewListener(tunnels, &tls.Config{Certificates: []tls.Certificate{pair}}))
	}()
	c.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect && (r.Host == loginHost+":443" || r.Host == managementHost+":443") {
			tunnels.open(w)
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.unknown = append(c.unknown, r.Method+" "+r.RequestURI)
		w.WriteHeader(http.StatusForbidden)
	}))
	c.Proxy = c.proxy.Listener.Addr().String()
	return c, nil
}

// Close stops the simulator.
func (c *Cloud) Close() error {
	defer c.proxy.Close()
	return c.server.Close()
}

// Unknown lists the requests for anything that is not simulated, such as another host, tenant or resource group.
func (c *Cloud) Unknown() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.unknown)
}

type answer struct {
	status int
	body   any
}

func success(body any) answer { return answer{http.StatusOK, body} }

func refusal(status int, code string) answer {
	return answer{status, map[string]map[string]string{"error": {"code": code, "message": code}}}
}

// handle serves one request at a time.
func (c *Cloud) handle(pattern string, handler func(*http.Request) answer) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		result, refused := c.refusalOf(r)
		if !refused {
			result = handler(r)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(result.status)
		if result.body != nil {
			_ = json.NewEncoder(w).Encode(result.body)
		}
	})
}

// tunnels is a listener whose connections are the proxy's CONNECT requests.
type tunnels struct {
	opened chan net.Conn
	closed chan struct{}
}

func (t *tunnels) open(w http.ResponseWriter) {
	connection, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(connection, "HTTP/1.1 200 OK\r\n\r\n")
	select {
	case t.opened <- connection:
	case <-t.closed:
		_ = connection.Close()
	}
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case connection := <-t.opened:
		return connection, nil
	case <-t.closed:
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Close() error {
	close(t.closed)
	return nil
}

func (*tunnels) Addr() net.Addr { return &net.TCPAddr{} }
