package lower

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/uclid/syntax"
	"assay/engines/uclid/typecheck"
)

// An execution is one symbolic execution: of init, of next, of a procedure or of an expression.
type execution struct {
	*Lowering
	context      context.Context
	inTransition bool
	notesWrites  bool   // for the origins of values
	runs         int    // how many the system relates; see runs.go
	selected     runSet // those that the claim being lowered has mentioned

	locals  map[*typecheck.Variable]*cell
	groups  map[*typecheck.Variable][]*alias
	journal []entry
	path    logic.Term
	entry   int  // the journal's length when the running procedure began, or -1
	view    view // which state expressions read

	selecting bool // in an index or an argument, since the innermost old or past
	trusting  bool // in the postcondition of a call that is not inlined
	// forContract is the procedure that is being verified, if its callers rely on that in place of its code.
	forContract *typecheck.Procedure
	notInlined  *typecheck.Procedure // the last whose contract has stood for a call

	phase         system.Phase
	choices       []logic.Term
	chosen        map[string]int      // how many of the choices each name has
	shown         map[logic.Term]bool // the choices that traces show
	readings      []reading
	observers     int // how many footprints are being taken
	analyses      []*analysis
	watch         *[]system.Watched // collects what an assertion reads
	findingWrites bool              // only to see what a loop writes

	defined     map[application]logic.Term // since the last write
	relowered   int                        // aliases, so far
	work, depth int
}

// An entry is what a cell held before a write.
type entry struct {
	cell  *cell
	value logic.Term
}

// A view is the present state, that at the procedure's entry, or that of some steps ago.
type view struct {
	atEntry bool
	ago     int
}

func (l *Lowering) newExecution(ctx context.Context) *execution {
	return &execution{
		Lowering: l, context: ctx, runs: l.main.module.Runs, path: logic.True, entry: -1,
		locals: map[*typecheck.Variable]*cell{}, groups: map[*typecheck.Variable][]*alias{},
	}
}

// spend counts work, and refuses a model that unfolds without end.
func (x *execution) spend(at syntax.Node, amount int) {
	const pollInterval = 1 << 12
	if x.work/pollInterval != (x.work+amount)/pollInterval && x.context.Err() != nil {
		panic(interruption{x.context.Err()})
	}
	x.work += amount
	if x.work > maxWork {
		syntax.Fail(at, "with its loops, calls, defines and groups written out, the model has more than %d operations", maxWork)
	}
}

func (x *execution) enter(at syntax.Node) {
	x.spend(at, 1)
	x.depth++
	if x.depth > maxDepth {
		syntax.Fail(at, "calls and defines are nested more than %d deep", maxDepth)
	}
}

func (x *execution) write(c *cell, value logic.Term) {
	x.journal, x.defined = append(x.journal, entry{c, c.value}), nil
	c.value = value
}

// attempt runs code and undoes it. It returns the cells written, in order, with the values that they got.
func (x *execution) attempt(code func()) (written []*cell, values map[*cell]logic.Term) {
	mark := len(x.journal)
	// Cells outlive the execution, so they are restored after an error too.
	defer func() {
		for _, undone := range slices.Backward(x.journal[mark:]) {
			undone.cell.value = undone.value
		}
		x.journal, x.defined = x.journal[:mark], nil
	}()
	code()
	values = make(map[*cell]logic.Term, len(x.journal)-mark)
	for _, write := range x.journal[mark:] {
		if _, seen := values[write.cell]; !seen {
			written, values[write.cell] = append(written, write.cell), write.cell.value
		}
	}
	return written, values
}

// values returns what the cells would hold after code.
func (x *execution) values(cells []*cell, code func()) []logic.Term {
	values := make([]logic.Term, len(cells))
	x.attempt(func() {
		code()
		for index, c := range cells {
			values[index] = c.value
		}
	})
	return values
}

// A branch is code with the condition under which it is the first to apply.
type branch struct {
	guard logic.Term
	code  func()
}

// choose runs the first branch whose guard holds. A branch that cannot be
// taken is run all the same, since each of its assertions counts as a check.
func (x *execution) choose(at syntax.Node, branches ...branch) {
	outer, remaining := x.path, x.path
	results := make([]map[*cell]logic.Term, len(branches))
	var touched []*cell
	for index, b := range branches {
		x.path, remaining = x.store.And(remaining, b.guard), x.store.And(remaining, x.store.Not(b.guard))
		var written []*cell
		written, results[index] = x.attempt(b.code)
		touched = append(touched, written...)
	}
	x.path = outer
	merged := map[*cell]bool{}
	for _, c := range touched {
		if merged[c] || c.value == logic.None { // the latter is local to a branch
			continue
		}
		x.spend(at, 1+len(branches)/8)
		value := c.value
		for index, b := range slices.Backward(branches) {
			taken, written := results[index][c]
			if !written {
				taken = c.value
			}
			if taken != value {
				value = x.store.Ite(b.guard, taken, value)
			}
		}
		merged[c] = true
		x.write(c, value)
	}
}

// arbitrary returns a new free choice. Those made for p are shown as any(p), any(p, 2) and so on.
func (x *execution) arbitrary(name string, sort logic.Sort) logic.Term {
	if x.chosen == nil {
		x.chosen = map[string]int{}
	}
	x.chosen[name]++
	if x.chosen[name] > 1 {
		name += ", " + strconv.Itoa(x.chosen[name])
	}
	choice := x.store.NewVar(choicePrefix+name+")", sort)
	x.choices = append(x.choices, choice)
	return choice
}

// choicePrefix starts the name of a free choice. No declared name can start so.
const choicePrefix = "any("

// HideChoices takes out of a system what only serves traces to show free choices. All its constants and latches are then declared ones.
func HideChoices(s *system.System) {
	isChoice := func(symbol logic.Term) bool { return strings.HasPrefix(s.Store.Name(symbol), choicePrefix) }
	s.Constants = slices.DeleteFunc(slices.Clone(s.Constants), isChoice)
	s.State = slices.DeleteFunc(slices.Clone(s.State), func(v system.Variable) bool { return isChoice(v.Symbol) })
}

func (x *execution) havoc(c *cell) { x.write(c, x.arbitrary(c.name, x.store.Sort(c.value))) }

// bind gives a local variable a new cell, which belongs to the branch that made it.
func (x *execution) bind(variable *typecheck.Variable, value logic.Term) {
	x.locals[variable] = &cell{name: variable.Name}
	x.write(x.locals[variable], value)
}

func (x *execution) bindArbitrary(variables []*typecheck.Variable) {
	for _, variable := range variables {
		x.bind(variable, x.arbitrary(variable.Name, x.sort(variable.Type)))
	}
}

// show has traces show the arbitrary values that some locals have just been given.
func (x *execution) show(locals []*typecheck.Variable) {
	for _, local := range locals {
		if x.shown == nil {
			x.shown = map[logic.Term]bool{}
		}
		x.shown[x.locals[local].value] = true
	}
}

// assume adds an assumption on the present path.
func (x *execution) assume(f *frame, name string, condition *typecheck.Expression, justified bool) {
	path, term := x.claim(f, condition, 0)
	x.assumeTerm(name, condition, x.store.Implies(path, term), justified)
}

// assumeTerm adds an assumption whose condition includes its path.
func (x *execution) assumeTerm(name string, at *typecheck.Expression, condition logic.Term, justified bool) {
	if !x.findingWrites {
		assumption := system.Assumption{Name: name, Position: at.Position(), Condition: condition, Justified: justified}
		x.phase.Assumptions = append(x.phase.Assumptions, assumption)
	}
}

// assert completes an assertion of the given kind, and adds it.
func (x *execution) assert(f *frame, kind string, condition *typecheck.Expression, assertion system.Assertion) {
	if x.findingWrites {
		return
	}
	assertion.Name = kind + " " + condition.Summary()
	if f.prefix != "" {
		assertion.Name += " in " + f.prefix[:len(f.prefix)-1]
	}
	x.spend(condition, 20)
	x.watch = &assertion.Watch
	assertion.Path, assertion.Condition = x.claim(f, condition, 0)
	x.watch = nil
	assertion.Position, assertion.After = condition.Position(), len(x.phase.Assumptions)
	x.phase.Assertions = append(x.phase.Assertions, assertion)
}
