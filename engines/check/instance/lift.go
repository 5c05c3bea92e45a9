package instance

import (
	"assay/engines/logic"
	"assay/engines/system"
)

// lift returns a run of the instance as a run of the original system, in which each uninterpreted sort has just the instance's members.
func (f *finite) lift(original *system.System, run *system.Stimulus) *system.Stimulus {
	store, start := f.store, logic.NewModel()
	for sort := range f.sorts {
		if store.Kind(sort) == logic.KindUninterpreted {
			for index := range f.members {
				start.Universe[sort] = append(start.Universe[sort], logic.UninterpretedValue(sort, index))
			}
		}
	}
	for symbol, small := range f.symbols {
		start.Vars[symbol] = f.value(store.Sort(symbol), run.Start.Vars[small], f.stored)
	}
	for function, small := range f.functions {
		info := store.FuncInfo(function)
		start.Funcs[function] = f.table(info.Params, info.Result, run.Start.Funcs[small])
	}
	lifted := &system.Stimulus{Start: start}
	for _, inputs := range run.Inputs {
		values := make([]logic.Value, len(inputs))
		for index, input := range inputs {
			values[index] = f.value(store.Sort(original.Inputs[index].Symbol), input, f.stored)
		}
		lifted.Inputs = append(lifted.Inputs, values)
	}
	return lifted
}

// value returns the value of a sort that one of the instance stands for. One that is not valid counts as zero, as it does in a run.
func (f *finite) value(sort logic.Sort, small logic.Value, integers span) logic.Value {
	if !small.Valid() {
		small = f.store.ZeroValue(f.sort(sort, integers))
	}
	switch info := f.store.Info(sort); info.Kind {
	case logic.KindInt:
		code, _ := small.Int64()
		return logic.IntValue(integers.low + code)
	case logic.KindUninterpreted:
		return logic.UninterpretedValue(sort, small.Index())
	case logic.KindArray:
		return logic.ArrayValue(sort, f.table(info.Indices, info.Element, small.Table()))
	case logic.KindRecord:
		fields := make([]logic.Value, len(small.Fields()))
		for index, field := range small.Fields() {
			fields[index] = f.value(info.Constructors[0].Fields[index].Sort, field, f.stored)
		}
		return logic.ConstructedValue(sort, 0, fields...)
	default:
		return small
	}
}

// table lifts the contents of an array or a function. A nil one holds zeros. Outside the window, it holds the default of the small one.
func (f *finite) table(indices []logic.Sort, element logic.Sort, small *logic.Table) *logic.Table {
	if small == nil {
		small = &logic.Table{}
	}
	lifted := &logic.Table{Default: f.value(element, small.Default, f.stored)}
	for _, entry := range small.Entries() {
		index := make([]logic.Value, len(indices))
		for place, sort := range indices {
			index[place] = f.value(sort, entry.Index[place], f.window)
		}
		lifted.Set(index, f.value(element, entry.Value, f.stored))
	}
	return lifted
}
