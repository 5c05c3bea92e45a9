package coefficients

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/filter/design"
)

// A reading is one way to take numbers that have no names.
type reading struct {
	layout Layout
	parts  map[part][][]number
	// plausible is set if the numbers look as tools write that layout, as when a0 is 1.
	// An implausible reading is taken only when its layout is given.
	plausible bool
	// decisive is set if the numbers would hardly look so by chance, which rules the other readings out.
	decisive bool
}

// chooseUnnamed takes the one reading that the lists have, or that the layout selects.
func (d *document) chooseUnnamed(c *choice, variables []*variable, wanted Layout) error {
	var lists, rest []*variable
	for _, v := range variables {
		if v.content == holdsNumbers && (v.name == "" || !v.isScalar() && len(v.rows) > 0) {
			lists = append(lists, v)
		} else if v.name != "" {
			rest = append(rest, v)
		} else {
			return d.errorf(v.offset, "this is not a plain array of numbers; save each under its name, as in numpy.savez(file, b=b, a=a)")
		}
	}
	if !slices.ContainsFunc(lists, func(v *variable) bool { return len(v.rows) > 0 }) {
		return d.file.ErrorAt(0, 0, "there are no coefficients; want a list of numbers, or names such as b, a or sos, outside any struct")
	}
	if len(lists) > 1 && slices.ContainsFunc(lists, func(v *variable) bool { return v.name != "" }) {
		return d.errorf(lists[1].offset, "it is not clear what each list is; call the numerator b and the denominator a, or use sos, g, z, p and k")
	}
	readings := d.readingsOf(lists, c.has(sampleTime))
	taken := selected(readings, wanted)
	if len(taken) != 1 {
		return d.undecided(lists[0].offset, readings, taken, wanted)
	}
	c.layout = taken[0].layout
	if err := d.checkLabels(c.layout, len(taken[0].parts[sectionRows])); err != nil {
		return err
	}
	if name := lists[0].name; d.isCode && wanted == Detect && !saysFilter().MatchString(name) {
		return d.errorf(lists[0].offset, "the name %s does not say that this array holds a filter; give the layout %s if it does", name, c.layout)
	}
	if c.layout == Taps && wanted == Detect {
		if err := d.checkTaps(&variable{offset: lists[0].offset, rows: taken[0].parts[numerator]}); err != nil {
			return err
		}
	}
	for role, rows := range taken[0].parts {
		c.parts[role] = &variable{name: string(role), offset: lists[0].offset, rows: rows}
	}
	unused, err := d.takeParts(c, false)
	if err != nil {
		return err
	}
	c.subject = cmp.Or(lists[0].name, "the numbers")
	return d.leaveOut(slices.Concat(unused, rest), c, wanted)
}

var (
	saysTaps   = pattern(`(?i)(?:\b|_)(?:fir|taps)(?:\b|_)`)
	saysFilter = pattern(`(?i)coef|filt|kernel|tap|iir|biquad|pass|notch|[lhb]pf|^[hb](?:[\d_]|[lhb]p|$)`)
)

// checkTaps refuses numbers that nothing shows to be taps. Symmetry shows it, and so does a length beyond that of recursive designs.
func (d *document) checkTaps(list *variable) error {
	const mostOfRecursive = 33
	const advice = "name them, as in b = ... and a = ..., or give the layout fir if they are taps"
	values := list.numbers()
	switch {
	case isLinearPhase(values):
		return nil
	case slices.ContainsFunc(values, func(n number) bool { return n.value == 1 }):
		return d.errorf(list.offset, "these numbers include a 1, with which a denominator may start; "+advice)
	case real(values[0].value) == float64(len(values)-1) || real(values[0].value) == float64(len(values)-2):
		return d.errorf(list.offset, "the first number may be a length or an order; remove it, or give the layout fir if it is a tap")
	case len(values) <= mostOfRecursive && !saysTaps().MatchString(filepath.Base(d.file.Name)+" "+d.file.Text):
		return d.errorf(list.offset, "these numbers may be b0, b1, ... and then a1, a2, ...; "+advice)
	}
	return nil
}

func selected(readings []reading, wanted Layout) []reading {
	keep := func(wants func(reading) bool) []reading {
		return slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return !wants(r) })
	}
	if wanted != Detect {
		readings = keep(func(r reading) bool { return r.layout == wanted })
		if len(readings) == 1 {
			return readings
		}
	}
	if decisive := keep(func(r reading) bool { return r.decisive }); len(decisive) > 0 {
		return decisive
	}
	return keep(func(r reading) bool { return r.plausible })
}

// undecided shows the filters that the numbers could be.
func (d *document) undecided(offset int, all, plausible []reading, wanted Layout) error {
	if len(plausible) > 1 {
		all = plausible
	}
	var shown []string
	for _, r := range all {
		c := &choice{layout: r.layout, parts: map[part]*variable{}}
		for _, role := range slices.Sorted(maps.Keys(r.parts)) {
			c.parts[role] = &variable{name: string(role), rows: r.parts[role]}
		}
		var found Design
		if d.build(c, &found) == nil && found.Sections != nil {
			shown = append(shown, fmt.Sprintf("%s gives %s", r.layout, preview(found.TransferFunction)))
		}
	}
	const name = "name them, as in b = ... and a = ..., or give the columns a header"
	switch {
	case len(shown) == 0:
		return d.errorf(offset, "it is not clear what these numbers are; %s", name)
	case wanted != Detect:
		return d.errorf(offset, "the layout %s does not settle what these numbers are (%s); %s", wanted, strings.Join(shown, "; "), name)
	}
	return d.errorf(offset, "it is not clear what these numbers are, so give the layout: %s", strings.Join(shown, "; "))
}

// preview writes the start of a design's first section.
func preview(h design.TransferFunction) string {
	short := func(values []float64) string {
		const most = 5
		text := strings.Trim(fmt.Sprintf("%.4g", values[:min(most, len(values))]), "[]")
		if len(values) > most {
			text += " ..."
		}
		return "[" + text + "]"
	}
	text := fmt.Sprintf("b = %s, a = %s", short(h.Sections[0].B), short(h.Sections[0].A))
	if len(h.Sections) > 1 {
		text += " and " + english.Plural(len(h.Sections)-1, "more section", "")
	}
	return text
}

func (d *document) readingsOf(lists []*variable, hasSampleTime bool) []reading {
	if len(lists) == 1 && lists[0].isVector() {
		return vectorReadings(lists[0].numbers(), len(lists[0].rows) == 1)
	}
	if len(lists) == 1 {
		return matrixReadings(lists[0].rows, true)
	}
	if len(lists) == 4 && strings.Contains(d.file.Text, "StateSpace") {
		matrices := map[part][][]number{denominator: lists[0].rows, numerator: lists[1].rows, outputs: lists[2].rows,
			feedthrough: lists[3].rows}
		return []reading{{layout: StateSpace, parts: matrices, plausible: true}}
	}
	var rows [][]number
	for _, v := range lists {
		if !v.isVector() {
			return nil
		}
		rows = append(rows, v.numbers())
	}
	if len(rows) == 3 && len(rows[2]) == 1 {
		readings := tripleReadings(rows, hasSampleTime || strings.Contains(d.file.Text, "ZerosPolesGain"))
		if len(readings) > 1 && strings.HasPrefix(d.file.Text[lists[0].offset:], "[[") {
			readings[1].decisive = readings[1].plausible // cont2discrete puts b in double brackets
		}
		return readings
	}
	if slices.ContainsFunc(rows, func(row []number) bool { return len(row) == 0 }) {
		return nil
	}
	readings := matrixReadings(rows, false)
	if len(rows) == 2 && !everySection(rows, 6, hasUnitA0) { // two separate lists, as Python prints b and a
		readings[0].decisive = rows[1][0].value == 1 || strings.Contains(d.file.Text, "TransferFunction")
	}
	return readings
}

func ratio(b, a []number) map[part][][]number {
	return map[part][][]number{numerator: {b}, denominator: {a}}
}

func everySection(rows [][]number, length int, holds func([]number) bool) bool {
	return allHave(rows, length) && !slices.ContainsFunc(rows, func(row []number) bool { return !holds(row) })
}

func hasUnitA0(section []number) bool { return section[3].value == 1 }

// isLinearPhase reports whether taps are symmetric or antisymmetric, as those of most FIR designs are.
func isLinearPhase(taps []number) bool {
	largest, even, odd := 0.0, 0.0, 0.0
	for index, tap := range taps {
		mirrored := taps[len(taps)-1-index].value
		largest = max(largest, cmplx.Abs(tap.value))
		even, odd = max(even, cmplx.Abs(tap.value-mirrored)), max(odd, cmplx.Abs(tap.value+mirrored))
	}
	return min(even, odd) <= 1e-6*largest
}

func vectorReadings(values []number, isRow bool) []reading {
	const mostSections = design.MaxOrder / 2
	linearPhase := isLinearPhase(values)
	readings := []reading{{layout: Taps, parts: map[part][][]number{numerator: {values}}, plausible: true}}
	if sections := slices.Collect(slices.Chunk(values, 6)); len(values)%6 == 0 && len(sections) <= mostSections {
		unitA0 := everySection(sections, 6, hasUnitA0)
		a1, a2 := real(values[4].value), real(values[5].value)
		readings = append(readings, reading{
			layout: Sections, parts: map[part][][]number{sectionRows: sections}, plausible: unitA0 || !linearPhase,
			// One row with a0 = 1 and stable poles is what scipy and MATLAB save of a single section.
			decisive: unitA0 && !linearPhase && isRow && len(sections) == 1 && math.Abs(a2) < 1 && math.Abs(a1) < 1+a2,
		})
		if lines := splitLines(values); len(lines) > 1 && everySection(lines, 6, hasUnitA0) {
			readings[1].decisive = true // a matrix in MATLAB's source
		}
	}
	if sections := slices.Collect(slices.Chunk(values, 5)); len(values)%5 == 0 && len(sections) <= mostSections {
		readings = append(readings, biquadReadings(sections, !linearPhase)...)
	}
	if half := len(values) / 2; len(values)%2 == 0 && half <= design.MaxOrder && half != 3 {
		plausible := values[half].value == 1 && !linearPhase
		readings = append(readings, reading{layout: Ratio, parts: ratio(values[:half], values[half:]), plausible: plausible})
	}
	if len(values) == 6 {
		readings = append(readings, reading{layout: Ratio, parts: ratio(values[:3], values[3:])})
	}
	return readings
}

func biquadReadings(rows [][]number, plausible bool) []reading {
	parts := map[part][][]number{sectionRows: rows}
	return []reading{{layout: Biquads, parts: parts, plausible: plausible}, {layout: CMSIS, parts: parts, plausible: plausible}}
}

func column(rows [][]number, index int) (numbers []number) {
	for _, row := range rows {
		numbers = append(numbers, row[index])
	}
	return numbers
}

// matrixReadings puts b and a by rows first, if there are two rows. Only a table can have them in columns.
func matrixReadings(rows [][]number, isTable bool) (readings []reading) {
	inColumns := isTable && allHave(rows, 2)
	if len(rows) == 2 {
		unitA0 := rows[1][0].value == 1
		hasRival := inColumns || allHave(rows, 5) || allHave(rows, 6)
		plausible := unitA0 || !hasRival && rows[0][0].value != 1 // or else a may come first
		readings = append(readings, reading{layout: Ratio, parts: ratio(rows[0], rows[1]), plausible: plausible})
	}
	if inColumns {
		// Two long columns could as well be an index and taps, or two filters.
		plausible := len(rows) == 2 && rows[0][1].value == 1
		readings = append(readings, reading{layout: Ratio, parts: ratio(column(rows, 0), column(rows, 1)), plausible: plausible})
	}
	if allHave(rows, 6) {
		numbered := countsUp(column(rows, 0))
		decisive := everySection(rows, 6, hasUnitA0) && !numbered
		readings = append(readings, reading{layout: Sections, parts: map[part][][]number{sectionRows: rows}, decisive: decisive})
	}
	if allHave(rows, 5) {
		readings = append(readings, biquadReadings(rows, true)...)
	}
	// Taps may be wrapped over rows, of which the last may be shorter.
	if !inColumns && allHave(rows[:len(rows)-1], len(rows[0])) && len(rows[len(rows)-1]) <= len(rows[0]) {
		taps := slices.Concat(rows...)
		plausible := len(rows) == 2 && isLinearPhase(taps) && rows[1][0].value != 1
		readings = append(readings, reading{layout: Taps, parts: map[part][][]number{numerator: {taps}}, plausible: plausible})
	}
	return readings
}

// tripleReadings has zeros, poles and gain, and the b, a and sample time that scipy's cont2discrete returns.
func tripleReadings(rows [][]number, areRoots bool) []reading {
	isComplex := func(n number) bool { return imag(n.value) != 0 }
	roots := reading{layout: Roots, parts: map[part][][]number{zeros: {rows[0]}, poles: {rows[1]}, rootGain: {rows[2]}}, plausible: true}
	if areRoots || len(rows[0]) == 0 || len(rows[1]) == 0 || slices.ContainsFunc(slices.Concat(rows...), isComplex) {
		return []reading{roots}
	}
	timed := reading{layout: Ratio, parts: ratio(rows[0], rows[1]), plausible: rows[1][0].value == 1}
	timed.parts[sampleTime] = [][]number{rows[2]}
	return []reading{roots, timed}
}
