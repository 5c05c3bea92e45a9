package lower

import (
	"assay/engines/logic"
	"assay/engines/uclid/check"
	"assay/engines/uclid/syntax"
)

func (l *Lowering) sort(t *check.Type) logic.Sort {
	sort, known := l.sorts[t]
	if known {
		return sort
	}
	store := l.store
	switch t.Kind {
	case check.Boolean:
		sort = logic.Bool
	case check.Integer:
		sort = logic.Int
	case check.Real:
		sort = logic.Real
	case check.Vector:
		sort = store.BitVecSort(t.Width)
	case check.Uninterpreted:
		sort = store.UninterpretedSort(t.Name)
	case check.Enum:
		sort = store.EnumSort(t.Name, t.Values...)
	case check.Tuple, check.Record:
		sort = store.RecordSort(l.fields(t.Fields())...)
	case check.Array:
		sort = store.ArraySort(l.sortsOf(t.Indices), l.sort(t.Element))
	case check.Datatype:
		sort = store.DeclareDatatype(t.Name)
		l.sorts[t] = sort
		constructors := make([]logic.Constructor, len(t.Constructors))
		for index, constructor := range t.Constructors {
			constructors[index] = logic.Constructor{Name: constructor.Name, Fields: l.fields(constructor.Fields)}
		}
		if err := store.DefineDatatype(sort, constructors...); err != nil {
			panic(err) // the checker has seen that it has values
		}
	}
	l.sorts[t] = sort
	return sort
}

func (l *Lowering) sortsOf(types []*check.Type) []logic.Sort {
	sorts := make([]logic.Sort, len(types))
	for index, t := range types {
		sorts[index] = l.sort(t)
	}
	return sorts
}

func (l *Lowering) fields(members []check.Member) []logic.Field {
	fields := make([]logic.Field, len(members))
	for index, member := range members {
		fields[index] = logic.Field{Name: member.Name, Sort: l.sort(member.Type)}
	}
	return fields
}

// function returns the symbol that all instances of the function's module share.
func (l *Lowering) function(function *check.Function) logic.Func {
	if l.functions[function] == 0 {
		name := function.Name
		if function.Module != l.main.module {
			name = function.Module.Name + "." + name
		}
		parameters := make([]logic.Sort, len(function.Parameters))
		for index, parameter := range function.Parameters {
			parameters[index] = l.sort(parameter.Type)
		}
		l.functions[function] = l.store.NewFunc(name, parameters, l.sort(function.Result))
	}
	return l.functions[function]
}

func (r *run) literal(e *check.Expression) logic.Term {
	switch e.Type.Kind {
	case check.Boolean:
		return logic.BoolConst(e.Index == 1)
	case check.Enum:
		return r.store.Construct(r.sort(e.Type), e.Index)
	case check.Real:
		return r.store.Real(e.Number)
	case check.Integer:
		return r.store.BigInt(e.Number.Num())
	}
	if e.Number.Num().BitLen() > e.Type.Width {
		syntax.Fail(e, "%s does not fit in its %d bits", e.Summary(), e.Type.Width)
	}
	return r.store.BigBitVec(e.Number.Num(), e.Type.Width)
}

// operate applies an operator to its lowered arguments.
func (r *run) operate(e *check.Expression, a []logic.Term) logic.Term {
	store := r.store
	switch e.Operator {
	case check.Construct:
		return store.Construct(r.sort(e.Type), e.Index, a...)
	case check.Field:
		return store.FieldOf(a[0], e.Constructor, e.Index)
	case check.SetField:
		return store.WithField(a[0], e.Index, a[1])
	case check.Is:
		return store.Is(a[0], e.Index)
	case check.Select:
		return store.Select(a[0], a[1:]...)
	case check.Store:
		return store.Update(a[0], a[1:len(a)-1], a[len(a)-1])
	case check.ConstantArray:
		return store.ConstArray(r.sort(e.Type), a[0])
	case check.Not:
		return store.Not(a[0])
	case check.Implies:
		return store.Implies(a[0], a[1])
	case check.IfThenElse:
		return store.Ite(a[0], a[1], a[2])
	case check.Equal:
		return store.Eq(a[0], a[1])
	case check.Distinct:
		r.spend(e, len(a)*len(a)/2)
		return store.Distinct(a...)
	case check.ToVector:
		return store.IntToBV(a[0], e.Type.Width)
	}
	if e.Arguments[0].Type.Kind == check.Vector {
		return r.operateOnVectors(e, a)
	}
	return r.operateOnNumbers(e, a)
}

func (r *run) operateOnNumbers(e *check.Expression, a []logic.Term) logic.Term {
	store := r.store
	switch e.Operator {
	case check.Less:
		return store.Less(a[0], a[1])
	case check.LessEqual:
		return store.LessEq(a[0], a[1])
	case check.Negate:
		return store.Neg(a[0])
	case check.Add:
		return store.Add(a[0], a[1])
	case check.Subtract:
		return store.Sub(a[0], a[1])
	case check.Multiply:
		return store.Mul(a[0], a[1])
	case check.Divide:
		return store.Div(a[0], a[1])
	}
	return store.Mod(a[0], a[1])
}

var vectorOperators = [...]logic.Op{
	check.Less: logic.OpBVSLess, check.UnsignedLess: logic.OpBVULess,
	check.LessEqual: logic.OpBVSLess, check.UnsignedLessEqual: logic.OpBVULess,
	check.Add: logic.OpBVAdd, check.Subtract: logic.OpBVSub, check.Multiply: logic.OpBVMul,
	check.Divide: logic.OpBVSDiv, check.Remainder: logic.OpBVSRem,
	check.UnsignedDivide: logic.OpBVUDiv, check.UnsignedRemainder: logic.OpBVURem,
	check.BitAnd: logic.OpBVAnd, check.BitOr: logic.OpBVOr, check.BitXor: logic.OpBVXor,
	check.ShiftLeft: logic.OpBVShl, check.ShiftRight: logic.OpBVLShr, check.ShiftRightSigned: logic.OpBVAShr,
}

func (r *run) operateOnVectors(e *check.Expression, a []logic.Term) logic.Term {
	store := r.store
	switch e.Operator {
	case check.Slice:
		high, low := r.sliceEnds(e, a[1])
		return store.Extract(a[0], high, low)
	case check.Negate:
		return store.BVNeg(a[0])
	case check.BitNot:
		return store.BVNot(a[0])
	case check.Concatenate:
		return store.Concat(a[0], a[1])
	case check.ZeroExtend:
		return store.ZeroExtend(a[0], e.Type.Width-store.Width(a[0]))
	case check.SignExtend:
		return store.SignExtend(a[0], e.Type.Width-store.Width(a[0]))
	case check.ToSigned:
		return store.BVToSignedInt(a[0])
	case check.ToUnsigned:
		return store.BVToInt(a[0])
	case check.LessEqual, check.UnsignedLessEqual:
		return store.Not(store.BV(vectorOperators[e.Operator], a[1], a[0]))
	case check.ShiftLeft, check.ShiftRight, check.ShiftRightSigned:
		return r.shift(vectorOperators[e.Operator], a[0], a[1])
	}
	return store.BV(vectorOperators[e.Operator], a[0], a[1])
}

// shift takes an amount of any width.
func (r *run) shift(op logic.Op, vector, amount logic.Term) logic.Term {
	store := r.store
	width, amountWidth := store.Width(vector), store.Width(amount)
	if amountWidth <= width {
		return store.BV(op, vector, store.ZeroExtend(amount, width-amountWidth))
	}
	// An amount with a bit set above the vector's width shifts as far as all ones do.
	small := store.Eq(store.Extract(amount, amountWidth-1, width), store.BitVec(0, amountWidth-width))
	return store.BV(op, vector, store.Ite(small, store.Extract(amount, width-1, 0), store.BVNot(store.BitVec(0, width))))
}

func (r *run) sliceEnds(slice *check.Expression, lowest logic.Term) (high, low int) {
	start, vector := r.fixed(slice.Arguments[1], lowest), slice.Arguments[0]
	if start.Sign() < 0 || !start.IsInt64() || start.Int64() > int64(vector.Type.Width-slice.Type.Width) {
		syntax.Fail(slice, "in one round of the loop this slice starts at bit %s, but %s has only bits %d to 0", start, vector.Summary(), vector.Type.Width-1)
	}
	return int(start.Int64()) + slice.Type.Width - 1, int(start.Int64())
}
