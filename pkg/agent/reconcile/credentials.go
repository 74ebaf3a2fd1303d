package reconcile

import (
	"context"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/cluster"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

// refreshCredentials keeps the service's kubeconfig and token usable. The service rereads the token by itself.
func (p *pass) refreshCredentials(ctx context.Context) error {
	grant, err := p.cluster.Grant(ctx)
	if err != nil {
		return err
	}
	p.uninitialized = grant.Uninitialized
	kubeconfig, err := p.kubelet.ServiceKubeconfig(grant.CABundle, p.store.Path(store.Token))
	if err != nil {
		return err
	}
	if err := p.store.Write(store.Kubeconfig, kubeconfig); err != nil {
		return err
	}

	current, err := p.store.Read(store.Token)
	if err != nil {
		return err
	}
	now := p.host.Now().UTC()
	if p.state.Token.Origin == grant.Origin && !p.due(p.state.Token.RenewAt, cluster.TokenLifetime/2) && p.cluster.Accepts(ctx, string(current)) {
		return nil
	}

	token, err := p.cluster.Issue(ctx, grant)
	if err != nil {
		return err
	}
	if err := p.store.Write(store.Token, []byte(token.Value)); err != nil {
		return err
	}
	p.log.Info("Renewed the service's token", "expires", token.Expires, "boundToNode", token.Bound)
	// RenewAt counts from the host's own time, so the token is renewed early enough even if the host's clock is wrong.
	p.state.Token = store.TokenInfo{Origin: grant.Origin, Bound: token.Bound, RenewAt: now.Add(token.Lifetime / 2), Expires: token.Expires}
	return p.save()
}
