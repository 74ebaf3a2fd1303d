package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	gardencorev1beta1 "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	strictjson "sigs.k8s.io/json"

	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

const (
	fieldCCM     = "cloudControllerManager"
	fieldCNM     = "cloudNodeManager"
	fieldWindows = fieldCNM + ".windows"

	maxVerbosity = 10

	needsMode = "The windows block needs a mode: HostProcess or Service."
)

// settings is a shoot's ShootConfig, and what is wrong with it.
type settings struct {
	ccm     shootv1alpha1.CloudControllerManager
	cnm     shootv1alpha1.CloudNodeManager
	storage shootv1alpha1.Storage
	tags    map[string]string

	// path is the field path of the ShootConfig inside the Shoot.
	path string
	// Problems with the windows block are kept separately, because they must not block the rest of the shoot.
	problems, windowsProblems refusal.Problems
	// ineffective holds a warning for each setting that has no effect. These are not refused, because shoots run well with them.
	ineffective []string
}

// Entry finds this extension's entry in a Shoot. It returns nil if there is none, or if it is disabled.
func Entry(shoot *gardencorev1beta1.Shoot) (index int, entry *gardencorev1beta1.Extension) {
	for i, extension := range shoot.Spec.Extensions {
		if extension.Type == shootv1alpha1.ExtensionType && !ptr.Deref(extension.Disabled, false) {
			return i, &shoot.Spec.Extensions[i]
		}
	}
	return 0, nil
}

func readSettings(shoot *gardencorev1beta1.Shoot) *settings {
	index, entry := Entry(shoot)
	if entry == nil {
		return &settings{ineffective: misspeltEntries(shoot)}
	}
	if entry.ProviderConfig == nil || len(entry.ProviderConfig.Raw) == 0 {
		return &settings{}
	}
	s := &settings{path: fmt.Sprintf("spec.extensions[%d].providerConfig", index)}

	// The windows block is decoded separately, or a wrong value in it would hide the mistakes in other fields.
	var config *struct {
		shootv1alpha1.ShootConfig
		CloudNodeManager struct {
			shootv1alpha1.CloudNodeManager
			Windows json.RawMessage `json:"windows"`
		} `json:"cloudNodeManager"`
	}
	s.decode("", entry.ProviderConfig.Raw, &config)
	if config == nil {
		return s
	}
	s.ccm = ptr.Deref(config.CloudControllerManager, s.ccm)
	s.storage, s.tags = ptr.Deref(config.Storage, s.storage), config.Tags
	s.cnm = config.CloudNodeManager.CloudNodeManager
	if windows := config.CloudNodeManager.Windows; windows != nil {
		s.decode(fieldWindows+".", windows, &s.cnm.Windows)
		s.checkEmptyValues(windows)
	}

	if config.APIVersion != shootv1alpha1.APIVersion {
		s.refuse("apiVersion", "%q is not known. Write %s.", config.APIVersion, shootv1alpha1.APIVersion)
	}
	if config.Kind != shootv1alpha1.KindShootConfig {
		s.refuse("kind", "%q is not known. Write %s.", config.Kind, shootv1alpha1.KindShootConfig)
	}
	s.checkVerbosity(fieldCCM, s.ccm.Verbosity)
	s.checkVerbosity(fieldCNM, s.cnm.Verbosity)
	s.checkTags()
	return s
}

// misspeltEntries returns a warning for each entry that seems meant for this extension, because its type is similar or its config
// has this extension's apiVersion.
func misspeltEntries(shoot *gardencorev1beta1.Shoot) (ineffective []string) {
	for i, extension := range shoot.Spec.Extensions {
		var config metav1.TypeMeta
		_ = decode(extension.ProviderConfig, &config, refusal.Settings, "") // Another extension's config may have any shape.
		_, near := yamlfile.Suggest(extension.Type, []string{shootv1alpha1.ExtensionType})
		if (near || config.APIVersion == shootv1alpha1.APIVersion) && !ptr.Deref(extension.Disabled, false) {
			ineffective = append(ineffective, fmt.Sprintf("spec.extensions[%d].type: %q is not this extension, so the entry has no effect here. Did you mean %q?",
				i, extension.Type, shootv1alpha1.ExtensionType))
		}
	}
	return ineffective
}

// checkEmptyValues warns of a key without a value in the windows block, because such a key counts as absent.
func (s *settings) checkEmptyValues(windows json.RawMessage) {
	var block *struct {
		Nodes json.RawMessage `json:"nodes"`
	}
	switch err := json.Unmarshal(windows, &block); {
	case err != nil:
	case block == nil:
		s.ineffective = append(s.ineffective, s.field(fieldWindows)+": is empty, so Windows is off. "+needsMode)
	case string(block.Nodes) == "null" && s.cnm.Windows != nil && s.cnm.Windows.Mode == shootv1alpha1.WindowsModeService:
		s.ineffective = append(s.ineffective, s.field(fieldWindows+".nodes")+
			": is empty, so only the hosts that `ccmctl windows join` admits are allowed. Name some Nodes, or remove the field.")
	}
}

func (s *settings) decode(prefix string, data []byte, into any) {
	strictErrors, err := strictjson.UnmarshalStrict(data, into)
	if err != nil {
		s.refuseValue(prefix, err)
	}
	for _, strictError := range strictErrors {
		s.refuseKey(prefix, strictError)
	}
}

func (s *settings) field(name string) string {
	return strings.TrimSuffix(s.path+"."+name, ".")
}

// refuse records a problem with a field of the ShootConfig.
func (s *settings) refuse(field, format string, args ...any) {
	if field == fieldWindows || strings.HasPrefix(field, fieldWindows+".") {
		s.windowsProblems.Add(refusal.Windows, s.field(field), format, args...)
	} else {
		s.problems.Add(refusal.Settings, s.field(field), format, args...)
	}
}

func (s *settings) refuseValue(prefix string, err error) {
	wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		s.refuse(prefix, "is not valid JSON: %v.", err)
		return
	}
	want := map[reflect.Kind]string{
		reflect.Bool:   "true or false",
		reflect.Int32:  "a whole number",
		reflect.Map:    "a block of keys and values",
		reflect.Slice:  "a list",
		reflect.String: "a string",
		reflect.Struct: "a block of settings",
	}
	// The decoder's path also names embedded types, which unlike keys start with a capital.
	keys := slices.DeleteFunc(strings.Split(wrongType.Field, "."), func(key string) bool { return key != "" && unicode.IsUpper(rune(key[0])) })
	s.refuse(prefix+strings.Join(keys, "."), "has the wrong type (%s). Write %s.", wrongType.Value, want[wrongType.Type.Kind()])
}

// knownKeys lists the keys of each block, for the remedy.
var knownKeys = addKeys(map[string][]string{}, "", reflect.TypeFor[shootv1alpha1.ShootConfig]())

func addKeys(known map[string][]string, block string, t reflect.Type) map[string][]string {
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous {
			addKeys(known, block, field.Type)
			continue
		}
		known[block] = append(known[block], key)
		if field.Type.Kind() == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct {
			addKeys(known, strings.TrimPrefix(block+"."+key, "."), field.Type.Elem())
		}
	}
	return known
}

func (s *settings) refuseKey(prefix string, err error) {
	field := prefix + err.(strictjson.FieldError).FieldPath() //nolint:errorlint // UnmarshalStrict returns these unwrapped.
	if strings.HasPrefix(err.Error(), "duplicate") {
		s.refuse(field, "is set twice. Remove one.")
		return
	}
	block, key := "", field
	if dot := strings.LastIndex(field, "."); dot >= 0 && knownKeys[field[:dot]] != nil {
		block, key = field[:dot], field[dot+1:]
	}
	if suggestion, ok := yamlfile.Suggest(key, knownKeys[block]); ok {
		s.refuse(field, "unknown field. Did you mean %q?", suggestion)
	} else {
		s.refuse(field, "unknown field. Remove it; the fields here are %s.", strings.Join(knownKeys[block], ", "))
	}
}

func (s *settings) checkVerbosity(block string, verbosity *int32) {
	if verbosity != nil && (*verbosity < 0 || *verbosity > maxVerbosity) {
		s.refuse(block+".verbosity", "%d is out of range. Choose a level from 0 to %d.", *verbosity, maxVerbosity)
	}
}

func (s *settings) nodeNotFoundGracePeriod() time.Duration {
	text := s.ccm.NodeNotFoundGracePeriod
	if text == "" {
		return 0
	}
	period, err := time.ParseDuration(text)
	if err != nil || period < 0 || period%time.Second != 0 {
		s.refuse(fieldCCM+".nodeNotFoundGracePeriod", "%q is not a duration of whole seconds. Write one such as 90s or 5m.", text)
		return 0
	}
	return period
}
