package manual_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl"
)

var shellLanguages = []string{"sh", "bash", "shell", "powershell"}

var (
	comment             = regexp.MustCompile(`(?m)(^|\s)#.*`)
	processSubstitution = regexp.MustCompile(`<\(([^)]*)\)`)
	commandEnd          = regexp.MustCompile(`[\n|;&()]|\d?>|<`)
	// ccmctlCall allows for variables and a folder before the program's name.
	ccmctlCall = regexp.MustCompile(`^\s*(?:\w+=\S* +)*(?:\S*[/\\])?ccmctl(?:\.exe)?( .*)$`)
)

// callsOfCcmctl returns the arguments of each call of ccmctl in a script.
func callsOfCcmctl(script string) (calls [][]string) {
	script = strings.ReplaceAll(comment.ReplaceAllString(script, ""), "\\\n", " ")
	for _, inner := range processSubstitution.FindAllStringSubmatch(script, -1) {
		calls = append(calls, callsOfCcmctl(inner[1])...)
	}
	script = processSubstitution.ReplaceAllString(script, "FILE")
	for _, command := range commandEnd.Split(script, -1) {
		if match := ccmctlCall.FindStringSubmatch(command); match != nil {
			calls = append(calls, strings.Fields(match[1]))
		}
	}
	return calls
}

// parse does all that ccmctl does with its arguments before it runs a command.
func parse(args []string) error {
	root := ccmctl.NewCommand()
	root.InitDefaultCompletionCmd()
	command, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	if command.Flags().Changed("help") || command.Flags().Changed("version") {
		return nil
	}
	if !command.Runnable() {
		return fmt.Errorf("%s needs one of its commands, and got %q", command.CommandPath(), command.Flags().Args())
	}
	return errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateRequiredFlags(), command.ValidateFlagGroups())
}

// script returns the commands of a block, or nothing if it holds something else.
func (b block) script() string {
	if slices.Contains(shellLanguages, b.language) {
		return strings.Join(b.lines, "\n")
	}
	var commands []string
	if b.isConsole() {
		for _, s := range b.steps() {
			commands = append(commands, s.command)
		}
	}
	return strings.Join(commands, "\n")
}

var _ = Describe("A call of ccmctl", func() {
	for _, b := range blocksOfManual() {
		for _, args := range callsOfCcmctl(b.script()) {
			It(fmt.Sprintf("at %s names a command and flags that exist: %s", b, args), func() {
				Expect(parse(args)).To(Succeed())
			})
		}
	}

	DescribeTable("is found", func(script string, want ...string) {
		var found []string
		for _, args := range callsOfCcmctl(script) {
			found = append(found, strings.Join(args, " "))
		}
		Expect(found).To(ConsistOf(want))
	},
		Entry("with a path and a comment", "bin/ccmctl a --b  # ccmctl c", "a --b"),
		Entry("on both sides of a pipe", "ccmctl a | X=1 ccmctl b -f - 2>/dev/null", "a", "b -f -"),
		Entry("over two lines", "ccmctl a \\\n  --b >c", "a --b"),
		Entry("in and around a substitution", "ccmctl a <(ccmctl b) --c", "b", "a FILE --c"),
		Entry("only where a command starts", "go test ./pkg/ccmctl -run X"),
	)

	DescribeTable("is refused", func(args, message string) {
		Expect(parse(strings.Fields(args))).To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "stats", "unknown command"),
		Entry(nil, "images chek", "needs one of its commands"),
		Entry(nil, "status --seed eu1", "unknown flag"),
		Entry(nil, "windows join", "accepts 1 arg"),
		Entry(nil, "qualify --values a --config b", "none of the others"),
	)
})
