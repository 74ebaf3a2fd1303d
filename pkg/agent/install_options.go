package agent

import (
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agent/store"
)

type installOptions struct {
	config     store.Config
	executable string
	sha256     string
	dryRun     bool
}

func (o *installOptions) addFlags(command *cobra.Command) {
	flags, registry := command.Flags(), &o.config.Registry
	flags.SortFlags = false
	flags.StringVar(&o.config.Kubeconfig, "kubeconfig", "", "the kubelet's kubeconfig, which is read where it lies (required)")
	flags.StringVar(&o.config.Node, "node-name", "", "the Node's name (default: the one in the kubelet's client certificate)")
	flags.BoolVar(&o.dryRun, "dry-run", false, "check everything and show the steps, but change nothing")
	flags.StringToStringVar(&registry.Mirrors, "registry-mirror", nil, "get images under FROM from TO, written as `FROM=TO`; may be repeated")
	flags.StringVar(&registry.Proxy, "registry-proxy", "", "`URL` of the proxy for registries (default: the machine's HTTPS_PROXY)")
	flags.StringVar(&registry.CAFile, "registry-ca", "", "PEM `file` with further CAs to trust for registries")
	flags.StringVar(&registry.AuthFile, "registry-auth", "", "`file` with registry credentials, in the form of Docker's config.json")
	flags.StringVar(&o.executable, "executable", "", "local cloud-node-manager.exe to use in place of the shoot's current image")
	flags.StringVar(&o.sha256, "executable-sha256", "", "the SHA-256 that --executable must have")
	flags.DurationVar(&o.config.Interval.Duration, "interval", time.Minute, "time between two looks at the shoot")
	flags.DurationVar(&o.config.Probation.Duration, "probation", 30*time.Second, "how long a new executable must stay up")
	command.MarkFlagsRequiredTogether("executable", "executable-sha256")
}

// complete refuses wrong usage, and makes paths absolute, because a service starts in another directory.
func (o *installOptions) complete() error {
	o.config.Node, o.sha256 = strings.ToLower(o.config.Node), strings.ToLower(strings.TrimSpace(o.sha256))
	sum, hexErr := hex.DecodeString(o.sha256)

	switch {
	case o.config.Kubeconfig == "":
		return errors.New("--kubeconfig: give the path of the kubelet's kubeconfig")
	case o.config.Node != "" && len(validation.IsDNS1123Subdomain(o.config.Node)) > 0:
		return fmt.Errorf("--node-name: %q is not a valid name of a Node", o.config.Node)
	case o.executable != "" && (hexErr != nil || len(sum) != 32):
		return errors.New("--executable-sha256: give 64 hexadecimal digits, as Get-FileHash prints them")
	case o.config.Interval.Duration <= 0 || o.config.Interval.Duration > time.Hour:
		return errors.New("--interval: give a positive time of at most 1h, so that the token is renewed in time")
	case o.config.Probation.Duration <= 0 || o.config.Probation.Duration > time.Hour:
		return errors.New("--probation: give a positive time of at most 1h")
	}

	for _, path := range []*string{&o.config.Kubeconfig, &o.config.Registry.CAFile, &o.config.Registry.AuthFile} {
		if *path == "" {
			continue
		}
		absolute, err := filepath.Abs(*path)
		if err != nil {
			return err
		}
		*path = absolute
	}
	return nil
}
