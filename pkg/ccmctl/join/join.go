// Package join prepares a Windows VM to join a shoot. Prepare only reads; Perform changes things.
package join

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	bootstrapapi "k8s.io/cluster-bootstrap/token/api"
	bootstraputil "k8s.io/cluster-bootstrap/token/util"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/live"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// Request is what the user asks for.
type Request struct {
	// Node is the Node's name, as NodeName returns it.
	Node string
	// ResourceGroup is the VM's resource group. If it is empty, the VM is in the shoot's.
	ResourceGroup string
	// Server holds the address and the CA of the API server, for the host's kubeconfig.
	Server    clientcmdapi.Cluster
	Directory string
	TTL       time.Duration
	// AdmitOnly is for a host whose kubelet is set up already. It gets no files and no bootstrap token.
	AdmitOnly bool
}

// Join describes how one VM joins a shoot. Scripts rely on its JSON form, which holds no credential.
type Join struct {
	Node       string                    `json:"node"`
	Mode       shootv1alpha1.WindowsMode `json:"mode"`
	Kubernetes string                    `json:"kubernetes"`
	Server     string                    `json:"server"`
	// KubeletFlags is the content of kubelet-flags.txt.
	KubeletFlags []string `json:"kubeletFlags"`
	Files        []string `json:"files"`
	// TokenSecret names the bootstrap token's Secret in kube-system. Deleting it revokes the token. It is empty until Perform has
	// run.
	TokenSecret  string    `json:"tokenSecret,omitempty"`
	TokenExpires time.Time `json:"tokenExpires,omitzero"`
	// Admitted is set if the join gives the host access to the agents' token, which it does in Service mode without a list of
	// nodes.
	Admitted bool     `json:"admitted"`
	Warnings []string `json:"warnings"`

	request Request
	minor   release.Minor
	// groupLabel is empty for a VM in the shoot's resource group.
	groupLabel string
	clusterDNS []string
	zoned      bool
	// clientCA is the CA by which the kubelet recognises the API server. It is nil if it could not be found in the shoot.
	clientCA []byte
}

// Perform writes the files, creates the token and admits the host. If one step fails, it undoes the earlier ones.
func (j *Join) Perform(ctx context.Context, client kubernetes.Interface) (err error) {
	if j.request.AdmitOnly {
		return j.admit(ctx, client, nil)
	}
	expires := time.Now().Add(j.request.TTL).UTC().Truncate(time.Second)
	token, secret, err := j.newToken(expires)
	if err != nil {
		return err
	}
	contents, err := j.contents(token)
	if err != nil {
		return err
	}

	var created []string
	defer func() {
		for i := len(created) - 1; err != nil && i >= 0; i-- {
			err = errors.Join(err, os.Remove(created[i]))
		}
	}()
	if err := os.Mkdir(j.request.Directory, 0o700); err == nil {
		created = append(created, j.request.Directory)
	} else if !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("--output-dir: %w", err)
	}
	for _, path := range j.Files {
		file, err := createPrivate(path)
		if err == nil {
			created = append(created, path)
			_, err = file.Write(contents[filepath.Base(path)])
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return fmt.Errorf("--output-dir: %w", err)
		}
	}

	if err := create(ctx, client, secret, metav1.CreateOptions{}); err != nil {
		return err
	}
	if err := j.admit(ctx, client, nil); err != nil {
		return errors.Join(err, client.CoreV1().Secrets(metav1.NamespaceSystem).Delete(context.WithoutCancel(ctx), secret.Name, metav1.DeleteOptions{}))
	}
	j.TokenSecret, j.TokenExpires = secret.Name, expires
	return nil
}

// Rehearse asks the API server whether it would accept the token and the admission.
func (j *Join) Rehearse(ctx context.Context, client kubernetes.Interface) error {
	dryRun := []string{metav1.DryRunAll}
	if !j.request.AdmitOnly {
		_, secret, err := j.newToken(time.Now())
		if err != nil {
			return err
		}
		if err := create(ctx, client, secret, metav1.CreateOptions{DryRun: dryRun}); err != nil {
			return err
		}
	}
	return j.admit(ctx, client, dryRun)
}

func (j *Join) newToken(expires time.Time) (string, *corev1.Secret, error) {
	token, err := bootstraputil.GenerateBootstrapToken()
	id, secret, _ := strings.Cut(token, ".")
	return token, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: bootstraputil.BootstrapTokenSecretName(id)},
		Type:       corev1.SecretTypeBootstrapToken,
		StringData: map[string]string{
			bootstrapapi.BootstrapTokenIDKey:               id,
			bootstrapapi.BootstrapTokenSecretKey:           secret,
			bootstrapapi.BootstrapTokenExpirationKey:       expires.Format(time.RFC3339),
			bootstrapapi.BootstrapTokenUsageAuthentication: "true",
			bootstrapapi.BootstrapTokenDescriptionKey:      live.TokenDescription(j.Node),
		},
	}, err
}

func create(ctx context.Context, client kubernetes.Interface, secret *corev1.Secret, options metav1.CreateOptions) error {
	if _, err := client.CoreV1().Secrets(metav1.NamespaceSystem).Create(ctx, secret, options); err != nil {
		return fmt.Errorf("creating the bootstrap token: %w. Use the shoot's admin kubeconfig", err)
	}
	return nil
}
