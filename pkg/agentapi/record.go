// Package agentapi is the contract between the extension and cloud-node-agent: the record in which the extension says
// what should run on Windows hosts, the report in which an agent answers, and the names of the objects around them.
//
// Agents are updated by hand and outlive many releases of the extension. Within one FormatVersion, fields may be added
// only if an agent that ignores them still does the right thing.
//
// # Finding a stale token from the API server alone
//
// There are two tokens, and either can go stale:
//   - Gardener keeps the agents' token in the Secret TokenSecret, under TokenKey. If that key is missing or
//     Lifetime(token) ends in the past, the token requestor is not working and no agent can renew anything.
//   - Each agent keeps a token for its cloud-node-manager, and tells its expiry in the Report on its Node. If
//     Report.TokenExpires is in the past, the agent is not running or is refused; Report.Problem holds the last reason.
//     A Windows Node without a Report has never had a working agent.
package agentapi

import (
	"encoding/json"
	"errors"
	"fmt"
)

// These name the objects in the shoot.
const (
	// Namespace holds all objects named here.
	Namespace = "kube-system"
	// ConfigMap holds the Record under RecordKey. Every node may read it.
	ConfigMap = "cloud-node-manager-windows-service"
	// RecordKey is the Record's key in ConfigMap.
	RecordKey = "record.json"
	// ServiceAccount is the identity of the cloud-node-manager services.
	ServiceAccount = "cloud-node-manager-windows-service"
	// AgentAccount may request tokens of ServiceAccount, and nothing else.
	AgentAccount = "cloud-node-manager-windows-agent"
	// TokenSecret holds a token of AgentAccount under TokenKey, and the API server's CAs under CABundleKey.
	TokenSecret = "cloud-node-manager-windows-agent"
	// TokenReaders is the Role and the RoleBinding that let kubelets read TokenSecret.
	TokenReaders = "cloud-node-manager-windows-token-reader"
	// TokenKey is where Gardener's token requestor puts the token.
	TokenKey = "token"
	// CABundleKey is where Gardener's token requestor puts the CA bundle.
	CABundleKey = "bundle.crt"
)

// FormatVersion is the version of Record and Report that this build reads and writes.
const FormatVersion = 1

// DefaultExecutable is the program's path inside a Windows image, unless the operator names another.
const DefaultExecutable = "cloud-node-manager.exe"

// Mode says whether the service should exist.
type Mode string

const (
	// ModeService asks for the service.
	ModeService Mode = "Service"
	// ModeOff asks for its removal. An agent removes the service for no other reason.
	ModeOff Mode = "Off"
)

// Record is the wanted state of every Windows host of a shoot.
type Record struct {
	FormatVersion int  `json:"formatVersion"`
	Mode          Mode `json:"mode"`
	// Image is the reference of the image that contains the executable.
	Image string `json:"image,omitempty"`
	// Executable is the executable's path inside the image.
	Executable string `json:"executable,omitempty"`
	// Args holds the flags of cloud-node-manager, except --node-name and --kubeconfig, which differ by host.
	Args []string `json:"args,omitempty"`
}

// Encode returns the record in the current format.
func (r Record) Encode() string {
	r.FormatVersion = FormatVersion
	return encode(r)
}

// ParseRecord reads a record, and refuses one that it does not fully understand.
func ParseRecord(text string) (Record, error) {
	var record Record
	if err := decode(text, &record); err != nil {
		return Record{}, err
	}
	switch {
	case record.Mode != ModeService && record.Mode != ModeOff:
		return Record{}, fmt.Errorf("mode: %q is neither %s nor %s", record.Mode, ModeService, ModeOff)
	case record.Mode == ModeService && (record.Image == "" || record.Executable == ""):
		return Record{}, errors.New("image and executable are required in mode Service")
	}
	return record, nil
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // The types of this package hold only strings, numbers and times.
	}
	return string(data)
}

// decode looks at the version first, because the fields of another version may have other types.
func decode(text string, into any) error {
	var header struct {
		FormatVersion int `json:"formatVersion"`
	}
	if err := json.Unmarshal([]byte(text), &header); err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	if header.FormatVersion != FormatVersion {
		return fmt.Errorf("formatVersion: this program reads %d, not %d; install the release that matches the extension",
			FormatVersion, header.FormatVersion)
	}
	return json.Unmarshal([]byte(text), into)
}
