package cluster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

// TokenLifetime is what Issue asks for. An API server may grant less.
const TokenLifetime = 12 * time.Hour

// Grant is what the shoot gives a node so that it can request the service's token.
type Grant struct {
	// CABundle holds the API server's CAs: during a rotation, the old and the new one.
	CABundle []byte
	// Origin is a fingerprint that changes when the token should be replaced early. It covers the agents' token, which changes
	// with the signing key, and the Node's UID. It also covers the API server's version, because an upgrade can begin to allow or
	// to require bound tokens.
	Origin string
	// Uninitialized says that the Node still waits for its cloud-node-manager.
	Uninitialized bool

	agentToken string
	nodeUID    types.UID
}

// Token is a token of the service's account.
type Token struct {
	Value string
	// Bound says that the token names the Node, and becomes invalid when that is deleted.
	Bound    bool
	Lifetime time.Duration
	Expires  time.Time
}

// Grant reads the token Secret.
func (c *Cluster) Grant(ctx context.Context) (Grant, error) {
	const secretName = "Secret " + agentapi.Namespace + "/" + agentapi.TokenSecret

	var secret corev1.Secret
	err := c.api.Get().Namespace(agentapi.Namespace).Resource("secrets").Name(agentapi.TokenSecret).Do(ctx).Into(&secret)
	switch {
	case apierrors.IsForbidden(err):
		return Grant{}, fmt.Errorf("node %[1]s may not read %[2]s; add it to cloudNodeManager.windows.nodes, "+
			"or without that list run: ccmctl windows join %[1]s --admit-only", c.node, secretName)
	case apierrors.IsNotFound(err):
		return Grant{}, fmt.Errorf("%s does not exist; if this lasts, reconcile the shoot", secretName)
	case err != nil:
		return Grant{}, fmt.Errorf("reading %s: %w", secretName, err)
	case len(secret.Data[agentapi.TokenKey]) == 0:
		return Grant{}, fmt.Errorf("%s holds no token; if this lasts, reconcile the shoot", secretName)
	}
	node, err := c.getNode(ctx, c.api)
	if err != nil {
		return Grant{}, fmt.Errorf("reading the Node, which the kubelet must register first: %w", err)
	}
	version, err := c.api.Get().AbsPath("/version").DoRaw(ctx)
	if err != nil {
		return Grant{}, fmt.Errorf("reading the API server's version: %w", err)
	}

	grant := Grant{CABundle: secret.Data[agentapi.CABundleKey], agentToken: string(secret.Data[agentapi.TokenKey]), nodeUID: node.UID}
	grant.Origin = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, grant.agentToken, grant.nodeUID, version)))
	grant.Uninitialized = slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == agentapi.UninitializedTaint })
	return grant, nil
}

// Issue requests a token for the service.
func (c *Cluster) Issue(ctx context.Context, grant Grant) (Token, error) {
	var answer authenticationv1.TokenRequest
	request := func(node *authenticationv1.BoundObjectReference) error {
		spec := authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(TokenLifetime.Seconds())), BoundObjectRef: node}
		return c.withToken(grant.agentToken, func(api *rest.RESTClient) error {
			return api.Post().Namespace(agentapi.Namespace).Resource("serviceaccounts").Name(agentapi.ServiceAccount).SubResource("token").
				Body(&authenticationv1.TokenRequest{Spec: spec}).Do(ctx).Into(&answer)
		})
	}

	err := request(&authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Node", Name: c.node, UID: grant.nodeUID})
	bound := !apierrors.IsBadRequest(err) // A server that cannot bind a token to a Node answers with BadRequest.
	if !bound {
		err = request(nil)
	}
	if apierrors.IsUnauthorized(err) {
		return Token{}, fmt.Errorf("the API server rejects the token in Secret %s/%s; if this lasts, reconcile the shoot", agentapi.Namespace, agentapi.TokenSecret)
	} else if err != nil {
		return Token{}, fmt.Errorf("requesting the service's token: %w", err)
	}

	issued, expires, err := agentapi.Lifetime(answer.Status.Token)
	if err != nil {
		return Token{}, fmt.Errorf("the API server's answer is %w", err)
	}
	return Token{Value: answer.Status.Token, Bound: bound, Lifetime: expires.Sub(issued), Expires: expires}, nil
}

// Accepts reports whether the API server lets a token read the Node.
func (c *Cluster) Accepts(ctx context.Context, token string) bool {
	return token != "" && c.withToken(token, func(api *rest.RESTClient) error {
		_, err := c.getNode(ctx, api)
		return err
	}) == nil
}

// withToken calls use with a separate client, because the API server would prefer the kubelet's client certificate to the token.
func (c *Cluster) withToken(token string, use func(*rest.RESTClient) error) error {
	config := rest.AnonymousClientConfig(c.config)
	config.BearerToken = token
	api, err := newClient(config)
	if err != nil {
		return err
	}
	defer utilnet.CloseIdleConnectionsFor(api.Client.Transport)
	return use(api)
}
