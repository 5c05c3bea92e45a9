package transform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"assay/engines/logic"
	"assay/engines/system"
)

// A Choice says how a term-level model treats bit-vectors. Every choice is sound, if not useful.
type Choice struct {
	// Uninterpreted has the widths whose values can only be compared and passed to functions.
	Uninterpreted map[int]bool
	// Enumerated has the small widths whose values become the members of an enum.
	Enumerated map[int]bool
	// Swapped has the commutative operations whose operands go to their function in the other order.
	Swapped map[logic.Term]bool
	// Cuts has pairs of a width and a bit. A field that keeps its bits is read in pieces that start at those, so that
	// fields which overlap agree. The pieces must keep their bits too.
	Cuts map[[2]int]bool
}

// Words turns terms over bits into terms over uninterpreted words (Bryant, Lahiri and Seshia, CAV 2002).
//
// Each operator that meets a chosen width becomes an uninterpreted function, and each constant a rigid
// variable. Giving those their true meaning gives the original back, so whatever is proved of the term-level
// model holds of the original. Its methods may be called from several goroutines at once.
type Words struct {
	store  *logic.Store
	choice Choice

	mutex     sync.Mutex
	abstract  map[logic.Term]logic.Term // of each original term
	concrete  map[logic.Term]logic.Term // of each abstract variable and constant, and of each term that has been asked for
	exact     map[logic.Term]logic.Term // the abstraction in bits, of each original term that has one
	bits      map[logic.Sort]logic.Sort // of each abstract sort
	holes     map[hole]logic.Term
	functions map[logic.Term]logic.Func // by the term over holes that they stand for
	meanings  map[logic.Func]meaning
}

// A hole is a parameter of a function's meaning.
type hole struct {
	place int
	sort  logic.Sort
}

type meaning struct {
	parameters []logic.Term
	body       logic.Term
}

// HasWordForm reports whether Words can abstract a system. It must be made of Booleans,
// bit-vectors, enums and arrays of them, with no binder, function or comparison of arrays.
func HasWordForm(s *system.System) bool { return HaveWordForm(s.Store, s.Terms()) }

// HaveWordForm is HasWordForm for some terms.
func HaveWordForm(store *logic.Store, terms []logic.Term) bool {
	scalar := func(sort logic.Sort) bool {
		return slices.Contains([]logic.Kind{logic.KindBool, logic.KindBitVec, logic.KindEnum}, store.Kind(sort))
	}
	for term := range store.Walk(terms...) {
		op, info := store.Op(term), store.Info(store.Sort(term))
		switch {
		case op.Binds(), op == logic.OpApply, op == logic.OpEq && !scalar(store.Sort(store.Arg(term, 0))):
			return false
		case info.Kind == logic.KindArray && len(info.Indices) == 1 && scalar(info.Indices[0]) && scalar(info.Element):
		case !scalar(store.Sort(term)):
			return false
		}
	}
	return true
}

// NewWords returns the abstraction that a choice describes, for systems that have a word form.
func NewWords(store *logic.Store, choice Choice) *Words {
	swapped := map[logic.Term]bool{} // it grows with the products that are narrowed
	maps.Copy(swapped, choice.Swapped)
	choice.Swapped = swapped
	return &Words{
		store: store, choice: choice, abstract: map[logic.Term]logic.Term{}, concrete: map[logic.Term]logic.Term{},
		bits: map[logic.Sort]logic.Sort{}, holes: map[hole]logic.Term{}, functions: map[logic.Term]logic.Func{},
		meanings: map[logic.Func]meaning{}, exact: map[logic.Term]logic.Term{},
	}
}

// System returns the term-level model of a system.
func (w *Words) System(s *system.System) *system.System { return s.Rewritten(w.Term) }

// Term returns the abstraction of a term.
func (w *Words) Term(root logic.Term) logic.Term {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.rewrite(root, w.abstract, w.abstractOne)
}

// Concrete returns what an abstract term means.
func (w *Words) Concrete(root logic.Term) logic.Term {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.rewrite(root, w.concrete, w.concreteOne)
}

// Bits returns the sort that an abstract one stands for.
func (w *Words) Bits(sort logic.Sort) logic.Sort {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return cmp.Or(w.bits[sort], sort)
}

// Meaning returns the operation that a function stands for, over parameters called a and b.
func (w *Words) Meaning(function logic.Func) logic.Term {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.meanings[function].body
}

// Constants returns the variables in some abstract terms that stand for constants.
func (w *Words) Constants(terms ...logic.Term) []logic.Term {
	return slices.DeleteFunc(w.store.Vars(terms...), func(symbol logic.Term) bool { return !w.store.IsConst(w.Concrete(symbol)) })
}

// rewrite maps a term from its leaves up, and remembers the results.
func (w *Words) rewrite(root logic.Term, done map[logic.Term]logic.Term, one func(logic.Term, []logic.Term) logic.Term) logic.Term {
	for stack := []logic.Term{root}; len(stack) > 0; {
		top, height := stack[len(stack)-1], len(stack)
		var arguments []logic.Term
		for _, argument := range w.store.Args(top) {
			if done[top] == logic.None && done[argument] == logic.None {
				stack = append(stack, argument)
			}
			arguments = append(arguments, done[argument])
		}
		if len(stack) > height {
			continue
		}
		if done[top] == logic.None {
			done[top] = one(top, arguments)
		}
		stack = stack[:height-1]
	}
	return done[root]
}

func (w *Words) sort(original logic.Sort) logic.Sort {
	abstract := original
	switch info := w.store.Info(original); {
	case info.Kind == logic.KindArray:
		abstract = w.store.ArraySort([]logic.Sort{w.sort(info.Indices[0])}, w.sort(info.Element))
	case info.Kind != logic.KindBitVec:
	case w.choice.Uninterpreted[info.Width]:
		abstract = w.store.UninterpretedSort(fmt.Sprint("word", info.Width))
	case w.choice.Enumerated[info.Width]:
		members := make([]string, info.Size)
		for value := range members {
			members[value] = fmt.Sprintf("code%d_%d", info.Width, value)
		}
		abstract = w.store.EnumSort(fmt.Sprint("code", info.Width), members...)
	}
	if abstract != original {
		w.bits[abstract] = original
	}
	return abstract
}

// Structural reports whether an operator only moves or compares values, and so needs no function.
func Structural(op logic.Op) bool {
	return op == logic.OpIte || op == logic.OpEq || op == logic.OpSelect || op == logic.OpUpdate || op == logic.OpConstArray
}

// Commutative reports whether the order of a bit-vector operator's operands does not matter.
func Commutative(op logic.Op) bool {
	return op == logic.OpBVAdd || op == logic.OpBVMul || op == logic.OpBVAnd || op == logic.OpBVOr || op == logic.OpBVXor
}

func (w *Words) abstractOne(term logic.Term, arguments []logic.Term) logic.Term {
	store, op := w.store, w.store.Op(term)
	sort := w.sort(store.Sort(term))
	keepsBits, exact := sort == store.Sort(term), w.inBits(term)
	w.exact[term] = exact
	switch {
	case op == logic.OpConstArray:
		return store.ConstArray(sort, arguments[0])
	case keepsBits && exact != logic.None:
		return exact
	case Structural(op), keepsBits && op == logic.OpVar:
		return store.Rebuild(term, arguments)
	case op == logic.OpExtract && isLowProduct(store, term):
		return w.lowProduct(term)
	case keepsBits && op == logic.OpExtract:
		return w.field(term, arguments)
	case op != logic.OpVar && op != logic.OpConst:
		return w.apply(term, arguments)
	}
	var leaf logic.Term
	switch {
	case op == logic.OpVar:
		leaf = store.NewVar(store.Name(term), sort)
	case store.Kind(sort) == logic.KindEnum:
		value, _ := store.Value(term).Int64()
		leaf = store.Construct(sort, int(value))
	default:
		leaf = store.NewVar(fmt.Sprintf("%s_%x", store.SortName(sort), store.Value(term).Big()), sort)
	}
	w.concrete[leaf] = term
	return leaf
}

// inBits returns the abstraction of a term with the term's own sort, or None if it needs a value that has lost its bits.
// Verilog widens narrow values to 32 bits before it compares or counts them, and that must not turn them into data.
func (w *Words) inBits(term logic.Term) logic.Term {
	store := w.store
	if store.Op(term) == logic.OpVar {
		return logic.None
	}
	var operands []logic.Term
	for _, argument := range store.Args(term) {
		operand := w.abstract[argument]
		if store.Sort(operand) != store.Sort(argument) {
			operand = w.exact[argument]
		}
		if operand == logic.None {
			return logic.None
		}
		operands = append(operands, operand)
	}
	if sort := store.Sort(term); store.Kind(sort) == logic.KindArray && w.sort(sort) != sort {
		return logic.None
	}
	return store.Rebuild(term, operands)
}

func isLowProduct(store *logic.Store, extract logic.Term) bool {
	_, low := store.Range(extract)
	return low == 0 && store.Op(store.Arg(extract, 0)) == logic.OpBVMul
}

// lowProduct returns the low bits of a product as the product of the operands' low bits. It is then the same however
// those were extended, which no solver could find out from the multipliers.
func (w *Words) lowProduct(extract logic.Term) logic.Term {
	store, product := w.store, w.store.Arg(extract, 0)
	cut := map[logic.Term]logic.Term{}
	var low func(logic.Term) logic.Term
	low = func(term logic.Term) logic.Term {
		switch {
		case cut[term] != logic.None:
		case store.Op(term) == logic.OpIte:
			cut[term] = store.Ite(store.Arg(term, 0), low(store.Arg(term, 1)), low(store.Arg(term, 2)))
		default:
			cut[term] = store.Extract(term, store.Width(extract)-1, 0)
		}
		return cut[term]
	}
	first, last := low(store.Arg(product, 0)), low(store.Arg(product, 1))
	narrow := store.BV(logic.OpBVMul, first, last)
	if store.Op(narrow) == logic.OpBVMul {
		w.choice.Swapped[narrow] = w.choice.Swapped[product] == (store.Arg(narrow, 0) == first)
	}
	return w.rewrite(narrow, w.abstract, w.abstractOne)
}

// field returns some bits of a word as one function for each piece between the cuts.
func (w *Words) field(term logic.Term, arguments []logic.Term) logic.Term {
	store, word := w.store, w.store.Arg(term, 0)
	high, low := store.Range(term)
	whole, joined := w.hole(hole{0, store.Sort(word)}), logic.None
	for end := low; end <= high; end++ {
		if end < high && !w.choice.Cuts[[2]int{store.Width(word), end + 1}] {
			continue
		}
		piece := w.apply(store.Extract(whole, end, low), arguments)
		if joined != logic.None {
			piece = store.Concat(piece, joined)
		}
		joined, low = piece, end+1
	}
	return joined
}

func (w *Words) hole(at hole) logic.Term {
	if w.holes[at] == logic.None {
		w.holes[at] = w.store.NewVar(string(rune('a'+at.place)), at.sort)
	}
	return w.holes[at]
}

// apply returns an operation as a function of those of its operands that are not constant.
func (w *Words) apply(term logic.Term, arguments []logic.Term) logic.Term {
	store, operands := w.store, slices.Clone(w.store.Args(term))
	if w.choice.Swapped[term] && Commutative(store.Op(term)) {
		slices.Reverse(operands)
		slices.Reverse(arguments)
	}
	var parameters, variable []logic.Term
	var sorts []logic.Sort
	for index, operand := range operands {
		if store.IsConst(operand) {
			continue
		}
		operands[index] = w.hole(hole{len(parameters), store.Sort(operand)})
		parameters = append(parameters, operands[index])
		variable, sorts = append(variable, arguments[index]), append(sorts, store.Sort(arguments[index]))
	}
	body := store.Rebuild(term, operands)
	function, known := w.functions[body]
	if !known || !slices.Equal(w.meanings[function].parameters, parameters) {
		function = store.NewFunc(w.nameOf(term), sorts, w.sort(store.Sort(term)))
		w.functions[body], w.meanings[function] = function, meaning{parameters, body}
	}
	return store.Apply(function, variable...)
}

// nameOf returns a name for the function of an operation, which no other has.
func (w *Words) nameOf(term logic.Term) string {
	names := map[logic.Op]string{
		logic.OpBVNot: "invert", logic.OpBVNeg: "negate", logic.OpBVAnd: "and", logic.OpBVOr: "or", logic.OpBVXor: "xor",
		logic.OpBVAdd: "add", logic.OpBVSub: "subtract", logic.OpBVMul: "multiply", logic.OpBVUDiv: "divide", logic.OpBVSDiv: "divide",
		logic.OpBVShl: "shift", logic.OpBVLShr: "shift", logic.OpBVAShr: "shift", logic.OpBVULess: "less", logic.OpBVSLess: "less",
		logic.OpConcat: "join", logic.OpExtract: "bits", logic.OpSignExtend: "extend",
	}
	name, named := names[w.store.Op(term)]
	if !named {
		name = "remainder"
	}
	return fmt.Sprintf("%s_%d", name, len(w.meanings)+1)
}

func (w *Words) concreteOne(term logic.Term, arguments []logic.Term) logic.Term {
	store, op := w.store, w.store.Op(term)
	sort, abstract := w.bits[store.Sort(term)]
	switch {
	case op == logic.OpApply:
		meant := w.meanings[store.Func(term)]
		return store.Substitute(meant.body, meant.parameters, arguments)
	case !abstract:
	case op == logic.OpBound:
		return store.NewBound(store.Name(term), sort)
	case op == logic.OpConstArray:
		return store.ConstArray(sort, arguments[0])
	case op == logic.OpConst:
		return store.BitVec(uint64(store.Value(term).Index()), store.Info(sort).Width)
	}
	return store.Rebuild(term, arguments)
}
