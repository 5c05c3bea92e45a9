package lower

import (
	"context"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/temporal/ltl"
	"assay/engines/uclid/typecheck"
)

// System returns the main module as a transition system.
func (l *Lowering) System(ctx context.Context) (result *system.System, err error) {
	defer recoverInto(&err)
	s := &system.System{Store: l.store, Name: l.main.module.Name}
	l.addAxioms(ctx, s)
	for _, property := range l.main.module.Properties {
		s.Properties = append(s.Properties, l.newExecution(ctx).property(l.main, property).Property)
	}

	l.origins = map[string]*Origins{}
	for _, c := range l.cells {
		l.origins[c.name] = &Origins{Declaration: c.declared}
	}
	first := l.newExecution(ctx)
	first.notesWrites = true
	first.phase.Assumptions = slices.Clone(s.Constraints)
	initial := first.values(l.cells, func() { first.initialise(l.main) })
	l.NotInlinedInInit = first.notInlined

	step := l.newExecution(ctx)
	step.notesWrites = true
	step.inTransition, step.phase.Assumptions = true, l.onNewInputs(s.Constraints)
	following := step.values(l.cells, func() {
		for _, input := range l.inputs {
			step.write(input, input.input)
		}
		step.step(l.main)
	})

	s.Init, s.Next, s.Arms = first.phase, step.phase, step.mainArms()
	for index, c := range l.cells {
		s.State = append(s.State, stateVariable(c, initial[index], following[index]))
	}
	for _, input := range l.inputs {
		s.Inputs = append(s.Inputs, system.Input{Symbol: input.input, Hidden: true})
	}
	l.complete(s, first, step)
	return step.compose(s), nil
}

func stateVariable(c *cell, init, next logic.Term) system.Variable {
	if c.input != logic.None {
		return system.Variable{Symbol: c.symbol, Init: init, Next: next, Role: system.Latch}
	}
	return system.Variable{Symbol: c.symbol, Init: init, Next: next}
}

// complete adds the delays, the constants, and the free choices that the system depends on.
func (l *Lowering) complete(s *system.System, first, step *execution) {
	s.State, s.Constants = append(s.State, l.delays...), slices.Clone(l.constants)
	terms := s.Terms()
	for _, assumption := range s.Next.Assumptions {
		if assumption.Havoc != logic.None {
			terms = append(terms, assumption.Havoc)
		}
	}
	for _, assertion := range s.Next.Assertions {
		for _, watched := range assertion.Watch {
			terms = append(terms, watched.Term)
		}
	}
	used := map[logic.Term]bool{}
	for _, symbol := range l.store.Vars(terms...) {
		used[l.copies.Original(symbol)] = true
	}
	for _, choice := range first.choices {
		if used[choice] && first.shown[choice] {
			s.Constants = append(s.Constants, choice)
		}
	}
	for _, choice := range step.choices {
		if !used[choice] {
			continue
		}
		s.Inputs = append(s.Inputs, system.Input{Symbol: choice, Hidden: true, Branches: l.branches[choice]})
		if step.shown[choice] {
			latch := l.store.NewVar(l.store.Name(choice), l.store.Sort(choice))
			s.State = append(s.State, system.Variable{Symbol: latch, Init: latch, Next: choice, Role: system.Latch})
		}
	}
}

// A Property is an invariant, or else has a Formula of LTL in place of its Condition.
type Property struct {
	system.Property
	Formula   *ltl.Formula
	Witnesses []logic.Term // rigid variables that stand for those of the formula's quantifiers
}

// Property lowers a property of the main module. It may add to [Lowering.Delays].
func (l *Lowering) Property(ctx context.Context, property *typecheck.Property) (lowered Property, err error) {
	defer recoverInto(&err)
	return l.newExecution(ctx).property(l.main, property), nil
}

// InstanceProperties returns the properties of every instance, named as in tank.never_full. It may add to [Lowering.Delays].
func (l *Lowering) InstanceProperties(ctx context.Context) (properties []Property, err error) {
	defer recoverInto(&err)
	x := l.newExecution(ctx)
	for _, f := range l.frames[1:] {
		for _, property := range slices.Concat(f.module.Properties, f.module.Temporal) {
			properties = append(properties, x.property(f, property))
		}
	}
	return properties, nil
}

// property lowers G of a plain condition as an invariant.
func (x *execution) property(f *frame, property *typecheck.Property) Property {
	lowered := Property{Property: system.Property{Name: f.prefix + property.Name, Position: property.Position()}}
	if !property.Temporal {
		lowered.Condition = x.inAllRuns(x.term(f, property.Condition))
		return lowered
	}
	lowered.Formula, lowered.Witnesses = x.formula(f, property.Condition)
	if condition, ok := lowered.Formula.Invariant(x.store); ok {
		lowered.Condition, lowered.Formula = condition, nil
	} else if !lowered.Formula.IsSafety() {
		lowered.Kind = system.Liveness
	}
	return lowered
}

// addAxioms takes the axioms of every instance, and those of earlier modules that mention no state.
func (l *Lowering) addAxioms(ctx context.Context, s *system.System) {
	x, seen := l.newExecution(ctx), map[logic.Term]bool{}
	add := func(f *frame, axiom *typecheck.Property) {
		condition := x.term(f, axiom.Condition)
		if seen[condition] {
			return
		}
		seen[condition] = true
		assumption := system.Assumption{Name: "axiom " + axiom.Name, Position: axiom.Position(), Condition: condition}
		if axiom.Name == "" {
			assumption.Name += axiom.Condition.Summary()
		}
		if axiom.Stateless || !l.mentionsState(condition) {
			s.Axioms = append(s.Axioms, assumption)
		} else {
			s.Constraints = append(s.Constraints, assumption)
		}
	}
	for _, module := range l.modules[:len(l.modules)-1] {
		for _, axiom := range module.Axioms {
			if axiom.Stateless {
				add(l.frameOf(nil, typecheck.Owner{Module: module}), axiom)
			}
		}
	}
	for _, f := range l.frames {
		for _, axiom := range f.module.Axioms {
			add(f, axiom)
		}
	}
}

func (l *Lowering) mentionsState(term logic.Term) bool {
	return slices.ContainsFunc(l.store.Vars(term), func(symbol logic.Term) bool { return !slices.Contains(l.constants, symbol) })
}

// onNewInputs restates, for the start of a transition, the constraints that mention an input.
// The step under way has begun, so one step ago is the state that it starts from.
func (l *Lowering) onNewInputs(constraints []system.Assumption) []system.Assumption {
	substitution, latches := l.store.NewSubstitution(), map[logic.Term]bool{}
	bind := func(from, to logic.Term) {
		substitution.Bind(from, to)
		for number := 1; number <= l.main.module.Runs && l.main.module.Runs > 1; number++ {
			substitution.Bind(l.copies.In(number, from), l.copies.In(number, to))
		}
	}
	for _, input := range l.inputs {
		bind(input.symbol, input.input)
		latches[input.symbol] = true
	}
	for _, delay := range l.delays {
		bind(delay.Symbol, delay.Next)
	}
	isLatch := func(symbol logic.Term) bool { return latches[l.copies.Original(symbol)] }
	var restated []system.Assumption
	for _, constraint := range constraints {
		if slices.ContainsFunc(l.store.Vars(constraint.Condition), isLatch) {
			constraint.Condition = substitution.Apply(constraint.Condition)
			restated = append(restated, constraint)
		}
	}
	return restated
}

// Procedure returns a system whose transition is one call of a procedure of the
// main module, for check.Verify. The parameters and results are part of its state.
func (l *Lowering) Procedure(ctx context.Context, p *typecheck.Procedure) (result *system.System, err error) {
	defer recoverInto(&err)
	s := &system.System{Store: l.store, Name: p.Name}
	l.addAxioms(ctx, s)
	s.Constraints = nil
	x := l.newExecution(ctx)
	x.inTransition, x.entry, x.runs = true, 0, max(1, p.Runs)
	if p.NoInline {
		x.forContract = p
	}
	cells := slices.Concat(x.bindSignature(p), l.cells)
	following := x.values(cells, func() {
		for _, condition := range p.Requires {
			x.assume(l.main, "the precondition "+condition.Summary(), condition, true)
		}
		x.block(l.main, p.Body)
		x.assertPostconditions(l.main, p)
	})
	s.Next = x.phase
	for index, c := range cells {
		s.State = append(s.State, stateVariable(c, c.symbol, following[index]))
	}
	l.complete(s, l.newExecution(ctx), x)
	return x.compose(s), nil
}

// bindSignature gives a procedure's parameters and results state symbols of their own.
func (x *execution) bindSignature(p *typecheck.Procedure) []*cell {
	var cells []*cell
	for _, variable := range slices.Concat(p.Parameters, p.Results) {
		if x.arguments[variable] == logic.None {
			x.arguments[variable] = x.store.NewVar(variable.Name, x.sort(variable.Type))
		}
		x.locals[variable] = &cell{name: variable.Name, value: x.arguments[variable], symbol: x.arguments[variable]}
		cells = append(cells, x.locals[variable])
	}
	return cells
}
