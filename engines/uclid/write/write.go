// Package write turns a transition system into the text of a UCLID5 module.
//
// Every name is made a plain identifier that means nothing else, and a comment gives the name that it had. Terms that are
// shared or long become defines. A property or a constraint that reads an input is an assert or an assume in the
// next block, since an invariant would see the input of the step before.
package write

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"assay/engines/base/verdict"
	"assay/engines/logic"
	"assay/engines/system"
)

// longestInline is the most operators and names that a term may have without a define of its own.
const longestInline = 14

// Options add to a module's text what its system does not say. The zero value adds nothing.
type Options struct {
	Heading []string              // lines of comment at the top
	Names   map[logic.Term]string // for the defines of some terms
	// Remarks are comments on variables, and FunctionRemarks on functions.
	Remarks         map[logic.Term]string
	FunctionRemarks map[logic.Func]string
	// Predicates are declared for the search for an invariant.
	Predicates []logic.Term
}

type writer struct {
	*system.System
	Options
	names *namespace
	out   strings.Builder
	// written has each term with the names of the text, and with a variable in place of each call of a define.
	written   map[logic.Term]logic.Term
	functions map[logic.Func]logic.Func
}

// Module returns a module called main that has the runs and the properties of a system. The system must have only safety properties,
// no assumption or assertion in a phase, no record or datatype, and no initial value that reads another variable.
func Module(s *system.System, options Options) (string, error) {
	if err := requireWritable(s); err != nil {
		return "", err
	}
	w := &writer{
		System: s, Options: options, names: newNamespace(), written: map[logic.Term]logic.Term{}, functions: map[logic.Func]logic.Func{},
	}
	for _, line := range options.Heading {
		w.line("%s", strings.TrimSpace(comment(line)))
	}
	w.line("module main {")
	terms := slices.Concat(s.Terms(), options.Predicates)
	for _, input := range s.Inputs {
		terms = append(terms, input.Symbol)
	}
	for _, variable := range s.State {
		terms = append(terms, variable.Symbol)
	}
	for _, section := range []func([]logic.Term){w.types, w.uninterpreted, w.variables, w.defines} {
		length := w.out.Len()
		section(terms)
		if w.out.Len() > length {
			w.line("")
		}
	}
	w.behaviour()
	w.line("}")
	return w.out.String(), nil
}

func requireWritable(s *system.System) error {
	isBeyond := len(s.Init.Assumptions)+len(s.Init.Assertions)+len(s.Next.Assumptions)+len(s.Next.Assertions)+len(s.Fairness) > 0
	for _, property := range s.Properties {
		isBeyond = isBeyond || property.Kind != system.Safety
	}
	isState := map[logic.Term]bool{}
	for _, variable := range s.State {
		isState[variable.Symbol] = true
	}
	for _, variable := range s.State {
		isOther := func(symbol logic.Term) bool { return isState[symbol] && symbol != variable.Symbol }
		isBeyond = isBeyond || slices.ContainsFunc(s.Store.Vars(variable.Init), isOther)
	}
	for term := range s.Store.Walk(s.Terms()...) {
		kind := s.Store.Kind(s.Store.Sort(term))
		isBeyond = isBeyond || kind == logic.KindRecord || kind == logic.KindDatatype
	}
	if isBeyond {
		return verdict.Bugf("%s cannot be written as UCLID5", s.Name)
	}
	return nil
}

func (w *writer) line(format string, arguments ...any) {
	fmt.Fprintf(&w.out, format+"\n", arguments...)
}

func (w *writer) typeOf(term logic.Term) string { return w.Store.SortName(w.Store.Sort(term)) }

func (w *writer) text(term logic.Term) string {
	text, _ := w.Store.Source(w.written[term], math.MaxInt)
	return text
}

// types declares the uninterpreted sorts and the enums, whose names are taken to be plain already.
func (w *writer) types(terms []logic.Term) {
	declared := map[logic.Sort]bool{}
	var declare func(logic.Sort)
	declare = func(sort logic.Sort) {
		if declared[sort] {
			return
		}
		declared[sort] = true
		switch info := w.Store.Info(sort); info.Kind {
		case logic.KindArray:
			for _, part := range append(slices.Clip(info.Indices), info.Element) {
				declare(part)
			}
		case logic.KindUninterpreted:
			w.line("  type %s;", w.names.take(info.Name))
		case logic.KindEnum:
			var members []string
			for _, member := range info.Constructors {
				members = append(members, w.names.take(member.Name))
			}
			w.line("  type %s = enum { %s };", w.names.take(info.Name), strings.Join(members, ", "))
		default:
		}
	}
	for term := range w.Store.Walk(terms...) {
		declare(w.Store.Sort(term))
	}
}

// uninterpreted declares the functions and the constants.
func (w *writer) uninterpreted(terms []logic.Term) {
	store := w.Store
	for term := range store.Walk(terms...) {
		if store.Op(term) != logic.OpApply || w.functions[store.Func(term)] != 0 {
			continue
		}
		info := store.FuncInfo(store.Func(term))
		var parameters []string
		for index, sort := range info.Params {
			parameters = append(parameters, fmt.Sprintf("%c : %s", 'a'+index, store.SortName(sort)))
		}
		name := w.names.take(info.Name)
		w.functions[store.Func(term)] = store.NewFunc(name, info.Params, info.Result)
		w.line("  function %s(%s) : %s;%s", name, strings.Join(parameters, ", "), w.typeOf(term),
			comment(w.FunctionRemarks[store.Func(term)]))
	}
	for _, constant := range w.Rigid() {
		w.declare("const", constant)
	}
}

func (w *writer) variables([]logic.Term) {
	for _, input := range w.Inputs {
		w.declare("input", input.Symbol)
	}
	for _, variable := range w.State {
		w.declare("var", variable.Symbol)
	}
}

func (w *writer) declare(keyword string, symbol logic.Term) {
	original := w.Store.Name(symbol)
	name := w.names.take(original)
	w.written[symbol] = w.Store.NewVar(name, w.Store.Sort(symbol))
	w.line("  %s %s : %s;%s", keyword, name, w.typeOf(symbol), comment(strings.TrimSpace(renamed(original, name)+" "+w.Remarks[symbol])))
}

// defines rewrites every term with the names of the text, and declares those that are named, shared or long.
func (w *writer) defines(terms []logic.Term) {
	store, uses, sizes := w.Store, map[logic.Term]int{}, map[logic.Term]int{}
	for term := range store.Walk(terms...) {
		for _, argument := range store.Args(term) {
			uses[argument]++
		}
	}
	for term := range store.Walk(terms...) {
		sizes[term] = 1
		if w.written[term] != logic.None {
			continue
		}
		var arguments []logic.Term
		for _, argument := range store.Args(term) {
			arguments, sizes[term] = append(arguments, w.written[argument]), sizes[term]+sizes[argument]
		}
		switch store.Op(term) {
		case logic.OpBound:
			w.written[term] = store.NewBound(w.names.take("v"), store.Sort(term))
		case logic.OpApply:
			w.written[term] = store.Apply(w.functions[store.Func(term)], arguments...)
		default:
			w.written[term] = store.Rebuild(term, arguments)
		}
		original, isNamed := w.Names[term]
		isLong := uses[term] > 0 && sizes[term] > longestInline || uses[term] > 1 && sizes[term] > longestInline/3
		if len(arguments) == 0 || len(store.Loose(term)) > 0 || !isNamed && !isLong {
			continue
		}
		if !isNamed {
			original = "term"
		}
		name, remark := w.names.take(original), ""
		if isNamed {
			remark = renamed(original, name)
		}
		w.line("  define %s() : %s = %s;%s", name, w.typeOf(term), w.text(term), comment(remark))
		w.written[term], sizes[term] = store.NewVar(name+"()", store.Sort(term)), 1
	}
}

// behaviour writes the blocks, the axioms and the properties.
func (w *writer) behaviour() {
	var first, next, outside []string
	for _, variable := range w.State {
		if variable.Init != variable.Symbol {
			first = append(first, fmt.Sprintf("%s = %s;", w.text(variable.Symbol), w.text(variable.Init)))
		}
	}
	labelled := func(keyword, original string, condition logic.Term) {
		name := w.names.take(original)
		outside = append(outside, fmt.Sprintf("%s %s : %s;%s", keyword, name, w.text(condition), comment(renamed(original, name))))
	}
	// A state counts only if some inputs meet the constraints there, which an invariant could not tell.
	mayEnd := false
	for _, assumption := range slices.Concat(w.Axioms, w.Constraints) {
		if !w.readsInput(assumption.Condition) {
			labelled("axiom", assumption.Name, assumption.Condition)
			continue
		}
		next = append(next, fmt.Sprintf("assume %s;%s", w.text(assumption.Condition), comment(assumption.Name)))
		mayEnd = mayEnd || !assumption.Justified
	}
	for _, property := range w.Properties {
		if mayEnd || w.readsInput(property.Condition) {
			next = append(next, fmt.Sprintf("assert %s;%s", w.text(property.Condition), comment(property.Name)))
		} else {
			labelled("invariant", property.Name, property.Condition)
		}
	}
	for _, variable := range w.State {
		if variable.Next != variable.Symbol {
			next = append(next, fmt.Sprintf("%s' = %s;", w.text(variable.Symbol), w.text(variable.Next)))
		}
	}
	for _, predicate := range w.Predicates {
		outside = append(outside, fmt.Sprintf("predicate %s;", w.text(predicate)))
	}
	w.block("init", first)
	w.block("next", next)
	for _, declaration := range outside {
		w.line("  %s", declaration)
	}
}

func (w *writer) block(keyword string, statements []string) {
	w.line("  %s {", keyword)
	for _, statement := range statements {
		w.line("    %s", statement)
	}
	w.line("  }\n")
}

func (w *writer) readsInput(term logic.Term) bool {
	read := w.Store.Vars(term)
	return slices.ContainsFunc(w.Inputs, func(input system.Input) bool { return slices.Contains(read, input.Symbol) })
}
