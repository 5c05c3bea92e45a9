package expand

import "assay/engines/logic"

// A fact is the value of a scalar part, with what is left of the way to it.
type fact struct {
	fields []int
	args   []logic.Value
	value  logic.Value
}

type assembler struct {
	*Expander
	value func(logic.Term) logic.Value
	facts map[owner][]fact
}

// Model puts together a model of the original formulas. value gives the value
// of an expanded term, or an invalid one if nothing depends on it. Witnesses
// stay in the model, where the evaluator looks for them.
func (x *Expander) Model(value func(logic.Term) logic.Value) *logic.Model {
	s := x.store
	facts := map[owner][]fact{}
	for _, a := range x.accesses {
		found := fact{fields: a.fields, value: value(a.term)}
		if !found.value.Valid() {
			continue
		}
		for _, arg := range s.Args(a.term) {
			found.args = append(found.args, value(arg))
		}
		facts[a.owner] = append(facts[a.owner], found)
	}
	b := assembler{x, value, facts}
	model := logic.NewModel()
	for who, known := range facts {
		if who.variable != logic.None {
			model.Vars[who.variable] = b.variable(who.variable)
		} else {
			info := s.FuncInfo(who.function)
			model.Funcs[who.function] = b.table(info.Params, info.Result, known)
		}
	}
	evaluator := s.NewEvaluator(model)
	for _, d := range x.definitions {
		// An undecided value stays invalid, and so does whatever depends on it.
		v, _ := evaluator.Eval(d.body)
		model.Vars[d.variable] = x.tabulated(v)
	}
	return model
}

// tabulated lists the entries of a small array that a lambda computes.
func (x *Expander) tabulated(v logic.Value) logic.Value {
	s := x.store
	if !v.Valid() || s.Kind(v.Sort()) != logic.KindArray || v.Table().Finite() {
		return v
	}
	info := s.Info(v.Sort())
	indices := s.TupleSort(info.Indices...)
	if size := s.Info(indices).Size; size == 0 || size > maxListedInstances {
		return v
	}
	table := &logic.Table{Default: s.ZeroValue(info.Element)}
	for _, index := range s.AllValues(indices) {
		table.Set(index.Fields(), v.At(index.Fields()...))
	}
	return logic.ArrayValue(v.Sort(), table)
}

func (b assembler) variable(v logic.Term) logic.Value {
	return b.assemble(b.store.Sort(v), b.facts[owner{variable: v}])
}

func (b assembler) assemble(sort logic.Sort, facts []fact) logic.Value {
	switch info := b.store.Info(sort); {
	case len(facts) == 0:
		return b.store.ZeroValue(sort)
	case info.Kind == logic.KindRecord:
		groups := make([][]fact, len(info.Constructors[0].Fields))
		for _, f := range facts {
			groups[f.fields[0]] = append(groups[f.fields[0]], fact{f.fields[1:], f.args, f.value})
		}
		fields := make([]logic.Value, len(groups))
		for i, group := range groups {
			fields[i] = b.assemble(info.Constructors[0].Fields[i].Sort, group)
		}
		return logic.ConstructedValue(sort, 0, fields...)
	case info.Kind == logic.KindArray:
		table := b.table(info.Indices, info.Element, facts)
		if set := b.indexSets[sort]; set != nil && set.other != nil {
			var other []logic.Value
			for _, v := range set.other {
				other = append(other, b.variable(v))
			}
			table.Default = table.At(other...)
		}
		return logic.ArrayValue(sort, table)
	}
	return facts[0].value
}

func (b assembler) table(indices []logic.Sort, element logic.Sort, facts []fact) *logic.Table {
	var points []logic.Value // each a tuple of indices
	groups := map[string][]fact{}
	tuple := b.store.TupleSort(indices...)
	for _, f := range facts {
		point := b.unflatten(tuple, &f.args)
		key := point.Key()
		if groups[key] == nil {
			points = append(points, point)
		}
		groups[key] = append(groups[key], f)
	}
	table := &logic.Table{Default: b.store.ZeroValue(element)}
	for _, point := range points {
		table.Set(point.Fields(), b.assemble(element, groups[point.Key()]))
	}
	return table
}

// unflatten takes a value of a sort from the front of a list of scalars.
func (b assembler) unflatten(sort logic.Sort, scalars *[]logic.Value) logic.Value {
	info := b.store.Info(sort)
	if info.Kind != logic.KindRecord {
		first := (*scalars)[0]
		*scalars = (*scalars)[1:]
		for _, h := range b.handles {
			if b.store.Sort(h.copy) == sort && b.value(h.name) == first {
				return b.variable(h.copy)
			}
		}
		return first
	}
	var fields []logic.Value
	for _, field := range info.Constructors[0].Fields {
		fields = append(fields, b.unflatten(field.Sort, scalars))
	}
	return logic.ConstructedValue(sort, 0, fields...)
}
