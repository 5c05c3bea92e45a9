package uclid

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/base/files/plainjson"
	"assay/engines/base/source"
	"assay/engines/logic"
	"assay/engines/solver"
	"assay/engines/solver/script"
	"assay/engines/trace"
	"assay/engines/uclid"
	"assay/plotting"
	"assay/workbench/cell"
	"assay/workbench/query"
	"assay/workbench/result"
)

// An answer is one check-sat of an SMT-LIB script, with the answers before it.
type answer struct {
	store   *logic.Store
	check   script.Check
	result  script.Answer
	run     *trace.Trace // of one step, if the answer is sat
	earlier []*answer
}

func runScript(call *cell.Call, file source.File) (starlark.Value, error) {
	read, err := script.Read(logic.NewStore(), file)
	if err != nil || call.IsDraft() {
		return nil, err
	}
	if len(read.Checks) == 0 {
		return nil, file.ErrorAtOffset(len(strings.TrimRight(file.Text, " \t\r\n")),
			"the script checks nothing; end it with (check-sat)")
	}
	results, err := read.Run(call.Context, result.Solver(call))
	if err != nil {
		return nil, err
	}
	var answers []*answer
	for index, reply := range results {
		one := &answer{store: read.Store, check: read.Checks[index], result: reply, earlier: answers[:index:index]}
		if reply.Status == solver.Sat {
			one.run = trace.New(read.Store, []*logic.Model{reply.Model})
			for _, symbol := range one.check.Symbols {
				if symbol.Var != logic.None {
					one.run.Show(symbol.Name, trace.Constant, symbol.Var)
				}
			}
			one.run.NoteReads(reply.Model, script.Terms(one.check.Formulas)...)
		}
		answers = append(answers, one)
	}
	return scriptClass().New(answers[len(answers)-1]), nil
}

func (a *answer) all() []*answer { return append(a.earlier[:len(a.earlier):len(a.earlier)], a) }

func (a *answer) model() []trace.Fact {
	var facts []trace.Fact
	for _, row := range a.run.Rows() {
		facts = append(facts, trace.Fact{Name: row.Name, Value: row.Values[0]})
	}
	return append(facts, a.run.Functions()...)
}

func (a *answer) values() []trace.Fact {
	var facts []trace.Fact
	for index, value := range a.result.Values {
		facts = append(facts, trace.Fact{Name: a.check.Values[index].Label, Value: value})
	}
	return facts
}

func (a *answer) headline() plotting.Headline {
	headline := plotting.Headline{Word: a.result.Status.String(), Tone: plotting.Info}
	switch a.result.Status {
	case solver.Sat:
		headline.Sentence = "the assertions can hold together"
	case solver.Unsat:
		headline.Sentence = "the assertions cannot hold together"
	default:
		headline.Tone, headline.Sentence = plotting.Caution, a.result.Reason
	}
	headline.Sentence += fmt.Sprintf(" (line %d).", a.check.Position.Line)
	return headline
}

func (a *answer) view() plotting.View {
	const most = 50
	var page plotting.Page
	answers := a.all()
	if len(answers) > most {
		page = append(page, plotting.Note(fmt.Sprintf("The first %d answers are left out; .answers has them.", len(answers)-most)))
	}
	for _, one := range answers[max(0, len(answers)-most):] {
		page = append(page, one.headline())
		if one.run != nil {
			unfolded := one.check.Model || len(answers) == 1
			page = append(page, factsTable(one.run, one.values()),
				plotting.Details{Summary: "Model", Body: plotting.Page{factsTable(one.run, one.model())}, Open: unfolded})
		}
		if len(one.result.CoreLabels) > 0 {
			page = append(page, plotting.Rich{plotting.Text("Core: "), plotting.Code(strings.Join(one.result.CoreLabels, ", "))})
		}
	}
	return page
}

func (a *answer) marshal() ([]byte, error) {
	type entry struct {
		Status string `json:"status"`
		Line   int    `json:"line"`
		Reason string `json:"reason,omitempty"`
	}
	var entries []entry
	for _, one := range a.all() {
		entries = append(entries, entry{one.result.Status.String(), one.check.Position.Line, one.result.Reason})
	}
	return plainjson.Indented(struct {
		Status  string  `json:"status"`
		Answers []entry `json:"answers"`
	}{a.result.Status.String(), entries})
}

func scriptMagic() cell.Function {
	return cell.Function{
		Name: "smt2", Summary: "Runs the cell as a quantifier-free SMT-LIB script.",
		Parameters: result.WithSolver(), Returns: "an smt_answer, to the last `check-sat`",
		Example: "%%smt2 answer\n(declare-const x (_ BitVec 8))\n(assert (= (bvmul x #x03) #x01))\n(check-sat)",
		Run:     func(call *cell.Call) (starlark.Value, error) { return runScript(call, call.Body) },
	}
}

func loadScriptFunction() cell.Function {
	return cell.Function{
		Name: "load_smt2", Summary: "Runs a quantifier-free SMT-LIB script from a file.",
		Parameters: result.WithSolver(cell.Parameter{Name: "path", Doc: "the file"}), Returns: "an smt_answer, to the last `check-sat`",
		Run: func(call *cell.Call) (starlark.Value, error) {
			file, err := source.Read(call.Path("path"), uclid.MaxFileSize)
			if err != nil {
				return nil, err
			}
			return runScript(call, file)
		},
	}
}

func scriptClass() *cell.Class[*answer] {
	ifSatisfied := func(facts func(*answer) []trace.Fact) func(*answer) starlark.Value {
		return func(a *answer) starlark.Value {
			if a.run == nil {
				return starlark.None
			}
			return factsValue(a.run, facts(a))
		}
	}
	return &cell.Class[*answer]{
		Name: "smt_answer", Summary: "The answer to a `check-sat`. It is true only if that is \"sat\".",
		Attributes: []cell.Attribute[*answer]{
			{Name: "status", Doc: `"sat", "unsat" or "unknown"`,
				Get: func(a *answer) starlark.Value { return cell.String(a.result.Status.String()) }},
			{Name: "reason", Doc: "why it is unknown",
				Get: func(a *answer) starlark.Value { return cell.StringOrNone(a.result.Reason) }},
			{Name: "method", Doc: "the solver that answered",
				Get: func(a *answer) starlark.Value { return cell.StringOrNone(a.result.Backend) }},
			{Name: "model", Doc: "a dict of the constants and of the function values that matter, or None",
				Get: ifSatisfied((*answer).model)},
			{Name: "values", Doc: "a dict of what `get-value` asked for, or None", Get: ifSatisfied((*answer).values)},
			{Name: "core", Doc: "the names that `get-unsat-core` asked for",
				Get: func(a *answer) starlark.Value { return cell.Strings(a.result.CoreLabels) }},
			{Name: "answers", Doc: "the script's answers in order, up to this one",
				Get: func(a *answer) starlark.Value { return cell.List(a.all(), scriptClass().New) }},
		},
		Methods: query.Methods(func(a *answer) (*logic.Store, []logic.Term) {
			if len(a.check.Formulas) == 0 {
				return a.store, []logic.Term{logic.True}
			}
			return a.store, script.Terms(a.check.Formulas)
		}),
		String: func(a *answer) string { return a.headline().Plain() },
		View:   (*answer).view,
		Outcome: func(a *answer) cell.Outcome {
			return cell.Outcome{Word: a.result.Status.String(), Holds: a.result.Status == solver.Sat}
		},
		JSON: (*answer).marshal,
	}
}
