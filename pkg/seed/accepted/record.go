// Package accepted keeps the operator's last accepted files in the seed, so that a mistake in newer ones fails no shoot.
package accepted

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// ConfigMapName is that of the record, in the extension's namespace.
const ConfigMapName = "azure-cloud-provider-accepted"

// The keys of the ConfigMap. Later releases read them, so they must keep their meaning.
const (
	keyVersion   = "version"
	keyChecksum  = "checksum"
	keyVerdict   = "verdict"
	keyProblem   = "problem"
	keyMode      = "mode"
	keyConfig    = "config.yaml"
	keyOverwrite = "overwrite.yaml"
)

// Verdict says what the extension has made of the files that it was given.
type Verdict string

const (
	// Accepted files are in use.
	Accepted Verdict = "Accepted"
	// LastAccepted means that the files are refused, and the last accepted ones are in use.
	LastAccepted Verdict = "LastAccepted"
	// Refused means that the files are refused, and with them every shoot.
	Refused Verdict = "Refused"
)

// Files are the operator's two files, with the mode that they are for. An empty one was not given.
type Files struct {
	Mode      charts.Mode
	Config    string
	Overwrite string
}

// ReadFiles reads the files as they are. Either path may be empty.
func ReadFiles(mode charts.Mode, configPath, overwritePath string) (Files, error) {
	config, configErr := readFile(configPath)
	overwrite, overwriteErr := readFile(overwritePath)
	return Files{Mode: mode, Config: config, Overwrite: overwrite}, errors.Join(configErr, overwriteErr)
}

func readFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	content, err := os.ReadFile(path) // #nosec G304 -- reading the file that the operator names is the purpose.
	return string(content), err
}

// Checksum equals the one that the chart writes on the Deployment, as charts.AnnotationChecksum.
func (f Files) Checksum() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(string(f.Mode)+"\n"+f.Config+"\n"+f.Overwrite)))
}

// operator judges the files by this release's rules.
func (f Files) operator() (plan.Operator, error) {
	const from = ConfigMapName + "/"

	operator := plan.Operator{Images: images.BuiltIn()}
	if f.Config != "" {
		documents, err := yamlfile.ParseSettings(from+keyConfig, []byte(f.Config))
		if err != nil {
			return operator, err
		}
		if operator.Config, err = plan.ReadConfigFile(from+keyConfig, documents); err != nil {
			return operator, err
		}
	}
	if f.Overwrite == "" {
		return operator, nil
	}
	documents, err := yamlfile.ParseSettings(from+keyOverwrite, []byte(f.Overwrite))
	if err != nil {
		return operator, err
	}
	operator.Images, err = images.Read(from+keyOverwrite, documents)
	return operator, err
}

// Record is what the last leader has said about its files.
type Record struct {
	// Version is that of the leader.
	Version string
	// Checksum is that of the files that it was given, which Verdict and Problem are about.
	Checksum string
	Verdict  Verdict
	Problem  string
	// Last holds the files that were accepted last. Its Mode is empty if there are none.
	Last Files
}

// RecordIn reads a record.
func RecordIn(configMap *corev1.ConfigMap) Record {
	return Record{
		Version:  configMap.Data[keyVersion],
		Checksum: configMap.Data[keyChecksum],
		Verdict:  Verdict(configMap.Data[keyVerdict]),
		Problem:  configMap.Data[keyProblem],
		Last: Files{
			Mode:      charts.Mode(configMap.Data[keyMode]),
			Config:    string(configMap.BinaryData[keyConfig]),
			Overwrite: string(configMap.BinaryData[keyOverwrite]),
		},
	}
}

func (r Record) writeTo(configMap *corev1.ConfigMap) {
	configMap.Data = map[string]string{
		keyVersion: r.Version, keyChecksum: r.Checksum, keyVerdict: string(r.Verdict), keyProblem: r.Problem, keyMode: string(r.Last.Mode),
	}
	// A file may be in UTF-16, which Data cannot hold.
	configMap.BinaryData = map[string][]byte{keyConfig: []byte(r.Last.Config), keyOverwrite: []byte(r.Last.Overwrite)}
}
