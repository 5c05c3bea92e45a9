package formal

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/system"
)

// This file makes a design's model fit to be the specification of a pipeline. A model has every run of its design, and
// may have more. That is safe in a pipeline, but in a specification it would excuse a pipeline that has one of those runs.

// requireExact refuses a specification whose inputs or shared registers are not those of its model.
func requireExact(m *model.Model, shared []graph.Node) error {
	g := m.Graph
	for _, n := range m.Cone.Inputs {
		if signal := g.Signals[g.At(n).Index]; signal.BlackBox != "" {
			return g.Error(signal.Position, "the specification may not read "+signal.Name+", which is the output of a black box")
		}
	}
	for _, signal := range g.Signals {
		if signal.Direction == graph.InOut {
			return g.Error(signal.Position, "the specification may have no inout port; make "+signal.Name+" an input or an output")
		}
	}
	for _, n := range shared {
		if err := requireOutsideResets(m, &g.Registers[g.At(n).Index]); err != nil {
			return err
		}
	}
	return nil
}

// requireOutsideResets refuses a register that the design itself resets asynchronously. Its state is then not what its readers see.
func requireOutsideResets(m *model.Model, register *graph.Register) error {
	store := m.System.Store
	isInternal := func(symbol logic.Term) bool {
		return !slices.ContainsFunc(m.Cone.Inputs, func(n graph.Node) bool { return m.Term(n) == symbol })
	}
	for _, n := range register.Resetting {
		switch active := withReset(m, false, m.Term(n)); {
		case active == logic.True:
			return m.Graph.Error(register.Position, "the specification keeps "+register.Name+
				" in its asynchronous reset for ever; is the level of the reset right?")
		case slices.ContainsFunc(store.Vars(active), isInternal):
			return m.Graph.Error(register.Position, "the specification itself resets "+register.Name+
				" asynchronously, which changes it between steps; make that reset synchronous")
		}
	}
	return nil
}

// approximations returns what a specification's start may not depend on. That is every value
// that its model leaves open, but for the inputs and the registers that are known to power up as the model says.
func approximations(m *model.Model) map[logic.Term]error {
	const prefix = "the start of the specification may depend on "
	g, refusals := m.Graph, map[logic.Term]error{}
	for _, n := range m.Cone.Unknowns {
		cause := g.Causes[g.At(n).Index]
		refusals[m.Term(n)] = g.Error(cause.Position, prefix+"a value that is not determined, since "+cause.Message+
			"; to let a register start with any value, give it no reset")
	}
	for index, n := range m.Cone.States {
		switch register, symbol := g.Registers[g.At(n).Index], m.System.State[index].Symbol; {
		case register.Past:
			refusals[symbol] = g.Error(register.Position, prefix+"a value from before cycle 0")
		case register.PowerUp == graph.Approximate:
			refusals[symbol] = g.Error(g.Signals[register.Signal].Position, prefix+"what "+register.Name+
				" holds at time 0, which is not determined; give each initial value once and as a constant without X, or use a reset")
		}
	}
	return refusals
}

// restateSpecification changes a model's system to what package flushing expects of a specification.
func restateSpecification(m, pipeline *model.Model, shared [][2]string) {
	s := m.System
	// The constraints of the reset are justified, and the machine states that in its own way.
	s.Constraints = slices.DeleteFunc(s.Constraints, func(a system.Assumption) bool { return a.Justified })
	for index, n := range m.Cone.States {
		register, variable := &m.Graph.Registers[m.Graph.At(n).Index], &s.State[index]
		powerUp := variable.Symbol
		if register.PowerUp == graph.Zeroed {
			powerUp = twoStatePowerUp(m, register, *variable, pipeline, shared)
		}
		// The encoding puts the contents of a read-only memory only where it is read, and they must be compared too.
		variable.Init = register.InitialTerm(s.Store, powerUp)
	}
}

// twoStatePowerUp returns what a two-state register of the specification holds before it is given a value. That is zero, but the
// pipeline's model starts such registers with any value. So where one of those stands for it and is given no value, the two
// power up alike, at zero or not. Any result is sound that is zero when the pipeline powers up at zero.
func twoStatePowerUp(m *model.Model, own *graph.Register, variable system.Variable, pipeline *model.Model, shared [][2]string) logic.Term {
	g, store := pipeline.Graph, pipeline.System.Store
	sort := store.Sort(variable.Symbol)
	for index, n := range pipeline.Cone.States {
		other, state := &g.Registers[g.At(n).Index], pipeline.System.State[index]
		if other.PowerUp != graph.Zeroed || !slices.Contains(shared, [2]string{own.Name, other.Name}) {
			continue
		}
		if withReset(m, true, variable.Next) == variable.Symbol && isConstant(store, other, withReset(pipeline, true, state.Next)) {
			break // only the pipeline resets it
		}
		powerUp := arrayOf(g, other.Name).keptAs(arrayOf(m.Graph, own.Name), store, zeroWhereInitialised(store, other, own, state.Symbol))
		if store.Sort(powerUp) == sort {
			return powerUp
		}
	}
	return store.Const(store.ZeroValue(sort))
}

// zeroWhereInitialised returns a value of a register with zero in the bits that have an initial value.
// It skips the words that another memory is about to overwrite with initial values of its own.
func zeroWhereInitialised(store *logic.Store, register, overwriting *graph.Register, value logic.Term) logic.Term {
	zeroed := func(initial bitvec.Value) bitvec.Value {
		return bitvec.New(0, initial.Width()).WithMask(initial.Mask())
	}
	if register.Words == 0 {
		return graph.Overlay(store, zeroed(register.Initial), value)
	}
	cleared := *register
	cleared.Contents = bitvec.NewMemory(register.Contents.At(0).Width())
	for address, word := range register.Contents.Words() {
		if overwriting.Words == 0 || !overwriting.Contents.At(address).Known() {
			cleared.Contents.Set(address, zeroed(word))
		}
	}
	return cleared.InitialTerm(store, value)
}

// withReset returns what a term of a model is while the reset is held, or once it is released.
func withReset(m *model.Model, held bool, term logic.Term) logic.Term {
	levels := m.System.Store.NewSubstitution()
	for input, active := range machineOf(m).Reset {
		levels.Bind(input, logic.BoolConst(active == held))
	}
	return levels.Apply(term)
}

// isConstant reports whether a value of a register, or of each word of a memory, is plainly a constant.
func isConstant(store *logic.Store, register *graph.Register, value logic.Term) bool {
	for address := range register.Words {
		if !store.IsConst(store.Select(value, register.AddressTerm(store, uint64(address)))) {
			return false
		}
	}
	return register.Words > 0 || store.IsConst(value)
}
