package coefficients

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The readers pass over titles, strings, commands and code. The census knows nothing of how they do so:
// it finds every number outside the comments, strikes out those that a variable holds, and judges the rest.

var (
	// A word, a date or time, or a number. Only a number has the submatch.
	censusToken = pattern(`[\pL_][\pL\pN_]*|\d+(?:[-/:]\d+){2}|\d+:\d+|(-?(?:0[xX][[:xdigit:]]+|` + unsigned + `))[\pL\pN_]*`)
	// What stands between two numbers of a list, which may each be in a cast or a macro.
	listGap = pattern(`^(?:[ \t]+|[\s)"]*[,;|][\s"\\]*(?:\(\w+\)\s*|\w*\(\s*)?)\+?$`)
	// A bracket, or the parenthesis of a tuple, at the end of a text.
	opening = pattern(`(?:[\[{]|[\s,=(]\()$`)
	// The names of what a designer chooses, as opposed to what the design computes.
	settingWord = pattern(`(?i)cut|freq|ripple|atten|pass|stop|band|width|beta|rate|period|time|thresh|tol|version|` +
		`(?:^|[^a-z])(?:[fw][cnps\d]|r[ps]|pi|db|hz|ts|dt|q)(?:$|[^a-z\d])`)
	coefficientAssignment = pattern(`\b[ab]_?\d\s*=$`)
	timesOutput           = pattern(`^\*\s*y`) // as in 9830 * y1
	numberSign            = pattern(`^[^#%]*\pL ?#\d`)
)

// A literal is a number as the census finds it.
type literal struct {
	start, end int
	value      float64
	held       bool // by a variable
}

func isNegative(l literal) bool { return l.value < 0 }

func isFraction(value float64) bool { return value != float64(int64(value)) }

func literalsOf(code string) (literals []literal) {
	for _, at := range censusToken().FindAllStringSubmatchIndex(code, -1) {
		if at[2] < 0 {
			continue
		}
		digits := code[at[2]:at[3]]
		if strings.ContainsAny(digits, "xX") {
			digits += "p0"
		}
		value, _ := strconv.ParseFloat(digits, 64) // out of range gives an infinity
		literals = append(literals, literal{start: at[0], end: at[1], value: value})
	}
	return literals
}

// unreadLists returns the numbers that no variable holds, grouped as they are written.
func (d *document) unreadLists() (lists [][]literal) {
	literals := literalsOf(d.code)
	for _, v := range slices.Concat(d.variables, d.echoes) {
		for _, n := range v.numbers() {
			first, _ := slices.BinarySearchFunc(literals, n.offset, func(l literal, offset int) int { return cmp.Compare(l.start, offset) })
			// A complex number, or one with a decimal comma, is two literals.
			for index := first; index < len(literals) && literals[index].start < literals[first].start+max(1, n.length); index++ {
				literals[index].held = true
			}
		}
	}
	for index, l := range literals {
		switch {
		case l.held:
		case index > 0 && !literals[index-1].held && listGap().MatchString(d.code[literals[index-1].end:l.start]):
			lists[len(lists)-1] = append(lists[len(lists)-1], l)
		default:
			lists = append(lists, []literal{l})
		}
	}
	return lists
}

// checkCensus refuses unread numbers that could be coefficients. If the layout was given, it names them as left out.
func (d *document) checkCensus(c *choice, wanted Layout) error {
	if d.workspace {
		return nil // each number belongs to a variable, which is used or left out by its name
	}
	for _, list := range d.unreadLists() {
		if !d.mayBeCoefficients(list, c) {
			continue
		}
		start, end := list[0].start, list[len(list)-1].end
		if wanted == Detect {
			return d.errorf(start, "the numbers %.40q may be part of the design, but were not read; "+
				"put them in a plain array such as a, make them a comment, or give the layout %s to leave them out",
				d.code[start:end], c.layout)
		}
		d.leftOut = append(d.leftOut, fmt.Sprintf("the numbers %.40q", d.code[start:end]))
	}
	return nil
}

// mayBeCoefficients tells them from counts, frequencies and the arguments of a design function.
func (d *document) mayBeCoefficients(list []literal, c *choice) bool {
	first, last := list[0], list[len(list)-1]
	before, after := strings.TrimRight(d.code[:first.start], " \t\n"), strings.TrimLeft(d.code[last.end:], " \t")
	typed, isOpened := d.commandAt(first.start), opening().MatchString(lastBytes(before, 2))
	switch {
	case !slices.ContainsFunc(list, func(l literal) bool { return l.value != 0 }):
		return false
	case typed != nil && slices.ContainsFunc(typed.targets, isKnownName):
		return false // checkCommands has seen to it that its result is in the file
	case len(list) == 1:
		return typed == nil && d.mayBeFeedback(first.value, lastBytes(before, 40), after, c)
	case slices.ContainsFunc(list, isNegative):
		return true
	case typed != nil:
		// Band edges and gains, as in remez(9, [0, 0.2, 0.3, 0.5], [1, 0]), are no denominator.
		return isOpened && first.value == 1 && last.value != 0
	}
	return len(list) > 2 || isOpened || isFraction(first.value) || first.value == 1
}

// mayBeFeedback judges a number that stands alone, by the text before and after it. Beside taps, more is in doubt.
func (d *document) mayBeFeedback(value float64, before, after string, c *choice) bool {
	isConstant := d.isCode && !settingWord().MatchString(before)
	switch {
	case c.hasFeedback():
		return isConstant && isFraction(value) && (value < 0 || coefficientAssignment().MatchString(before))
	case isFraction(value):
		isFactor := strings.HasSuffix(before, "*") || strings.HasPrefix(after, "*") && !strings.HasPrefix(after, "*\n")
		return isFactor || isConstant || value < 0
	}
	// A fixed-point coefficient is large, and is not the lowest value of a type.
	mantissa, _ := math.Frexp(value)
	return isConstant && value < -256 && mantissa != -0.5 || d.isCode && timesOutput().MatchString(after)
}

// lastBytes returns the end of a text's last line.
func lastBytes(text string, most int) string {
	text = text[max(0, len(text)-most):]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// withoutComments blanks the comments of Python and MATLAB.
func withoutComments(text string) string {
	var code strings.Builder
	for _, l := range linesOf(blockComment().ReplaceAllStringFunc(text, blank)) {
		kept := withoutComment(l.text)
		if numberSign().MatchString(l.text) { // as in a row that is called Stage #1
			kept = l.text
		}
		code.WriteString(kept + blank(l.text[len(kept):]) + "\n")
	}
	return code.String()
}
