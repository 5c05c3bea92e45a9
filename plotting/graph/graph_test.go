package graph

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"assay/plotting/canvas"
)

func randomGraph(random *rand.Rand, nodes, edges int) Graph {
	g := Graph{TopDown: random.IntN(2) == 0}
	for i := range nodes {
		g.Add(Node{Label: strings.Repeat("n", i%9), Shape: Shape(random.IntN(int(Junction) + 1))})
	}
	for i := range edges {
		g.Edges = append(g.Edges, Edge{From: random.IntN(nodes), To: random.IntN(nodes), Label: strings.Repeat("e", i%4/3*5)})
	}
	return g
}

func TestNodesAreClearOfEachOtherAndOfEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		g := randomGraph(random, 1+trial%15, trial%23)
		d, size, err := g.arrange()
		if err != nil {
			t.Fatal(err)
		}
		var boxes []canvas.Box
		for i, v := range d.nodes {
			box := canvas.Around(d.centre(v), d.glyphs[i].width, d.glyphs[i].height).Grow(-0.01)
			if box.Left < 0 || box.Top < 0 || box.Right > size.X || box.Bottom > size.Y {
				t.Fatalf("trial %d: node %d is off the page", trial, i)
			}
			for j, other := range boxes {
				if box.Overlaps(other) {
					t.Fatalf("trial %d: nodes %d and %d overlap", trial, i, j)
				}
			}
			boxes = append(boxes, box)
		}
		for i, a := range d.arcs {
			line := d.route(d.chains[i])
			if !boxes[a.tail].Grow(0.1).Contains(line[0]) || !boxes[a.head].Grow(0.1).Contains(line[len(line)-1]) {
				t.Fatalf("trial %d: edge %d misses its nodes", trial, a.edge)
			}
			for k := 1; k < len(line); k++ {
				from, to := line[k-1], line[k]
				piece := canvas.Box{Left: min(from.X, to.X), Top: min(from.Y, to.Y), Right: max(from.X, to.X), Bottom: max(from.Y, to.Y)}
				for node, box := range boxes {
					if node != a.tail && node != a.head && box.Overlaps(piece) {
						t.Fatalf("trial %d: edge %d runs through node %d", trial, a.edge, node)
					}
				}
			}
		}
	}
}

func TestCrossingsAreCountedAndReduced(t *testing.T) {
	pairwise := func(l *layout) (count int) {
		for _, layer := range l.layers {
			for i, v := range layer {
				for _, w := range layer[i+1:] {
					count += inversions(v.after, w.after)
				}
			}
		}
		return count
	}
	random := rand.New(rand.NewPCG(2, 2))
	before, after := 0, 0
	for range 30 {
		l, _ := randomGraph(random, 20, 28).layered()
		before += pairwise(l)
		l.reduceCrossings()
		after += pairwise(l)
		if l.crossings() != pairwise(l) {
			t.Fatalf("counted %d crossings, want %d", l.crossings(), pairwise(l))
		}
	}
	if after > before/2 {
		t.Errorf("crossings went only from %d to %d", before, after)
	}
}

func TestFeedbackRunsBackBesideTheForwardPath(t *testing.T) {
	var g Graph
	input, adder, round, output := g.Add(Node{}), g.Add(Node{Shape: Adder}), g.Add(Node{}), g.Add(Node{})
	delay, gain := g.Add(Node{Shape: Delay}), g.Add(Node{Shape: Gain})
	for _, ends := range [][2]int{{input, adder}, {adder, round}, {round, output}, {round, delay}, {delay, gain}, {gain, adder}} {
		g.Connect(ends[0], ends[1])
	}
	d, _, _ := g.arrange()
	fromLeft := []int{input, adder, gain, delay, round, output}
	for i, node := range fromLeft[1:] {
		if d.nodes[node].layer <= d.nodes[fromLeft[i]].layer {
			t.Errorf("node %d is not to the right of node %d", node, fromLeft[i])
		}
	}
}

func TestTransposedFormKeepsItsChainOfDelaysForward(t *testing.T) {
	const input, last, delay, first, output = 0, 1, 2, 3, 4
	g := Graph{Nodes: make([]Node, 5), Edges: []Edge{
		{From: first, To: last}, {From: input, To: first}, {From: input, To: last},
		{From: last, To: delay}, {From: delay, To: first}, {From: first, To: output},
	}}
	for _, a := range g.orient() {
		if a.turned != (a.edge == 0) {
			t.Errorf("edge %d: turned is %v", a.edge, a.turned)
		}
	}
}

func TestDrawingIsDeterministic(t *testing.T) {
	g := randomGraph(rand.New(rand.NewPCG(3, 3)), 12, 30)
	first, err := g.Bundle()
	second, _ := g.Bundle()
	if err != nil || first.SVG != second.SVG || !bytes.Equal(first.PNG, second.PNG) || strings.Contains(first.SVG, "NaN") {
		t.Errorf("two drawings differ, or have a bad coordinate; error %v", err)
	}
	if _, err := (Graph{}).Bundle(); err != nil {
		t.Errorf("an empty graph: %v", err)
	}
}

func TestBadGraphsAreRefused(t *testing.T) {
	for want, g := range map[string]Graph{
		fmt.Sprint("at most ", MaxNodes): {Nodes: make([]Node, MaxNodes+1)},
		"has only 1":                     {Nodes: make([]Node, 1), Edges: []Edge{{To: 1}}},
		"too many long edges":            randomGraph(rand.New(rand.NewPCG(4, 4)), MaxNodes, MaxEdges),
	} {
		if _, err := g.Layout(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
