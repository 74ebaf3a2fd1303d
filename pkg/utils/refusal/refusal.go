// Package refusal describes input that no retry can fix.
package refusal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Reason groups refusals in events, metrics and status.
type Reason string

// The reasons for a refusal.
const (
	Settings       Reason = "InvalidSettings"
	Image          Reason = "NoImage"
	Credentials    Reason = "InvalidCredentials"
	NoCredentials  Reason = "NoCredentials"
	Infrastructure Reason = "InvalidInfrastructure"
	Windows        Reason = "InvalidWindowsSettings"
	Takeover       Reason = "WouldLoseObjects"
	Operator       Reason = "InvalidOperatorConfig"
)

// Reasons lists every Reason.
func Reasons() []Reason {
	return []Reason{Settings, Image, Credentials, NoCredentials, Infrastructure, Windows, Takeover, Operator}
}

// Problem is one thing that is wrong. Detail says what, and what to do. It never holds a credential.
type Problem struct {
	Reason Reason
	Field  string
	Detail string
}

func (p Problem) String() string {
	return p.Field + ": " + p.Detail
}

// Problems collects everything that is wrong with an input, so that one round of edits can fix it all.
type Problems []Problem

// Add records a problem.
func (p *Problems) Add(reason Reason, field, format string, args ...any) {
	*p = append(*p, Problem{Reason: reason, Field: field, Detail: fmt.Sprintf(format, args...)})
}

// Err returns the problems as an error, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	return p
}

// These keep a message small enough for a resource's status, whatever the input.
const (
	maxShown  = 10
	maxLength = 1000
)

// Few returns the first few problems, and one more that counts the rest.
func (p Problems) Few() Problems {
	shown := maxShown
	if len(p) > 0 && p[0].Reason == Takeover {
		shown *= 10 // each names another object, and the operator needs them all
	}
	few := slices.Clone(p[:min(len(p), shown)])
	for i := range few {
		few[i].Field, few[i].Detail = shorten(few[i].Field), shorten(few[i].Detail)
	}
	if len(p) > shown {
		few.Add(p[shown].Reason, shorten(p[shown].Field), "is the first of %d more problems (%d in all).", len(p)-shown, len(p))
	}
	return few
}

// FewWarnings bounds warnings as Few bounds problems.
func FewWarnings(warnings []string) (few []string) {
	for _, warning := range warnings[:min(len(warnings), maxShown)] {
		few = append(few, shorten(warning))
	}
	if len(warnings) > maxShown {
		few = append(few, fmt.Sprintf("%d more warnings are not shown (%d in all).", len(warnings)-maxShown, len(warnings)))
	}
	return few
}

// shorten keeps the end of a text too, where the remedy is.
func shorten(text string) string {
	if len(text) <= maxLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxLength/2]+"..."+text[len(text)-maxLength/2:], "")
}

func (p Problems) Error() string {
	var lines []string
	for _, problem := range p.Few() {
		lines = append(lines, problem.String())
	}
	return strings.Join(lines, "\n")
}

// New returns a refusal with one problem.
func New(reason Reason, field, format string, args ...any) error {
	var problems Problems
	problems.Add(reason, field, format, args...)
	return problems
}

// Of returns the problems behind err. There are none if err is nil, or a failure that a retry may fix.
func Of(err error) Problems {
	problems, _ := errors.AsType[Problems](err)
	return problems
}
