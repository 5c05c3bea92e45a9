package token

import (
	"slices"
	"strings"
)

// Blanking says what Blank removes besides temporal SVA, which Icarus cannot parse.
type Blanking struct {
	Immediate bool // immediate assertions
	Dumping   bool // calls of $dumpvars and its kin
	// Checkers names those that other texts declare. Their instances go, as do those of the text's own.
	Checkers []string
}

var closers = map[string]string{
	"property": "endproperty", "sequence": "endsequence", "checker": "endchecker",
}

type blanker struct {
	Blanking
	text   string
	tokens []Token
	result strings.Builder
	copied int
	open   []string // the begins and cases around the token
}

// Blank returns text with assertions, their declarations and binds replaced by spaces.
func Blank(text string, what Blanking) string {
	b := &blanker{Blanking: what, text: text, tokens: Scan(text)}
	b.Checkers = append(Checkers(text), what.Checkers...)
	for i := 0; i < len(b.tokens); {
		i = b.visit(i)
	}
	return blankUnusedLets(b.result.String() + text[b.copied:])
}

// blankUnusedLets removes each let of a module that nothing in the text uses. Icarus cannot parse a let, and most
// serve only assertions. One in a package or outside any module stays, since another text may use it.
func blankUnusedLets(text string) string {
	if !strings.Contains(text, "let") {
		return text
	}
	b := &blanker{text: text, tokens: Scan(text)}
	var lets []int
	uses, inModule := map[string]int{}, false
	for i := range b.tokens {
		switch {
		case b.is(i, "module", "endmodule"):
			inModule = b.is(i, "module")
		case inModule && b.is(i, "let") && b.at(i+1) != "" && isWord(b.at(i + 1)[0]) && b.is(i+2, "(", "="):
			lets = append(lets, i)
		}
		if !b.is(i-1, "let") {
			uses[b.at(i)]++
		}
	}
	// A let can use only earlier ones, so one pass from the last finds those that only unused ones use.
	var unused []int
	for _, first := range slices.Backward(lets) {
		if uses[b.at(first+1)] > 0 {
			continue
		}
		unused = append(unused, first)
		for i, end := first+2, b.past(first, ";"); i < end; i++ {
			uses[b.at(i)]--
		}
	}
	for _, first := range slices.Backward(unused) {
		if b.tokens[first].Offset >= b.copied {
			b.erase(first, b.past(first, ";"), "")
		}
	}
	return b.result.String() + text[b.copied:]
}

// Checkers returns the names of those that a text declares.
func Checkers(text string) (names []string) {
	if !strings.Contains(text, "endchecker") {
		return nil
	}
	b := &blanker{tokens: Scan(text)}
	for i := range b.tokens {
		if b.is(i, "checker") && b.is(i+2, "(", ";") {
			names = append(names, b.at(i+1))
		}
	}
	return names
}

func (b *blanker) at(i int) string {
	if i < 0 || i >= len(b.tokens) {
		return ""
	}
	return b.tokens[i].Text
}

func (b *blanker) is(i int, words ...string) bool { return slices.Contains(words, b.at(i)) }

// visit deals with what starts at token i, and returns the next token to visit.
func (b *blanker) visit(i int) int {
	named := b.at(i+1) != "" && isWord(b.at(i + 1)[0])
	isConcurrentOrDeferred := b.is(i+1, "property", "sequence", "final", "#")
	switch word := b.at(i); {
	case b.is(i, "begin", "case", "casez", "casex"):
		b.open = append(b.open, word)
	case b.is(i, "end", "endcase") && len(b.open) > 0:
		b.open = b.open[:len(b.open)-1]
	case b.is(i, "assert", "assume", "cover", "restrict") && (isConcurrentOrDeferred || b.Immediate && b.is(i+1, "(")):
		return b.assertion(i)
	case word == "default" && b.is(i+1, "disable"), word == "default" && b.is(i+1, "clocking") && b.is(i+3, ";"),
		word == "bind" && named, b.is(i, b.Checkers...) && named && b.is(i+2, "(", "[") && !b.is(i-1, ")", "else"):
		return b.erase(i, b.past(i, ";"), "")
	case b.is(i, "default", "global") && b.is(i+1, "clocking"):
		return b.erase(i, b.pastLabel(b.past(i, "endclocking")), "")
	case closers[word] != "" && named && b.is(i+2, "(", ";") && b.past(i, closers[word]) < len(b.tokens):
		return b.erase(i, b.pastLabel(b.past(i, closers[word])), "")
	case b.Dumping && strings.HasPrefix(word, "$dump"):
		return b.erase(i, b.past(i, ";"), "begin end")
	}
	return i + 1
}

// past returns the token after the next one that is word and lies outside brackets and begin ... end.
func (b *blanker) past(i int, word string) int {
	for depth := 0; i < len(b.tokens); i++ {
		if b.is(i, "(", "begin") {
			depth++
		} else if b.is(i, ")", "end") {
			depth--
		}
		if b.at(i) == word && depth <= 0 {
			return i + 1
		}
	}
	return i
}

func (b *blanker) pastLabel(i int) int {
	if b.is(i, ":") {
		return min(i+2, len(b.tokens))
	}
	return i
}

func (b *blanker) pastStatement(i int) int {
	switch {
	case b.is(i, "begin"):
		return b.pastLabel(b.past(i, "end"))
	case b.is(i, "if"):
		i = b.pastStatement(b.past(i, ")"))
		if b.is(i, "else") {
			return b.pastStatement(i + 1)
		}
		return i
	case strings.HasPrefix(b.at(i), "`") && b.is(i+1, "(") && !b.is(b.past(i, ")"), ";"): // a macro that is a whole statement
		return b.past(i, ")")
	}
	return b.past(i, ";")
}

func (b *blanker) assertion(i int) int {
	end := b.past(i, ")")
	empty := b.is(end, ";")
	if !b.is(end, "else") {
		end = b.pastStatement(end)
	}
	if !empty && b.is(end, "else") {
		end = b.pastStatement(end + 1)
	}
	inCase := len(b.open) > 0 && b.open[len(b.open)-1] != "begin"
	if b.is(i-1, ":") && !inCase && i >= 2 && b.tokens[i-2].Offset >= b.copied {
		i -= 2
	}
	if b.is(i-1, ")", "else", ":", "default", "*", "initial", "always", "always_comb") && b.tokens[i-1].Offset >= b.copied {
		return b.erase(i, end, "begin end") // a statement must stand here
	}
	return b.erase(i, end, "")
}

// erase replaces the tokens from first up to end, but not the directives among them, and returns end.
func (b *blanker) erase(first, end int, replacement string) int {
	b.result.WriteString(b.text[b.copied:b.tokens[first].Offset] + replacement)
	b.copied = b.tokens[first].Offset
	for i := first; i < end; i++ {
		t := b.tokens[i]
		b.result.WriteString(b.text[b.copied:t.Offset])
		b.copied = t.end()
		if b.is(i, "`ifdef", "`ifndef", "`elsif", "`else", "`endif") || b.is(i-1, "`ifdef", "`ifndef", "`elsif") {
			b.result.WriteString(t.Text)
		} else {
			for line := range strings.Lines(t.Text) { // a string may go on over several
				text := strings.TrimSuffix(line, "\n")
				b.result.WriteString(strings.Repeat(" ", len(text)) + line[len(text):])
			}
		}
	}
	return end
}
