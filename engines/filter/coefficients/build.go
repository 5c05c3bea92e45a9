package coefficients

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/source"
	"assay/engines/filter/design"
)

// build fills in the design that the chosen variables make.
func (d *document) build(c *choice, found *Design) error {
	err := d.readSampleTime(c, found)
	if err == nil {
		found.TransferFunction, err = d.transferFunction(c, found)
	}
	if _, positioned := errors.AsType[*source.Error](err); err != nil && !positioned {
		return d.file.ErrorAt(0, 0, err.Error())
	}
	return err
}

// readSampleTime takes a dt of 0 to mean continuous time and -1 an unstated one, as MATLAB does.
func (d *document) readSampleTime(c *choice, found *Design) error {
	for _, role := range []part{sampleTime, sampleRate} {
		v := c.parts[role]
		if v == nil {
			continue
		}
		numbers := v.numbers()
		if len(numbers) == 0 || slices.ContainsFunc(numbers, func(n number) bool { return n.value != numbers[0].value }) {
			return d.errorf(v.offset, "%s takes one number; name the coefficients that follow it", v.name)
		}
		seconds := real(numbers[0].value)
		switch {
		case role == sampleRate:
			seconds = 1 / seconds
		case seconds == 0:
			found.Continuous = true
		case seconds == -1:
			seconds = 0
		}
		if found.SampleTime != 0 && math.Abs(seconds-found.SampleTime) > 1e-4*seconds {
			return d.errorf(v.offset, "%s disagrees with the sample time of %g s", v.name, found.SampleTime)
		}
		found.SampleTime = seconds
	}
	return nil
}

func (d *document) transferFunction(c *choice, found *Design) (h design.TransferFunction, err error) {
	var sections []design.Section
	switch {
	case c.layout == Roots:
		return d.fromRoots(c, found.SampleTime)
	case c.layout == StateSpace:
		return d.stateSpace(c, found.SampleTime)
	case c.layout == Ratio || c.layout == Taps:
		sections, err = d.ratioSections(c, found)
	case len(c.indexed) > 0:
		sections, err = d.indexedSections(c)
	default:
		sections, err = d.rowSections(c)
	}
	if err != nil {
		return h, err
	}
	if v := c.parts[scaleValues]; v != nil {
		gain, err := d.gain(v, len(sections)+1)
		if err != nil {
			return h, err
		}
		for index := range sections[0].B {
			sections[0].B[index] *= gain
		}
	}
	return design.Product(sections, found.SampleTime)
}

// rootsInPairs matches a list whose first item is itself a list of two numbers.
var rootsInPairs = pattern(`^[^\[(\n]*(?:\(\s*)?[\[(]\s*[\[(]\s*[-+.\deE]+[,\s]+[-+.\deE]+\s*[\])]\s*(?:,\s*[\[(]|\])`)

// fromRoots refuses a table of roots, whose rows may be pairs of a real and an imaginary part.
func (d *document) fromRoots(c *choice, sampleTime float64) (h design.TransferFunction, err error) {
	for _, v := range []*variable{c.parts[zeros], c.parts[poles]} {
		if len(v.rows) > 1 && allHave(v.rows, 2) || rootsInPairs().MatchString(d.file.Text[v.offset:]) {
			return h, d.errorf(v.offset, "%s has two columns; write one list of complex numbers, such as 0.8+0.8j", v.name)
		}
	}
	gain, err := d.gain(c.parts[rootGain], 1)
	if err != nil {
		return h, err
	}
	return design.FromRoots(values(c.parts[zeros]), values(c.parts[poles]), gain, sampleTime)
}

// nestedList matches a matrix as numpy prints it, whose rows have brackets of their own and may run over lines.
var nestedList = pattern(`^[^\[]*\[\s*\[`)

// stateSpace returns no sections for a system with several inputs or outputs.
func (d *document) stateSpace(c *choice, sampleTime float64) (h design.TransferFunction, err error) {
	var matrices [4][][]float64
	for index, role := range []part{denominator, numerator, outputs, feedthrough} {
		v := c.parts[role]
		rows := v.rows
		if len(rows) == 1 && !nestedList().MatchString(d.file.Text[v.offset:]) {
			rows = splitLines(rows[0]) // in MATLAB's source a line is a row
		}
		for _, row := range rows {
			entries, err := d.reals(v, row)
			if err != nil {
				return h, err
			}
			matrices[index] = append(matrices[index], entries)
		}
	}
	system, err := design.NewStateSpace(matrices[0], matrices[1], matrices[2], matrices[3])
	if err != nil || !system.IsScalar() {
		return design.TransferFunction{StateSpace: system, SampleTime: sampleTime}, err
	}
	return design.FromStateSpace(system, sampleTime)
}

func values(v *variable) (found []complex128) {
	for _, n := range v.numbers() {
		found = append(found, n.value)
	}
	return found
}

func (d *document) reals(v *variable, numbers []number) ([]float64, error) {
	if len(numbers) == 0 {
		return nil, d.errorf(v.offset, "%s has no numbers", v.name)
	}
	found := make([]float64, len(numbers))
	for index, n := range numbers {
		if imag(n.value) != 0 {
			return nil, d.errorf(n.offset, "a number of %s is complex; only zeros and poles may be", v.name)
		}
		found[index] = real(n.value)
	}
	return found, nil
}

// gain multiplies the factors in v, of which there may be most.
func (d *document) gain(v *variable, most int) (float64, error) {
	factors, err := d.reals(v, v.numbers())
	if len(factors) > most {
		return 0, d.errorf(v.offset, "%s has %d numbers; as a gain it can have %d", v.name, len(factors), most)
	}
	product := 1.0
	for _, factor := range factors {
		product *= factor
	}
	return product, err
}

// cascadeRows returns the rows of b and a if both are matrices with a section in each row, as MATLAB exports them.
func cascadeRows(b, a *variable) (bRows, aRows [][]number, ok bool) {
	bRows, aRows = b.rows, a.rows
	if len(bRows) == 1 && len(aRows) == 1 {
		bRows, aRows = splitLines(bRows[0]), splitLines(aRows[0])
	}
	startsWithOne := func(row []number) bool { return row[0].value == 1 }
	return bRows, aRows, len(aRows) > 1 && len(bRows) == len(aRows) && allHave(bRows, 3) && everySection(aRows, 3, startsWithOne)
}

func (d *document) ratioSections(c *choice, found *Design) (sections []design.Section, err error) {
	b, a := c.parts[numerator], c.parts[denominator]
	if a == nil {
		a = &variable{rows: [][]number{{{value: 1}}}}
	}
	bRows, aRows, isCascade := cascadeRows(b, a)
	if !isCascade {
		for _, v := range []*variable{b, a} {
			if !v.isVector() {
				return nil, d.errorf(v.rows[1][0].offset, "%s has several rows; want one row or one column", v.name)
			}
		}
		bRows, aRows = [][]number{b.numbers()}, [][]number{a.numbers()}
	}
	sections = make([]design.Section, len(bRows))
	for index := range sections {
		sections[index].B, err = d.reals(b, bRows[index])
		if err != nil {
			return nil, err
		}
		sections[index].A, err = d.reals(a, aRows[index])
		if err != nil {
			return nil, err
		}
	}
	first := &sections[0]
	delay := len(first.A) - len(first.B)
	switch {
	case delay > 0 && d.fallingPowers:
		first.B = append(make([]float64, delay), first.B...)
	case delay > 0:
		found.UnclearDelay = strings.HasPrefix(strings.ToLower(b.name), "num") && first.B[0] != 0
	}
	return sections, nil
}

// rowSections reads sections of six numbers, or of five that leave out a0.
func (d *document) rowSections(c *choice) ([]design.Section, error) {
	v, length, want := c.parts[sectionRows], 5, "the five b0 b1 b2 a1 a2"
	if c.layout == Sections {
		length, want = 6, "the six b0 b1 b2 a0 a1 a2, or the layout biquad or cmsis for five"
	}
	rows := v.rows
	if all := v.numbers(); v.isVector() && len(all)%length == 0 {
		rows = slices.Collect(slices.Chunk(all, length))
		if lines := splitLines(all); length == 6 && len(lines) > 1 && allHave(lines, 5) {
			rows = lines
		}
	}
	if len(rows) == 0 {
		return nil, d.errorf(v.offset, "%s has no numbers", v.name)
	}
	var full [][]float64
	for _, row := range rows {
		if len(row) != length {
			return nil, d.errorf(row[0].offset, "this section has %d numbers; want %s", len(row), want)
		}
		section, err := d.reals(v, row)
		if err != nil {
			return nil, err
		}
		if c.layout == CMSIS {
			section[3], section[4] = -section[3], -section[4]
		}
		if length == 5 {
			section = slices.Insert(section, 3, 1)
		}
		full = append(full, section)
	}
	h, err := design.FromRows(full, 0)
	return h.Sections, err
}

// indexedSections reads b0, b1, ... and a1, a2, ..., which must have no gaps.
func (d *document) indexedSections(c *choice) ([]design.Section, error) {
	var rows [2][][]float64 // of the numerator and the denominator, by delay and then by section
	used, count := 0, -1
	for index, side := range []part{numerator, denominator} {
		for delay := 0; ; delay++ {
			v, sign := c.indexed[coefficientName{side, delay, false}], 1.0
			if v == nil {
				v, sign = c.indexed[coefficientName{side, delay, true}], -1
			}
			if v == nil && side == denominator && delay == 0 {
				rows[index] = append(rows[index], slices.Repeat([]float64{1}, max(count, 0)))
				continue
			}
			if v == nil {
				break
			}
			found, err := d.reals(v, v.numbers())
			if err != nil {
				return nil, err
			}
			if count >= 0 && len(found) != count || !allHave(v.rows, 1) {
				return nil, d.errorf(v.offset, "want one number in %s for each section; call whole polynomials b and a", v.name)
			}
			if c.layout == CMSIS && side == denominator && delay > 0 {
				sign = -sign
			}
			for section := range found {
				found[section] *= sign
			}
			rows[index], used, count = append(rows[index], found), used+1, len(found)
		}
	}
	if used < len(c.indexed) || rows[0] == nil {
		return nil, d.file.ErrorAt(0, 0, "the coefficients are not numbered b0, b1, ... and a1, a2, ... without a gap; "+
			"if a0, a1, ... multiply the inputs, exchange the letters")
	}
	sections := make([]design.Section, count)
	for index := range sections {
		for _, row := range rows[0] {
			sections[index].B = append(sections[index].B, row[index])
		}
		for _, row := range rows[1] {
			sections[index].A = append(sections[index].A, row[index])
		}
	}
	return sections, nil
}

// describe says what was read and what was left out.
func (d *document) describe(c *choice, found *Design) []string {
	var what string
	switch system := found.StateSpace; {
	case system != nil:
		what = fmt.Sprintf("state space with %s, %s and %s",
			english.Plural(len(system.A), "state", ""), english.Plural(system.Inputs(), "input", ""),
			english.Plural(system.Outputs(), "output", ""))
	case c.layout == Roots:
		what = english.Plural(len(values(c.parts[zeros])), "zero", "") + ", " + english.Plural(len(values(c.parts[poles])), "pole", "") +
			" and a gain"
	case len(found.Sections) == 1 && slices.Equal(found.Sections[0].A, []float64{1}):
		what = english.Plural(len(found.Sections[0].B), "FIR tap", "")
	case c.layout == Ratio && len(found.Sections) == 1:
		what = "a numerator and a denominator, " + preview(found.TransferFunction)
	default:
		what = english.Plural(len(found.Sections), "section", "")
		what += map[Layout]string{Biquads: " with 1 + a1 z^-1 + ... below", CMSIS: " with 1 - a1 z^-1 - ... below"}[c.layout]
	}
	if found.SampleTime != 0 {
		what += fmt.Sprintf(", sampled at %.8g Hz", 1/found.SampleTime)
	}
	sentences := append([]string{fmt.Sprintf("Read %s in %s as %s.", c.subject, d.file.Name, what)}, d.describeLeftOut()...)
	if d.hasFourDecimals() {
		sentences = append(sentences, "The numbers have four decimals, about 13 bits, as MATLAB prints by default; "+
			"if they were rounded, print them after `format long`.")
	}
	return sentences
}

func (d *document) describeLeftOut() []string {
	const most = 20
	names := d.leftOut
	if len(names) == 0 {
		return nil
	}
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprint(len(names)-most, " more"))
	}
	return []string{"Left out " + english.WordSeries(names, "and") + "."}
}

// hasFourDecimals recognizes MATLAB's default display, which is coarser than a 16-bit word.
func (d *document) hasFourDecimals() bool {
	count := 0
	for _, v := range d.variables {
		for _, n := range v.numbers() {
			if n.decimals == 4 {
				count++
			} else if role := partOf(v.name); n.decimals != 0 && role != sampleTime && role != sampleRate {
				return false
			}
		}
	}
	return count >= 3
}
