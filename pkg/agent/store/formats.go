package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/image"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

const formatVersion = 1

var (
	// ErrNotInstalled means that the store has no Config.
	ErrNotInstalled = errors.New("the agent is not installed; run `cloud-node-agent install`")

	errDamaged = errors.New("damaged")
)

// Config is what the administrator chose. Only `install` writes it.
type Config struct {
	// Kubeconfig is the path of the kubelet's kubeconfig.
	Kubeconfig string `json:"kubeconfig"`
	Node       string `json:"node"`
	// Agent is the installed copy of the agent.
	Agent     Executable      `json:"agent"`
	Registry  image.Access    `json:"registry"`
	Supplied  *Supplied       `json:"supplied,omitempty"`
	Interval  metav1.Duration `json:"interval"`
	Probation metav1.Duration `json:"probation"`
}

// Supplied is an executable from the administrator. It stands for one image only, so that the host does not silently
// stay on it when the shoot is upgraded.
type Supplied struct {
	Image      string     `json:"image"`
	Executable Executable `json:"executable"`
}

// State is what the agent remembers.
type State struct {
	// Wanted is the last record that could be read.
	Wanted agentapi.Record `json:"wanted,omitzero"`
	// Good is the last revision that stayed up.
	Good *Revision `json:"good,omitempty"`
	// Setback is set while the attempts to run Wanted fail.
	Setback *Setback `json:"setback,omitempty"`
	// FailedImage is set to Wanted's image after a failure that the image may have caused. It is cleared once the service stays
	// up with it.
	FailedImage string `json:"failedImage,omitempty"`
	// Started is a fingerprint of what the service's process read at its start. It is empty during a restart.
	Started string    `json:"started,omitempty"`
	Token   TokenInfo `json:"token,omitzero"`
	// TaintedSince is when the service was first seen running while the Node was not initialized.
	TaintedSince time.Time `json:"taintedSince,omitzero"`
	// Checked is when the last pass ended, and Problem is what went wrong in it.
	Checked time.Time `json:"checked,omitzero"`
	Problem string    `json:"problem,omitempty"`
}

// Revision is a record together with the executable that it led to.
type Revision struct {
	Record     agentapi.Record `json:"record"`
	Executable Executable      `json:"executable"`
}

// Setback records the failed attempts to run a record, so that the pause between them can grow.
type Setback struct {
	Record   agentapi.Record `json:"record"`
	Reason   string          `json:"reason"`
	Attempts int             `json:"attempts"`
	RetryAt  time.Time       `json:"retryAt"`
}

// TokenInfo describes the service's token.
type TokenInfo struct {
	// Origin is a fingerprint of the circumstances in which the token was issued.
	Origin  string    `json:"origin"`
	Bound   bool      `json:"bound"`
	RenewAt time.Time `json:"renewAt"`
	Expires time.Time `json:"expires"`
}

// SameFile reports whether two records ask for the same executable.
func SameFile(a, b agentapi.Record) bool {
	return a.Image == b.Image && a.Executable == b.Executable
}

// SameService reports whether two records ask for the same executable with the same arguments.
func SameService(a, b agentapi.Record) bool {
	return SameFile(a, b) && slices.Equal(a.Args, b.Args)
}

// Config returns the configuration, or ErrNotInstalled.
func (s Store) Config() (Config, error) {
	config, err := load[Config](s, configFile)
	if err == nil && config.Node == "" {
		return Config{}, ErrNotInstalled
	}
	return config, err
}

// SaveConfig replaces the configuration.
func (s Store) SaveConfig(config Config) error {
	return save(s, configFile, config)
}

// State returns the state. A damaged one counts as empty, because the agent can find out everything in it again.
func (s Store) State() (State, error) {
	state, err := load[State](s, stateFile)
	if errors.Is(err, errDamaged) {
		return State{}, nil
	}
	return state, err
}

// SaveState replaces the state.
func (s Store) SaveState(state State) error {
	return save(s, stateFile, state)
}

type envelope[T any] struct {
	FormatVersion int `json:"formatVersion"`
	Content       T   `json:"content"`
}

func save[T any](s Store, name string, content T) error {
	data, err := json.MarshalIndent(envelope[T]{formatVersion, content}, "", "  ")
	if err != nil {
		return err
	}
	return s.Write(name, append(data, '\n'))
}

func load[T any](s Store, name string) (content T, err error) {
	data, err := s.Read(name)
	if err != nil || len(data) == 0 {
		return content, err
	}
	var file envelope[json.RawMessage]
	if err = json.Unmarshal(data, &file); err == nil && file.FormatVersion > formatVersion {
		return content, fmt.Errorf("%s has format %d, but this agent reads %d; use the newer agent, or uninstall first",
			s.Path(name), file.FormatVersion, formatVersion)
	}
	if err != nil || json.Unmarshal(file.Content, &content) != nil {
		return content, fmt.Errorf("%s is %w; run `cloud-node-agent install` again", s.Path(name), errDamaged)
	}
	return content, nil
}
