// Package reset says how runs of a design start: which inputs are held, and for how long.
//
// A reset is never guessed. It is the one that the user names ([Parse]), or the one that a
// test shows ([Reset.Shown]). [Likely] goes by names alone, and is only good for advice.
package reset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
)

// MaxCycles is the longest reset.
const MaxCycles = 1000

// A Level is an input with the value at which it resets.
type Level struct {
	Node   graph.Node
	Active bool
}

// A Reset holds all its inputs active in the cycles before Cycles, after which they are free. The zero Reset is none.
type Reset struct {
	Levels []Level
	Cycles int
}

// Parse returns the reset that text describes, such as "rst" or "!arst_l && !grst_l".
// With "" or "none" there is none. With 0 for cycles it lasts one cycle.
func Parse(g *graph.Graph, text string, cycles int) (Reset, error) {
	text = strings.TrimSpace(text)
	none := text == "" || text == "none"
	switch {
	case cycles < 0 || cycles > MaxCycles:
		return Reset{}, fmt.Errorf("the reset must last from 1 to %d cycles, not %d", MaxCycles, cycles)
	case none && cycles > 0:
		return Reset{}, errors.New("a number of reset cycles needs a reset; name one, such as rst or !rst_n")
	case none:
		return Reset{}, nil
	}
	r := Reset{Cycles: max(cycles, 1)}
	for _, part := range split(text) {
		level, err := parseLevel(g, part)
		if err != nil {
			return Reset{}, err
		}
		if _, twice := r.Holds(level.Node); twice {
			return Reset{}, fmt.Errorf("the reset names %s twice", g.Name(level.Node))
		}
		r.Levels = append(r.Levels, level)
	}
	return r, nil
}

// Own returns what a design has of another one's reset, as text. That is "" if it has none of the inputs.
func Own(g *graph.Graph, text string) string {
	own := slices.DeleteFunc(split(text), func(part string) bool {
		_, err := parseLevel(g, part)
		return err != nil
	})
	return strings.Join(own, " && ")
}

// split returns the text of each level.
func split(text string) (parts []string) {
	for part := range strings.SplitSeq(strings.NewReplacer("&&", ",", "&", ",").Replace(text), ",") {
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts
}

func parseLevel(g *graph.Graph, text string) (Level, error) {
	name := text
	if strings.HasPrefix(text, "!") || strings.HasPrefix(text, "~") {
		name = strings.TrimSpace(text[1:])
	}
	var names []string
	for _, input := range candidates(g) {
		if input.Name == name {
			return Level{Node: input.Node, Active: name == text}, nil
		}
		names = append(names, input.Name)
	}
	return Level{}, fmt.Errorf("%s has no one-bit input %s to be its reset; expected a form such as rst, !rst_n or none%s",
		g.Top, name, source.Suggestion(name, names))
}

// candidates returns the one-bit inputs that clock nothing.
func candidates(g *graph.Graph) (inputs []graph.Signal) {
	clocks := g.Clocks()
	for _, signal := range g.Signals {
		isClock := slices.ContainsFunc(clocks, func(clock graph.Clock) bool { return clock.Node == signal.Node })
		if signal.Direction == graph.In && signal.Width == 1 && !isClock && g.At(signal.Node).Op == graph.Input {
			inputs = append(inputs, signal)
		}
	}
	return inputs
}

// Likely returns a reset of one cycle that holds the inputs which are named like a reset, at the level that the names suggest.
func Likely(g *graph.Graph) Reset {
	var plain, others []Level
	for _, input := range candidates(g) {
		isReset, low, isPlain := readName(input.Name)
		switch {
		case isReset && isPlain:
			plain = append(plain, Level{input.Node, !low})
		case isReset:
			others = append(others, Level{input.Node, !low})
		}
	}
	if len(plain) == 0 {
		plain = others
	}
	return Reset{Levels: plain, Cycles: min(len(plain), 1)}
}

// readName reports whether a name is that of a reset, whether it is one of an
// active-low signal, and whether it says nothing else, unlike timer_reset.
func readName(name string) (isReset, low, plain bool) {
	words := strings.Split(strings.ToLower(name), "_")
	for len(words) > 1 && slices.Contains([]string{"n", "l", "b", "ni", "i", "in"}, words[len(words)-1]) {
		low = low || !strings.HasPrefix(words[len(words)-1], "i")
		words = words[:len(words)-1]
	}
	prefixes := []string{"", "n", "a", "g", "h", "i", "p", "r", "s", "w", "sys"}
	for _, stem := range []string{"reset", "rst"} {
		prefix, suffix, found := strings.Cut(words[len(words)-1], stem)
		if found && slices.Contains(prefixes, prefix) && slices.Contains([]string{"", "n", "b", "l"}, suffix) {
			plain = len(words) == 1 || len(words) == 2 && slices.Contains([]string{"i", "in", "n", "sys"}, words[0])
			return true, low || prefix == "n" || suffix != "" || words[0] == "n", plain
		}
	}
	return false, false, false
}

// Holds reports whether n is one of the reset's inputs, and if so its active value.
func (r Reset) Holds(n graph.Node) (active, found bool) {
	for _, level := range r.Levels {
		if level.Node == n {
			return level.Active, true
		}
	}
	return false, false
}

// Within returns the reset without the inputs that lie outside a cone.
func (r Reset) Within(cone *graph.Cone) Reset {
	levels := slices.DeleteFunc(slices.Clone(r.Levels), func(level Level) bool { return !cone.Contains(level.Node) })
	if len(levels) == 0 {
		return Reset{}
	}
	return Reset{Levels: levels, Cycles: r.Cycles}
}

// Text returns the reset as Parse reads it.
func (r Reset) Text(g *graph.Graph) string {
	var parts []string
	for _, level := range r.Levels {
		name := g.Name(level.Node)
		if !level.Active {
			name = "!" + name
		}
		parts = append(parts, name)
	}
	return strings.Join(parts, " && ")
}

// Describe says in a sentence how runs start.
func (r Reset) Describe(g *graph.Graph) string {
	if r.Cycles == 0 {
		return "runs start from the registers' initial values, or any value where there is none; no reset is applied"
	}
	var held []string
	for _, level := range r.Levels {
		held = append(held, g.Name(level.Node)+" = "+bitvec.Bool(level.Active).Binary())
	}
	length := "1 cycle"
	if r.Cycles > 1 {
		length = fmt.Sprintf("%d cycles", r.Cycles)
	}
	return fmt.Sprintf("runs start with %s for %s", strings.Join(held, " and "), length)
}
