package yamlfile

import (
	"regexp"
	"strconv"
)

const syntaxRemedy = "Check that the file is whole and in UTF-8, remove any Markdown fence, indent with plain spaces, " +
	"and put a value in quotes if it starts with a sign, as in '>= 1.34'"

// parserError matches the errors of the YAML parser itself. The library's others may quote a value.
var parserError = regexp.MustCompile(`^yaml: line (\d+): (.*)$`)

// syntaxProblem returns what may be shown of a YAML library's error. The line is 0 if that is nothing.
func syntaxProblem(err error) (line int, problem string) {
	match := parserError.FindStringSubmatch(err.Error())
	if match == nil {
		return 0, ""
	}
	line, _ = strconv.Atoi(match[1]) // The pattern allows only digits.
	return line, match[2]
}
