package flushing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/source"
	"assay/engines/check/termlevel"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/system/transform"
)

// A diagram is a question whose names have been resolved, and whose specification speaks the pipeline's vocabulary.
type diagram struct {
	Question
	store      *logic.Store
	invariants []system.Property
	parts      []part
	issue      logic.Term
	start      start
	axioms     []system.Assumption
	choices    []logic.Term // the free choices in the specification's step
	common     []string     // the constants and functions that are taken to be the same in both
	unmatched  []string     // the specification's other ones, which may have any value
	// namesakes has each input that the specification declares, but for its reset, with the pipeline's of that name and sort or None.
	namesakes map[logic.Term]logic.Term

	held    map[drive]levels
	free    map[slot]logic.Term
	words   *transform.Words // nil if there is no term-level model
	refiner *termlevel.Refiner
}

// A part is a pair, with the specification's side of it.
type part struct {
	Pair
	symbol logic.Term
	next   logic.Term // over the parts' symbols and the pipeline's inputs
}

// levels gives some Boolean inputs a value.
type levels = map[logic.Term]bool

// A drive says which inputs are held in a cycle.
type drive string

const (
	resetting drive = "reset"
	running   drive = "run"
	flushing  drive = "flush"
	hurrying  drive = "hurry" // running, ready and not flushing
)

// A slot identifies a variable that a formula needs besides those of the machines. Every formula gets the same one.
type slot struct {
	purpose string
	number  int
	of      logic.Term
}

func (d *diagram) variable(at slot, sort logic.Sort) logic.Term {
	if d.free[at] == logic.None {
		d.free[at] = d.store.NewVar(fmt.Sprintf("%s@%s%d", d.store.Name(at.of), at.purpose, at.number), sort)
	}
	return d.free[at]
}

func newDiagram(question Question) (*diagram, error) {
	if err := question.validate(); err != nil {
		return nil, err
	}
	if len(question.Shared) == 0 {
		return nil, fmt.Errorf("%s and %s share no state, so there is nothing to compare",
			question.Pipeline.Name, question.Specification.Name)
	}
	d := &diagram{Question: question, store: question.Pipeline.Store, free: map[slot]logic.Term{}}
	d.invariants = slices.DeleteFunc(slices.Clone(d.Pipeline.Properties), func(p system.Property) bool { return p.Kind != system.Safety })
	d.Specification.System = d.inCommonTerms()
	d.axioms = slices.Concat(d.Pipeline.Axioms, d.Specification.Axioms)
	for _, step := range []func() error{d.resolveDrives, d.resolveParts, d.resolveInputs, d.resolveStart} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	terms := append(d.Pipeline.Terms(), d.start.guessed)
	terms = append(terms, system.Conditions(d.axioms)...)
	for _, p := range d.parts {
		terms = append(terms, p.Pipeline, p.symbol, p.next)
	}
	if d.issue != logic.None {
		terms = append(terms, d.issue)
	}
	choice := termlevel.OnlyWide(d.store, terms, termlevel.LeastWord)
	if len(choice.Uninterpreted) > 0 && transform.HaveWordForm(d.store, terms) {
		choice.Swapped = d.Swapped
		d.words = transform.NewWords(d.store, choice)
		d.refiner = termlevel.NewRefiner(d.store, d.words)
	}
	return d, nil
}

// inputsOf returns by name the inputs that a system's text declares.
func inputsOf(s *system.System) map[string]logic.Term {
	inputs := map[string]logic.Term{}
	for _, input := range s.Inputs {
		latches := func(v system.Variable) bool { return v.Role == system.Latch && v.Next == input.Symbol }
		if !input.Hidden || slices.ContainsFunc(s.State, latches) {
			inputs[s.Store.Name(input.Symbol)] = input.Symbol
		}
	}
	return inputs
}

// hold adds to some levels those of a text such as "grant && !wait".
func (d *diagram) hold(held levels, text string) error {
	inputs := inputsOf(d.Pipeline.System)
	for literal := range strings.SplitSeq(text, "&&") {
		name, negated := strings.CutPrefix(strings.TrimSpace(literal), "!")
		name = strings.TrimSpace(name)
		input := inputs[name]
		_, taken := held[input]
		switch {
		case input == logic.None:
			return fmt.Errorf("%q is no input of %s that the shared state depends on%s", name, d.Pipeline.Name,
				source.Suggestion(name, slices.Sorted(maps.Keys(inputs))))
		case d.store.Sort(input) != logic.Bool:
			return fmt.Errorf("the input %s is of type %s; want a Boolean or one bit", name, d.store.SortName(d.store.Sort(input)))
		case taken:
			return fmt.Errorf("the input %s is named twice among reset, flush and ready", name)
		}
		held[input] = !negated
	}
	return nil
}

func opposite(held levels) levels {
	turned := levels{}
	for input, value := range held {
		turned[input] = !value
	}
	return turned
}

func (d *diagram) resolveDrives() error {
	if strings.Contains(d.Flush, "&&") {
		return fmt.Errorf("flush is %q; want one input, and any others in ready", d.Flush)
	}
	released := opposite(d.Pipeline.Reset)
	ready := maps.Clone(released)
	if strings.TrimSpace(d.Ready) != "" {
		if err := d.hold(ready, d.Ready); err != nil {
			return err
		}
	}
	flush := maps.Clone(ready)
	if err := d.hold(flush, d.Flush); err != nil {
		return err
	}
	hurry := opposite(flush)
	maps.Copy(hurry, ready)
	d.held = map[drive]levels{resetting: d.Pipeline.Reset, running: released, flushing: flush, hurrying: hurry}
	return nil
}

// holding returns the substitution that fixes some inputs.
func (d *diagram) holding(held levels) *logic.Substitution {
	substitution := d.store.NewSubstitution()
	for input, value := range held {
		substitution.Bind(input, logic.BoolConst(value))
	}
	return substitution
}

func (d *diagram) resolveParts() error {
	store, specification := d.store, d.Specification
	released := d.holding(d.held[running])
	for _, pair := range d.Shared {
		index := slices.IndexFunc(specification.State, func(v system.Variable) bool {
			return v.Role == system.Declared && store.Name(v.Symbol) == pair.Name
		})
		if index < 0 {
			return fmt.Errorf("%s is no state of %s%s", pair.Name, specification.Name,
				source.Suggestion(pair.Name, Names(specification.System)))
		}
		variable := specification.State[index]
		if d.shares(variable.Symbol) {
			return fmt.Errorf("%s is shared twice", pair.Name)
		}
		if own, other := store.Sort(pair.Pipeline), store.Sort(variable.Symbol); own != other {
			return fmt.Errorf("%s is of type %s in %s, but %s in %s", pair.Name,
				store.SortName(other), specification.Name, store.SortName(own), d.Pipeline.Name)
		}
		if input := firstInput(d.Pipeline.System, released.Apply(pair.Pipeline)); input != logic.None {
			return fmt.Errorf("what stands for %s in %s depends on the input %s; want state", pair.Name, d.Pipeline.Name, store.Name(input))
		}
		d.parts = append(d.parts, part{Pair: pair, symbol: variable.Symbol, next: variable.Next})
	}
	return nil
}

func firstInput(s *system.System, term logic.Term) logic.Term {
	read := s.Store.Vars(term)
	for _, input := range s.Inputs {
		if slices.Contains(read, input.Symbol) {
			return input.Symbol
		}
	}
	return logic.None
}

func (d *diagram) shares(symbol logic.Term) bool {
	return slices.ContainsFunc(d.parts, func(p part) bool { return p.symbol == symbol })
}

// unshared returns the names of the specification's state that is not compared.
func (d *diagram) unshared() []string {
	return slices.DeleteFunc(slices.Clone(d.Declared), func(name string) bool {
		return slices.ContainsFunc(d.Shared, func(p Pair) bool { return p.Name == name })
	})
}

// stepReads returns the variables that the specification's step depends on.
func (d *diagram) stepReads() []logic.Term {
	return d.store.Vars(each(d.parts, func(p part) logic.Term { return p.next })...)
}

// resolveInputs makes the specification's step read the pipeline's inputs, and says which cycles stand for a step.
func (d *diagram) resolveInputs() error {
	store, specification := d.store, d.Specification
	if assumed := slices.Concat(specification.Constraints, specification.Next.Assumptions, specification.Fairness); len(assumed) > 0 {
		return fmt.Errorf("%s: the specification may assume nothing of its steps; state that of the pipeline", assumed[0])
	}
	connection := d.holding(opposite(specification.Reset))
	declared, offered := inputsOf(specification.System), inputsOf(d.Pipeline.System)
	d.namesakes = map[logic.Term]logic.Term{}
	for name, input := range declared {
		switch _, resets := specification.Reset[input]; {
		case resets:
		case offered[name] != logic.None && store.Sort(offered[name]) == store.Sort(input):
			d.namesakes[input] = offered[name]
			connection.Bind(input, offered[name])
		default:
			d.namesakes[input] = logic.None
		}
	}
	for index := range d.parts {
		d.parts[index].next = connection.Apply(d.parts[index].next)
	}
	reads := d.stepReads()
	for _, variable := range specification.State {
		if slices.Contains(reads, variable.Symbol) && !d.shares(variable.Symbol) {
			return fmt.Errorf("a step of %s depends on %s, which must therefore be shared", specification.Name, store.Name(variable.Symbol))
		}
	}
	for _, input := range specification.Inputs {
		switch name := store.Name(input.Symbol); {
		case !slices.Contains(reads, input.Symbol):
		case declared[name] == input.Symbol:
			return fmt.Errorf("%s reads the input %s, but the shared state of %s depends on none of that name and type",
				specification.Name, name, d.Pipeline.Name)
		default:
			d.choices = append(d.choices, input.Symbol)
		}
	}
	d.issue = d.Issue
	// The inputs say what is to be done, so a cycle that did nothing instead would lose an instruction.
	isRead := func(input system.Input) bool { return slices.Contains(reads, input.Symbol) }
	if d.issue == logic.None && slices.ContainsFunc(d.Pipeline.Inputs, isRead) {
		d.issue = logic.True
		for _, input := range d.Pipeline.Inputs {
			if value, held := d.held[hurrying][input.Symbol]; held {
				d.issue = store.And(d.issue, store.Eq(input.Symbol, logic.BoolConst(value)))
			}
		}
	}
	switch {
	case d.issue != logic.None && store.Sort(d.issue) != logic.Bool:
		return fmt.Errorf("issue is of type %s; want a Boolean or one bit", store.SortName(store.Sort(d.issue)))
	case d.issue != logic.None && d.Width > 1:
		return fmt.Errorf("a width of %d needs a specification without inputs, and no issue", d.Width)
	}
	return nil
}

// inputs returns a value for each input of a system in one cycle: a level, or else a variable.
func (d *diagram) inputs(s *system.System, held levels, purpose string, cycle int) []logic.Term {
	return each(s.Inputs, func(input system.Input) logic.Term {
		if value, isHeld := held[input.Symbol]; isHeld {
			return logic.BoolConst(value)
		}
		return d.variable(slot{purpose, cycle, input.Symbol}, d.store.Sort(input.Symbol))
	})
}

// places returns the terms that stand for any index of a part, dimension by dimension. Each comparison in a formula needs its own.
func (d *diagram) places(symbol logic.Term, comparison int) (places [][]logic.Term) {
	count := 0
	for info := d.store.Info(d.store.Sort(symbol)); info.Kind == logic.KindArray; info = d.store.Info(info.Element) {
		places = append(places, each(info.Indices, func(sort logic.Sort) logic.Term {
			count++
			return d.within(symbol, d.variable(slot{fmt.Sprint("index", count, "_"), comparison, symbol}, sort))
		}))
	}
	return places
}

// within returns an index of a part, or 0 if the part has no word there.
func (d *diagram) within(symbol, index logic.Term) logic.Term {
	words := d.parts[slices.IndexFunc(d.parts, func(p part) bool { return p.symbol == symbol })].Words
	switch words {
	case 0:
		return index
	case 1:
		return d.store.Const(d.store.ZeroValue(d.store.Sort(index)))
	}
	store, width := d.store, d.store.Width(index)
	return store.Ite(store.BV(logic.OpBVULess, index, store.BitVec(words, width)), index, store.BitVec(0, width))
}

// probe returns a value of a part or, if that is a memory, its word at any index.
func (d *diagram) probe(symbol, value logic.Term, comparison int) logic.Term {
	for _, index := range d.places(symbol, comparison) {
		value = d.store.Select(value, index...)
	}
	return value
}

// trusted lists what a proof takes for granted.
func (d *diagram) trusted() (trusted []system.Assumption) {
	for _, assumption := range slices.Concat(d.Pipeline.Assumptions(), d.Specification.Axioms) {
		listed := func(other system.Assumption) bool { return other.String() == assumption.String() }
		if !assumption.Justified && !slices.ContainsFunc(trusted, listed) {
			trusted = append(trusted, assumption)
		}
	}
	if len(d.common) > 0 {
		trusted = append(trusted, system.Assumption{Name: "both machines mean the same by " + english.WordSeries(d.common, "and")})
	}
	return trusted
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for index, item := range items {
		converted[index] = convert(item)
	}
	return converted
}
