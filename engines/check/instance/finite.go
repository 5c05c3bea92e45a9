package instance

import (
	"fmt"
	"slices"

	"assay/engines/logic"
	"assay/engines/system"
)

// A size says how small an instance is.
type size struct {
	members int  // of each uninterpreted sort
	window  span // the integers at which arrays and functions have entries, and over which quantifiers range; a power of two of them
	values  span // the integers that a variable or an entry can hold, besides the system's constants
}

// A finite translates the terms of a system into those of one instance.
type finite struct {
	size
	store  *logic.Store
	stored span // the integers that a variable or an entry can hold
	// unfit says that the system has something that no instance can stand for, so that the translations mean nothing.
	unfit bool

	sorts     map[logic.Sort]logic.Sort
	functions map[logic.Func]logic.Func
	symbols   map[logic.Term]logic.Term
	images    map[logic.Term]image
}

// An image is a term in the instance.
type image struct {
	number // the span is that of an integer, and the code is the term itself for any other sort
	// exact holds if no integer on which the value depends has left its span.
	exact logic.Term
}

// widestConstant bounds the constants for which variables are made wide enough.
const widestConstant = 1 << 16

func newFinite(s *system.System, size size) *finite {
	store := s.Store
	f := &finite{size: size, store: store, stored: size.values, sorts: map[logic.Sort]logic.Sort{},
		functions: map[logic.Func]logic.Func{}, symbols: map[logic.Term]logic.Term{}, images: map[logic.Term]image{}}
	for term := range store.Walk(s.Terms()...) {
		for place, argument := range store.Args(term) {
			isStep := store.Op(term) == logic.OpAdd && place == 1
			if store.IsConst(argument) && store.Sort(argument) == logic.Int && !isStep {
				f.makeRoomFor(argument)
			}
		}
	}
	for _, variable := range s.State {
		if store.IsConst(variable.Init) && store.Sort(variable.Init) == logic.Int {
			f.makeRoomFor(variable.Init)
		}
	}
	f.stored = f.stored.filled()
	return f
}

func (f *finite) makeRoomFor(constant logic.Term) {
	if n, fits := f.store.Value(constant).Int64(); fits && -widestConstant <= n && n <= widestConstant {
		f.stored = f.stored.with(span{n, n})
	}
}

// sort returns the sort that stands for another, with these values if that is the integers.
func (f *finite) sort(sort logic.Sort, integers span) logic.Sort {
	store := f.store
	if sort == logic.Int {
		return store.BitVecSort(integers.width())
	}
	if known, found := f.sorts[sort]; found {
		return known
	}
	small := sort
	switch info := store.Info(sort); info.Kind {
	case logic.KindUninterpreted:
		members := make([]string, f.members)
		for index := range members {
			members[index] = fmt.Sprint(info.Name, " ", index)
		}
		small = store.EnumSort("", members...)
	case logic.KindArray:
		small = store.ArraySort(f.indexSorts(info.Indices), f.sort(info.Element, f.stored))
	case logic.KindRecord:
		fields := slices.Clone(info.Constructors[0].Fields)
		for index := range fields {
			fields[index].Sort = f.sort(fields[index].Sort, f.stored)
		}
		small = store.RecordSort(fields...)
	case logic.KindReal, logic.KindDatatype:
		f.unfit = true
	default:
	}
	f.sorts[sort] = small
	return small
}

func (f *finite) indexSorts(sorts []logic.Sort) []logic.Sort {
	small := make([]logic.Sort, len(sorts))
	for index, sort := range sorts {
		small[index] = f.sort(sort, f.window)
	}
	return small
}

func (f *finite) function(original logic.Func) logic.Func {
	if f.functions[original] == 0 {
		info := f.store.FuncInfo(original)
		f.functions[original] = f.store.NewFunc(info.Name, f.indexSorts(info.Params), f.sort(info.Result, f.stored))
	}
	return f.functions[original]
}

// translate makes the images of some terms, and reports whether it could.
func (f *finite) translate(roots ...logic.Term) bool {
	for term := range f.store.Walk(roots...) {
		f.sort(f.store.Sort(term), f.stored)
		if f.unfit {
			break
		}
		f.images[term] = f.operate(term)
	}
	return !f.unfit
}

// kept returns a translated term as a variable or an entry holds it, or as an index, and when that is exact.
func (f *finite) kept(term logic.Term, integers span) (code, exact logic.Term) {
	whole := f.images[term]
	if f.store.Sort(term) != logic.Int {
		return whole.code, whole.exact
	}
	return f.codeIn(whole.number, integers), f.store.And(whole.exact, f.within(whole.number, integers))
}

func (f *finite) allKept(terms []logic.Term, integers span) (codes []logic.Term, exact logic.Term) {
	codes, exact = make([]logic.Term, len(terms)), logic.True
	for index, term := range terms {
		var fits logic.Term
		codes[index], fits = f.kept(term, integers)
		exact = f.store.And(exact, fits)
	}
	return codes, exact
}

// operate translates a term whose arguments have been translated.
func (f *finite) operate(term logic.Term) image {
	store, arguments := f.store, f.store.Args(term)
	held := func(code logic.Term, exact ...logic.Term) image {
		return image{number{f.stored, code}, store.And(exact...)}
	}
	switch op := store.Op(term); op {
	case logic.OpVar:
		f.symbols[term] = store.NewVar(store.Name(term), f.sort(store.Sort(term), f.stored))
		return held(f.symbols[term])
	case logic.OpBound:
		return image{number{f.window, store.NewBound(store.Name(term), f.sort(store.Sort(term), f.window))}, logic.True}
	case logic.OpApply:
		indices, exact := f.allKept(arguments, f.window)
		return held(store.Apply(f.function(store.Func(term)), indices...), exact)
	case logic.OpSelect:
		parts, exact := f.allKept(arguments, f.window)
		return held(store.Select(parts[0], parts[1:]...), exact)
	case logic.OpUpdate:
		last := len(arguments) - 1
		parts, exact := f.allKept(arguments[:last], f.window)
		value, fits := f.kept(arguments[last], f.stored)
		return held(store.Update(parts[0], parts[1:], value), exact, fits)
	case logic.OpConstArray:
		value, exact := f.kept(arguments[0], f.stored)
		return held(store.ConstArray(f.sort(store.Sort(term), f.stored), value), exact)
	case logic.OpConstruct:
		fields, exact := f.allKept(arguments, f.stored)
		return held(store.Construct(f.sort(store.Sort(term), f.stored), store.Constructor(term), fields...), exact)
	case logic.OpField:
		record := f.images[arguments[0]]
		return held(store.Field(record.code, store.FieldIndex(term)), record.exact)
	case logic.OpLambda, logic.OpForall, logic.OpExists:
		return held(f.bind(term))
	case logic.OpAnd, logic.OpOr:
		return held(f.junction(op, arguments))
	case logic.OpIte:
		test, yes, no := f.images[arguments[0]], f.images[arguments[1]], f.images[arguments[2]]
		exact := store.And(test.exact, store.Ite(test.code, yes.exact, no.exact))
		if store.Sort(term) == logic.Int {
			return image{f.choose(test.code, yes.number, no.number), exact}
		}
		return held(store.Ite(test.code, yes.code, no.code), exact)
	default:
		return f.strict(term)
	}
}

func (f *finite) bind(binder logic.Term) (code, exact logic.Term) {
	store := f.store
	variables, body := store.Binder(binder)
	variables, _ = f.allKept(variables, f.window)
	code, exact = f.kept(body, f.stored)
	switch store.Op(binder) {
	case logic.OpLambda:
		code = f.tabulate(store.Lambda(variables, code))
	case logic.OpForall:
		code = store.Forall(variables, code)
	default:
		code = store.Exists(variables, code)
	}
	return code, store.Forall(variables, exact)
}

// tabulate writes out a lambda with few entries. A read of it is then one multiplexer, and not another copy of its body.
func (f *finite) tabulate(lambda logic.Term) logic.Term {
	const mostEntries = 256
	store := f.store
	if store.Op(lambda) != logic.OpLambda {
		return lambda
	}
	info, entries := store.Info(store.Sort(lambda)), 1
	var domains [][]logic.Value
	for _, sort := range info.Indices {
		domains = append(domains, store.AllValues(sort))
		entries *= len(domains[len(domains)-1])
		if entries == 0 || entries > mostEntries {
			return lambda
		}
	}
	table := store.ConstArray(store.Sort(lambda), store.Const(store.ZeroValue(info.Element)))
	for values := range logic.Tuples(domains) {
		index := make([]logic.Term, len(values))
		for place, value := range values {
			index[place] = store.Const(value)
		}
		table = store.Update(table, index, store.Select(lambda, index...))
	}
	return table
}

// junction is exact if all its parts are, or one that decides it.
func (f *finite) junction(op logic.Op, arguments []logic.Term) (code, exact logic.Term) {
	store := f.store
	parts, exact := f.allKept(arguments, f.stored)
	for index, part := range parts {
		if op == logic.OpAnd {
			part = store.Not(part)
		}
		exact = store.Or(exact, store.And(part, f.images[arguments[index]].exact))
	}
	if op == logic.OpAnd {
		return store.And(parts...), exact
	}
	return store.Or(parts...), exact
}

// strict translates a constant, or an operator whose value depends on all of its arguments.
func (f *finite) strict(term logic.Term) image {
	store := f.store
	result := image{exact: logic.True}
	var numbers []number
	var codes []logic.Term
	for _, argument := range store.Args(term) {
		part := f.images[argument]
		numbers, codes, result.exact = append(numbers, part.number), append(codes, part.code), store.And(result.exact, part.exact)
	}
	switch op := store.Op(term); {
	case op == logic.OpConst && store.Sort(term) == logic.Int:
		n, fits := store.Value(term).Int64()
		result.number = f.constant(n)
		f.unfit = f.unfit || !fits
	case op == logic.OpAdd:
		result.number = f.add(numbers[0], numbers[1])
	case op == logic.OpSub:
		result.number = f.add(numbers[0], f.negate(numbers[1]))
	case op == logic.OpNeg:
		result.number = f.negate(numbers[0])
	case op == logic.OpMul:
		result.number = f.multiply(numbers[0], numbers[1])
	case op == logic.OpDiv:
		result.number, _ = f.divide(numbers[0], numbers[1])
	case op == logic.OpMod:
		_, result.number = f.divide(numbers[0], numbers[1])
	case op == logic.OpLess:
		result.code = f.less(numbers[0], numbers[1])
	case op == logic.OpEq && store.Sort(store.Arg(term, 0)) == logic.Int:
		result.code = f.equal(numbers[0], numbers[1])
	case op == logic.OpEq:
		result.code = store.Eq(codes[0], codes[1])
	case op == logic.OpBVToInt:
		result.number = f.number(span{0, 1<<min(store.Width(codes[0]), 62) - 1}, codes[0])
	case op == logic.OpIntToBV:
		result.code = f.distance(numbers[0], 0, store.Width(term))
	case op == logic.OpConst && store.Kind(store.Sort(term)) == logic.KindUninterpreted:
		f.unfit = true
	default:
		result.code = store.Rebuild(term, codes)
	}
	return result
}

// system returns the instance, with a property for each violation, or nil if the system has none.
// Its runs are those in which every value is exact.
func (f *finite) system(s *system.System, violations []logic.Term) *system.System {
	store := f.store
	if !f.translate(slices.Concat(s.Terms(), violations, symbolsOf(s))...) {
		return nil
	}
	holds := func(formula logic.Term) logic.Term { return store.And(f.kept(formula, f.stored)) }
	assumed := func(assumptions []system.Assumption, further ...logic.Term) []system.Assumption {
		for _, assumption := range assumptions {
			further = append(further, holds(assumption.Condition))
		}
		return []system.Assumption{{Condition: store.And(further...)}}
	}
	small := &system.System{Store: store, Name: s.Name, Axioms: assumed(s.Axioms), Constraints: assumed(s.Constraints)}
	var initExact, nextExact []logic.Term
	for _, variable := range s.State {
		first, firstExact := f.kept(variable.Init, f.stored)
		next, exact := f.kept(variable.Next, f.stored)
		small.State = append(small.State, system.Variable{Symbol: f.symbols[variable.Symbol], Init: first, Next: next, Role: variable.Role})
		initExact, nextExact = append(initExact, firstExact), append(nextExact, exact)
	}
	small.Init.Assumptions, small.Next.Assumptions = assumed(s.Init.Assumptions, initExact...), assumed(s.Next.Assumptions, nextExact...)
	for _, input := range s.Inputs {
		small.Inputs = append(small.Inputs, system.Input{Symbol: f.symbols[input.Symbol], Branches: input.Branches})
	}
	for _, violation := range violations {
		small.Properties = append(small.Properties, system.Property{Condition: store.Not(holds(violation))})
	}
	return small
}

func symbolsOf(s *system.System) (symbols []logic.Term) {
	for _, variable := range s.State {
		symbols = append(symbols, variable.Symbol)
	}
	for _, input := range s.Inputs {
		symbols = append(symbols, input.Symbol)
	}
	return symbols
}
