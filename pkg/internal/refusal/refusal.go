// Package refusal describes input that no retry can fix.
package refusal

import (
	"errors"
	"fmt"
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
)

// Reasons lists every Reason.
func Reasons() []Reason {
	return []Reason{Settings, Image, Credentials, NoCredentials, Infrastructure, Windows, Takeover}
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

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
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
