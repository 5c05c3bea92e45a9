package model

import (
	"fmt"
	"slices"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
	"assay/engines/temporal"
)

// A Selection is what is to be checked of a design, and under which assumptions.
type Selection struct {
	Graph                   *graph.Graph
	Properties, Assumptions []*graph.Property
	Clock                   graph.Clock // if zero, each property has that of its text or its cone
	Synthesis               bool        // accept synthesis's reading where a simulator's differs
	// Implications admits only what has a temporal.Machine. A property may then wait without
	// a bound, though an assumption may not. The caller must give it one before it is encoded.
	Implications bool
	// Observed are further nodes that every cone must hold.
	Observed []graph.Node
}

// An Exclusion is a property or an assumption that cannot be modelled, with the reason.
type Exclusion struct {
	Property *graph.Property
	Err      error
}

// A Group is the properties that are checked on one clock. Its environment has no reset yet.
type Group struct {
	*Environment
	Properties []*monitor.Monitor
	// Unassumed lists the assumptions that the environment lacks. It then has more runs than the
	// user allows, so its proofs stand, but its witnesses may not; see Group.Doubt.
	Unassumed []Exclusion
}

// Partition puts each property into a group, or among those that are left out.
func Partition(s Selection) (groups []*Group, excluded []Exclusion) {
	properties, excluded := s.compile(s.Properties, true)
	assumptions, unassumed := s.compile(s.Assumptions, false)
	if len(properties) == 0 {
		return nil, excluded
	}
	cone, err := s.cone(s.Clock, slices.Concat(properties, assumptions)...)
	if err == nil { // the usual case, which takes one pass however many properties there are
		environment := &Environment{Graph: s.Graph, Cone: cone, Assumptions: assumptions}
		return []*Group{{Environment: environment, Properties: properties, Unassumed: unassumed}}, excluded
	}
	for _, p := range properties {
		cone, err := s.cone(s.Clock, p)
		if err != nil {
			excluded = append(excluded, Exclusion{p.Property, err})
			continue
		}
		at := slices.IndexFunc(groups, func(group *Group) bool { return group.Cone.Clock == cone.Clock })
		if at < 0 {
			at = len(groups)
			groups = append(groups, &Group{Environment: &Environment{Graph: s.Graph, Cone: cone}, Unassumed: slices.Clone(unassumed)})
		}
		groups[at].Properties = append(groups[at].Properties, p)
	}
	for _, group := range groups {
		s.assume(group, assumptions)
	}
	return groups, excluded
}

// Together returns the whole selection as one group, which may have no property. It is an error if anything would be left out.
func (s Selection) Together() (*Group, error) {
	properties, excluded := s.compile(s.Properties, true)
	assumptions, unassumed := s.compile(s.Assumptions, false)
	if lacking := slices.Concat(excluded, unassumed); len(lacking) > 0 {
		return nil, lacking[0].Err
	}
	cone, err := s.cone(s.Clock, slices.Concat(properties, assumptions)...)
	if err != nil {
		return nil, err
	}
	return &Group{Environment: &Environment{Graph: s.Graph, Cone: cone, Assumptions: assumptions}, Properties: properties}, nil
}

// compile returns the monitors of those properties that can have one in a system.
func (s Selection) compile(properties []*graph.Property, openEnded bool) (monitors []*monitor.Monitor, excluded []Exclusion) {
	compile := monitor.Compile
	if s.Implications {
		compile = monitor.CompileImplication
	}
	for _, p := range properties {
		m, err := compile(s.Graph, p)
		if err == nil && s.Implications && m.Wait == temporal.Unbounded && !openEnded {
			err = s.Graph.Error(p.Span.Start, "this waits without a bound; give the delay one, as in ##[1:8]")
		}
		if err == nil && s.Implications && p.Tick != graph.None && s.Graph.At(p.Tick).Op != graph.Refused {
			err = s.Graph.Error(p.Span.Start, "a clock with iff is not supported here; put the condition into the property")
		}
		if err != nil {
			excluded = append(excluded, Exclusion{p, err})
		} else {
			monitors = append(monitors, m)
		}
	}
	return monitors, excluded
}

// assume gives a group the assumptions that can be modelled beside its properties, and the cone of them all.
func (s Selection) assume(group *Group, assumptions []*monitor.Monitor) {
	group.Cone, _ = s.cone(group.Cone.Clock, group.Properties...) // each has this clock, and passed alone
	for _, assumption := range assumptions {
		cone, err := s.cone(group.Cone.Clock, slices.Concat(group.Properties, group.Assumptions, []*monitor.Monitor{assumption})...)
		if err != nil {
			group.Unassumed = append(group.Unassumed, Exclusion{assumption.Property, err})
			continue
		}
		group.Cone, group.Assumptions = cone, append(group.Assumptions, assumption)
	}
}

// cone returns the union of the cones of some properties. A zero clock stands for the first that they name or reach.
func (s Selection) cone(clock graph.Clock, properties ...*monitor.Monitor) (*graph.Cone, error) {
	g := s.Graph
	roots := slices.Clone(s.Observed)
	for _, p := range properties {
		switch {
		case clock.Node == graph.None:
			clock = p.Clock
		case p.Clock.Node != graph.None && p.Clock != clock:
			return nil, g.Error(p.Span.Start, fmt.Sprintf("%s is clocked by %s, but the check runs on %s; a second clock is not modelled",
				p.Name, g.ClockName(p.Clock), g.ClockName(clock)))
		}
		roots = append(roots, p.Nodes()...)
	}
	cone, err := g.Cone(clock, roots...)
	if err != nil {
		return nil, err
	}
	if len(cone.Hazards) > 0 && !s.Synthesis {
		hazard := cone.Hazards[0]
		return nil, g.Error(hazard.Position, hazard.Message+"; --synthesis (synthesis=True) accepts synthesis's reading")
	}
	return cone, nil
}

// Doubt returns an assumption that the group lacks and that a witness of a property may break, or nil.
// An assumption can matter if it shares a register or an input with the property, directly or through other assumptions.
func (g *Group) Doubt(property *graph.Property) *Exclusion {
	if len(g.Unassumed) == 0 {
		return nil
	}
	read, others := leavesOf(g.Graph, property), []map[graph.Node]bool{}
	for _, assumption := range g.Assumptions {
		others = append(others, leavesOf(g.Graph, assumption.Property))
	}
	shares := func(leaves map[graph.Node]bool) bool {
		for n := range leaves {
			if read[n] {
				return true
			}
		}
		return false
	}
	for at := slices.IndexFunc(others, shares); at >= 0; at = slices.IndexFunc(others, shares) {
		for n := range others[at] {
			read[n] = true
		}
		others = slices.Delete(others, at, at+1)
	}
	for i, lacking := range g.Unassumed {
		leaves := leavesOf(g.Graph, lacking.Property)
		opaque := lacking.Property.Err != nil || leaves[graph.None]
		if opaque || shares(leaves) {
			return &g.Unassumed[i]
		}
	}
	return nil
}

// leavesOf returns the inputs, registers and unknowns that a property depends on.
// None is among them if it depends on something that is not modelled, and so may read anything.
func leavesOf(g *graph.Graph, property *graph.Property) map[graph.Node]bool {
	leaves := map[graph.Node]bool{}
	property.Walk(func(n graph.Node) (next []graph.Node) {
		d := g.At(n)
		next = append(next, d.Args()...)
		switch d.Op {
		case graph.Refused:
			leaves[graph.None] = true
		case graph.State:
			leaves[n] = true
			next = append(next, g.Registers[d.Index].Next)
		case graph.Input, graph.Unknown:
			leaves[n] = true
		default:
		}
		return next
	})
	return leaves
}
