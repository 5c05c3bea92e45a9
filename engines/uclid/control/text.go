package control

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"assay/engines/system"
	"assay/engines/trace"
	"assay/engines/verdict"
)

// stepsPerTable keeps a long trace readable in a terminal.
const stepsPerTable = 12

// WriteText writes the report for a terminal: each proof's properties with the
// first counterexample of each, then what was assumed, then the verdict.
func (r *Report) WriteText(w io.Writer) {
	for _, output := range r.Outputs {
		if output.Proof == nil {
			fmt.Fprintln(w, output.Text)
		} else {
			output.Proof.writeText(w)
		}
	}
	for _, assumption := range r.Assumptions {
		fmt.Fprintln(w, "assumed:", assumption)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, "note:", note)
	}
	fmt.Fprintf(w, "%s: %s\n", r.Verdict, Tally(&r.Result))
}

// Tally says how many of a result's checks came out which way.
func Tally(result *system.Result) string {
	counts := map[verdict.Verdict]int{}
	for _, c := range result.Checks {
		counts[c.Verdict]++
	}
	noun := "checks"
	if len(result.Checks) == 1 {
		noun = "check"
	}
	text := fmt.Sprintf("%d %s, %d passed, %d failed", len(result.Checks), noun, counts[verdict.Proved]+counts[verdict.Bounded], result.Failed())
	for _, other := range [...]verdict.Verdict{verdict.Vacuous, verdict.Unknown} {
		if counts[other] > 0 {
			text += fmt.Sprintf(", %d %s", counts[other], other)
		}
	}
	return text
}

func (p *Proof) writeText(w io.Writer) {
	fmt.Fprintln(w, p.Title)
	for _, outcome := range p.Properties {
		fmt.Fprintf(w, "  %-13s  %s (%s): %s\n", outcome.Verdict, outcome.Name, outcome.Position, outcome.Summary)
	}
	for _, outcome := range p.Properties {
		c := outcome.Witness
		if c == nil || c.Trace == nil {
			continue
		}
		heading := "Counterexample to"
		if !c.Verdict.Fails() {
			heading = "Unconfirmed candidate for a counterexample to"
		}
		fmt.Fprintf(w, "\n%s %s:\n", heading, c.Name())
		writeTrace(w, c.Trace.Summarize(p.Shown...))
	}
	fmt.Fprintln(w)
}

// writeTrace writes a table with a column for each step. A star marks a change.
func writeTrace(w io.Writer, summary *trace.Summary) {
	var fixed []trace.FactSummary
	for first := 0; first < summary.Steps; first += stepsPerTable {
		last := min(first+stepsPerTable, summary.Steps)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		cells := []string{"  step"}
		for step := first; step < last; step++ {
			cells = append(cells, strconv.Itoa(step))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
		fixed = nil
		for _, row := range summary.Signals {
			if row.Role == trace.Constant.String() || row.Role == trace.Witness.String() {
				fixed = append(fixed, trace.FactSummary{Name: row.Name, Value: row.Values[0]})
				continue
			}
			cells = []string{"  " + row.Name}
			for step := first; step < last; step++ {
				if cells = append(cells, row.Values[step]); step > 0 && row.Values[step] != row.Values[step-1] {
					cells[len(cells)-1] += "*"
				}
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
		table.Flush()
	}
	writeFacts(w, "with", append(fixed, summary.Functions...))
	writeFacts(w, "at the assertion,", summary.AtFailure)
	if summary.Partial {
		fmt.Fprintln(w, "  The replay could try a quantifier at only some of its values.")
	}
}

func writeFacts(w io.Writer, lead string, facts []trace.FactSummary) {
	for index, fact := range facts {
		if index == 1 {
			lead = strings.Repeat(" ", len(lead))
		}
		fmt.Fprintf(w, "  %s %s = %s\n", lead, fact.Name, fact.Value)
	}
}
