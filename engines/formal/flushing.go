package formal

import (
	"context"
	"fmt"
	"slices"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/flushing"
	"assay/engines/logic"
	"assay/engines/rtl"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/model"
	"assay/engines/rtl/reset"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// A Correspondence asks whether a pipeline does what a simpler design does; see package flushing.
type Correspondence struct {
	// Pipeline has the invariants as its properties. Its options apply to the specification too.
	Pipeline Question
	// NoInvariants leaves out the assertions of the source, which no properties would otherwise select.
	NoInvariants  bool
	Specification rtl.Sources
	// Shared has pairs of a register of the specification and a signal of the pipeline. Nil pairs each register with its namesake.
	Shared  [][2]string
	Issue   string // a signal of the pipeline, or ""
	Driving flushing.Options
}

// A Corresponded is the answer to a Correspondence.
type Corresponded struct {
	*flushing.Result
	Pipeline *model.Model
}

// Correspond checks a pipeline against its specification by flushing. The verdicts
// stand only if a simulator agrees with the models of both designs on a random run.
func Correspond(ctx context.Context, c Correspondence) (*Corresponded, error) {
	// Reading is bounded, and a time limit is for the checks.
	reading := context.WithoutCancel(ctx)
	pipeline, err := c.Pipeline.Load(reading)
	if err != nil {
		return nil, err
	}
	if c.NoInvariants {
		pipeline.Selection.Properties = nil
	}
	specification, err := Question{Sources: c.Specification, Options: c.Pipeline.Options}.Load(reading)
	if err != nil {
		return nil, err
	}
	specification.Selection.Properties = nil
	specification.keepOwnReset()
	if c.Shared == nil {
		if err := requireModelled(specification.Design.Graph); err != nil {
			return nil, err
		}
		for _, name := range registerNames(specification.Design.Graph) {
			c.Shared = append(c.Shared, [2]string{name, name})
		}
	}
	for _, pair := range c.Shared {
		if err := specification.observe(pair[0], true); err != nil {
			return nil, err
		}
		if err := pipeline.observe(pair[1], false); err != nil {
			return nil, fmt.Errorf("%w; shared says what stands for %s", err, pair[0])
		}
	}
	specification.observeResets()
	if c.Issue != "" {
		if err := pipeline.observe(c.Issue, false); err != nil {
			return nil, err
		}
	}
	return c.answer(ctx, pipeline, specification)
}

func registerNames(g *graph.Graph) (names []string) {
	for _, register := range g.Registers {
		if !register.Past {
			names = append(names, register.Name)
		}
	}
	return names
}

// requireModelled refuses a specification with a signal that is not modelled. That may be state, though it is none of the registers.
func requireModelled(g *graph.Graph) error {
	causes := map[graph.Node]*graph.Cause{}
	for index := range g.Nodes { // a node's arguments come before it
		n := graph.Node(index)
		if g.At(n).Op == graph.Refused {
			causes[n] = &g.Causes[g.At(n).Index]
		}
		for _, argument := range g.At(n).Args() {
			if causes[argument] != nil {
				causes[n] = causes[argument]
			}
		}
	}
	for _, signal := range g.Signals {
		if cause := causes[signal.Node]; cause != nil {
			return g.Error(cause.Position, fmt.Sprintf("%s; to leave %s out of the comparison, give shared", cause.Message, signal.Name))
		}
	}
	return nil
}

// pairOf returns a part of the shared state. Arrays are compared place by place, so their indices must agree.
func pairOf(store *logic.Store, names [2]string, specification, pipeline *graph.Graph, term logic.Term) (flushing.Pair, error) {
	own, other := arrayOf(specification, names[0]), arrayOf(pipeline, names[1])
	p := flushing.Pair{Name: names[0], Pipeline: other.keptAs(own, store, term)}
	if own.Signal == nil || other.Signal == nil {
		return p, nil
	}
	if !own.indexedLike(other) {
		return p, fmt.Errorf("%s has the indices %s in %s, but %s in %s; declare both alike",
			names[0], indicesOf(own.Signal), specification.Top, indicesOf(other.Signal), pipeline.Top)
	}
	if memory := own.memory; memory != nil && memory.Words < 1<<memory.AddressWidth {
		p.Words = uint64(memory.Words)
	}
	return p, nil
}

func indicesOf(array *graph.Signal) (text string) {
	for _, dimension := range array.Dimensions {
		text += fmt.Sprintf("[%d:%d]", dimension.Left, dimension.Right)
	}
	return text
}

// keepOwnReset leaves in the reset only the inputs that the design has. With none, it starts from its initial values.
func (s *Subject) keepOwnReset() {
	s.Reset = reset.Own(s.Design.Graph, s.Reset)
	if s.Reset == "" {
		s.ResetCycles = 0
	}
}

// observe adds a register, or any signal, to the cone.
func (s *Subject) observe(name string, onlyRegisters bool) error {
	g := s.Design.Graph
	nodes, names := map[string]graph.Node{}, []string{}
	for _, register := range g.Registers {
		nodes[register.Name], names = register.Node, append(names, register.Name)
	}
	kind := "register"
	if !onlyRegisters {
		kind = "signal"
		for _, signal := range g.Signals {
			if signal.Node != graph.None {
				nodes[signal.Name], names = signal.Node, append(names, signal.Name)
			}
		}
	}
	if nodes[name] == graph.None {
		return fmt.Errorf("%s has no %s %s%s", g.Top, kind, name, source.Suggestion(name, names))
	}
	s.Selection.Observed = append(s.Selection.Observed, nodes[name])
	return nil
}

// observeResets adds to the cone the asynchronous resets of the registers that are observed.
func (s *Subject) observeResets() {
	g := s.Design.Graph
	for _, n := range s.Selection.Observed {
		s.Selection.Observed = append(s.Selection.Observed, g.Registers[g.At(n).Index].Resetting...)
	}
}

func (c Correspondence) answer(ctx context.Context, pipeline, specification *Subject) (*Corresponded, error) {
	store := logic.NewStore()
	question := flushing.Question{Options: c.Driving, Swapped: map[logic.Term]bool{}}
	var models []*model.Model
	var comparisons []*PendingSimulation
	var trusted []system.Assumption
	for _, subject := range []*Subject{pipeline, specification} {
		group, err := subject.together()
		if err != nil {
			return nil, err
		}
		m := group.Encode(store)
		for _, p := range group.Properties {
			m.Add(p, model.AllTime)
		}
		noteSourceOrder(m, question.Swapped)
		comparison := subject.StartComparison(ctx, group.Environment)
		defer comparison.Stop()
		models, comparisons, trusted = append(models, m), append(comparisons, comparison), append(trusted, trustedBy(group)...)
	}
	if err := requireExact(models[1], specification.Selection.Observed[:len(c.Shared)]); err != nil {
		return nil, err
	}
	restateSpecification(models[1], models[0], c.Shared)
	question.Approximated = approximations(models[1])
	question.Pipeline, question.Specification = machineOf(models[0]), machineOf(models[1])
	question.Declared = registerNames(models[1].Graph)
	for index, names := range c.Shared {
		part, err := pairOf(store, names, models[1].Graph, models[0].Graph, models[0].Term(pipeline.Selection.Observed[index]))
		if err != nil {
			return nil, err
		}
		question.Shared = append(question.Shared, part)
	}
	if c.Issue != "" {
		question.Issue = models[0].Term(pipeline.Selection.Observed[len(c.Shared)])
	}
	found, err := flushing.Check(ctx, question, pipeline.Check)
	if err != nil {
		return nil, err
	}
	if r := models[0].Reset; r.Cycles > 0 {
		trusted = append(trusted, system.Assumption{Name: r.Describe(models[0].Graph) + ", and never again"})
	} else if likely := reset.Likely(models[0].Graph).Within(models[0].Cone); likely.Cycles > 0 && found.Verdict == verdict.Refuted {
		found.Notes = append(found.Notes, missingReset(likely, models[0].Graph))
	}
	found.Assumptions = append(found.Assumptions, trusted...)
	for index, comparison := range comparisons {
		simulation, err := comparison.Wait(ctx)
		if err != nil {
			return nil, err
		}
		heed(found, models[index].Graph.Top, simulation)
	}
	return &Corresponded{found, models[0]}, nil
}

// together returns all that is selected as one group, with the reset.
func (s *Subject) together() (*model.Group, error) {
	if err := s.requireWhole(); err != nil {
		return nil, err
	}
	group, err := s.Selection.Together()
	if err != nil {
		return nil, err
	}
	group.Reset, err = reset.Parse(group.Graph, s.Reset, s.ResetCycles)
	return group, err
}

func machineOf(m *model.Model) flushing.Machine {
	held := m.Reset.Within(m.Cone)
	machine := flushing.Machine{System: m.System, Reset: map[logic.Term]bool{}, ResetCycles: held.Cycles}
	for _, level := range held.Levels {
		machine.Reset[m.Term(level.Node)] = level.Active
	}
	return machine
}

// noteSourceOrder finds the commutative operations whose operands the simplifier has exchanged.
func noteSourceOrder(m *model.Model, swapped map[logic.Term]bool) {
	store := m.System.Store
	for _, n := range m.Cone.Nodes {
		term, operands := m.Term(n), m.Graph.At(n).Args()
		if transform.Commutative(store.Op(term)) && len(operands) == 2 &&
			slices.Equal(store.Args(term), []logic.Term{m.Term(operands[1]), m.Term(operands[0])}) {
			swapped[term] = true
		}
	}
}

// heed notes what a simulator made of one design, and withdraws every verdict if it contradicts the model.
func heed(found *flushing.Result, top string, simulation Simulation) {
	found.Notes = append(found.Notes, top+": "+simulation.Text())
	if simulation.Disagreement() == "" {
		return
	}
	for index := range found.Properties {
		if outcome := &found.Properties[index]; outcome.Verdict != verdict.Unknown {
			withdraw(outcome, fmt.Sprintf("it is %s in Assay's model, but in %s, %s", outcome.Verdict, top, simulation.Disagreement()))
		}
	}
	found.Depth, found.Patience = -1, -1
	found.Conclude()
}
