package model

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/monitor"
	"assay/engines/system"
	"assay/engines/temporal"
)

// A Horizon says for how long a system's properties will be checked.
type Horizon bool

// The horizons. Within a bound an assertion is vacuous if it is never triggered; for all
// time, a bounded implication also is if disable iff or an assumption ends each of its attempts early.
const (
	AllTime Horizon = false
	Bounded Horizon = true
)

// Parts returns the kinds of the properties that Add makes of one.
// An assertion that can fail both in a finite run and by waiting for ever becomes two.
func Parts(p *monitor.Monitor) []system.Kind {
	switch {
	case p.Kind == graph.Cover:
		return []system.Kind{system.Cover}
	case !p.CanStarve():
		return []system.Kind{system.Safety}
	case !p.CanFail():
		return []system.Kind{system.Liveness}
	}
	return []system.Kind{system.Safety, system.Liveness}
}

// Add makes an assertion or a cover the system's next properties; see Parts.
func (m *Model) Add(p *monitor.Monitor, horizon Horizon) {
	store, events := m.System.Store, m.Watch(p, 0)
	m.Added = append(m.Added, p)
	trigger := events.Triggered
	if horizon == AllTime && p.Machine != nil && p.Wait > 0 {
		trigger = store.Or(events.Passed, events.Failed)
	}
	if trigger == logic.True || p.Kind == graph.Cover || p.Implicit { // that a $fatal is never reached is the very claim
		trigger = logic.None
	}
	for _, kind := range Parts(p) {
		property := system.Property{Name: p.Name, Position: p.Span.Start, Kind: kind, Trigger: trigger}
		switch kind {
		case system.Cover:
			property.Condition, m.goals[p] = events.Passed, events.Passed
		case system.Safety:
			property.Condition, m.goals[p] = store.Not(events.Failed), events.Failed
		case system.Liveness:
			property.Condition = events.Progressed
			m.keepTicking(p)
		}
		m.System.Properties, trigger = append(m.System.Properties, property), logic.None
	}
}

// Goal returns the condition that an added assertion fails in the current cycle, or that a cover is hit.
func (m *Model) Goal(p *monitor.Monitor) logic.Term { return m.goals[p] }

// requireProgress makes a run unfair if an attempt of an assumption waits in it for ever.
func (m *Model) requireProgress(assumption *monitor.Monitor, events temporal.Events) {
	if assumption.CanStarve() {
		m.System.Fairness = append(m.System.Fairness, system.Assumption{
			Name: "assume " + assumption.Text, Position: assumption.Span.Start, Condition: events.Progressed,
		})
	}
}

// keepTicking makes a run unfair if a clock stops that is an input, or that a liveness property or an assumption has.
func (m *Model) keepTicking(p *monitor.Monitor) {
	for _, tick := range m.Graph.Ticks {
		_, isReset := m.Reset.Holds(tick.Input)
		isFreeClock := tick.Input != graph.None && !isReset && m.Cone.Contains(tick.Node)
		isOwn := func(other *monitor.Monitor) bool { return other.Tick == tick.Node && other.CanStarve() }
		if !isFreeClock && !isOwn(p) && !slices.ContainsFunc(m.Assumptions, isOwn) {
			continue
		}
		fairness := system.Assumption{Name: tick.Name + " comes again and again, for liveness", Condition: m.Term(tick.Node)}
		if !slices.Contains(m.System.Fairness, fairness) {
			m.System.Fairness = append(m.System.Fairness, fairness)
		}
	}
}
