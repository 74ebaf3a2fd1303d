package azure

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// SignIn is the outcome of a request for a token.
type SignIn string

// The outcomes.
const (
	WithSecret    SignIn = "with the client secret"
	WithAssertion SignIn = "with the federated token"
	Refused       SignIn = "refused"
)

// SignIns lists the outcomes so far.
func (c *Cloud) SignIns() []SignIn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.signIns)
}

func (c *Cloud) serveSignIn() {
	tenant := loginHost + "/" + c.account.Tenant
	const discovery = "/v2.0/.well-known/openid-configuration"

	c.handle("GET "+loginHost+"/common/discovery/instance", func(*http.Request) answer {
		return success(map[string]string{"tenant_discovery_endpoint": "https://" + tenant + discovery})
	})
	c.handle("GET "+tenant+discovery, func(*http.Request) answer {
		return success(map[string]string{
			"issuer":                 "https://" + tenant + "/v2.0",
			"authorization_endpoint": "https://" + tenant + "/oauth2/v2.0/authorize",
			"token_endpoint":         "https://" + tenant + "/oauth2/v2.0/token",
		})
	})
	c.handle("POST "+tenant+"/oauth2/v2.0/token", c.issueToken)
	c.handle("POST "+tenant+"/oauth2/token", c.issueToken) // where old releases sign in
}

// handleSignedIn serves a path of Resource Manager to those who have a token.
func (c *Cloud) handleSignedIn(method, path string, handler func(*http.Request) answer) {
	c.handle(method+" "+managementHost+path, func(r *http.Request) answer {
		if !c.tokens[r.Header.Get("Authorization")] {
			return refusal(http.StatusUnauthorized, "InvalidAuthenticationToken")
		}
		return handler(r)
	})
}

func (c *Cloud) issueToken(r *http.Request) answer {
	if r.PostFormValue("client_id") != c.account.Client ||
		r.PostFormValue("client_secret") != c.account.Secret || r.PostFormValue("client_assertion") != c.account.Assertion {
		c.signIns = append(c.signIns, Refused)
		return answer{http.StatusUnauthorized, map[string]string{"error": "invalid_client"}}
	}
	outcome := WithSecret
	if c.account.Assertion != "" {
		outcome = WithAssertion
	}
	c.signIns = append(c.signIns, outcome)

	token := rand.Text()
	c.tokens["Bearer "+token] = true
	return success(struct {
		Type      string `json:"token_type"`
		Token     string `json:"access_token"`
		ExpiresIn int    `json:"expires_in"`
		ExpiresOn string `json:"expires_on"`
	}{"Bearer", token, int(time.Hour.Seconds()), strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)})
}
