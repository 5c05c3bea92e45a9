package system

import (
	"slices"

	"assay/engines/logic"
)

// SolveInit turns the initial assumptions that define an arbitrary variable,
// such as x == e or forall i :: a[i] == e, into its initial value. The runs
// stay the same, but their queries lose those quantifiers and share more terms.
func (s *System) SolveInit() {
	store, count := s.Store, len(s.Init.Assumptions)
	if len(s.Init.Assertions) > 0 {
		// An assumption must not reach back to an assertion that precedes it.
		count = s.Init.Assertions[0].After
	}
	arbitrary := make(map[logic.Term]bool, len(s.State))
	for _, variable := range s.State {
		arbitrary[variable.Symbol] = true
	}
	solved := &solution{store: store, values: map[logic.Term]logic.Term{}, users: map[logic.Term][]logic.Term{}}
	for index := range s.Init.Assumptions[:count] {
		assumption := &s.Init.Assumptions[index]
		parts := Conjuncts(store, assumption.Condition)
		kept := slices.DeleteFunc(slices.Clone(parts), func(part logic.Term) bool {
			symbol, value := definition(store, solved.apply(part), func(symbol logic.Term) bool { return arbitrary[symbol] })
			if symbol != logic.None {
				solved.add(symbol, value)
			}
			return symbol != logic.None
		})
		if len(kept) < len(parts) {
			assumption.Condition = store.And(kept...)
		}
	}
	substitution := store.NewSubstitution()
	for symbol, value := range solved.values {
		substitution.Bind(symbol, value)
	}
	s.rewriteInit(substitution.Apply)
}

func (s *System) rewriteInit(rewrite func(logic.Term) logic.Term) {
	for index := range s.State {
		s.State[index].Init = rewrite(s.State[index].Init)
	}
	for index := range s.Init.Assumptions {
		s.Init.Assumptions[index].Condition = rewrite(s.Init.Assumptions[index].Condition)
	}
	for index := range s.Init.Assertions {
		assertion := &s.Init.Assertions[index]
		assertion.Path, assertion.Condition = rewrite(assertion.Path), rewrite(assertion.Condition)
		for place := range assertion.Watch {
			assertion.Watch[place].Term = rewrite(assertion.Watch[place].Term)
		}
	}
}

// A solution maps variables to values that mention no mapped variable.
type solution struct {
	store  *logic.Store
	values map[logic.Term]logic.Term
	users  map[logic.Term][]logic.Term // the variables whose values may mention the key
}

func (s *solution) apply(term logic.Term) logic.Term {
	var from, to []logic.Term
	for _, symbol := range s.store.Vars(term) {
		if value, ok := s.values[symbol]; ok {
			from, to = append(from, symbol), append(to, value)
		}
	}
	return s.store.Substitute(term, from, to)
}

func (s *solution) add(symbol, value logic.Term) {
	s.values[symbol] = value
	for _, user := range s.users[symbol] {
		s.values[user] = s.apply(s.values[user])
	}
	for _, mentioned := range s.store.Vars(value) {
		s.users[mentioned] = append(append(s.users[mentioned], symbol), s.users[symbol]...)
	}
}

// definition returns the free variable that a formula fixes and its value, or None.
func definition(store *logic.Store, formula logic.Term, free func(logic.Term) bool) (symbol, value logic.Term) {
	var bound []logic.Term
	if store.Op(formula) == logic.OpForall {
		bound, formula = store.Binder(formula)
	}
	left, right := formula, logic.True
	switch store.Op(formula) {
	case logic.OpEq:
		left, right = store.Arg(formula, 0), store.Arg(formula, 1)
	case logic.OpNot:
		left, right = store.Arg(formula, 0), logic.False
	}
	for _, sides := range [...][2]logic.Term{{left, right}, {right, left}} {
		symbol, value = sides[0], sides[1]
		if len(bound) > 0 {
			if store.Op(symbol) != logic.OpSelect {
				continue
			}
			indices := store.Args(symbol)[1:]
			if len(indices) != len(bound) || slices.ContainsFunc(bound, func(v logic.Term) bool { return !slices.Contains(indices, v) }) {
				continue
			}
			symbol, value = store.Arg(symbol, 0), store.Lambda(indices, value)
		}
		if free(symbol) && !store.HasQuantifier(value) && !slices.Contains(store.Vars(value), symbol) {
			return symbol, value
		}
	}
	return logic.None, logic.None
}
