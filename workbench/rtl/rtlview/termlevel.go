package rtlview

import (
	"fmt"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/check/termlevel"
	"assay/engines/formal"
	"assay/engines/logic"
	"assay/engines/uclid/write"
	"assay/plotting"
	"assay/workbench/result"
)

// A TermLevel is a design's term-level model, with its text.
type TermLevel struct {
	*formal.TermLevel
	Text string
}

// NewTermLevel writes a term-level model as UCLID5.
func NewTermLevel(found *formal.TermLevel) (*TermLevel, error) {
	t, store := &TermLevel{TermLevel: found}, found.System.Store
	title := "The term-level model of " + found.Graph.Top + ". What is proved of it holds of the design."
	options := write.Options{
		Heading: append([]string{title}, found.Caveats...),
		Names:   found.Signals, Remarks: map[logic.Term]string{}, FunctionRemarks: map[logic.Func]string{},
	}
	for _, function := range found.Functions {
		options.FunctionRemarks[function.Func] = t.Meaning(function)
	}
	for _, constant := range found.Words.Constants(found.System.Terms()...) {
		options.Remarks[constant] = store.String(found.Words.Concrete(constant))
	}
	for _, predicate := range termlevel.Predicates(found.System).Predicates {
		options.Predicates = append(options.Predicates, predicate.Term)
	}
	var err error
	t.Text, err = write.Module(found.System, options)
	return t, err
}

// NameOf returns the name of a function.
func (t *TermLevel) NameOf(function formal.Function) string {
	return t.System.Store.FuncInfo(function.Func).Name
}

// Meaning returns the operation that a function stands for, as UCLID5 writes it.
func (t *TermLevel) Meaning(function formal.Function) string {
	return t.System.Store.String(t.Words.Meaning(function.Func))
}

// TypeOf returns the type that a variable has in the model.
func (t *TermLevel) TypeOf(variable formal.Variable) string {
	return t.System.Store.SortName(t.System.Store.Sort(variable.Symbol))
}

// Summary says in a sentence how much was abstracted.
func (t *TermLevel) Summary() string {
	return fmt.Sprintf("The term-level model of %s has %s without bits, %s and %s", t.Graph.Top,
		result.Count(len(t.Variables), "variable"), result.Count(len(t.Functions), "uninterpreted function"), result.Count(t.Laws, "law"))
}

// fidelity says how far the model is known to have no false counterexample.
func (t *TermLevel) fidelity() string {
	switch s := t.System; {
	case t.Fails:
		return "An assertion fails " + s.When(t.Faithful) + ", both in the model and in the design."
	case t.Faithful == 0:
		return "A counterexample in the model may be none of the design."
	default:
		return "No assertion fails in the model in " + s.Stretch(0, t.Faithful-1) + ". A later counterexample may be none of the design."
	}
}

// lastNames shortens a list so that it leaves room for the source. The last functions of a line are its outermost.
func lastNames(list string) string {
	const most = 2
	names := strings.Split(list, ", ")
	if len(names) <= most+1 {
		return list
	}
	return fmt.Sprintf("%s, %d more", strings.Join(names[len(names)-most:], ", "), len(names)-most)
}

// View returns the source with what was abstracted on each line, the functions, and the text.
func (t *TermLevel) View() plotting.View {
	var marks []markedLine
	mark := func(at source.Position, kind, note string, tone plotting.Tone) {
		index := slices.IndexFunc(marks, func(m markedLine) bool { return m.file == at.File && m.Line == at.Line && m.Mark == kind })
		switch {
		case at.Line == 0:
		case index < 0:
			marks = append(marks, markedLine{at.File, plotting.Annotation{Line: at.Line, Mark: kind, Note: note, Tone: tone}})
		case !slices.Contains(strings.Split(marks[index].Note, ", "), note):
			marks[index].Note += ", " + note
		}
	}
	for _, variable := range t.Variables {
		mark(variable.Position, "type", t.TypeOf(variable), plotting.Info)
	}
	functions := plotting.Table{Columns: []string{"function", "stands for", "where"}, MaxRows: maxMarked}
	for _, function := range t.Functions {
		var places []string
		for _, at := range slices.Backward(function.Places) {
			mark(at, "function", t.NameOf(function), plotting.Caution)
			places = append(places, place(at.File, at.Line))
		}
		functions.Add(plotting.Code(t.NameOf(function)), plotting.Code(t.Meaning(function)), plotting.Text(strings.Join(places, ", ")))
	}
	for index := range marks {
		marks[index].Note = lastNames(marks[index].Note)
	}
	page := plotting.Page{plotting.Rich{plotting.Text(t.Summary() + ".").Bold(), plotting.Text(" " + t.fidelity())}}
	const key = "A wordN can only be compared and passed on, and a codeN is an enum. All else keeps its bits."
	page = append(page, listings(t.Graph, marks, key)...)
	if len(t.Functions) > 0 {
		page = append(page, plotting.Fold("What the functions stand for", functions))
	}
	return append(page, plotting.Fold("The model in UCLID5's language", plotting.CodeBlock(t.Text)), result.Listed("Caveats", t.Caveats))
}
