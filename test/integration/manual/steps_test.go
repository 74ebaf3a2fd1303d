package manual_test

import (
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const wildcard = "…"

// step is one command of a console block, with what the page shows of its output.
type step struct {
	command string
	shown   []string
}

func (b block) steps() (steps []step) {
	GinkgoHelper()
	Expect(b.lines).To(ContainElement(HavePrefix(prompt)), "%s has no command. Use a text block for output alone", b)
	Expect(b.lines[0]).To(HavePrefix(prompt), "%s must start with a command", b)
	for _, line := range b.lines {
		last := len(steps) - 1
		switch {
		case strings.HasPrefix(line, prompt):
			steps = append(steps, step{command: strings.TrimPrefix(line, prompt)})
		case strings.HasSuffix(steps[last].command, `\`), strings.HasSuffix(steps[last].command, "|"):
			steps[last].command += "\n" + line
		default:
			steps[last].shown = append(steps[last].shown, line)
		}
	}
	return steps
}

// exitCode follows from the output, because ccmctl ends each refusal and each list of findings with an error.
func (s step) exitCode() int {
	if slices.ContainsFunc(s.shown, func(line string) bool { return strings.HasPrefix(line, "Error: ") }) {
		return 1
	}
	return 0
}

// isShownIn reports whether the output has the lines that the page shows, one after the other.
func (s step) isShownIn(output string) bool {
	pattern := "(?m)^"
	for _, line := range s.shown {
		if strings.TrimSpace(line) == wildcard {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(withoutPadding(line)), wildcard, ".*") + `\n`
		}
	}
	return regexp.MustCompile(pattern).MatchString(withoutPadding(output) + "\n")
}

var (
	padding        = regexp.MustCompile(`(\S) +`)
	trailingSpaces = regexp.MustCompile(`(?m) +$`)
)

// withoutPadding keeps the indentation. The widths of a table's columns depend on rows that a page leaves out.
func withoutPadding(text string) string {
	return trailingSpaces.ReplaceAllString(padding.ReplaceAllString(text, "$1 "), "")
}

var _ = Describe("A step of a console block", func() {
	It("ends at the next prompt, and its command may go on in the next line", func() {
		b := block{lines: []string{`$ a \`, "  b", "$ c", "Error: d"}}

		Expect(b.steps()).To(Equal([]step{{command: "a \\\n  b"}, {command: "c", shown: []string{"Error: d"}}}))
		Expect(b.steps()[0].exitCode()).To(Equal(0))
		Expect(b.steps()[1].exitCode()).To(Equal(1))
	})

	DescribeTable("is compared with the output", func(shown string, matches bool) {
		const output = "NAME    TAG  \nfirst   v1.2\n  second\n\nlast\n"

		Expect(step{shown: strings.Split(shown, "\n")}.isShownIn(output)).To(Equal(matches))
	},
		Entry("with other widths of columns", "NAME  TAG\nfirst v1.2", true),
		Entry("with an empty line", "  second\n\nlast", true),
		Entry("with a wildcard in a line", "first …2", true),
		Entry("with a wildcard for lines", "NAME TAG\n  …\nlast", true),
		Entry("with other text", "first v1.3", false),
		Entry("with a dot for any sign", "first v...", false),
		Entry("with part of a line", "first", false),
		Entry("with another indentation", "second", false),
		Entry("with a line left out", "NAME TAG\nlast", false),
		Entry("in another order", "last\n…\nNAME TAG", false),
		Entry("with a wildcard that spans lines", "NAME…last", false),
	)
})
