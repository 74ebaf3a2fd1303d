package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/host"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/reconcile"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

// serviceState is how `status` describes a service.
type serviceState string

const (
	running serviceState = "Running"
	stopped serviceState = "Stopped"
	absent  serviceState = "Absent"
	foreign serviceState = "Foreign"
)

// status is the result of `status`. Scripts rely on its JSON form.
type status struct {
	Healthy      bool          `json:"healthy"`
	Node         string        `json:"node,omitempty"`
	Agent        serviceState  `json:"agent"`
	Service      serviceState  `json:"service"`
	Mode         agentapi.Mode `json:"mode,omitempty"`
	WantedImage  string        `json:"wantedImage,omitempty"`
	Image        string        `json:"image,omitempty"`
	SHA256       string        `json:"sha256,omitempty"`
	TokenExpires time.Time     `json:"tokenExpires,omitzero"`
	TokenBound   bool          `json:"tokenBound"`
	Checked      time.Time     `json:"checked,omitzero"`
	Logs         string        `json:"logs"`
	Problems     []string      `json:"problems"`
}

func statusCommand(on opener) *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what runs and what is wrong; exit with 1 unless all is well",
		Args:  cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if output != "text" && output != "json" {
				return fmt.Errorf("--output: %q is neither text nor json", output)
			}
			return nil
		},
		RunE: on.run(func(command *cobra.Command, h host.Host) error {
			status, err := readStatus(h)
			if err != nil {
				return err
			}
			write := status.writeText
			if output == "json" {
				write = status.writeJSON
			}
			if err := write(command.OutOrStdout()); err != nil || status.Healthy {
				return err
			}
			return errors.New("the host is not in the wanted state")
		}),
	}
	command.Flags().StringVarP(&output, "output", "o", "text", "text or json")
	return command
}

// readStatus uses no network, so that it also answers when the network is the problem.
func readStatus(h host.Host) (status, error) {
	files, services := store.New(h), reconcile.NewServices(h)
	agent, err := stateOf(services, reconcile.AgentService)
	if err != nil {
		return status{}, err
	}
	service, err := stateOf(services, reconcile.ManagerService)
	if err != nil {
		return status{}, err
	}
	config, configErr := files.Config()
	state, stateErr := files.State()

	s := status{
		Node: config.Node, Agent: agent, Service: service,
		Mode: state.Wanted.Mode, WantedImage: state.Wanted.Image,
		TokenExpires: state.Token.Expires, TokenBound: state.Token.Bound,
		Checked: state.Checked, Logs: files.Path(store.Logs),
	}
	if state.Good != nil {
		s.Image, s.SHA256 = state.Good.Record.Image, state.Good.Executable.SHA256
	}
	if err := errors.Join(configErr, stateErr); err != nil {
		s.Problems = strings.Split(err.Error(), "\n")
	} else {
		s.Problems = s.findProblems(state.Problem, h.Now())
	}
	s.Healthy = len(s.Problems) == 0
	return s, nil
}

func stateOf(services reconcile.Services, name string) (serviceState, error) {
	switch status, err := services.Query(name); {
	case errors.As(err, &reconcile.ForeignError{}):
		return foreign, nil
	case err != nil:
		return "", err
	case status.Running():
		return running, nil
	case status.Exists:
		return stopped, nil
	}
	return absent, nil
}

func (s status) findProblems(lastPass string, now time.Time) []string {
	problems := []string{}
	if s.Agent != running {
		problems = append(problems, "the agent's service does not run; run `cloud-node-agent install` again")
	}
	switch {
	case lastPass != "":
		problems = append(problems, strings.Split(lastPass, "\n")...)
	case s.Checked.IsZero() || s.Image != s.WantedImage:
		problems = append(problems, "the agent has not finished setting the service up")
	case s.Mode == agentapi.ModeService && s.Service != running:
		problems = append(problems, "the service "+reconcile.ManagerService+" does not run; see its log")
	}
	if !s.TokenExpires.IsZero() && now.After(s.TokenExpires) {
		problems = append(problems, "the service's token has expired")
	}
	return problems
}

func (s status) writeJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

func (s status) writeText(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(label, value string) {
		if value != "" {
			printLine(table, "%s:\t%s", label, value)
		}
	}
	row("Node", s.Node)
	row("Agent", string(s.Agent))
	row("Service", string(s.Service))
	row("Mode", string(s.Mode))
	row("Image", s.Image)
	if s.WantedImage != s.Image {
		row("Wanted image", s.WantedImage)
	}
	row("SHA-256", s.SHA256)
	if !s.TokenExpires.IsZero() {
		row("Token", fmt.Sprintf("expires %s, bound to the Node: %t", s.TokenExpires.Format(time.RFC3339), s.TokenBound))
	}
	if !s.Checked.IsZero() {
		row("Checked", s.Checked.Format(time.RFC3339))
	}
	row("Logs", s.Logs)
	for _, problem := range s.Problems {
		row("Problem", problem)
	}
	return table.Flush()
}
