package manual_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// delegation names a console block that another suite checks, because that suite has the servers for it.
type delegation struct {
	page, command string
	// spec is the text of a spec in file, under test/integration.
	file, spec string
}

var delegated = []delegation{
	{"docs/usage/doctor.md", "ccmctl doctor --kubeconfig shoot.kubeconfig", "doctor/findings_test.go", "a containerd that is too old, as the manual shows"},
	{"docs/usage/settings.md", "kubectl apply -f shoot.yaml", "admission/manual_test.go", "answers the examples of docs/usage/settings.md as the page says"},
}

func (d delegation) covers(b block) bool {
	steps := b.steps()
	return b.page == d.page && len(steps) == 1 && steps[0].command == d.command
}

func consoleBlocks() []block {
	return slices.DeleteFunc(blocksOfManual(), func(b block) bool { return !b.isConsole() })
}

var sb *sandbox.Sandbox

var _ = LogFailures(&sb)

var _ = Describe("The console block at", Ordered, ContinueOnFailure, func() {
	var t *terminal

	BeforeAll(func(ctx context.Context) {
		sb = New()
		registry := startRegistry()
		t = newTerminal(ctx, registry, startSeeds(ctx, registry))
	})

	for _, b := range consoleBlocks() {
		if b.needsAzure() || slices.ContainsFunc(delegated, func(d delegation) bool { return d.covers(b) }) {
			continue
		}
		It(b.String()+" does what it shows", func(ctx context.Context) {
			folder := t.newFolder()
			for _, s := range b.steps() {
				output, code := t.run(ctx, folder, s.command)
				GinkgoWriter.Printf("%s%s\n%s", prompt, s.command, output)

				Expect(s.isShownIn(output)).To(BeTrue(), "%s shows other output than the above for: %s", b, s.command)
				Expect(code).To(Equal(s.exitCode()), "the exit code of: %s", s.command)
			}
		})
	}
})

var _ = Describe("No example escapes:", func() {
	It("every prompt is in a console block", func() {
		for page, text := range pagesOfManual() {
			Expect(promptsOutsideConsoleBlocks(page, text)).To(BeEmpty())
		}
	})

	It("each delegation covers one block, and names a spec that exists", func() {
		for _, d := range delegated {
			Expect(consoleBlocks()).To(ContainElement(Satisfy(d.covers), new(block)), "%s: %s", d.page, d.command)
			Expect(os.ReadFile(filepath.Join("..", d.file))).To(ContainSubstring("It(%q", d.spec))
		}
	})
})
