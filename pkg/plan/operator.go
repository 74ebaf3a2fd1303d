// Package plan decides what a shoot gets, and refuses what cannot work. Select chooses the releases from the Shoot alone. For
// also reads the ControlPlane and the credentials. The package has no client, no clock and no randomness.
package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	configv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/config/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// Operator is what an operator decided for all shoots of a seed.
type Operator struct {
	Config configv1alpha1.ControllerConfiguration
	Images *images.Vector
	// AddOn leaves the ControlPlane to another extension, so that only the Windows variant is planned.
	AddOn bool
}

// LoadOperator reads the configuration file and the image overwrite. Either path may be empty.
func LoadOperator(configPath, overwritePath string) (Operator, error) {
	config, err := loadConfig(configPath)
	if err != nil {
		return Operator{}, err
	}
	vector, err := images.Load(overwritePath)
	return Operator{Config: config, Images: vector}, err
}

func loadConfig(path string) (config configv1alpha1.ControllerConfiguration, err error) {
	if path == "" {
		return config, nil
	}
	documents, err := yamlfile.ReadSettings(path)
	if err != nil {
		return config, err
	}
	return ReadConfigFile(path, documents)
}

// ReadConfigFile reads the documents of a configuration file. name is the file's name in error messages.
func ReadConfigFile(name string, documents []yamlfile.Document) (config configv1alpha1.ControllerConfiguration, err error) {
	if len(documents) != 1 {
		return config, fmt.Errorf("%s: holds %d documents. Give it exactly one %s", name, len(documents), configv1alpha1.KindControllerConfiguration)
	}
	file := documents[0]
	if file.APIVersion != configv1alpha1.APIVersion || file.Kind != configv1alpha1.KindControllerConfiguration {
		return config, fmt.Errorf("%s: apiVersion and kind must be %s and %s", file.Position(), configv1alpha1.APIVersion, configv1alpha1.KindControllerConfiguration)
	}
	return ReadConfig(file)
}

// ReadConfig reads and checks the fields of a configuration. As in the chart's values, they need no apiVersion and kind.
func ReadConfig(file yamlfile.Document) (config configv1alpha1.ControllerConfiguration, err error) {
	if err := file.DecodeStrict(&config); err != nil {
		return config, err
	}
	// A rollout key without a value would decode like a missing block, which has another soak and other purposes.
	var keys struct {
		Rollout json.RawMessage `json:"rollout"`
	}
	if file.Decode(&keys) == nil && string(keys.Rollout) == "null" {
		return config, fmt.Errorf("%s: rollout: has no value. Write rollout: {} for the defaults, or remove the key", file.PositionOf("rollout"))
	}
	return config, validateConfig(config, file)
}

// executablePattern allows only what is safe on a command line that may pass through cmd.exe.
var executablePattern = regexp.MustCompile(`^(\w[\w.-]*[/\\])*\w[\w.-]*\.exe$`)

func validateConfig(config configv1alpha1.ControllerConfiguration, file yamlfile.Document) error {
	var problems []error
	refuse := func(key, rest, format string, args ...any) {
		problems = append(problems, fmt.Errorf("%s: %s%s: %s", file.PositionOf(key), key, rest, fmt.Sprintf(format, args...)))
	}

	if config.OutOfTreeSince != "" {
		if since, err := release.ParseKubernetes(config.OutOfTreeSince); err != nil || since.Patch != 0 || since.Minor < release.Oldest {
			refuse("outOfTreeSince", "", "%q is not a Kubernetes minor from %s on. Write one such as \"%[2]s\".", config.OutOfTreeSince, release.Oldest)
		}
	}
	for i, tag := range config.PinnableVersions {
		if !isPin(tag) {
			refuse("pinnableVersions", fmt.Sprintf("[%d]", i), "%q is not the tag of a release. Write one such as v1.34.13.", tag)
		}
	}
	if executable := config.Windows.Executable; executable != "" && !executablePattern.MatchString(executable) {
		refuse("windows", ".executable",
			"%q is not a relative path to an .exe, made of letters, digits and \"._-\". Write one such as Windows/System32/cloud-node-manager.exe.", executable)
	}
	if config.ClientConnection.QPS < 0 || config.ClientConnection.Burst < 0 {
		refuse("clientConnection", "", "qps and burst must be positive. Leave them out for the defaults.")
	}
	validateReferences(config.DeniedImages, func(index, problem string) { refuse("deniedImages", index, "%s", problem) })
	if config.Rollout != nil {
		validateRollout(*config.Rollout, func(rest, format string, args ...any) { refuse("rollout", rest, format, args...) })
	}
	return errors.Join(problems...)
}

// ShootPurposes lists every value that a Shoot's spec.purpose can have.
func ShootPurposes() []string {
	return []string{"evaluation", "testing", "development", "production", "infrastructure"}
}

func validateRollout(rollout configv1alpha1.Rollout, refuse func(field, format string, args ...any)) {
	if rollout.Canaries != nil && *rollout.Canaries < 0 {
		refuse(".canaries", "%d is negative. Write a number of shoots such as 3, or 0 to let only approved images move.", *rollout.Canaries)
	}
	purposes := ShootPurposes()
	for i, purpose := range rollout.CanaryPurposes {
		if !slices.Contains(purposes, purpose) {
			refuse(fmt.Sprintf(".canaryPurposes[%d]", i), "%q is not a Shoot's purpose. Write one of %s.", purpose, strings.Join(purposes, ", "))
		}
	}
	if rollout.Deadline != nil && rollout.Deadline.Duration <= 0 {
		refuse(".deadline", "%s is not positive. Write a duration such as 10m.", rollout.Deadline.Duration)
	}
	if rollout.Soak != nil && rollout.Soak.Duration <= 0 {
		refuse(".soak", "%s is not positive. Write a duration such as 24h.", rollout.Soak.Duration)
	}
	validateReferences(rollout.Approved, func(index, problem string) { refuse(".approved"+index, "%s", problem) })
}

func validateReferences(references []string, refuse func(index, problem string)) {
	for i, image := range references {
		// The message does not quote the value, because it may be a URL with a password in it.
		if !imageref.IsWhole(image) {
			refuse(fmt.Sprintf("[%d]", i), "is not a whole image reference. Write it with repository and tag, as ccmctl status shows it.")
		}
	}
}

// pinPattern is stricter than a semantic version, because the text becomes an image tag as it is.
var pinPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]{1,64})?$`)

func isPin(tag string) bool {
	_, err := release.ParseTag(tag)
	return err == nil && pinPattern.MatchString(tag)
}

func (o Operator) keepsInTree(minor release.Minor) bool {
	since, err := release.ParseKubernetes(o.Config.OutOfTreeSince)
	return err == nil && minor < since.Minor
}

// ImageNames lists the images that owner mode needs for a shoot of this minor that has Windows nodes.
func (o Operator) ImageNames(minor release.Minor) []string {
	names := []string{images.CloudControllerManager, images.CloudNodeManager, images.CloudNodeManagerWindows}
	if o.keepsInTree(minor) {
		names = []string{images.CloudControllerManagerInTree}
	}
	if minor >= release.Storage {
		names = append(names, images.StorageNames()...)
	}
	return names
}

func (o Operator) allowsPin(tag string) bool {
	return slices.Contains(o.Config.PinnableVersions, tag)
}

// WindowsExecutable returns the path of the program inside the Windows image, with forward slashes.
func (o Operator) WindowsExecutable() string {
	return strings.ReplaceAll(cmp.Or(o.Config.Windows.Executable, agentapi.DefaultExecutable), `\`, "/")
}
