package search

import (
	"context"
	"math/bits"
	"slices"

	"assay/engines/check/infer/clause"
	"assay/engines/check/infer/sample"
	"assay/engines/logic"
)

const (
	// maxPoints bounds the tuples of one scope at which a state is examined.
	maxPoints = 400
	// longestSearched is the longest clause that is looked for among all of its length.
	longestSearched = 6
	// maxOffers is how many clauses of one point are compared.
	maxOffers = 24
	// irrelevance is the doubt for each entry that a clause reads and the counterexample does not depend on.
	irrelevance = 4
)

// A point is a state as one scope sees it, at some terms.
type point struct {
	scope  *scope
	terms  []logic.Term
	values []sample.Number
	vector clause.Vector
	search *clause.Search
}

// A counterexample is a state from which an action breaks a lemma.
type counterexample struct {
	*prover
	reader   *reader
	goal     *goal
	points   map[*scope][]*point
	relevant map[uint64]bool // the entries that the guard and the violation read
}

// attempt takes one step toward showing that an action keeps a lemma.
func (s *Search) attempt(ctx context.Context, l *lemma, number int) error {
	s.renewFor(l, number)
	p := s.prover(number)
	g := p.goal(l)
	model, core, err := p.check(ctx, g, s.candidates)
	if err != nil || core != nil {
		l.needs[number] = core
		return err
	}
	c := &counterexample{prover: p, goal: g, points: map[*scope][]*point{}}
	c.reader = s.newReader(func(g *group) []*sample.Code { return g.modelled })
	c.reader.enter(s.explorer.FromModel(model))
	switch {
	case !p.Action.Initial && (c.enforce() || c.exclude(ctx)):
	case ctx.Err() != nil:
		return ctx.Err()
	case !g.widened:
		p.widen(l, g)
	case l.scope == nil:
		s.Status, s.Obstacle = Exhausted, p.Store.And(append([]logic.Term{g.violation}, p.Action.Guard...)...)
	default:
		c.admitSuccessor(l)
	}
	return nil
}

// pointsOf returns the state's distinct points in a scope.
func (c *counterexample) pointsOf(sc *scope) []*point {
	if points, known := c.points[sc]; known {
		return points
	}
	type named struct {
		term  logic.Term
		value sample.Number
	}
	domains := make([][]named, len(sc.variables))
	for index, terms := range c.Domains(sc.variables, c.goal.terms) {
		for _, term := range terms {
			value := c.reader.Eval(c.reader.Compile(term))
			if !slices.ContainsFunc(domains[index], func(n named) bool { return n.value == value }) {
				domains[index] = append(domains[index], named{term, value})
			}
		}
	}
	var points []*point
	for tuple := range logic.Tuples(domains) {
		p := &point{scope: sc}
		for _, one := range tuple {
			p.terms, p.values = append(p.terms, one.term), append(p.values, one.value)
		}
		if sc.admits(p.values) {
			p.vector, points = c.reader.vector(nil, sc, p.values), append(points, p)
		}
		if len(points) == maxPoints {
			break
		}
	}
	c.points[sc] = points
	return points
}

// enforce adds the instances of candidates that the state violates, and reports whether there were any.
func (c *counterexample) enforce() (added bool) {
	for _, l := range c.search.candidates {
		violated := false
		for _, p := range c.pointsOf(l.scope) {
			violated = l.cube.Covers(p.vector) && c.instantiate(l, p.terms) || violated
		}
		if violated {
			added = true
			c.instantiateAll(l, c.goal.terms)
		}
	}
	return added
}

// cost orders the shapes of clauses: a further variable counts for more than a further literal.
func cost(variables, length int) int { return 2*length + max(3*variables-1, 1) }

// exclude makes a new candidate that the state violates, and reports whether there is one.
func (c *counterexample) exclude(ctx context.Context) bool {
	s := c.search
	lengths := s.bounds.Lengths
	for level := cost(0, 1); level <= cost(len(lengths), longestSearched); level++ {
		var best offer
		for _, sc := range s.scopes {
			size := sc.set.size()
			length := (level - cost(size, 0)) / 2
			if size < len(lengths) && cost(size, length) == level && length >= 1 && length <= min(lengths[size], longestSearched) {
				c.bestOffer(ctx, sc, length, &best)
			}
		}
		if best.point != nil {
			return c.accept(best)
		}
	}
	for _, sc := range s.scopes {
		if size := sc.set.size(); size < len(lengths) && lengths[size] == AnyLength {
			for _, p := range c.searchable(ctx, sc) {
				if ctx.Err() != nil {
					return false
				}
				if cube := p.search.Greedy(); c.mentionsAll(sc, cube) && !c.isCandidate(sc, cube) {
					return c.accept(offer{point: p, cube: cube})
				}
			}
		}
	}
	return false
}

// An offer is a clause that a point violates, with a guess at how unlikely it is to help.
type offer struct {
	point *point
	cube  clause.Cube
	doubt int
}

func (c *counterexample) accept(o offer) bool {
	l := c.search.addCandidate(o.point.scope, o.cube)
	c.instantiate(l, o.point.terms)
	c.instantiateAll(l, c.goal.terms)
	return true
}

// searchable returns the points of a scope that are no samples.
func (c *counterexample) searchable(ctx context.Context, sc *scope) []*point {
	c.search.catchUp(ctx, sc)
	points := c.pointsOf(sc)
	if len(points) > 0 && points[0].search == nil {
		for _, p := range points {
			p.search = sc.table.NewSearch(p.vector, c.search.learnt[sc])
		}
		c.points[sc] = slices.DeleteFunc(points, func(p *point) bool { return p.search == nil })
	}
	return c.points[sc]
}

func (c *counterexample) bestOffer(ctx context.Context, sc *scope, length int, best *offer) {
	for _, p := range c.searchable(ctx, sc) {
		if ctx.Err() != nil {
			return
		}
		offers := 0
		p.search.Find(length, func(cube clause.Cube) bool {
			if len(cube) < length || !c.mentionsAll(sc, cube) || !c.search.admitsCube(sc, cube) {
				return true
			}
			evidence := p.search.Evidence(cube)
			if evidence == 0 || c.isCandidate(sc, cube) {
				return true
			}
			if doubt := c.doubt(p, cube, evidence); best.point == nil || doubt < best.doubt {
				*best = offer{p, cube, doubt}
			}
			offers++
			return offers < maxOffers
		})
	}
}

// mentionsAll reports whether a cube belongs to no smaller scope.
func (c *counterexample) mentionsAll(sc *scope, cube clause.Cube) bool {
	var set variableSet
	for _, l := range cube {
		set |= sc.places[l.Place].variables
	}
	return set == sc.set
}

// isCandidate reports whether a cube has been tried. Its instance is then in the solver, and
// the state can seem to violate it only where the machine's arithmetic is not exact.
func (c *counterexample) isCandidate(sc *scope, cube clause.Cube) bool {
	return slices.ContainsFunc(c.search.candidates, func(l *lemma) bool {
		return l.scope == sc && len(l.cube) == len(cube) && !slices.ContainsFunc(cube, func(one clause.Literal) bool {
			return !slices.Contains(l.cube, one)
		})
	})
}

// doubt is low for a clause of light atoms, that many samples come close to, about what the counterexample depends on.
func (c *counterexample) doubt(p *point, cube clause.Cube, evidence int) int {
	if c.relevant == nil {
		c.relevant = map[uint64]bool{}
		codes := []*sample.Code{c.reader.Compile(c.goal.violation)}
		for _, guard := range c.Action.Guard {
			codes = append(codes, c.reader.Compile(c.Hoist(guard)))
		}
		for _, key := range c.reader.Reads(codes...) {
			c.relevant[key] = true
		}
	}
	doubt := -bits.Len(uint(evidence))
	c.reader.bind(p.scope, p.values)
	for _, l := range cube {
		at := p.scope.places[l.Place]
		doubt += at.atom().Weight
		for _, key := range c.reader.Reads(at.modelled[at.index]) {
			if !c.relevant[key] {
				doubt += irrelevance
			}
		}
	}
	return doubt
}

// admitSuccessor adds the state after the action to what every invariant must admit. That ends the lemma.
func (c *counterexample) admitSuccessor(broken *lemma) {
	s := c.search
	c.reader.codes = func(g *group) []*sample.Code {
		codes := make([]*sample.Code, len(g.atoms))
		for index, atom := range g.atoms {
			codes[index] = c.reader.Compile(c.Hoist(c.After(c.Action, atom.Term)))
		}
		return codes
	}
	clear(c.reader.known)
	added := map[*scope][]clause.Vector{}
	for _, sc := range s.scopes {
		if sc.set&^broken.scope.set != 0 {
			continue
		}
		domains := make([][]sample.Number, len(sc.variables))
		for index, variable := range sc.variables {
			for _, other := range broken.Variables {
				if other == variable || s.symmetric && s.alike(variable, other) {
					domains[index] = append(domains[index], c.reader.Eval(c.reader.Compile(c.Ground(other))))
				}
			}
		}
		for values := range logic.Tuples(domains) {
			if sc.admits(values) {
				added[sc] = append(added[sc], c.reader.vector(nil, sc, values))
			}
		}
		s.learnt[sc] = append(s.learnt[sc], added[sc]...)
	}
	if !slices.ContainsFunc(added[broken.scope], broken.cube.Covers) {
		// The machine's arithmetic differs from the solver's here, and the lemma would come back for ever.
		s.Status, s.Obstacle = Exhausted, c.goal.violation
	}
	s.drop(func(l *lemma) bool { return slices.ContainsFunc(added[l.scope], l.cube.Covers) })
}
