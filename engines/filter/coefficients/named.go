package coefficients

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"
)

// A choice says which variables make the design, and how.
type choice struct {
	layout Layout
	parts  map[part]*variable
	// indexed holds the variables b0, b1, ... a1, ..., each with a number for every section.
	indexed map[coefficientName]*variable
	leftOut []*variable
	subject string // what a sentence calls the variables
}

var partLikeName = pattern(`(?i)^(?:[abcdgk]|sos|num|den)[_\d]*$|^[abgk]_|_[abgk]$|^(?:sos|den)|gain|scale|shift|delay|analog|domain|` +
	`(?:_|^)(?:[ab]_?\d+|fb\d*|alpha)(?:_|$)|feedback|pole(?:_?\d+)?$|denom|_den`)

// mayBePart recognizes the names under which a missing piece of a design could hide.
func mayBePart(name string) bool { return partLikeName().MatchString(name) }

// choose sorts the variables by their names, and accounts for each.
func (d *document) choose(wanted Layout) (*choice, error) {
	c := &choice{parts: map[part]*variable{}, indexed: map[coefficientName]*variable{}}
	var others []*variable
	for _, v := range d.variables {
		name, isIndexed := parseCoefficientName(v.name)
		role := partOf(v.name)
		switch {
		case role == "" && !isIndexed:
			others = append(others, v)
		case v.content != holdsNumbers && (role == sampleTime || role == sampleRate):
			d.leftOut = append(d.leftOut, v.name)
		case v.content != holdsNumbers:
			return nil, d.errorf(v.offset, "%s is not a plain array of numbers; take it out of its cell, struct or string", v.name)
		case c.parts[role] != nil || isIndexed && c.indexed[name] != nil:
			return nil, d.errorf(v.offset, "%s is given twice", v.name)
		case isIndexed:
			c.indexed[name] = v
		default:
			c.parts[role] = v
		}
	}
	layouts := c.layouts()
	if len(layouts) == 0 {
		return c, d.chooseUnnamed(c, others, wanted)
	}
	if err := d.chooseLayout(c, layouts, wanted); err != nil {
		return nil, err
	}
	unused, err := d.takeParts(c, len(layouts) > 1)
	if err != nil {
		return nil, err
	}
	return c, d.leaveOut(slices.Concat(unused, others), c, wanted)
}

func (c *choice) has(role part) bool { return c.parts[role] != nil }

// hasFeedback reports whether the design was given a denominator.
func (c *choice) hasFeedback() bool {
	for name := range c.indexed {
		if name.side == denominator {
			return true
		}
	}
	return c.layout != Taps && len(c.indexed) == 0
}

// mayLack reports whether a scalar could be a feedback coefficient that the design lacks.
func (c *choice) mayLack(scalar *variable) bool {
	value := real(scalar.rows[0][0].value)
	switch {
	case settingWord().MatchString(scalar.name):
		return false
	case len(c.indexed) > 0:
		return isFraction(value) || !c.hasFeedback()
	}
	return isFraction(value) && !c.hasFeedback()
}

// layouts lists those that the names speak of. Biquads stands for any indexed coefficients.
func (c *choice) layouts() (found []Layout) {
	switch {
	case c.has(denominator) && c.has(numerator) && c.has(outputs):
		found = append(found, StateSpace)
	case c.has(denominator):
		found = append(found, Ratio)
	case c.has(numerator):
		found = append(found, Taps)
	}
	if c.has(sectionRows) {
		found = append(found, Sections)
	}
	if c.has(zeros) || c.has(poles) {
		found = append(found, Roots)
	}
	if len(c.indexed) > 0 && len(found) == 0 {
		found = append(found, Biquads)
	}
	return found
}

func (d *document) chooseLayout(c *choice, found []Layout, wanted Layout) error {
	switch {
	case found[0] == Biquads:
		return d.chooseSign(c, wanted)
	case slices.Contains(found, wanted):
		c.layout = wanted
	case found[0] == StateSpace && wanted == Ratio:
		c.layout = Ratio
	case c.has(sectionRows) && (wanted == Biquads || wanted == CMSIS):
		c.layout = wanted
	case wanted != Detect:
		return d.file.ErrorAt(0, 0, fmt.Sprintf("the layout %s was asked for, but the names in the file say %s", wanted, found[0]))
	case len(found) > 1:
		return d.file.ErrorAt(0, 0, fmt.Sprintf("the file has both %s and %s; give the layout to choose one", found[0], found[1]))
	default:
		c.layout = found[0]
	}
	return nil
}

// chooseSign decides whether indexed coefficients a1, a2, ... are those of the denominator or their negatives.
func (d *document) chooseSign(c *choice, wanted Layout) error {
	var feedback *variable
	stated := d.feedback
	for _, v := range d.variables {
		name, ok := parseCoefficientName(v.name)
		if ok && name.side == denominator && feedback == nil {
			feedback = v
		}
		if ok && name.side == denominator && (name.negated || name.delay == 0) {
			if wanted == CMSIS && name.negated {
				wanted = Biquads // the names already say so
			}
			stated = Biquads
		}
	}
	switch {
	case feedback == nil:
		c.layout = Biquads
	case wanted == Roots || wanted == Taps || wanted == StateSpace || stated == CMSIS && wanted != Detect && wanted != CMSIS:
		return d.errorf(feedback.offset, "the layout %s was asked for, but the file says otherwise", wanted)
	case wanted == CMSIS:
		c.layout = CMSIS
	case wanted != Detect:
		c.layout = Biquads
	case stated == Detect:
		return d.errorf(feedback.offset, "the sign of %s is not clear: the layout biquad means 1 + a1 z^-1 + a2 z^-2, as in scipy, "+
			"and cmsis means 1 - a1 z^-1 - a2 z^-2, as in CMSIS-DSP and miniDSP; give the layout", feedback.name)
	default:
		c.layout = stated
	}
	return nil
}

// takeParts keeps the parts that the layout reads, and returns the others.
func (d *document) takeParts(c *choice, severalDesigns bool) (unused []*variable, err error) {
	needs := map[Layout][]part{
		Ratio: {numerator, denominator}, Taps: {numerator}, Roots: {zeros, poles, rootGain},
		StateSpace: {denominator, numerator, outputs, feedthrough},
	}[c.layout]
	gain := rootGain
	if needs == nil {
		gain = scaleValues
		if c.has(sectionRows) {
			needs = []part{sectionRows}
		}
	}
	for _, synonym := range []part{anyGain, scaleValues} {
		if c.has(synonym) && !c.has(gain) {
			c.parts[gain] = c.parts[synonym]
			delete(c.parts, synonym)
		}
	}
	var names []string
	for _, role := range needs {
		if !c.has(role) {
			return nil, d.file.ErrorAt(0, 0, string(role)+" is missing")
		}
		names = append(names, c.parts[role].name)
	}
	for _, v := range d.variables {
		if _, isIndexed := parseCoefficientName(v.name); isIndexed && needs != nil {
			unused = append(unused, v)
		}
	}
	if needs == nil {
		names = []string{"the named coefficients"}
	} else {
		c.indexed = nil
	}
	if gain == scaleValues && c.has(gain) {
		needs, names = append(needs, gain), append(names, c.parts[gain].name)
	}
	c.subject = english.WordSeries(names, "and")
	for _, role := range slices.Sorted(maps.Keys(c.parts)) {
		v := c.parts[role]
		switch {
		case slices.Contains(needs, role) || role == sampleTime || role == sampleRate:
			continue
		case (role == rootGain || role == anyGain || role == scaleValues) && !severalDesigns:
			return nil, d.errorf(v.offset, "%s may be a gain, but a gain is g beside sos, or k beside z and p; "+
				"rename it, multiply it in, or remove it", v.name)
		}
		unused = append(unused, v)
		delete(c.parts, role)
	}
	return unused, nil
}

// leaveOut lists the variables that are not part of the design. One that could be is an error,
// unless the layout was given, which says that the named parts are all.
func (d *document) leaveOut(variables []*variable, c *choice, wanted Layout) error {
	for _, v := range variables {
		harmless := v.isScalar() && !c.mayLack(v) || v.content == holdsText || d.workspace && c.hasFeedback()
		if c.layout == Sections && !c.has(scaleValues) && len(v.numbers()) == len(c.parts[sectionRows].rows)+1 {
			harmless = false // it has the shape of MATLAB's scale values
		}
		switch {
		case v.name == "":
			return d.errorf(v.offset, "these numbers have no name, while others have; call them b, a, sos, g, z, p or k")
		case wanted == Detect && (mayBePart(v.name) || !harmless):
			return d.errorf(v.offset, "%s may be part of the design, which is read from %s; "+
				"call it b, a, sos, g, z, p or k, or give the layout %s to leave it out", v.name, c.subject, c.layout)
		}
		d.leftOut, c.leftOut = append(d.leftOut, v.name), append(c.leftOut, v)
	}
	return nil
}
