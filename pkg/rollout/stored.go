package rollout

import (
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
)

const (
	// ConfigMapName is the name of the Verdicts' ConfigMap in the extension's namespace.
	ConfigMapName = "azure-cloud-provider-rollout"
	// Label marks that ConfigMap with the value "true", so that it can be found without knowing its namespace.
	Label = shootv1alpha1.GroupName + "/rollout"

	// dataKey is the same in every format, so that an earlier release refuses a later format and does not overwrite it.
	dataKey       = "ledger.json"
	formatVersion = 2
)

// Read returns the Verdicts in a ConfigMap. It converts an earlier format to the present one.
func Read(configMap *corev1.ConfigMap) (*Verdicts, error) {
	verdicts, err := parse([]byte(configMap.Data[dataKey]))
	if err != nil {
		return nil, fmt.Errorf("ConfigMap %s/%s holds no verdicts that this release can read: %w. Delete it to start afresh", configMap.Namespace, configMap.Name, err)
	}
	return verdicts, nil
}

func parse(data []byte) (*Verdicts, error) {
	var header struct {
		FormatVersion int `json:"formatVersion"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, err
	}
	switch header.FormatVersion {
	case 1:
		return parseFormat1(data)
	case formatVersion:
		verdicts := &Verdicts{}
		return verdicts, json.Unmarshal(data, verdicts)
	default:
		return nil, errors.New("it is incomplete, or from a later release")
	}
}

// ConfigMap returns the ConfigMap that stores the Verdicts.
func (v *Verdicts) ConfigMap(namespace string) *corev1.ConfigMap {
	data, err := json.Marshal(v)
	utilruntime.Must(err) // Strings, numbers and times always marshal.
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ConfigMapName, Labels: map[string]string{Label: "true"}},
		Data:       map[string]string{dataKey: string(data)},
	}
}
