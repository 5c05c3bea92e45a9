package firstorder

import (
	"math/rand/v2"
	"slices"

	"assay/engines/aig"
	"assay/engines/check/infer/finite"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/separate"
	"assay/engines/logic"
)

// An instance is a finite instance with a gate for each fact of the language, so that its states are structures.
type instance struct {
	*finite.Instance
	shape  *separate.Shape
	facts  []aig.Lit
	walker *finite.Walker
	walks  int
	// provers, one for each step, are made when they are first needed.
	provers []*prover
}

func (l *language) newInstance(size func(flat.Class) int, random *rand.Rand) (*instance, error) {
	grounded, err := finite.New(l.System, size)
	if err != nil {
		return nil, err
	}
	in := &instance{Instance: grounded, provers: make([]*prover, len(grounded.Steps))}
	err = in.Build(func() {
		l.numberInOrder(grounded)
		sizes := make([]int, len(l.sorts))
		for sort, variable := range l.sorts {
			sizes[sort] = len(in.Domain(variable))
		}
		in.shape = separate.NewShape(&l.signature, sizes)
		for _, p := range l.predicates {
			domains := make([][]int64, len(p.parameters))
			for index, parameter := range p.parameters {
				domains[index] = in.Domain(parameter)
			}
			for elements := range logic.Tuples(domains) {
				in.facts = append(in.facts, in.Holds(p.term, p.parameters, elements))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	in.walker = finite.NewWalker(grounded, random)
	return in, nil
}

// sample returns the states of the walks that have been started, which are short or long in turn.
func (in *instance) sample() *separate.Batch {
	strides := [...]int{16, 64, 2, 32, 8, 128}
	in.walks++
	return in.walk(strides[in.walks%len(strides)])
}

// walk returns the walker's present states, and those after each stride of so many steps.
func (in *instance) walk(stride int) *separate.Batch {
	batch := separate.NewBatch(in.shape)
	for word := range separate.BatchWords {
		batch.Present[word] = ^uint64(0)
		for fact, gate := range in.facts {
			batch.Holds[fact][word] = in.walker.Values.Of(gate)
		}
		for range stride {
			in.walker.Advance()
		}
	}
	return batch
}

// structure returns one state, given the values of its gates.
func (in *instance) structure(values aig.Assignment) *separate.Batch {
	batch := separate.NewBatch(in.shape)
	batch.Present[0] = 1
	for fact, gate := range in.facts {
		if values.Holds(gate) {
			batch.Holds[fact][0] = 1
		}
	}
	return batch
}

// cases returns the values of a cube's variables that its comparisons allow.
// If asked, it leaves out those that differ from another only by a renaming of the elements of a sort without order.
func (l *language) cases(in *instance, cube separate.Cube, upToSymmetry bool) []separate.Assignment {
	return slices.DeleteFunc(in.shape.Assignments(cube.Sorts, cube.Literals), func(at separate.Assignment) bool {
		var fresh [maxSorts]int // the first element of each sort that no variable has yet
		for variable, sort := range cube.Sorts {
			if upToSymmetry && at[variable] > fresh[sort] && !l.signature.Ordered[sort] && l.Store.Sort(l.sorts[sort]) != logic.Int {
				return true
			}
			fresh[sort] = max(fresh[sort], at[variable]+1)
		}
		return false
	})
}
