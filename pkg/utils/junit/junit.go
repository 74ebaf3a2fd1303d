// Package junit writes results as JUnit XML, which CI systems show.
package junit

import (
	"encoding/xml"
	"os"
)

// Suite is a group of tests.
type Suite struct {
	Name string
	// Properties say what was tested.
	Properties []Property
	Tests      []Test
}

// Property is a fact about a Suite.
type Property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Test has passed unless it has a Failure.
type Test struct {
	Name    string   `xml:"name,attr"`
	Failure *Failure `xml:"failure"`
	Output  string   `xml:"system-out,omitempty"`
}

// Failure says why a Test has failed.
type Failure struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
}

type suitesElement struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []suiteElement `xml:"testsuite"`
}

type suiteElement struct {
	counts
	Properties []Property    `xml:"properties>property"`
	Cases      []testElement `xml:"testcase"`
}

type testElement struct {
	Test
	Class string `xml:"classname,attr"`
}

// Write writes the suites to a file, under a common name.
func Write(path, name string, suites []Suite) error {
	all := suitesElement{counts: counts{Name: name}}
	for _, suite := range suites {
		element := suiteElement{counts: counts{Name: suite.Name, Tests: len(suite.Tests)}, Properties: suite.Properties}
		for _, test := range suite.Tests {
			element.Cases = append(element.Cases, testElement{test, suite.Name})
			if test.Failure != nil {
				element.Failures++
			}
		}
		all.Tests += len(suite.Tests)
		all.Failures += element.Failures
		all.Suites = append(all.Suites, element)
	}

	data, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(xml.Header+string(data)+"\n"), 0o644)
}
