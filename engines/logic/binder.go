package logic

import "slices"

// Forall returns a universal quantification. Its variables are best made by
// NewBound; one from NewVar is replaced by a new bound variable.
func (s *Store) Forall(variables []Term, body Term) Term { return s.bind(OpForall, variables, body) }

// Exists returns an existential quantification, with variables as for Forall.
func (s *Store) Exists(variables []Term, body Term) Term { return s.bind(OpExists, variables, body) }

// Lambda returns the array that holds body at each value of the variables,
// which are as for Forall.
func (s *Store) Lambda(variables []Term, body Term) Term { return s.bind(OpLambda, variables, body) }

// Binder takes a quantifier or a lambda apart.
func (s *Store) Binder(t Term) (variables []Term, body Term) {
	args := s.Args(t)
	last := len(args) - 1
	return args[:last:last], args[last]
}

// Instantiate returns the body of a quantifier or lambda at the given terms.
func (s *Store) Instantiate(binder Term, terms ...Term) Term {
	variables, body := s.Binder(binder)
	return s.Substitute(body, variables, terms)
}

func (s *Store) bind(op Op, given []Term, body Term) Term {
	variables, sorts := slices.Clone(given), make([]Sort, len(given))
	for i, v := range given {
		sorts[i] = s.Sort(v)
		if s.Op(v) == OpVar {
			variables[i] = s.NewBound(s.Name(v), sorts[i])
		} else if s.Op(v) != OpBound {
			panic("logic: cannot bind " + s.Brief(v))
		}
	}
	body = s.Substitute(body, given, variables)
	unused := func(v Term) bool { return !slices.Contains(s.Loose(body), v) }
	if op != OpLambda {
		s.wantSort(body, Bool)
		if s.simplify {
			variables = slices.DeleteFunc(variables, unused)
		}
		if len(variables) == 0 {
			return body
		}
		return s.intern(op, Bool, 0, 0, append(variables, body)...)
	}
	sort := s.ArraySort(sorts, s.Sort(body))
	if s.simplify {
		if !s.mentions(body, variables) {
			return s.ConstArray(sort, body)
		}
		if s.Op(body) == OpSelect && slices.Equal(s.Args(body)[1:], variables) && !s.mentions(s.Arg(body, 0), variables) {
			return s.Arg(body, 0)
		}
	}
	return s.intern(op, sort, 0, 0, append(variables, body)...)
}

// mentions reports whether one of the bound variables is loose in t.
func (s *Store) mentions(t Term, variables []Term) bool {
	return slices.ContainsFunc(s.Loose(t), func(v Term) bool { return slices.Contains(variables, v) })
}
