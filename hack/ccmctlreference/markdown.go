package main

import (
	"regexp"
	"strings"
)

func anchor(heading string) string {
	return strings.ReplaceAll(heading, " ", "-")
}

// unindent removes the two spaces that start each line of an example in the help.
func unindent(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "  "), "\n  ", "\n")
}

// paragraphs turns a help text into Markdown. An indented paragraph is a table, whose layout a code block keeps.
func paragraphs(help string) string {
	all := strings.Split(help, "\n\n")
	for i, paragraph := range all {
		if strings.HasPrefix(paragraph, "  ") {
			all[i] = "```text\n" + unindent(paragraph) + "\n```"
		} else {
			all[i] = markCode(paragraph)
		}
	}
	return strings.Join(all, "\n\n")
}

// code matches a quoted command or word, a flag, a variable, or a path in the home folder.
var code = regexp.MustCompile(`"(?P<quoted>[a-z][^"]*)"|(?P<before>^|[\s(])(?P<word>--?[a-z][\w-]*|\$[A-Z_]+|~/[\w./]*\w)`)

// markCode also keeps Markdown from taking $ and ~ for formatting.
func markCode(text string) string {
	return code.ReplaceAllString(text, "${before}`${quoted}${word}`")
}
