package graph

import "assay/engines/rtl/bitvec"

// Compute returns the value of an operator, from Assign to SignExtend, given the values of all nodes.
func (d *Definition) Compute(values []bitvec.Value) bitvec.Value {
	a, b := values[d.Arguments[0]], values[d.Arguments[1]]
	switch d.Op {
	case Assign, Test:
		return a
	case Branch, Choose:
		chosen := a.Choose(b, values[d.Arguments[2]])
		if d.Op == Choose && !a.Known() {
			return chosen.Doubted() // an unknown index reads X, even among equal elements
		}
		return chosen
	case Not:
		return a.Not()
	case And:
		return a.And(b)
	case Or:
		return a.Or(b)
	case Xor:
		return a.Xor(b)
	case Add:
		return a.Add(b)
	case Sub:
		return a.Sub(b)
	case Mul:
		return a.Mul(b)
	case Div, DivSigned:
		quotient, _ := a.Divide(b, d.Op == DivSigned)
		return quotient
	case Rem, RemSigned:
		_, remainder := a.Divide(b, d.Op == RemSigned)
		return remainder
	case ShiftLeft:
		return a.ShiftLeft(b)
	case ShiftRight, ShiftRightSigned:
		return a.ShiftRight(b, d.Op == ShiftRightSigned)
	case Equal:
		return a.Equal(b)
	case Less, LessSigned:
		return a.Less(b, d.Op == LessSigned)
	case Parity:
		return a.Parity()
	case Concat:
		return a.Concat(b)
	case Extract:
		return a.Extract(int(d.Low), int(d.Width))
	case SignExtend:
		return a.SignExtend(int(d.Width))
	}
	panic("graph: the node is a leaf or a memory")
}
