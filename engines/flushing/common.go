package flushing

import (
	"slices"
	"strings"

	"assay/engines/logic"
	"assay/engines/system"
)

// inCommonTerms returns the specification with the pipeline's constants and functions in place of its own of the same name and sort.
func (d *diagram) inCommonTerms() *system.System {
	store, specification := d.store, d.Specification.System
	replacement := store.NewSubstitution()
	for _, own := range specification.Constants {
		index := slices.IndexFunc(d.Pipeline.Constants, func(other logic.Term) bool {
			return d.sameName(store.Name(other), store.Name(own)) && store.Sort(other) == store.Sort(own)
		})
		if index < 0 {
			d.unmatched = append(d.unmatched, store.Name(own))
			continue
		}
		replacement.Bind(own, d.Pipeline.Constants[index])
		d.common = append(d.common, store.Name(d.Pipeline.Constants[index]))
	}
	offered := functionsOf(store, append(d.Pipeline.Terms(), each(d.Shared, func(p Pair) logic.Term { return p.Pipeline })...))
	functions := map[logic.Func]logic.Func{}
	for _, own := range functionsOf(store, specification.Terms()) {
		index := slices.IndexFunc(offered, func(other logic.Func) bool {
			a, b := store.FuncInfo(other), store.FuncInfo(own)
			return d.sameName(a.Name, b.Name) && a.Result == b.Result && slices.Equal(a.Params, b.Params)
		})
		switch {
		case index < 0:
			d.unmatched = append(d.unmatched, store.FuncInfo(own).Name)
		case !slices.Contains(offered, own):
			functions[own] = offered[index]
			d.common = append(d.common, store.FuncInfo(offered[index]).Name)
		}
	}
	rebuilt, walker := map[logic.Term]logic.Term{}, store.NewWalker()
	return specification.Rewritten(func(root logic.Term) logic.Term {
		root = replacement.Apply(root)
		for term := range walker.Walk(root) {
			arguments := each(store.Args(term), func(argument logic.Term) logic.Term { return rebuilt[argument] })
			switch {
			case store.Op(term) == logic.OpApply && functions[store.Func(term)] != 0:
				rebuilt[term] = store.Apply(functions[store.Func(term)], arguments...)
			case slices.Equal(arguments, store.Args(term)):
				rebuilt[term] = term
			default:
				rebuilt[term] = store.Rebuild(term, arguments)
			}
		}
		return rebuilt[root]
	})
}

// sameName compares a name in the pipeline with one in the specification. A system leaves its own name off what it declares itself.
func (d *diagram) sameName(inPipeline, inSpecification string) bool {
	return inPipeline == inSpecification || strings.TrimPrefix(inPipeline, d.Specification.Name+".") == inSpecification ||
		strings.TrimPrefix(inSpecification, d.Pipeline.Name+".") == inPipeline
}

func functionsOf(store *logic.Store, terms []logic.Term) (functions []logic.Func) {
	for term := range store.Walk(terms...) {
		if store.Op(term) == logic.OpApply && !slices.Contains(functions, store.Func(term)) {
			functions = append(functions, store.Func(term))
		}
	}
	return functions
}
