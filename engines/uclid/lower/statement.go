package lower

import (
	"math/big"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/uclid/syntax"
	"assay/engines/uclid/typecheck"
)

// pending is the next value of a variable. A child can change a wired variable
// during the step, so for that one it matters whether the parent assigned it too.
type pending struct {
	value    *cell
	assigned *cell // only if wired
}

// initialise runs the init blocks of the instances, last declared first, and then the frame's own.
func (x *execution) initialise(f *frame) {
	for _, instance := range slices.Backward(f.module.Instances) {
		x.initialise(f.children[instance])
	}
	for _, block := range f.module.Init {
		x.block(f, block)
	}
}

// step runs a frame's next block, and then makes the next values current.
func (x *execution) step(f *frame) {
	if f.module.Next == nil {
		return
	}
	x.spend(f.module.Next, len(f.module.Variables))
	f.next = map[*typecheck.Variable]pending{}
	defer func() { f.next = nil }()
	for _, variable := range f.module.Variables {
		if !variable.Role.IsState() {
			continue
		}
		next := pending{value: &cell{name: f.cells[variable].name}}
		x.write(next.value, f.cells[variable].value)
		if f.wired[variable] {
			next.assigned = &cell{}
			x.write(next.assigned, logic.False)
		}
		f.next[variable] = next
	}
	x.block(f, f.module.Next)
	// What follows ends the step. It is no reading by a statement of the parent.
	defer func(readings int) { x.readings = x.readings[:readings] }(len(x.readings))
	for _, variable := range f.module.Variables {
		if variable.Role.IsState() {
			if value := x.nextValue(f, variable); value != f.cells[variable].value {
				x.write(f.cells[variable], value)
			}
		}
	}
}

// nextValue is x'. Outside the next block, where an input bound to x' can be read, it is x.
func (x *execution) nextValue(f *frame, variable *typecheck.Variable) logic.Term {
	next, stepping := f.next[variable]
	switch {
	case !stepping || x.view.ago > 0:
		return x.valueOf(f.cells[variable], variable)
	case next.assigned != nil && next.assigned.value != logic.True:
		x.noteRead(f.cells[variable], true)
		return x.store.Ite(next.assigned.value, next.value.value, x.valueOf(f.cells[variable], variable))
	}
	return next.value.value
}

func (x *execution) writeNext(f *frame, variable *typecheck.Variable, value logic.Term) {
	next := f.next[variable]
	x.write(next.value, value)
	if next.assigned != nil {
		x.write(next.assigned, logic.True)
	}
}

func (x *execution) block(f *frame, block *typecheck.Block) {
	x.enter(block)
	x.spend(block, len(block.Locals))
	x.bindArbitrary(block.Locals)
	x.show(block.Unassigned)
	if block.Schedule != nil {
		x.scheduledBlock(f, block)
	} else {
		for _, statement := range block.Statements {
			x.spend(statement, 1)
			x.statement(f, statement)
		}
	}
	x.depth--
}

func (x *execution) statement(f *frame, statement typecheck.Statement) {
	switch s := statement.(type) {
	case *typecheck.Block:
		x.block(f, s)
	case *typecheck.Claim:
		if s.Assume {
			x.spend(s, 20)
			x.assume(f, "assume "+s.Condition.Summary(), s.Condition, false)
			if x.forContract != nil && x.selected != 0 {
				syntax.Fail(s, "%s is not inlined, so its code may assume no relation between runs; make this a precondition",
					x.forContract.Name)
			}
		} else {
			x.assert(f, "assertion", s.Condition, system.Assertion{})
		}
	case *typecheck.Havoc:
		x.noteWrites(f, s, s.Target)
		x.place(f, s.Target).set(x.arbitrary(f.prefix+s.Target.Summary(), x.sort(s.Target.Type)))
	case *typecheck.Assignment:
		x.noteWrites(f, s, s.Targets...)
		values := x.terms(f, s.Values)
		for index, target := range x.places(f, s.Targets) {
			target.set(values[index])
		}
	case *typecheck.Call:
		x.noteWrites(f, s, s.Targets...)
		x.call(f, s)
	case *typecheck.Step:
		x.step(f.children[s.Instance])
	case *typecheck.Choice:
		x.choice(f, s)
	case *typecheck.For:
		x.forLoop(f, s)
	case *typecheck.While:
		x.whileLoop(f, s)
	case *typecheck.MacroUse:
		macro := s.Macro
		if assigned := x.macros[macro]; assigned != nil {
			macro = assigned
		}
		x.block(f, macro.Body)
	}
}

// A place is a target whose indices have been evaluated.
type place struct {
	get func() logic.Term
	set func(logic.Term)
}

func (x *execution) places(f *frame, targets []*typecheck.Expression) []place {
	places := make([]place, len(targets))
	for index, target := range targets {
		places[index] = x.place(f, target)
	}
	return places
}

func (x *execution) place(f *frame, target *typecheck.Expression) place {
	store := x.store
	switch target.Operator {
	case typecheck.ReadNext:
		return place{set: func(value logic.Term) { x.writeNext(f, target.Variable, value) }}
	case typecheck.Read:
		c := x.cellOf(x.frameOf(f, target.Owner), target.Variable)
		return place{func() logic.Term { return c.value }, func(value logic.Term) { x.write(c, value) }}
	}
	whole, indices := x.place(f, target.Arguments[0]), x.terms(f, target.Arguments[1:])
	part := place{get: func() logic.Term { return x.operate(target, append([]logic.Term{whole.get()}, indices...)) }}
	part.set = func(value logic.Term) {
		old := whole.get()
		switch target.Operator {
		case typecheck.Field:
			value = store.WithField(old, target.Index, value)
		case typecheck.Select:
			value = store.Update(old, indices, value)
		default:
			high, low := x.sliceEnds(target, indices[0])
			if low > 0 {
				value = store.Concat(value, store.Extract(old, low-1, 0))
			}
			if top := store.Width(old) - 1; high < top {
				value = store.Concat(store.Extract(old, top, high+1), value)
			}
		}
		whole.set(value)
	}
	return part
}

func (x *execution) choice(f *frame, choice *typecheck.Choice) {
	branches, cases := make([]branch, len(choice.Arms)), x.analysisOf(choice)
	guards := x.observe(choice, func() {
		for index, arm := range choice.Arms {
			branches[index].guard = x.guard(f, choice.Arms[index:])
			branches[index].code = func() {
				x.noteArm(cases, arm)
				x.block(f, arm.Body)
			}
		}
	})
	if slices.ContainsFunc(guards.readings, func(read reading) bool { return read.primed }) {
		refuseEarlyPrimes(guards, x.observe(choice, func() { x.choose(choice, branches...) }))
	} else {
		x.choose(choice, branches...)
	}
	x.noteRest(cases, branches)
}

// guard returns the condition of the first of some arms.
func (x *execution) guard(f *frame, arms []typecheck.Arm) logic.Term {
	if arms[0].Guard != nil {
		return x.term(f, arms[0].Guard)
	}
	free := x.arbitrary("choice", logic.Bool)
	x.branches[free] = branchNames(arms)
	return free
}

// fixed returns the number that a term is, whatever the store simplifies.
func (x *execution) fixed(at *typecheck.Expression, term logic.Term) *big.Int {
	for part := range x.store.Walk(term) {
		if x.store.Op(part) == logic.OpVar || x.store.Op(part) == logic.OpApply {
			syntax.Fail(at, "%s must have a fixed value", at.Summary())
		}
	}
	value, err := x.store.NewEvaluator(logic.NewModel()).Eval(term)
	if err != nil {
		syntax.Fail(at, "%s must have a fixed value", at.Summary())
	}
	return value.Big()
}

func (x *execution) call(f *frame, call *typecheck.Call) {
	p, callee := call.Procedure, x.frameOf(f, typecheck.Owner{Path: call.Path})
	arguments, targets := x.terms(f, call.Arguments), x.places(f, call.Targets)
	x.spend(call, len(p.Modifies)+len(p.Results))
	var own []*typecheck.Variable
	if callee == f {
		own = p.Modifies
	}
	for _, variable := range own {
		x.noteRead(f.cells[variable], false)
	}
	before := f.valuesOf(own)
	for index, parameter := range p.Parameters {
		x.bind(parameter, arguments[index])
	}
	x.bindArbitrary(p.Results)
	x.show(p.Unassigned)
	x.invoke(callee, p)
	after := f.valuesOf(own)
	for index, target := range targets {
		target.set(x.locals[p.Results[index]].value)
	}
	// What the callee modifies wins over a result that goes to the same variable.
	for index, variable := range own {
		value := after[index]
		if call.InNext {
			x.writeNext(f, variable, value)
			value = before[index]
		}
		if f.cells[variable].value != value {
			x.write(f.cells[variable], value)
		}
	}
}

func (f *frame) valuesOf(variables []*typecheck.Variable) []logic.Term {
	values := make([]logic.Term, len(variables))
	for index, variable := range variables {
		values[index] = f.cells[variable].value
	}
	return values
}

// invoke runs a procedure whose parameters and results are bound, or applies its contract.
func (x *execution) invoke(f *frame, p *typecheck.Procedure) {
	defer func(outer int) { x.entry = outer }(x.entry)
	x.entry = len(x.journal)
	for _, condition := range p.Requires {
		x.assert(f, "precondition of "+p.Name+":", condition, system.Assertion{Relied: p.NoInline})
		if p.NoInline && x.selected != 0 && !x.findingWrites {
			x.extendToLoneRuns(&x.phase.Assertions[len(x.phase.Assertions)-1], p.Runs)
		}
	}
	if !p.NoInline {
		x.block(f, p.Body)
		x.assertPostconditions(f, p)
		return
	}
	x.notInlined = p
	for _, variable := range p.Modifies {
		x.havoc(f.cells[variable])
	}
	for _, instance := range p.ModifiesInstances {
		x.havocInstance(p, f.children[instance])
	}
	x.trusting, x.defined = true, nil
	for _, condition := range p.Ensures {
		// Where a run is not at this call, a precondition that mentions it has not been checked.
		path, term := x.claim(f, condition, firstRuns(p.Runs))
		promise := x.store.Implies(path, term)
		if x.selected != 0 && x.runs > p.Runs {
			// Beside a selector, a plain name stands for each run that the procedure is verified for, and for no further one.
			promise = x.copies.All(p.Runs, promise)
		}
		x.assumeTerm(ContractName(p), condition, promise, false)
	}
	x.trusting = false
}

// ContractName is the name of the assumptions that a call of a noinline procedure makes.
func ContractName(p *typecheck.Procedure) string {
	return "the postcondition of " + p.Name + ", which is not inlined"
}

func (x *execution) assertPostconditions(f *frame, p *typecheck.Procedure) {
	for _, condition := range p.Ensures {
		x.assert(f, "postcondition of "+p.Name+":", condition, system.Assertion{})
	}
}

func (x *execution) havocInstance(at syntax.Node, f *frame) {
	x.spend(at, 1+len(f.module.Variables))
	for _, variable := range f.module.Variables {
		if variable.Role.IsState() {
			x.havoc(f.cells[variable])
		}
	}
	for _, instance := range f.module.Instances {
		x.havocInstance(at, f.children[instance])
	}
}
