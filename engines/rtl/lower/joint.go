package lower

import (
	"cmp"
	"slices"

	"assay/engines/rtl/graph"
	"assay/engines/rtl/slang"
)

// A joint is a port. It is lowered as an assignment, but between nets it makes one net of two.
type joint struct{ from, to *variable }

// eachNet visits the nets that a port's connection is made of.
func (l *lowering) eachNet(connection *slang.Node, visit func(*variable)) {
	for _, operand := range connection.List("operands") {
		l.eachNet(operand, visit)
	}
	if isPlace(connection) {
		l.eachRoot(connection, func(v *variable) {
			if v.isNet() {
				visit(v)
			}
		})
	}
}

func (v *variable) isNet() bool { return v.symbol.Kind() == "Net" }

// contention returns where some bit of a net has a second driver, or nil.
func (v *variable) contention() *graph.Cause {
	slices.SortStableFunc(v.drivers, func(a, b driver) int { return cmp.Compare(a.low, b.low) })
	for i := 1; i < len(v.drivers); i++ {
		if v.drivers[i].low < v.drivers[i-1].end() {
			return &graph.Cause{Position: v.drivers[i].position, Message: v.name + " has several drivers, which act through its ports too and are not modelled"}
		}
	}
	return nil
}

// spreadContention refuses the nets that drive, through ports, a net with several drivers.
func (l *lowering) spreadContention() {
	sources := map[*variable][]*variable{}
	for _, j := range l.joints {
		if j.from.isNet() && j.to.isNet() {
			sources[j.to] = append(sources[j.to], j.from)
		}
	}
	for _, v := range l.declared {
		cause := v.contention()
		for reached := []*variable{v}; cause != nil && len(reached) > 0; reached = reached[1:] {
			for _, from := range sources[reached[0]] {
				from.refusal, reached = cause, append(reached, from)
			}
			delete(sources, reached[0])
		}
	}
}
