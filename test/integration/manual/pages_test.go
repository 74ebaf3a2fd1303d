package manual_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

const (
	prompt    = "$ "
	azureMark = "This example needs Azure"
)

// block is a fenced code block of a page.
type block struct {
	page     string
	line     int
	language string
	lines    []string
	// introduction is the paragraph before the block, on one line.
	introduction string
}

func (b block) String() string { return fmt.Sprintf("%s:%d", b.page, b.line) }

func (b block) isConsole() bool { return b.language == "console" }

func (b block) needsAzure() bool { return strings.Contains(b.introduction, azureMark) }

// pagesOfManual returns the text of each page by its path in the project.
func pagesOfManual() map[string]string {
	project := os.DirFS(Must(sandbox.Root()))
	pages := map[string]string{"README.md": string(Must(fs.ReadFile(project, "README.md")))}
	Expect(fs.WalkDir(project, "docs", func(file string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(file) == ".md" {
			pages[file] = string(Must(fs.ReadFile(project, file)))
		}
		return err
	})).To(Succeed())
	return pages
}

func blocksOfManual() (blocks []block) {
	pages := pagesOfManual()
	for _, page := range slices.Sorted(maps.Keys(pages)) {
		blocks = append(blocks, blocksIn(page, pages[page])...)
	}
	return blocks
}

// openingFence also matches in a list or a quotation. Its groups are the margin, the fence and the language.
var openingFence = regexp.MustCompile("^([\\s>]*(?:[-*] +|\\d+\\. +)?)(`{3,}|~{3,})\\s*([\\w-]*)[^`]*$")

func blocksIn(page, text string) (blocks []block) {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	endOfLastBlock := 0
	for i := 0; i < len(lines); i++ {
		match := openingFence.FindStringSubmatch(lines[i])
		if match == nil {
			continue
		}
		margin, fence := len(match[1]), match[2]
		b := block{page: page, line: i + 1, language: strings.ToLower(match[3]), introduction: lastParagraph(lines[endOfLastBlock:i])}
		for i++; i < len(lines) && !strings.HasPrefix(strings.TrimLeft(lines[i], " \t>"), fence); i++ {
			b.lines = append(b.lines, lines[i][min(margin, len(lines[i])):])
		}
		blocks, endOfLastBlock = append(blocks, b), i+1
	}
	return blocks
}

func lastParagraph(lines []string) string {
	paragraphs := strings.Split(strings.TrimSpace(strings.Join(lines, "\n")), "\n\n")
	return strings.Join(strings.Fields(paragraphs[len(paragraphs)-1]), " ")
}

// promptsOutsideConsoleBlocks returns the lines of a page that look like an example, but would not be run.
func promptsOutsideConsoleBlocks(page, text string) (stray []string) {
	blocks := blocksIn(page, text)
	for i, line := range strings.Split(text, "\n") {
		inConsole := slices.ContainsFunc(blocks, func(b block) bool { return b.isConsole() && b.line <= i && i < b.line+len(b.lines) })
		if !inConsole && strings.HasPrefix(strings.TrimLeft(line, " \t>"), prompt) {
			stray = append(stray, fmt.Sprintf("%s:%d", page, i+1))
		}
	}
	return stray
}

var _ = Describe("Reading a page", func() {
	DescribeTable("finds a console block", func(text string) {
		blocks := blocksIn("page.md", strings.ReplaceAll(text, "'", "`"))

		Expect(blocks).To(HaveLen(1))
		Expect(blocks[0].isConsole()).To(BeTrue())
		Expect(blocks[0].lines).To(Equal([]string{"$ a", "  b"}))
	},
		Entry("at the margin", "'''console\n$ a\n  b\n'''\n"),
		Entry("in a step", "1. Run:\n\n   '''console\n   $ a\n     b\n   '''\n"),
		Entry("that is a step", "1. '''console\n   $ a\n     b\n   '''\n"),
		Entry("in a quotation", "> '''console\n> $ a\n>   b\n> '''\n"),
		Entry("with tildes and a title", "~~~~ Console title=a\n$ a\n  b\n~~~~\n"),
		Entry("with Windows line ends", "'''console\r\n$ a\r\n  b\r\n'''\r\n"),
	)

	It("applies the mark for Azure to the next block alone", func() {
		blocks := blocksIn("page.md", "This example\nneeds Azure:\n\n~~~console\n$ a\n~~~\n~~~console\n$ b\n~~~\n")

		Expect(blocks).To(HaveLen(2))
		Expect(blocks[0].needsAzure()).To(BeTrue())
		Expect(blocks[1].needsAzure()).To(BeFalse())
	})

	It("reports a prompt in any other kind of block", func() {
		text := "~~~console\n$ a\n~~~\n~~~text\n$ b\n~~~\n\n    $ c\n"

		Expect(promptsOutsideConsoleBlocks("page.md", text)).To(Equal([]string{"page.md:5", "page.md:8"}))
	})
})
