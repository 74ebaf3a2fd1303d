package yamlfile

import (
	"strings"
)

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Suggest returns the known word that a word is a near miss of: it differs in case or separators, or by a typo
// (two in a long word).
func Suggest(word string, known []string) (string, bool) {
	const longWord = 8

	fold := func(word string) string { return separators.Replace(strings.ToLower(word)) }
	folded := fold(word)

	var best string
	var fewest int
	for _, candidate := range known {
		target, allowed := fold(candidate), 1
		if len(target) >= longWord {
			allowed = 2
		}
		if len(folded) > len(target)+allowed {
			continue
		}
		if count := typos(folded, target); count <= allowed && (best == "" || count < fewest) {
			best, fewest = candidate, count
		}
	}
	return best, best != ""
}

// typos counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
func typos(a, b string) int {
	counts := make([][]int, len(a)+1)
	for i := range counts {
		counts[i] = make([]int, len(b)+1)
		for j := range counts[i] {
			if i == 0 || j == 0 {
				counts[i][j] = i + j
				continue
			}
			substitution := counts[i-1][j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			counts[i][j] = min(substitution, counts[i-1][j]+1, counts[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				counts[i][j] = min(counts[i][j], counts[i-2][j-2]+1)
			}
		}
	}
	return counts[len(a)][len(b)]
}
