package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	fieldTags = "tags"

	// maxTags leaves five of Azure's 50 to the cloud-controller-manager and to provider-azure.
	maxTags            = 45
	maxTagKeyLength    = 512
	maxTagValueLength  = 256
	forbiddenInTagKeys = `<>%&\?/`
)

// Azure compares keys without regard to case, so these are in lower case.
var (
	azuresTagPrefixes = []string{"azure", "microsoft", "windows"}

	// The cloud-controller-manager and provider-azure use these keys to find the resources that they may change and delete.
	controllersTagPrefixes = []string{"k8s-azure-", "kubernetes.io-", "kubernetesnodecidrmask", "machineset.azure.extensions.gardener.cloud"}
	controllersTagKeys     = []string{"service", "kubernetes-cluster-name", "kubernetes-dns-label-service", "managed-by-gardener", "gardener-shoot-name"}
)

// checkTags refuses invalid tags, because Azure would otherwise reject every change to a load balancer.
func (s *settings) checkTags() {
	if len(s.tags) > maxTags {
		s.refuse(fieldTags, "has %d tags, and Azure leaves room for %d. Remove some.", len(s.tags), maxTags)
		return
	}
	spellings := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(s.tags)) {
		field, folded := fmt.Sprintf("%s[%q]", fieldTags, key), strings.ToLower(key)
		if other, taken := spellings[folded]; taken {
			s.refuse(field, "is the same key as %q to Azure, which ignores case. Remove one.", other)
		} else if problem := cmp.Or(problemOfTagKey(folded), problemOfTagValue(s.tags[key])); problem != "" {
			s.refuse(field, "%s", problem)
		}
		spellings[folded] = key
	}
}

func problemOfTagKey(key string) string {
	begins := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	// A quotation mark counts twice. It is escaped in the cloud config, whose parser also limits the length of a key.
	length := utf8.RuneCountInString(key) + strings.Count(key, `"`)
	switch {
	case length == 0 || length > maxTagKeyLength:
		return fmt.Sprintf("the key must have 1 to %d characters. Change it.", maxTagKeyLength)
	case strings.ContainsAny(key, forbiddenInTagKeys):
		return "Azure allows none of " + forbiddenInTagKeys + " in a key. Use a hyphen or a dot instead."
	case !isPlainText(key):
		return "the key has a space at one end, or a character that cannot be printed. Remove that."
	case slices.ContainsFunc(azuresTagPrefixes, begins):
		return "Azure reserves the keys that begin with " + strings.Join(azuresTagPrefixes, ", ") + ". Choose another key."
	case slices.ContainsFunc(controllersTagPrefixes, begins) || slices.Contains(controllersTagKeys, key):
		return "the cloud-controller-manager or provider-azure finds its own resources by this key. Choose another one."
	default:
		return ""
	}
}

func problemOfTagValue(value string) string {
	switch {
	case utf8.RuneCountInString(value) > maxTagValueLength:
		return fmt.Sprintf("the value has more than Azure's %d characters. Shorten it.", maxTagValueLength)
	case !isPlainText(value):
		return "the value has a space at one end, or a character that cannot be printed. Remove that."
	case strings.EqualFold(value, "null"):
		return "Azure reserves the value null. Write another one, or an empty one."
	default:
		return ""
	}
}

// isPlainText reports whether text reaches Azure as it was written. It must be printable and have no space at either end, which
// the cloud-controller-manager would trim.
func isPlainText(text string) bool {
	return text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
