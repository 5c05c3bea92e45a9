package system

import (
	"errors"
	"fmt"
	"maps"

	"assay/engines/logic"
	"assay/engines/trace"
)

// An execution runs a system on concrete values. It uses no unrolled term, so
// it checks the unrolling, the simplifier and the solver alike.
type execution struct {
	system *System
	rigid  *logic.Model
	choose func(logic.Sort) logic.Value // for what rigid leaves out; may be nil
	before moment
	steps  []moment
}

// A moment is the values of one step.
type moment struct {
	model     *logic.Model
	evaluator *logic.Evaluator
}

func (x *execution) newMoment(state, inputs []logic.Value) moment {
	model := &logic.Model{Vars: maps.Clone(x.rigid.Vars), Funcs: x.rigid.Funcs, Universe: x.rigid.Universe}
	for index, value := range state {
		model.Vars[x.system.State[index].Symbol] = value
	}
	for index, value := range inputs {
		model.Vars[x.system.Inputs[index].Symbol] = value
	}
	evaluator := x.system.Store.NewEvaluator(model)
	evaluator.Choose = x.choose
	return moment{model, evaluator}
}

func (x *execution) at(step int) moment {
	if step < 0 {
		return x.before
	}
	return x.steps[step]
}

// value returns an invalid value for what the evaluator cannot decide.
func (m moment) value(term logic.Term) logic.Value {
	value, _ := m.evaluator.Eval(term)
	return value
}

// after returns the state that follows a step, or initialisation for -1.
func (x *execution) after(step int) []logic.Value {
	state := make([]logic.Value, len(x.system.State))
	for index, variable := range x.system.State {
		if step < 0 {
			state[index] = x.before.value(variable.Init)
		} else {
			state[index] = x.steps[step].value(variable.Next)
		}
	}
	return state
}

// execute runs the system on the first state and the inputs that a model gives.
func (u *Unrolling) execute(model *logic.Model, last int) *execution {
	x := &execution{system: u.system, rigid: u.rigid(model)}
	given := u.system.Store.NewEvaluator(model)
	values := func(symbols []logic.Term) []logic.Value {
		found := make([]logic.Value, len(symbols))
		for index, symbol := range symbols {
			found[index], _ = given.Eval(symbol) // a variable always has a value
		}
		return found
	}
	state := values(u.before.state)
	x.before = x.newMoment(state, nil)
	for step := 0; step <= last; step++ {
		if step > 0 || u.start == Initial {
			state = x.after(step - 1)
		}
		x.steps = append(x.steps, x.newMoment(state, values(u.Inputs(step))))
	}
	return x
}

// replay returns the trace of a model, or an error if it is no counterexample to the task.
func (p *plan) replay(t *task, model *logic.Model) (*trace.Trace, error) {
	x := p.unrolling.execute(model, t.Step)
	violated := x.at(t.at).value(t.claim.violation)
	if violated.Valid() && !violated.Bool() {
		return nil, errors.New(t.Subject + " holds in it")
	}
	partial, err := x.meets(t.origins)
	if err != nil {
		return nil, err
	}
	result := p.traceOf(t, x, model)
	result.Partial = partial || !violated.Valid()
	return result, nil
}

// meets returns an error if the execution breaks an assumption. It is partial if one cannot be decided.
func (x *execution) meets(origins []origin) (partial bool, err error) {
	for _, o := range origins {
		holds := x.at(o.step).value(o.assumption.Condition)
		if holds.Valid() && !holds.Bool() {
			return false, fmt.Errorf("it breaks %s at step %d", o.assumption.Name, max(o.step, 0))
		}
		partial = partial || !holds.Valid()
	}
	return partial, nil
}

// candidate returns the trace of a model that may break quantified hypotheses.
func (p *plan) candidate(t *task, model *logic.Model) *trace.Trace {
	result := p.traceOf(t, p.unrolling.execute(model, t.Step), model)
	result.Partial = true
	return result
}

func (p *plan) traceOf(t *task, x *execution, model *logic.Model) *trace.Trace {
	store := p.system.Store
	result := x.trace(t.claim, t.at)
	// The unrolled violation reads just those first entries and function values that it depends on.
	symbols := map[logic.Term]logic.Term{}
	for index, first := range p.unrolling.before.state {
		symbols[first] = p.system.State[index].Symbol
	}
	evaluator := store.NewEvaluator(model)
	evaluator.OnRead = func(read logic.Read) {
		if symbol, ok := symbols[read.Array]; ok {
			read.Array = symbol
		}
		result.Note(read)
	}
	_, _ = evaluator.Eval(t.Check.violation) // only its reads are wanted
	return result
}

// trace returns the execution as users see it, with the claim that fails at a step, if any.
func (x *execution) trace(failed *claim, at int) *trace.Trace {
	store := x.system.Store
	models := make([]*logic.Model, len(x.steps))
	for step, m := range x.steps {
		models[step] = m.model
	}
	result := trace.New(store, models)
	for _, variable := range x.system.State {
		if variable.Role == Latch {
			result.Show(store.Name(variable.Symbol), trace.Input, variable.Symbol)
		}
	}
	for _, input := range x.system.Inputs {
		if !input.Hidden {
			result.Show(store.Name(input.Symbol), trace.Input, input.Symbol)
		}
	}
	for _, variable := range x.system.State {
		if variable.Role == Declared {
			result.Show(store.Name(variable.Symbol), trace.State, variable.Symbol)
		}
	}
	for _, constant := range x.system.Constants {
		result.Show(store.Name(constant), trace.Constant, constant)
	}
	if failed == nil {
		return result
	}
	for _, witness := range failed.witnesses {
		result.Show(store.Name(witness), trace.Witness, witness)
	}
	for _, watched := range failed.Watch {
		result.AtFailure = append(result.AtFailure, trace.Fact{Name: watched.Name, Value: x.at(at).value(watched.Term)})
	}
	result.NoteReads(x.at(at).model, failed.violation)
	return result
}
