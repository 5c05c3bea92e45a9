package graph

import (
	"fmt"
	"strings"
)

// A BlockKind says how a block of a diagram is drawn.
type BlockKind string

// The kinds of block.
const (
	InputBlock  BlockKind = "input"
	SumBlock    BlockKind = "sum"
	DelayBlock  BlockKind = "delay"
	OutputBlock BlockKind = "output"
)

// A Block is one box of a diagram.
type Block struct {
	Kind  BlockKind `json:"kind"`
	Label string    `json:"label"`
	Node  int       `json:"node"` // the node whose value it carries
}

// A Wire joins two blocks, given by index. Its label is the gain, if any.
type Wire struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Label string `json:"label,omitempty"`
}

// Diagram returns the block diagram, without a layout. Block i is node i; the
// delays and the output follow.
func (g *Graph) Diagram() ([]Block, []Wire) {
	var blocks []Block
	var wires []Wire
	blockOf := map[Register]int{}
	for index, node := range g.Nodes {
		blockOf[Register{index, 0}] = index
		blocks = append(blocks, Block{SumBlock, node.Name + " " + node.Format.String(), index})
	}
	blocks[Input].Kind = InputBlock
	for _, register := range g.Registers() {
		blockOf[register] = len(blocks)
		wires = append(wires, Wire{From: blockOf[Register{register.Node, register.Delay - 1}], To: len(blocks)})
		blocks = append(blocks, Block{DelayBlock, g.RegisterName(register), register.Node})
	}
	for index, node := range g.Nodes {
		for _, term := range node.Terms {
			label := term.Label
			if term.Subtract {
				label = "-" + label
			}
			wires = append(wires, Wire{blockOf[Register{term.Source, term.Delay}], index, label})
		}
	}
	wires = append(wires, Wire{From: g.Output, To: len(blocks)})
	return append(blocks, Block{OutputBlock, "output", g.Output}), wires
}

// Equation returns the difference equation of a sum, such as "y[n] = b0 x[n] - a1 y[n-1]".
func (g *Graph) Equation(index int) string {
	node := &g.Nodes[index]
	var text strings.Builder
	for _, term := range node.Terms {
		sign, operand := " + ", g.Nodes[term.Source].Name+"[n]"
		if term.Subtract {
			sign = " - "
		}
		if term.Delay > 0 {
			operand = g.RegisterName(Register{term.Source, term.Delay})
		}
		text.WriteString(sign + strings.TrimSpace(term.Label+" "+operand))
	}
	sum := strings.TrimSpace(strings.TrimPrefix(text.String(), " + "))
	if sum == "" {
		sum = "0"
	}
	if node.HasDivisor() {
		sum = "(" + sum + ") / a0"
	}
	return fmt.Sprintf("%s[n] = %s", node.Name, sum)
}
