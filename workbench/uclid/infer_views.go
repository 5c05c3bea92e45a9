package uclid

import (
	"fmt"
	"strconv"
	"strings"

	"assay/engines/base/verdict"
	"assay/engines/check/engine"
	"assay/plotting"
	"assay/workbench/result"
)

// inferredFields are the JSON fields that prove and abstract add to those of every result.
type inferredFields struct {
	Method     string          `json:"method,omitempty"`
	Invariants []invariantJSON `json:"invariants"`
	Source     string          `json:"source"`
	Predicates []string        `json:"predicates"`
	Missing    []string        `json:"missing,omitempty"`
	Added      [][]string      `json:"added,omitempty"`
}

type invariantJSON struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (r *Inferred) fields() inferredFields {
	fields := inferredFields{
		Method: string(r.Method()), Invariants: []invariantJSON{}, Source: r.Source(),
		Predicates: append([]string{}, r.Inference.Predicates...), Missing: r.Inference.Missing,
	}
	for _, one := range r.Invariants {
		fields.Invariants = append(fields.Invariants, invariantJSON{one.Name, one.Text})
	}
	if r.fixed != nil {
		fields.Added = r.fixed.Added
	}
	return fields
}

func (r *Inferred) findings() plotting.Page {
	const mostUnfolded = 40
	page := plotting.Page{plotting.Paragraph(r.story())}
	if r.fixed != nil {
		page = append(page, r.iterationsView())
	}
	if count := len(r.Invariants); count > 0 {
		title := "The invariant, to paste into the model"
		if r.fixed != nil && r.Verdict != verdict.Proved {
			title = "The reached set, which is invariant but too weak"
		}
		body := plotting.Page{plotting.CodeBlock(strings.TrimSpace(r.Source()))}
		page = append(page, plotting.Details{Summary: title, Body: body, Open: count <= mostUnfolded && r.Verdict == verdict.Proved})
	}
	return append(page, r.missingView())
}

// story says how the verdict was reached.
func (r *Inferred) story() string {
	found, count := r.Result.Result, result.Count
	k := 0
	for _, outcome := range found.Properties {
		k = max(k, outcome.K)
	}
	var story string
	if r.fixed != nil && r.fixed.Converged {
		story = fmt.Sprintf("With %s, the fixed point has %s and takes %s. ", count(len(found.Inference.Predicates), "predicate"),
			count(len(r.reached(len(r.fixed.Added))), "abstract state"), count(r.images(), "image"))
	}
	switch {
	case r.Verdict == verdict.Vacuous:
	case r.Verdict == verdict.NotInductive:
		story += "This is no bug yet: a loop's invariants are too weak, and those are not inferred."
	case r.Verdict == verdict.Proved && k > 1:
		story += fmt.Sprintf("It takes induction(%d), and not plain induction.", k)
	case found.Method() == engine.IC3 && r.Verdict == verdict.Proved:
		story += "IC3 found an invariant over the bits of the state. Plain induction then proved it together with the properties."
	case found.Method() == engine.IC3:
		story += "IC3 found the violation, which was replayed. There may be a shorter trace."
	case found.Method() == engine.Simulation:
		story += "Random simulation met the violation in a run of the model. There may be a shorter trace."
	case found.Method() == engine.SmallInstance:
		story += "A search of a small instance found the violation, which was replayed on the model. There may be a shorter trace."
	case found.Method() == engine.BMC:
		story += "A bounded check found the violation and replayed it."
	case found.Method() == engine.TermLevel && r.Verdict == verdict.Proved:
		story += "The proof treats wide words as values that can only be compared, and their operators as functions."
	case found.Method() == engine.Induction && len(found.Invariants) == 0:
		story += "No further invariant is needed: it is " + r.Properties[0].Summary + "."
	case found.Method() == engine.Abstraction:
		story += "Plain induction then proved it invariant, together with the properties."
	case found.Method() == engine.GivenPredicates, found.Method() == engine.MinedPredicates:
		predicates := count(len(found.Inference.Predicates), "given predicate")
		if found.Method() == engine.MinedPredicates {
			predicates = count(found.Inference.Mined, "mined predicate")
		}
		story += fmt.Sprintf("A search over %s, guided by %s, found %s. Plain induction then proved the invariant together with the "+
			"properties.",
			predicates, count(found.Inference.Samples, "simulated state"), count(len(found.Invariants), "clause"))
	}
	return strings.TrimSpace(story)
}

func (r *Inferred) missingView() plotting.View {
	if len(r.Inference.Missing) == 0 {
		return nil
	}
	title, lines := "Predicates that seem to be missing", []string{}
	if r.Verdict == verdict.Proved {
		title = "The given predicates were not enough; the proof also uses these"
	}
	if r.Inference.MissingIndices != "" {
		lines = append(lines, "index "+r.Inference.MissingIndices+";")
	}
	for _, text := range r.Inference.Missing {
		lines = append(lines, "predicate "+text+";")
	}
	return plotting.Details{Summary: title, Body: plotting.Page{plotting.CodeBlock(strings.Join(lines, "\n"))}, Open: true}
}

// iterationsView shows a small reached set whole, and of a large one how it grows.
func (r *Inferred) iterationsView() plotting.View {
	const mostInRow, mostListed, mostInHeader = 8, 400, 6
	added := r.fixed.Added
	small := len(r.reached(len(added))) <= mostInRow
	steps := plotting.Table{Columns: []string{"iteration", "new", "reached", "new states"}}
	if small {
		steps.Columns[3] = "reached set"
	}
	letters := plotting.Table{Columns: []string{"letter", "predicate"}, MaxRows: -1}
	states := plotting.Table{Columns: []string{"iteration", "state"}, MaxRows: mostListed}
	for place, name := range r.Inference.Predicates {
		letters.Add(plotting.Int(place+1), plotting.Code(strings.Join(strings.Fields(name), " ")))
	}
	total := 0
	for iteration, fresh := range added {
		total += len(fresh)
		shown := strings.Join(fresh[:min(len(fresh), 3)], "  ")
		if small {
			shown = "{" + strings.Join(r.reached(iteration+1), ", ") + "}"
		} else if len(fresh) > 3 {
			shown += "  …"
		}
		steps.Add(plotting.Int(iteration), plotting.Int(len(fresh)), plotting.Int(total), plotting.Code(shown))
		for _, state := range fresh {
			states.Add(plotting.Int(iteration), plotting.Code(state))
		}
	}
	if r.fixed.Converged {
		steps.Add(plotting.Int(len(added)), plotting.Int(0), plotting.Int(total), plotting.Text("fixed point"))
	}
	page := plotting.Page{steps, plotting.Details{Summary: "What the letters of a state stand for", Body: plotting.Page{letters},
		Open: len(letters.Rows) <= mostInHeader}}
	if !small {
		page = append(page, plotting.Unprinted(plotting.Fold("All "+strconv.Itoa(total)+" abstract states", states)))
	}
	return page
}
