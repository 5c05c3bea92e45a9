package coefficients

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"assay/engines/filter/design"
)

// checkConventions refuses a design whose numbers or words suggest that its author meant another one.
// Giving the layout says to read it as it stands.
func (d *document) checkConventions(c *choice, found *Design, request Request) error {
	if err := d.checkScales(c); err != nil || request.Layout != Detect {
		return err
	}
	err := cmp.Or(d.checkRemarks(c), d.checkScaleOfTaps(c))
	if request.Plant {
		err = cmp.Or(d.checkDelay(c), err)
	}
	switch {
	case err != nil || found.Continuous:
		return err
	case request.InS:
		return d.checkNotInZ()
	}
	return cmp.Or(d.checkDomain(c), d.checkDenominators(c, found), d.checkEquations(found))
}

// A line that gives a polynomial's fixed-point format, as MATLAB's "Numerator : s16,14" does, with the bits of its fraction.
var statedScale = pattern(`(?im)^[^\n\pL]*(num|den)(?:erator|ominator)?[ \t:=(,]+(?:in |is )?(?:[su]\d+,|Q(?:\d+\.)?)(-?\d+)\b`)

// checkScales refuses integers whose numerator and denominator have different scales, which then do not cancel.
func (d *document) checkScales(c *choice) error {
	if c.layout != Ratio || !areIntegers(c.parts[denominator]) {
		return nil
	}
	stated := statedScale().FindAllStringSubmatchIndex(d.file.Text, -1)
	bits := func(at []int) string { return d.file.Text[at[4]:at[5]] }
	for _, at := range stated {
		if bits(at) != bits(stated[0]) {
			return d.errorf(at[4], "the numerator and the denominator have different scales; export the coefficients as floating point")
		}
	}
	return nil
}

func areIntegers(v *variable) bool {
	return !slices.ContainsFunc(v.numbers(), func(n number) bool { return isFraction(real(n.value)) })
}

// checkScaleOfTaps refuses integer taps whose file gives them a scale.
func (d *document) checkScaleOfTaps(c *choice) error {
	at := statedScale().FindStringSubmatchIndex(d.file.Text)
	if at == nil || c.layout != Taps || !areIntegers(c.parts[numerator]) {
		return nil
	}
	return d.errorf(at[4], "these taps are integers with %s fraction bits; export them as floating point, "+
		"or give the layout fir and scale them with h.scaled(...)", d.file.Text[at[4]:at[5]])
}

// checkDenominators judges the polynomials of a design in z by their numbers.
func (d *document) checkDenominators(c *choice, found *Design) error {
	a := cmp.Or(c.parts[denominator], c.parts[sectionRows], c.indexed[coefficientName{side: denominator}])
	if a == nil || c.layout == StateSpace {
		return nil
	}
	b := cmp.Or(c.parts[numerator], c.indexed[coefficientName{side: numerator}])
	terms := a.numbers()
	refuse := func(doubt string) error {
		return d.errorf(a.offset, "%s %s; rewrite it, or give the layout %s to read it as it stands", a.name, doubt, c.layout)
	}
	switch {
	case b == nil:
	case c.layout == Ratio && d.mayLackA0(b.numbers(), terms):
		return d.errorf(a.offset, "%s may leave out a0; put 1 in front if it does, and give the layout ba only if it starts with a0", a.name)
	case c.layout == Ratio && len(terms) == 1 && b.isScalar() && isFraction(real(terms[0].value)):
		return refuse("is one number, so it may be a pole and not a divisor")
	case b.numbers()[0].value == 1 && real(terms[0].value) < 1 && isBiquad(found.Sections[0]):
		return refuse("does not start with 1 while " + b.name + " does, so it may be the numerator")
	case c.layout == Ratio && len(found.Sections) == 1 && mayBeCascade(b.numbers(), terms):
		return refuse("has a 1 in every third place, so it may be several sections, which need a row each")
	}
	return nil
}

func isBiquad(section design.Section) bool { return len(section.B) == 3 && len(section.A) == 3 }

// mayLackA0 recognizes a denominator that starts with a1, as those in programs often do.
func (d *document) mayLackA0(b, a []number) bool {
	first := real(a[0].value)
	mantissa, _ := math.Frexp(first)
	isScale := first >= 1 && (mantissa == 0.5 || !d.isCode && (len(a) == 1 || !isFraction(first)))
	switch {
	case d.isCode && len(a) == len(b)-1:
		return true
	case first == 1:
		return false
	case first < 0:
		return true
	case d.isCode:
		return len(a) < len(b) || len(a) > len(b) && !isScale
	}
	return len(a) < len(b) && !isScale
}

func mayBeCascade(b, a []number) bool {
	startsWithOne := func(section []number) bool { return section[0].value == 1 }
	return len(a) > 3 && len(a) == len(b) && everySection(slices.Collect(slices.Chunk(a[3:], 3)), 3, startsWithOne)
}

var (
	delayWord = pattern(`(?i)dead[- ]?time|delay\w*|\bpad[eé]\b|transport\s+lag|\bexp\(\s*-|\be\^|latency|[fs]opdt|` +
		`\b(?:theta|Td|nk)\s*=|(?:=|^\W*)\s*z\^[({]?-`)
	// Commands that make another plant of the one that is read.
	combines = pattern(`[*/^]|\b(?:series|parallel|feedback|inv)\(|=\s*-\s*\pL`)
	noDelay  = pattern(`(?i)\b(?:no|without|zero)\s+(?:\w+\s+)?(?:dead[- ]?time|delay)`)
)

// checkDelay refuses a plant whose file has more to say than the plant's coefficients and its sample time.
func (d *document) checkDelay(c *choice) error {
	const advice = "put any delay into the coefficients, and remove this"
	if at := d.findRemark(delayWord, noDelay); at != nil {
		return d.errorf(at[0], "this speaks of a delay, which would be left out of the plant; %s", advice)
	}
	for _, typed := range d.commands {
		at := combines().FindStringIndex(d.code[typed.start:typed.end])
		if at != nil && typed.end > c.lastOffset() {
			return d.errorf(typed.start+at[0], "this may change the plant, and commands are not run; print its final num and den")
		}
	}
	for _, v := range c.leftOut {
		if v.content == holdsNumbers && v.isScalar() && !allZero(v) {
			return d.errorf(v.offset, "%s may be a delay or a gain, which would be left out of the plant; %s", v.name, advice)
		}
	}
	return nil
}

// lastOffset returns where the last polynomial or matrix of the design starts.
func (c *choice) lastOffset() (last int) {
	for role, v := range c.parts {
		if role != sampleTime && role != sampleRate {
			last = max(last, v.offset)
		}
	}
	return last
}

// A term of a difference equation or of a polynomial, as in "+ 0.9 y[n-1]" or "- 0.5 z^-2".
var delayedTerm = pattern(`([-+=])\s*(` + unsigned + `)\s*\*?\s*(?:(y)[\[(]\s*\w\s*|z\s*\^\s*[({]?)-\s*(\d{1,3})`)

// checkEquations refuses a design if an equation in the file has one of its feedback coefficients with the other sign.
func (d *document) checkEquations(found *Design) error {
	text := d.file.Text
	for _, at := range delayedTerm().FindAllStringSubmatchIndex(text, -1) {
		value, _ := strconv.ParseFloat(text[at[4]:at[5]], 64) // out of range gives an infinity, which matches nothing
		delay, _ := strconv.Atoi(text[at[8]:at[9]])
		rest, _, _ := strings.Cut(text[at[1]:], "\n")
		isMovedRight := at[6] >= 0 && !strings.Contains(rest, "=")
		if (text[at[2]] == '-') != isMovedRight {
			value = -value
		}
		has := func(terms []float64, wanted float64) bool {
			return delay < len(terms) && math.Abs(terms[delay]-wanted) < 1e-3*math.Abs(wanted)
		}
		agrees := func(s design.Section) bool { return has(s.A, value) || at[6] < 0 && has(s.B, value) }
		opposes := func(s design.Section) bool { return has(s.A, -value) }
		if slices.ContainsFunc(found.Sections, opposes) && !slices.ContainsFunc(found.Sections, agrees) {
			return d.errorf(at[0], "this term has the other sign than a%d has in a0 + a1 z^-1 + a2 z^-2; rewrite the design", delay)
		}
	}
	return nil
}
