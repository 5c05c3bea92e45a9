package batch

import (
	"encoding/xml"
	"fmt"
	"strings"

	"assay/plotting"
)

// Describe returns the outcome as text: one line, then each problem.
func (o Outcome) Describe() string {
	line := fmt.Sprintf("%s: %s", o.Path, o.Status)
	switch {
	case o.Status != Passed || o.Compared == nil:
	case *o.Compared == 0:
		line += "; all cells ran, but none shows a verdict to compare"
	case *o.Compared == 1:
		line += "; the verdicts in 1 cell are as stored"
	default:
		line += fmt.Sprintf("; the verdicts in %d cells are as stored", *o.Compared)
	}
	if len(o.Checks) > 0 {
		line += fmt.Sprintf("; %d of %d checks pass", o.passedChecks(), len(o.Checks))
	}
	return plotting.Printable(strings.Join(append([]string{line}, o.allProblems()...), "\n"))
}

func (o Outcome) passedChecks() (count int) {
	for _, check := range o.Checks {
		if check.Problem == "" {
			count++
		}
	}
	return count
}

func (o Outcome) allProblems() []string {
	problems := append([]string{}, o.Problems...)
	for _, check := range o.Checks {
		if check.Problem != "" {
			problems = append(problems, check.Name+": "+check.Problem)
		}
	}
	return problems
}

// CSV returns a row for each notebook, with a column for each of the named checks.
func CSV(outcomes []Outcome, checks []string) []byte {
	table := plotting.Table{Columns: append(append([]string{"notebook", "status", "failed cells", "checks passed"}, checks...), "problems")}
	for _, outcome := range outcomes {
		row := []plotting.Cell{
			plotting.Text(outcome.Path), plotting.Text(string(outcome.Status)),
			plotting.Int(outcome.FailedCells), plotting.Int(outcome.passedChecks()),
		}
		for index := range checks {
			score := 0
			if index < len(outcome.Checks) && outcome.Checks[index].Problem == "" {
				score = 1
			}
			row = append(row, plotting.Int(score))
		}
		table.Add(append(row, plotting.Text(strings.Join(outcome.allProblems(), "\n")))...)
	}
	return table.CSV()
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the XML that CI services read, with a test case for each notebook.
func JUnit(outcomes []Outcome) ([]byte, error) {
	suite := junitSuite{Name: "assay", Tests: len(outcomes)}
	for _, outcome := range outcomes {
		test := junitCase{Class: "assay", Name: outcome.Path, Time: fmt.Sprintf("%.3f", outcome.Seconds)}
		if outcome.Status != Passed {
			test.Failure = &junitFailure{string(outcome.Status), strings.Join(outcome.allProblems(), "\n")}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	encoded, err := xml.MarshalIndent(suite, "", "  ")
	return []byte(xml.Header + string(encoded) + "\n"), err
}
