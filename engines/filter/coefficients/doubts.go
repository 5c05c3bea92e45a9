package coefficients

import (
	"cmp"
	"math"
	"slices"

	"assay/engines/filter/design"
)

// checkConventions refuses a design whose numbers or words suggest that its author meant another one.
// Giving the layout says to read it as it stands.
func (d *document) checkConventions(c *choice, found *Design, request Request) error {
	if request.Layout != Detect {
		return nil
	}
	err := d.checkRemarks(c)
	if request.Plant {
		err = cmp.Or(d.checkDelay(c), err)
	}
	if err != nil || request.InS || found.Continuous {
		return err
	}
	return cmp.Or(d.checkDomain(c), d.checkDenominators(c, found))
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
		return refuse("does not start with 1, so it may leave out a0")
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
	delayWord = pattern(`(?i)dead[- ]?time|delay\w*|\bpad[eé]\b|transport\s+lag|\bexp\(\s*-|\be\^`)
	noDelay   = pattern(`(?i)\b(?:no|without|zero)\s+(?:\w+\s+)?(?:dead[- ]?time|delay)`)
)

// checkDelay refuses a plant whose file has more to say than the plant's coefficients and its sample time.
func (d *document) checkDelay(c *choice) error {
	const advice = "put any delay into the coefficients, and remove this"
	if at := d.findRemark(delayWord, noDelay); at != nil {
		return d.errorf(at[0], "this speaks of a delay, which would be left out of the plant; %s", advice)
	}
	for _, v := range c.leftOut {
		if v.content == holdsNumbers && v.isScalar() && !allZero(v) {
			return d.errorf(v.offset, "%s may be a delay or a gain, which would be left out of the plant; %s", v.name, advice)
		}
	}
	return nil
}
