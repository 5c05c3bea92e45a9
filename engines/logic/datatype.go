package logic

// Construct applies a constructor, given by its index, of an enum, a record
// (whose only constructor is 0) or a datatype.
func (s *Store) Construct(sort Sort, constructor int, fields ...Term) Term {
	info := s.Info(sort)
	s.wantSorts(fields, fieldSorts(info.Constructors[constructor]))
	if info.Kind == KindEnum {
		return s.Const(ConstructedValue(sort, constructor))
	}
	return s.intern(OpConstruct, sort, int32(constructor), 0, fields...)
}

// Is tests which constructor made a.
func (s *Store) Is(a Term, constructor int) Term {
	switch info := s.wantKind(a, KindEnum, KindRecord, KindDatatype); {
	case len(info.Constructors) == 1:
		return True
	case info.Kind == KindEnum:
		return s.Eq(a, s.Construct(s.Sort(a), constructor))
	case s.simplify && s.Op(a) == OpConstruct:
		return BoolConst(s.Constructor(a) == constructor)
	case s.simplify && s.Op(a) == OpIte:
		return s.pushIntoIte(rewriteKey{OpIs, a, int32(constructor)}, s.isIte, func(branch Term) Term { return s.Is(branch, constructor) })
	}
	return s.intern(OpIs, Bool, int32(constructor), 0, a)
}

// Field returns a field of a record, by its index.
func (s *Store) Field(record Term, field int) Term {
	s.wantKind(record, KindRecord)
	return s.guardedField(record, 0, field)
}

// FieldOf returns a field of a datatype's constructor. If another constructor
// made a, the result is an uninterpreted function of a.
func (s *Store) FieldOf(a Term, constructor, field int) Term {
	info := s.wantKind(a, KindRecord, KindDatatype)
	result, made := s.guardedField(a, constructor, field), s.Is(a, constructor)
	if made == True {
		return result
	}
	maker := info.Constructors[constructor]
	name := maker.Fields[field].Name + "_outside_" + maker.Name
	return s.Ite(made, result, s.unspecifiedAt(name, a, s.Sort(result)))
}

// guardedField builds a field whose value for another constructor is never used.
func (s *Store) guardedField(a Term, constructor, field int) Term {
	info := s.Info(s.Sort(a))
	switch {
	case s.simplify && s.Op(a) == OpConstruct && s.Constructor(a) == constructor:
		return s.Arg(a, field)
	case s.simplify && s.Op(a) == OpIte && info.Kind == KindRecord:
		return s.pushIntoIte(rewriteKey{OpField, a, int32(field)}, s.isIte, func(branch Term) Term { return s.Field(branch, field) })
	}
	return s.intern(OpField, info.Constructors[constructor].Fields[field].Sort, int32(constructor), int32(field), a)
}

// WithField returns a copy of a record with one field replaced.
func (s *Store) WithField(record Term, field int, value Term) Term {
	fields := make([]Term, len(s.wantKind(record, KindRecord).Constructors[0].Fields))
	for i := range fields {
		if i != field {
			fields[i] = s.Field(record, i)
		}
	}
	fields[field] = value
	return s.Construct(s.Sort(record), 0, fields...)
}

func (s *Store) isRecordLiteral(t Term) bool {
	return s.Op(t) == OpConstruct && s.Kind(s.Sort(t)) == KindRecord
}

func (s *Store) fieldwise(a, b Term, combine func(a, b Term) Term) []Term {
	results := make([]Term, len(s.Info(s.Sort(a)).Constructors[0].Fields))
	for i := range results {
		results[i] = combine(s.Field(a, i), s.Field(b, i))
	}
	return results
}
