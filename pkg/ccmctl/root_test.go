package ccmctl_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	extension "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider"
)

var _ = Describe("The command line", func() {
	DescribeTable("exits 2 on wrong usage, with nothing on stdout", func(args, want string) {
		Expect(ccmctl(strings.Fields(args)...)).To(And(
			HaveField("Code", 2), HaveField("Stdout", ""), HaveField("Stderr", And(ContainSubstring(want), ContainSubstring("--help"))),
		))
	},
		Entry(nil, "", "ccmctl needs a command"),
		Entry(nil, "images", "Available Commands"),
		Entry(nil, "imgaes", `Did you mean "images"?`),
		Entry(nil, "images matirx", `Did you mean "matrix"?`),
		Entry(nil, "images matirx -o json", `Did you mean "matrix"?`),
		Entry(nil, "help nonsense", `unknown command "nonsense"`),
		Entry(nil, "help images matirx", `Did you mean "matrix"?`),
		Entry(nil, "completion tcsh", `unknown command "tcsh"`),
		Entry(nil, "version --verbose", "unknown flag: --verbose"),
		Entry(nil, "version -o xml", "use one of: text, json, yaml"),
		Entry(nil, "images explain", "name one Kubernetes version"),
		Entry(nil, "images explain latest", "is not a Kubernetes version"),
		Entry(nil, "images lint a.yaml --overwrite b.yaml", "either as an argument or with --overwrite"),
		Entry(nil, "images diff", "nothing to compare"),
		Entry(nil, "windows join", "accepts 1 arg"),
		Entry(nil, "windows join win-1 --ttl 25h", "--ttl: 25h0m0s is out of range"),
	)

	It("gives help on a command", func() {
		Expect(ccmctl("help")).To(HaveField("Code", 0))
		Expect(ccmctl("help", "images", "list")).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring("--mirror"))))
	})

	It("prints its version", func() {
		Expect(ccmctl("version")).To(Equal(outcome{Stdout: extension.Version() + "\n"}))
		Expect(ccmctl("--version")).To(Equal(ccmctl("version")))
		Expect(ccmctl("version", "-o", "json").Stdout).To(MatchJSON(`{"version": "` + extension.Version() + `"}`))
		Expect(ccmctl("version", "-o", "yaml").Stdout).To(Equal("version: " + extension.Version() + "\n"))
	})

	completions := func(args ...string) (words []string) {
		for _, line := range ccmctl(append([]string{"__completeNoDesc"}, args...)...).lines() {
			if !strings.HasPrefix(line, ":") {
				words = append(words, line)
			}
		}
		return words
	}

	It("gives every command examples and -o json", func() {
		commands := [][]string{}
		for _, group := range []string{"images", "windows"} {
			for _, name := range completions(group, "") {
				commands = append(commands, []string{group, name})
			}
		}
		for _, name := range completions("") {
			if name != "images" && name != "windows" && name != "help" && name != "completion" {
				commands = append(commands, []string{name})
			}
		}
		Expect(commands).To(ContainElements([]string{"images", "verify"}, []string{"version"}))
		for _, command := range commands {
			Expect(ccmctl(append(command, "--help")...)).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring("Examples:"))))
			Expect(completions(append(command, "-o", "")...)).To(ContainElement("json"), "%s", command)
		}
	})

	It("completes in the common shells", func() {
		for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
			Expect(ccmctl("completion", shell)).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring("__complete"))))
		}
		Expect(completions("images", "explain", "")).To(ContainElements("1.21", "1.30"))
	})
})
