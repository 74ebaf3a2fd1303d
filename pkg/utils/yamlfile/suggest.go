package yamlfile

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Suggest returns the known word that a word is a near miss of: it differs in case or separators, or by a typo
// (two in a long word).
func Suggest(word string, known []string) (best string, ok bool) {
	const longWord = 8

	word = separators.Replace(strings.ToLower(word))
	var fewest int
	for _, candidate := range known {
		target := separators.Replace(strings.ToLower(candidate))
		allowed := min(1+len(target)/longWord, 2)
		if len(word) > len(target)+allowed {
			continue
		}
		if typos := edlib.OSADamerauLevenshteinDistance(word, target); typos <= allowed && (best == "" || typos < fewest) {
			best, fewest = candidate, typos
		}
	}
	return best, best != ""
}

// NearMiss returns an error with a suggestion if an unknown key is a near miss of a known one.
func (d Document) NearMiss(key string, known []string) error {
	if suggestion, ok := Suggest(key, known); ok {
		return d.Errorf(key, "unknown key. Did you mean %q?", suggestion)
	}
	return nil
}

// closest is Suggest for a key that is reported in any case, where a wrong guess costs little. It also allows for
// a word that was left out or added.
func closest(word string, known []string) (best string, ok bool) {
	if best, ok := Suggest(word, known); ok {
		return best, true
	}
	least := float32(0.7)
	for _, candidate := range known {
		if len(word) > 2*len(candidate) {
			continue
		}
		if similarity, err := edlib.StringsSimilarity(word, candidate, edlib.Levenshtein); err == nil && similarity > least {
			best, least = candidate, similarity
		}
	}
	return best, best != ""
}
