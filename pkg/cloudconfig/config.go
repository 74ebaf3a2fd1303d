// Package cloudconfig turns credentials and an infrastructure status into the files that configure
// cloud-provider-azure. The files are JSON, which upstream's YAML parser reads as it is.
package cloudconfig

import (
	"encoding/json"
	"errors"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"
)

// Config is the cloud config of the controllers in the seed.
type Config struct {
	Credentials
	Infrastructure
	NodeNotFoundGraceSeconds int `json:"nodeInstanceNotFoundGracePeriodInSeconds,omitempty"`
	// Tags are only added to a resource, and never removed. The key systemTags is left out on purpose, because with it the
	// cloud-controller-manager would delete all other tags.
	Tags map[string]string `json:"tagsMap,omitempty"`
}

// Parse reads a file that ForControllers or gardener-extension-provider-azure wrote.
func Parse(file []byte) (Config, error) {
	var config Config
	if yaml.UnmarshalStrict(file, &config) != nil {
		// The parser's error is dropped, because it may quote a credential.
		return Config{}, errors.New("the cloud config is malformed, or has keys that this extension does not know")
	}
	return config, nil
}

// Masked returns the config with a marker in place of the client's ID and secret.
func (c Config) Masked() Config {
	const mask = "REDACTED"
	c.ClientID = mask
	if c.ClientSecret != "" {
		c.ClientSecret = mask
	}
	return c
}

// ForControllers returns the file for the seed. It is the only one with credentials.
func (c Config) ForControllers() []byte {
	return marshal(c)
}

// ForNodes returns the file for the CSI node drivers, which learn the rest from the instance metadata.
func (c Config) ForNodes() []byte {
	return marshal(struct {
		Subscription
		Infrastructure
		UseInstanceMetadata bool `json:"useInstanceMetadata"`
	}{c.Subscription, c.WithoutRateLimits(), true})
}

// ForKubelets returns the file with which kubelets pull from Azure Container Registry as a managed identity.
func (c Config) ForKubelets(identityClientID string) []byte {
	const managedIdentity = "msi" // Upstream expects this placeholder as the client's ID and secret.
	return marshal(struct {
		Credentials
		Cloud               string `json:"cloud"`
		UseManagedIdentity  bool   `json:"useManagedIdentityExtension"`
		IdentityClientID    string `json:"userAssignedIdentityID"`
		UseInstanceMetadata bool   `json:"useInstanceMetadata"`
	}{
		Credentials:         Credentials{Subscription: c.Subscription, ClientID: managedIdentity, ClientSecret: managedIdentity},
		Cloud:               c.Cloud,
		UseManagedIdentity:  true,
		IdentityClientID:    identityClientID,
		UseInstanceMetadata: true,
	})
}

func marshal(file any) []byte {
	data, err := json.MarshalIndent(file, "", "  ")
	utilruntime.Must(err) // Strings, numbers and booleans always marshal.
	return append(data, '\n')
}
