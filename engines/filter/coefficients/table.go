package coefficients

import (
	"encoding/csv"
	"slices"
	"strings"
)

var (
	commaDecimal  = pattern(`^[-+]?\d+,\d+(?:[eE][-+]?\d+)?$`)
	commaGrouped  = pattern(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	startsNumeric = pattern(`^[-+(]?[.,]?\d`)
	headerWord    = pattern(`[^\s,;|"#%]+`)
	spacedComma   = pattern(`,\s|\s,|,$|,[-+"\pL]|\pL,`)
	nonBlank      = pattern(`\S+`)
)

// A field is one cell of a table.
type field struct {
	text   string
	offset int
}

func (f field) isNumeric() bool {
	return numberPattern().MatchString(f.text) || commaDecimal().MatchString(f.text)
}

// isCoefficientHeader recognizes a line that names three or more coefficients, as in b0,b1,b2,a1,a2.
func isCoefficientHeader(text string) bool {
	count := 0
	for _, word := range headerWord().FindAllString(text, -1) {
		if _, ok := parseCoefficientName(word); ok {
			count++
		}
	}
	return count >= 3
}

// readTable reads titles, then perhaps a header, then rows of numbers, each of which may start with its name.
func (d *document) readTable(layout Layout) error {
	var lines []line
	for _, l := range linesOf(d.file.Text) {
		if isCoefficientHeader(l.text) && len(lines) == 0 { // numpy.savetxt writes the header as a comment
			l.text = strings.NewReplacer("#", " ", "%", " ").Replace(l.text)
		}
		l.text = withoutComment(l.text)
		if strings.Trim(l.text, " \t,;|") != "" && !strings.HasPrefix(l.text, "sep=") && !strings.HasPrefix(l.text, "```") {
			lines = append(lines, l)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > maxNumbers {
		return d.tooMany(lines[maxNumbers].offset)
	}
	separator, err := d.separatorOf(lines, layout)
	if err != nil {
		return err
	}
	// An empty cell is a missing number, unless a title or the header is still to come.
	for index := len(lines) - 2; index >= 0; index-- {
		if lines[index].text == `""` && isTitle(lines[index+1].text) {
			lines = slices.Delete(lines, index, index+1)
		}
	}
	var header []field
	var rows [][]field
	count := 0
	for index, l := range lines {
		fields := splitFields(l, separator)
		count += len(fields)
		switch {
		case count > 2*maxNumbers:
			return d.tooMany(l.offset)
		case rows != nil || !isAboveData(l, fields, separator):
			rows = append(rows, fields)
		case header != nil && slices.ContainsFunc(header, func(f field) bool { return isKnownName(f.text) }) &&
			!isCoefficientHeader(l.text):
			rows = append(rows, fields) // the header has been, so this is a damaged row
		default:
			if header != nil {
				d.leaveOutLine(lines[index-1])
			}
			header = fields
		}
	}
	if rows == nil {
		return nil
	}
	if err := d.pointsForCommas(rows); err != nil {
		return err
	}
	if separator == ' ' && len(header) > 1 && isKnownName(header[len(header)-1].text) && len(rows[0]) == len(header) {
		if short := slices.IndexFunc(rows, func(row []field) bool { return len(row) < len(header) }); short > 0 {
			return d.errorf(rows[short][0].offset, "it is not clear which column this row lacks; write 0 there, or separate by commas")
		}
	}
	return d.arrange(header, lines[max(0, len(lines)-len(rows)-1)], rows)
}

// isAboveData recognizes a title or a header.
func isAboveData(l line, fields []field, separator rune) bool {
	if !slices.ContainsFunc(fields, field.isNumeric) {
		named := slices.ContainsFunc(fields, func(f field) bool { return isKnownName(f.text) })
		letters := !strings.ContainsAny(l.text, "0123456789\"#") && len(strings.TrimSpace(l.text)) <= 3 &&
			strings.ToUpper(l.text) != strings.ToLower(l.text)
		return named || isTitle(l.text) || letters && len(wordPattern().FindString(l.text)) == 0
	}
	return separator == ' ' && !fields[0].isNumeric() && !isKnownName(fields[0].text) && isTitle(l.text)
}

// separatorOf looks at the rows of numbers. It returns a space for any run of blanks.
func (d *document) separatorOf(lines []line, layout Layout) (rune, error) {
	data := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return isTitle(l.text) && !isCoefficientHeader(l.text) })
	occurs := func(found func(text string) bool) bool {
		return slices.ContainsFunc(data, func(l line) bool { return found(strings.TrimSpace(l.text)) })
	}
	for _, separator := range ";|\t" {
		if occurs(func(text string) bool { return strings.ContainsRune(text, separator) }) {
			if separator == '\t' && occurs(spacedComma().MatchString) {
				return ',', nil
			}
			return separator, nil
		}
	}
	switch {
	case !occurs(func(text string) bool { return strings.Contains(text, ",") }):
		return ' ', nil
	case occurs(spacedComma().MatchString) || occurs(func(text string) bool { return strings.ContainsAny(text, `."`) }):
		return ',', nil
	case occurs(blankBetween().MatchString):
		return ' ', nil
	case occurs(func(text string) bool { return strings.Count(text, ",") > 1 }):
		return ',', nil
	}
	return d.commaOrColumns(lines, data, layout)
}

// commaOrColumns decides whether lines such as 0,25 hold one number or two.
func (d *document) commaOrColumns(lines, data []line, layout Layout) (rune, error) {
	if len(lines) > len(data) {
		above := strings.Split(lines[len(lines)-len(data)-1].text, ",")
		if len(above) == 2 && len(strings.Fields(above[0]+above[1])) <= 2 {
			return ',', nil // a header of two names
		}
	}
	var firsts []number
	for _, l := range data {
		whole, fraction, _ := strings.Cut(strings.TrimSpace(l.text), ",")
		if leadingZero().MatchString(fraction) || whole == "-0" {
			return ' ', nil
		}
		first, _ := d.parseNumber(whole, l.offset) // one that is no number does not count up
		firsts = append(firsts, first)
	}
	switch {
	case layout == Ratio:
		return ',', nil
	case layout != Detect && !countsUp(firsts):
		return ' ', nil
	}
	return 0, d.errorf(data[0].offset, "these lines may hold one number each, with a decimal comma, or two; "+
		"give the layout (fir for one column of taps, ba for two columns), or a header")
}

// splitFields returns at least one field, and no empty ones at the end of several.
func splitFields(l line, separator rune) (fields []field) {
	if separator == ' ' {
		for _, at := range nonBlank().FindAllStringIndex(l.text, -1) {
			fields = append(fields, field{strings.Trim(l.text[at[0]:at[1]], `"`), l.offset + at[0]})
		}
		return append(fields, field{})[:max(1, len(fields))]
	}
	reader := csv.NewReader(strings.NewReader(l.text))
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, separator != '\t'
	texts, err := reader.Read()
	if err != nil {
		return []field{{l.text, l.offset}}
	}
	for index, text := range texts {
		_, column := reader.FieldPos(index)
		fields = append(fields, field{strings.TrimSpace(text), l.offset + column - 1})
	}
	for len(fields) > 1 && fields[len(fields)-1].text == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// pointsForCommas rewrites decimal commas, unless they could all mark thousands or points occur too.
func (d *document) pointsForCommas(rows [][]field) error {
	var commas []*field
	hasPoint, certain := false, false
	for _, row := range rows {
		for index, f := range row {
			hasPoint = hasPoint || f.isNumeric() && strings.Contains(f.text, ".")
			if commaDecimal().MatchString(f.text) {
				commas = append(commas, &row[index])
				certain = certain || !commaGrouped().MatchString(f.text)
			}
		}
	}
	if len(commas) > 0 && (hasPoint || !certain) {
		return d.errorf(commas[0].offset, "it is not clear what the comma in %.40s marks; write decimal points, and no thousands",
			commas[0].text)
	}
	for _, f := range commas {
		f.text = strings.Replace(f.text, ",", ".", 1)
	}
	return nil
}

// arrange makes variables of the columns if the header names them, and otherwise of the rows.
func (d *document) arrange(header []field, headerLine line, rows [][]field) error {
	named := slices.ContainsFunc(header, func(f field) bool { return isKnownName(f.text) })
	allNamed := !slices.ContainsFunc(header, func(f field) bool { return !isKnownName(f.text) })
	isLabelled := func(row []field) bool { return isKnownName(row[0].text) }
	switch {
	case header == nil:
	case slices.ContainsFunc(rows, isLabelled):
		d.leaveOutLine(headerLine)
	case len(header) == 1 && named:
		return d.readRows(header[0].text, rows)
	case len(header) > 1 && (len(header) == len(rows[0]) && (named || len(header) == 2) || allNamed ||
		isCoefficientHeader(headerLine.text)):
		d.feedback = Biquads
		return d.readColumns(header, rows)
	default:
		d.leaveOutLine(headerLine)
	}
	return d.readRows("", rows)
}

func (d *document) parseFields(fields []field) ([]number, error) {
	numbers := make([]number, len(fields))
	for index, f := range fields {
		var err error
		if f.text == "" {
			return nil, d.errorf(f.offset, "a field is empty; write 0 if that is meant")
		}
		numbers[index], err = d.parseNumber(f.text, f.offset)
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

const numberedColumns = "this row numbers the columns; name them, as in b0,b1,b2,a0,a1,a2, or leave the row out"

// readRows makes a variable of each row that starts with a name, and one called name of all the others.
func (d *document) readRows(name string, rows [][]field) error {
	hasLabels := slices.ContainsFunc(rows, func(row []field) bool { return isKnownName(row[0].text) })
	rest := &variable{name: name, offset: rows[0][0].offset}
	if corner := rows[0]; len(corner) > 2 && corner[0].text == "" && corner[1].text == "0" && corner[2].text == "1" {
		return d.errorf(rest.offset, numberedColumns)
	}
	for _, row := range rows {
		owner := rest
		if hasLabels && len(row) > 1 && row[0].text != "" && !startsNumeric().MatchString(row[0].text) {
			owner, row = &variable{name: row[0].text, offset: row[0].offset}, row[1:]
		}
		numbers, err := d.parseFields(row)
		if err != nil {
			return err
		}
		if owner.rows == nil {
			d.variables = append(d.variables, owner)
		}
		owner.rows = append(owner.rows, numbers)
	}
	if len(rest.rows) > 1 && len(rest.rows[0]) > 2 && rest.rows[0][0].value == 0 && countsUp(rest.rows[0]) {
		return d.errorf(rest.offset, numberedColumns)
	}
	return nil
}

// readColumns makes a variable of each column. The columns b and a may end at different rows.
func (d *document) readColumns(header []field, rows [][]field) error {
	for _, row := range rows {
		if len(row) > len(header) {
			return d.errorf(row[0].offset, "this row has %d fields, but the header names %d", len(row), len(header))
		}
	}
	for index, name := range header {
		var fields []field
		for _, row := range rows {
			fields = append(fields, field{offset: row[len(row)-1].offset})
			if index < len(row) {
				fields[len(fields)-1] = row[index]
			}
		}
		for partOf(name.text) != "" && len(fields) > 1 && fields[len(fields)-1].text == "" {
			fields = fields[:len(fields)-1]
		}
		numbers, err := d.parseFields(fields)
		v := &variable{name: name.text, offset: name.offset, rows: slices.Collect(slices.Chunk(numbers, 1))}
		switch {
		case err != nil && (isKnownName(name.text) || slices.ContainsFunc(fields, field.isNumeric)):
			return err
		case err != nil || !isKnownName(name.text) && countsUp(numbers):
			v.content = holdsText // labels, or the numbers of the rows
			if v.name == "" {
				v.name = "the first column"
			}
		}
		d.variables = append(d.variables, v)
	}
	return nil
}

// countsUp reports whether numbers are 0, 1, 2, ... or 1, 2, 3, ...
func countsUp(numbers []number) bool {
	for index, n := range numbers {
		if n.value != numbers[0].value+complex(float64(index), 0) {
			return false
		}
	}
	return numbers[0].value == 0 || numbers[0].value == 1
}
