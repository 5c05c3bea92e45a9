package script

import (
	"slices"

	"assay/engines/logic"
	"assay/engines/solver/smtlib/syntax"
)

func (r *reader) declaration(command string, args []syntax.Expression) {
	none := syntax.Expression{}
	switch command {
	case "declare-sort":
		if len(args) > 1 && args[1].Text != "0" {
			r.Fail(args[1], "sorts with parameters are not supported")
		}
		r.Sorts[r.newSort(args[0])] = r.Store.UninterpretedSort(args[0].Text)
	case "define-sort":
		if len(r.List(args[1])) > 0 {
			r.Fail(args[1], "sorts with parameters are not supported")
		}
		sort := r.Sort(args[2])
		r.Sorts[r.newSort(args[0])] = sort
	case "declare-const":
		r.declare(args[0], none, args[1])
	case "declare-fun":
		r.declare(args[0], args[1], args[2])
	case "define-const":
		r.define(args[0], r.Function(none, args[1], args[2]))
	case "define-fun":
		r.define(args[0], r.Function(args[1], args[2], args[3]))
	case "declare-datatype":
		r.datatype(args[0], r.List(args[1]))
	default:
		r.datatypes(r.List(args[0]), args[1])
	}
}

func (r *reader) newSort(e syntax.Expression) string {
	name := r.Name(e)
	if _, taken := r.Sorts[name]; taken {
		r.Fail(e, "the sort %s is already declared", name)
	}
	r.undo = append(r.undo, func() { delete(r.Sorts, name) })
	return name
}

func (r *reader) newFunction(where syntax.Expression, name string) string {
	if _, taken := r.Functions[name]; taken || syntax.IsCore(name) {
		r.Fail(where, "%s is already declared", name)
	}
	r.Functions[name] = syntax.Function{}
	r.undo = append(r.undo, func() { delete(r.Functions, name) })
	return name
}

func (r *reader) define(name syntax.Expression, function syntax.Function) {
	r.Functions[r.newFunction(name, r.Name(name))] = function
}

func (r *reader) declare(name, params, result syntax.Expression) {
	s := r.Store
	symbol := Symbol{Name: r.Name(name)}
	var function syntax.Function
	var sorts []logic.Sort
	for _, param := range r.List(params) {
		sort := r.Sort(param)
		sorts, function.Params = append(sorts, sort), append(function.Params, s.NewBound("argument", sort))
	}
	if len(sorts) == 0 {
		symbol.Var = s.NewVar(symbol.Name, r.Sort(result))
		function.Body = symbol.Var
	} else {
		symbol.Func = s.NewFunc(symbol.Name, sorts, r.Sort(result))
		function.Body = s.Apply(symbol.Func, function.Params...)
	}
	r.define(name, function)
	r.symbols = append(r.symbols, symbol)
}

// datatypes reads declare-datatypes, in the standard form and in Z3's older
// one, where each list of constructors starts with its name.
func (r *reader) datatypes(heads []syntax.Expression, bodies syntax.Expression) {
	if len(heads) > 0 && len(heads) != len(r.List(bodies)) {
		r.Fail(bodies, "expected one list of constructors for each of the %d names", len(heads))
	}
	for i, body := range r.List(bodies) {
		switch {
		case len(heads) == 0 && len(body.Items) > 0:
			r.datatype(body.Items[0], body.Items[1:])
		case len(heads) == 0 || len(heads[i].Items) != 2 || heads[i].Items[1].Text != "0":
			r.Fail(body, "expected a datatype without parameters, named as (name 0)")
		default:
			r.datatype(heads[i].Items[0], r.List(body))
		}
	}
}

// datatype declares an enum or a record if the constructors make one, since
// the embedded solver decides those.
func (r *reader) datatype(name syntax.Expression, items []syntax.Expression) {
	if len(items) == 0 || items[0].Is("par") {
		r.Fail(name, "expected a datatype with constructors and without parameters")
	}
	sort := r.Store.DeclareDatatype(r.newSort(name))
	r.Sorts[name.Text] = sort
	constructors := make([]logic.Constructor, len(items))
	var members []string
	var fields []logic.Field
	for i, item := range items {
		constructors[i] = r.constructor(item)
		members, fields = append(members, constructors[i].Name), append(fields, constructors[i].Fields...)
	}
	recursive := func(field logic.Field) bool {
		if field.Sort != sort && r.holds(field.Sort, sort) {
			r.Fail(name, "a datatype inside its own array is not supported")
		}
		return field.Sort == sort
	}
	switch plain := len(slices.DeleteFunc(slices.Clone(fields), recursive)) == len(fields); {
	case len(fields) == 0:
		sort = r.Store.EnumSort(name.Text, members...)
	case len(constructors) == 1 && plain:
		sort = r.Store.RecordSort(fields...)
	default:
		if err := r.Store.DefineDatatype(sort, constructors...); err != nil {
			r.Fail(name, "%v", err)
		}
	}
	r.CheckSortSize(name, sort)
	r.Sorts[name.Text] = sort
	for i, constructor := range constructors {
		var selectors []string
		for _, field := range constructor.Fields {
			selectors = append(selectors, r.newFunction(items[i], field.Name))
		}
		r.newFunction(items[i], "is-"+constructor.Name)
		r.DefineConstructor(sort, i, r.newFunction(items[i], constructor.Name), selectors)
	}
}

// holds reports whether part is the sort whole, or an index or element within it.
func (r *reader) holds(whole, part logic.Sort) bool {
	info := r.Store.Info(whole)
	within := func(sort logic.Sort) bool { return r.holds(sort, part) }
	return whole == part || info.Kind == logic.KindArray && (within(info.Element) || slices.ContainsFunc(info.Indices, within))
}

func (r *reader) constructor(e syntax.Expression) logic.Constructor {
	if len(e.Items) == 0 {
		return logic.Constructor{Name: r.Name(e)}
	}
	constructor := logic.Constructor{Name: r.Name(e.Items[0])}
	for _, item := range e.Items[1:] {
		name, sort := r.Pair(item)
		constructor.Fields = append(constructor.Fields, logic.Field{Name: name, Sort: r.Sort(sort)})
	}
	return constructor
}
