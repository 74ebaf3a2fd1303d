package cloudconfig

import (
	"strings"
	"unicode/utf8"

	securityconstants "github.com/gardener/gardener/pkg/apis/security/v1alpha1/constants"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// Credentials are the keys of a cloud config that say who calls Azure.
type Credentials struct {
	Subscription
	ClientID           string `json:"aadClientId"`
	ClientSecret       string `json:"aadClientSecret,omitempty"`
	FederatedTokenFile string `json:"aadFederatedTokenFile,omitempty"`
	WorkloadIdentity   bool   `json:"useFederatedWorkloadIdentityExtension,omitempty"`
}

// Subscription is the part of the credentials that nodes may see.
type Subscription struct {
	TenantID       string `json:"tenantId"`
	SubscriptionID string `json:"subscriptionId"`
}

// ReadCredentials reads Gardener's cloudprovider Secret. It leaves out a workload identity token, which is renewed often and
// reaches the programs as a file.
func ReadCredentials(secret *corev1.Secret) (Credentials, error) {
	var problems refusal.Problems
	read := func(key string, trim func(string) string) string {
		field := "Secret " + secret.Name + ": data." + key
		value := trim(string(secret.Data[key]))
		switch {
		case strings.TrimSpace(value) == "":
			problems.Add(refusal.Credentials, field, "is missing or empty. Add it to the credentials that the shoot's binding refers to.")
		case !utf8.ValidString(value) || strings.ContainsFunc(value, unprintable):
			problems.Add(refusal.Credentials, field, "is not plain UTF-8 text. Store it again, base64-encoded exactly once.")
		}
		return value
	}

	credentials := Credentials{
		Subscription: Subscription{
			TenantID:       read("tenantID", strings.TrimSpace),
			SubscriptionID: read("subscriptionID", strings.TrimSpace),
		},
		ClientID: read("clientID", strings.TrimSpace),
	}
	if secret.Labels[securityconstants.LabelPurpose] == securityconstants.LabelPurposeWorkloadIdentityTokenRequestor {
		credentials.WorkloadIdentity = true
		credentials.FederatedTokenFile = FederatedTokenPath
	} else {
		credentials.ClientSecret = read("clientSecret", trimLineEnd)
	}
	if len(problems) > 0 {
		return Credentials{}, problems
	}
	return credentials, nil
}

// trimLineEnd removes what `echo` appends, and nothing that could be part of a secret.
func trimLineEnd(value string) string {
	return strings.TrimRight(value, "\r\n")
}

// unprintable matches NUL, which is a sign of UTF-16, and the characters that upstream's YAML parser refuses or alters.
func unprintable(r rune) bool {
	return r == 0 || (0x7f <= r && r <= 0x9f) || r == 0xfeff || r == 0xfffe || r == 0xffff
}
