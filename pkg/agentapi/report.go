package agentapi

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// ReportAnnotation holds a Report on the agent's Node. The agent removes it together with the service.
const ReportAnnotation = "azure-cloud-provider.extensions.gardener.cloud/cloud-node-agent"

// UninitializedTaint is the key of the taint that a kubelet registers with, and that the cloud-node-manager removes.
const UninitializedTaint = "node.cloudprovider.kubernetes.io/uninitialized"

// Report is what an agent says about its host. It is rewritten only when it changes, so it cannot serve as a heartbeat.
type Report struct {
	FormatVersion int    `json:"formatVersion"`
	AgentVersion  string `json:"agentVersion"`
	// Image is the image that the service runs. It differs from the Record's after a failed download or a rollback.
	Image string `json:"image,omitempty"`
	// FailedImage is the Record's image while that cannot be downloaded or its service keeps stopping. It stays set after the
	// agent has gone back to the previous image. The extension rolls the shoot back because of it.
	FailedImage string `json:"failedImage,omitempty"`
	// Supplied is set on a host that depends on an executable which an administrator supplied. Such a host is no evidence for or
	// against an image.
	Supplied bool `json:"supplied,omitempty"`
	// TokenExpires is when the service's token expires. A working agent keeps it hours in the future.
	TokenExpires time.Time `json:"tokenExpires,omitzero"`
	// Problem says why the host is not in the wanted state.
	Problem string `json:"problem,omitempty"`
}

// Encode returns the report in the current format.
func (r Report) Encode() string {
	r.FormatVersion = FormatVersion
	return encode(r)
}

// ParseReport reads the value of ReportAnnotation.
func ParseReport(text string) (Report, error) {
	var report Report
	if err := decode(text, &report); err != nil {
		return Report{}, err
	}
	return report, nil
}

// Lifetime reads from a ServiceAccount token when it was issued and when it expires. It does not check the signature.
func Lifetime(token string) (issued, expires time.Time, err error) {
	var claims struct {
		Issued  int64 `json:"iat"`
		Expires int64 `json:"exp"`
	}
	if parts := strings.Split(token, "."); len(parts) == 3 {
		payload, err := base64.RawURLEncoding.DecodeString(parts[1])
		if err == nil && json.Unmarshal(payload, &claims) == nil && claims.Expires != 0 {
			return time.Unix(claims.Issued, 0).UTC(), time.Unix(claims.Expires, 0).UTC(), nil
		}
	}
	return time.Time{}, time.Time{}, errors.New("not a ServiceAccount token with an expiry")
}
