package replay

import (
	"context"
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/solver"
	"assay/engines/solver/auto"
)

// Window returns the cycles from..to inclusive as a run with no jumps, whose cycle 0
// is from. If it must, it has a solver choose the unknown bits, so that the cone's
// registers keep the values that r knows; its notes then say so.
func (r *Run) Window(ctx context.Context, cone *graph.Cone, from, to int) (*Run, error) {
	stimulus := r.Stimulus(from, to)
	window, err := Simulate(ctx, r.Graph, r.Clock, stimulus)
	if err != nil {
		return nil, err
	}
	if !r.agrees(window, cone, from) {
		found, err := r.chooseUnknowns(ctx, cone, from, stimulus)
		if err != nil {
			return nil, err
		}
		if window, err = Simulate(ctx, r.Graph, r.Clock, stimulus); err != nil {
			return nil, err
		}
		window.Notes = []string{"Unknown bits in the window were given values that agree with the dump."}
		if !found || !r.agrees(window, cone, from) {
			window.Notes = []string{"No values were found for the unknown bits in the window that agree with the dump, " +
				"as happens when a simulator branches on X. They were taken as zeros, so the window's path may differ from the simulator's."}
		}
	}
	if window.timescale, window.MidRun = r.timescale, r.MidRun; len(r.times) > 0 {
		window.times = r.times[from : to+1]
	}
	return window, nil
}

func (r *Run) agrees(window *Run, cone *graph.Cone, from int) bool {
	for cycle := range window.Len() {
		r.seek(from + cycle)
		window.seek(cycle)
		if slices.ContainsFunc(cone.States, func(n graph.Node) bool {
			return window.cursor.values[n].Chosen().Conflicts(r.cursor.values[n])
		}) {
			return false
		}
	}
	return true
}

// A completion is a query for the unknown bits of a stimulus.
type completion struct {
	store *logic.Store
	query solver.Query
	apply []func(bitvec.Value) // for each of query.Values
}

func (c *completion) want(term logic.Term, apply func(bitvec.Value)) {
	c.query.Values, c.apply = append(c.query.Values, term), append(c.apply, apply)
}

// leaf returns a term for values[n] in which its unknown bits are free.
func (c *completion) leaf(g *graph.Graph, values map[graph.Node]bitvec.Value, n graph.Node) logic.Term {
	value := values[n]
	if value.Known() {
		return graph.ConstTerm(c.store, value)
	}
	term := graph.Overlay(c.store, value, c.store.NewVar(g.Name(n), g.Sort(c.store, n)))
	c.want(term, func(chosen bitvec.Value) { values[n] = chosen.WithMask(value.Mask()) })
	return term
}

// word asks for what a memory held at the start, at an address that is read.
func (c *completion) word(memory *bitvec.Memory, start, address logic.Term) {
	var at uint64
	c.want(address, func(chosen bitvec.Value) { at = chosen.Uint64() })
	c.want(c.store.Select(start, address), func(chosen bitvec.Value) { memory.Set(at, chosen.WithMask(memory.At(at).Mask())) })
}

// chooseUnknowns changes the unknown bits of the stimulus to agree with r, and reports whether it could.
func (r *Run) chooseUnknowns(ctx context.Context, cone *graph.Cone, from int, stimulus Stimulus) (bool, error) {
	g, c := r.Graph, &completion{store: logic.NewStore()}
	start := map[graph.Node]logic.Term{}
	for _, n := range cone.States {
		if memory := g.Memory(n); memory != nil {
			observed := *memory
			observed.Contents = stimulus.Memories[n]
			start[n] = observed.InitialTerm(c.store, c.store.NewVar(memory.Name, g.Sort(c.store, n)))
		} else {
			start[n] = c.leaf(g, stimulus.Start, n)
		}
	}
	terms, before := make([]logic.Term, len(g.Nodes)), make([]logic.Term, len(g.Nodes))
	for cycle, leaves := range stimulus.Cycles {
		r.seek(from + cycle)
		for _, n := range cone.Nodes {
			switch d := g.At(n); {
			case d.Op == graph.Input || d.Op == graph.Unknown:
				terms[n] = c.leaf(g, leaves, n)
			case d.Op == graph.State && cycle == 0:
				terms[n] = start[n]
			case d.Op == graph.State:
				if terms[n] = before[g.Registers[d.Index].Next]; g.Memory(n) == nil {
					c.query.Assume = append(c.query.Assume, c.store.Eq(terms[n], graph.Overlay(c.store, r.cursor.values[n], terms[n])))
				}
			default:
				var args []logic.Term
				for _, argument := range d.Args() {
					args = append(args, terms[argument])
				}
				if terms[n] = g.Apply(c.store, n, args); d.Op == graph.Read {
					memory := g.Memory(d.Arguments[0]).Node
					c.word(stimulus.Memories[memory], start[memory], args[1])
				}
			}
		}
		terms, before = before, terms
	}
	result, err := solver.Solve(ctx, auto.New, c.store, c.query)
	if err != nil || result.Status != solver.Sat {
		return false, err
	}
	for i, apply := range c.apply {
		apply(graph.ValueOf(c.store, result.Values[i]))
	}
	return true, nil
}
