package logic

import (
	"errors"
	"slices"
)

// ErrUndecided says that a value depends on a quantifier, or on an equality of
// lambdas, over too many values to try them all; or on a number or a tree
// with tens of thousands of digits or parts.
var ErrUndecided = errors.New("the value depends on a quantifier or a lambda over too many values to try, or is too large")

// maxInstances bounds the quantifier instances tried for one call of Eval.
const maxInstances = 1 << 20

// An Evaluator computes terms under a model, and remembers their values. It
// computes only what a value depends on: one branch of an if-then-else, and a
// junction up to the argument that decides it. Set its fields before use.
type Evaluator struct {
	// Choose, if set, picks a value for each variable and function entry that
	// the model lacks, and the choice is added to the model.
	Choose func(Sort) Value
	// OnRead, if set, is told of each entry read from an uninterpreted function
	// or from an array variable. An entry may be reported more than once.
	OnRead func(Read)

	store   *Store
	model   *Model
	closed  map[Term]Value
	domains map[Sort]domain
	budget  int
}

// A Read is an entry of Func, or of an array held in the variable Array, that
// a value depended on. An entry that an update had replaced is not read.
type Read struct {
	Func  Func
	Array Term
	Entry
}

// NewEvaluator returns an evaluator. Variables may be added to the model
// later, as long as no term that mentions them has been evaluated.
func (s *Store) NewEvaluator(model *Model) *Evaluator {
	return &Evaluator{store: s, model: model, closed: map[Term]Value{}}
}

// Eval returns the value of t. The only error is ErrUndecided.
func (e *Evaluator) Eval(t Term) (Value, error) {
	e.budget = maxInstances
	if v := e.evaluate(t, map[Term]Value{}); v.Valid() {
		return v, nil
	}
	return Value{}, ErrUndecided
}

// A scope holds the bound variables, and the terms that depend on them.
type scope = map[Term]Value

func (e *Evaluator) memo(t Term, local scope) map[Term]Value {
	if e.store.node(t).loose == 0 {
		return e.closed
	}
	return local
}

func (e *Evaluator) evaluate(root Term, local scope) Value {
	type frame struct {
		term Term
		base int // where its arguments' values start
	}
	s := e.store
	var stack []frame
	var values []Value
	demand := func(t Term) {
		if s.IsConst(t) {
			values = append(values, s.Value(t))
		} else if v, found := e.memo(t, local)[t]; found {
			values = append(values, v)
		} else {
			stack = append(stack, frame{t, len(values)})
		}
	}
	for demand(root); len(stack) > 0; {
		top := stack[len(stack)-1]
		have := values[top.base:]
		if next := e.nextArgument(top.term, have); next != None {
			demand(next)
			continue
		}
		v := e.combine(top.term, have, local)
		e.memo(top.term, local)[top.term] = v
		values, stack = append(values[:top.base], v), stack[:len(stack)-1]
	}
	return values[0]
}

// nextArgument returns the argument of t to compute after those in have, or None.
func (e *Evaluator) nextArgument(t Term, have []Value) Term {
	args, op := e.store.Args(t), e.store.Op(t)
	switch {
	case op.Binds() || len(have) == len(args):
		return None
	case len(have) == 0:
		return args[0]
	case op == OpIte && (len(have) == 2 || !have[0].Valid()):
		return None
	case op == OpIte && !have[0].Bool():
		return args[2]
	case (op == OpAnd || op == OpOr) && have[len(have)-1] == BoolValue(op == OpOr):
		return None
	}
	return args[len(have)]
}

func (e *Evaluator) combine(t Term, args []Value, local scope) Value {
	s := e.store
	op := s.Op(t)
	if op == OpIte || (op == OpAnd || op == OpOr) && args[len(args)-1] == BoolValue(op == OpOr) {
		return args[len(args)-1]
	}
	if slices.Contains(args, Value{}) {
		return Value{}
	}
	switch op {
	case OpVar, OpBound:
		return e.variable(t)
	case OpApply:
		return e.apply(s.Func(t), args)
	case OpNot:
		return BoolValue(!args[0].Bool())
	case OpAnd, OpOr:
		return args[0]
	case OpEq:
		return e.equal(args[0], args[1])
	case OpConstruct:
		if v := ConstructedValue(s.Sort(t), s.Constructor(t), args...); v.large == nil || v.large.parts < maxParts {
			return v
		}
		return Value{}
	case OpIs:
		return BoolValue(args[0].Index() == s.Constructor(t))
	case OpField:
		if args[0].Index() != s.Constructor(t) {
			return s.ZeroValue(s.Sort(t))
		}
		return args[0].Fields()[s.FieldIndex(t)]
	case OpSelect:
		return e.read(args[0], e.canonical(args[0].large.array, args[1:]))
	case OpUpdate:
		return args[0].With(e.canonical(args[0].large.array, args[1:len(args)-1]), args[len(args)-1])
	case OpConstArray:
		return ArrayValue(s.Sort(t), &Table{Default: args[0]})
	case OpLambda:
		return e.lambda(t, local)
	case OpForall, OpExists:
		return e.quantifier(t, local)
	default:
		if op < OpBVNot {
			return computeNumber(op, args)
		}
		return s.computeBitVec(t, args)
	}
}

func (e *Evaluator) variable(t Term) Value {
	v, found := e.model.Vars[t]
	if !found && e.Choose != nil {
		v = e.Choose(e.store.Sort(t))
		e.model.Vars[t] = v
	} else if !found {
		v = e.store.ZeroValue(e.store.Sort(t))
	}
	if e.OnRead != nil {
		return e.observed(v, t)
	}
	return v
}

// observed returns v with its arrays set to report reads as reads of variable.
func (e *Evaluator) observed(v Value, variable Term) Value {
	switch {
	case v.large == nil || v.large.number != nil || e.store.Kind(v.sort) == KindDatatype:
		return v
	case v.large.array != nil:
		return arrayValue(v.sort, array{table: v.Table(), observe: func(entry Entry) Value {
			e.OnRead(Read{Array: variable, Entry: entry})
			return entry.Value
		}})
	}
	fields := slices.Clone(v.Fields())
	for i := range fields {
		fields[i] = e.observed(fields[i], variable)
	}
	return ConstructedValue(v.sort, v.Index(), fields...)
}

func (e *Evaluator) read(from Value, index []Value) Value {
	contents := from.large.array
	if value, found := contents.written(index); found {
		return value
	}
	value := contents.table.At(index...)
	if contents.observe != nil && value.Valid() {
		return contents.observe(Entry{slices.Clone(index), value})
	}
	return value
}

// canonical returns the index under which contents lists an equal one. They
// can differ only if the index holds an array, which has many spellings.
func (e *Evaluator) canonical(contents *array, index []Value) []Value {
	if slices.ContainsFunc(index, holdsArray) {
		for _, entry := range contents.merged().entries {
			if e.allEqual(entry.Index, index).Bool() {
				return entry.Index
			}
		}
	}
	return index
}

func holdsArray(v Value) bool {
	return v.large != nil && (v.large.array != nil || slices.ContainsFunc(v.large.fields, holdsArray))
}

func (e *Evaluator) apply(f Func, args []Value) Value {
	table, result := e.model.Funcs[f], e.store.FuncInfo(f).Result
	if table == nil {
		table = &Table{}
	}
	args = e.canonical(&array{table: table}, args)
	v := table.At(args...)
	switch {
	case v.Valid() || table.Rule != nil:
	case e.Choose != nil:
		v = e.Choose(result)
		table.Set(args, v)
		e.model.Funcs[f] = table
	default:
		v = e.store.ZeroValue(result)
	}
	if e.OnRead != nil && v.Valid() {
		e.OnRead(Read{Func: f, Entry: Entry{slices.Clone(args), v}})
	}
	return v
}
