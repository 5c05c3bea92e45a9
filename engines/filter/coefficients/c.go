package coefficients

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"assay/engines/base/source"
)

const cLiteral = `([-+]?)\s*(0[xX][[:xdigit:]]+|` + unsigned + `)([fFlLuU]{0,3})`

var (
	cComment     = pattern(`(?s:/\*.*?(?:\*/|$))|//.*|"(?:[^"\\\n]|\\.)*"`)
	cArray       = pattern(`([\w \t:]*?)(\w+)\s*((?:\[[^\]\n]*\]\s*)+)(?:\w+\s*(?:\([^=;{]*\))?\s*)?=\s*\{`)
	cScalar      = pattern(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+[-+(.\d].*|(\w+)\s*=\s*[-+(.\d][^;{}]*;`)
	cElement     = pattern(`[^,{}]+|[,{}]`)
	cValue       = pattern(`^[\s(]*?(?:\(\s*([A-Za-z_][\w ]*)\))?[\s(]*` + cLiteral + `[\s)]*$`)
	cStart       = pattern(`^\s*(?:/\*|#include)`)
	cDirective   = pattern(`(?m)^[ \t]*#`)
	cConditional = pattern(`(?m)^[ \t]*(#)[ \t]*(?:if|el|endif)`)
	cDisabled    = pattern(`^#[ \t]*if[ \t]+0\b`)
	cAssignment  = pattern(`(\w+)\s*(?:(?:\[[^\]\n]*\]\s*)+[-+*/]?=[^=]|=?\s*\{)`)
	cDimension   = pattern(`\[\s*(\d*)\s*\]|\[`)
	cNameWord    = pattern(`[A-Z]+[a-z]*|[a-z]+`)
	cIntegerType = pattern(`\b(?:q(7|15|31)_t|u?int(8|16|32)_[tT]|(short))\b`)
)

func isC(file source.File) bool { return cArray().MatchString(file.Text) }

// A cDeclaration is an array with its initializer.
type cDeclaration struct {
	typeName, name string
	dimensions     string
	nameStart      int
	start, end     int // of what stands between the outer braces
}

// cDeclarations returns the text without comments, and its arrays.
func (d *document) cDeclarations() (text string, arrays []cDeclaration, err error) {
	text = cComment().ReplaceAllStringFunc(d.file.Text, func(found string) string {
		if strings.HasPrefix(found, "/*") && !strings.HasSuffix(found[2:], "*/") {
			err = d.errorf(len(d.file.Text)-len(found), "this comment is not closed")
		}
		return blank(found)
	})
	for offset := 0; err == nil; {
		match := cArray().FindStringSubmatchIndex(text[offset:])
		if match == nil {
			break
		}
		group := func(index int) string { return text[offset+match[2*index] : offset+match[2*index+1]] }
		array := cDeclaration{typeName: group(1), name: group(2), dimensions: group(3), start: offset + match[1]}
		array.nameStart, array.end = offset+match[4], array.start
		for depth := 1; ; array.end++ {
			if array.end == len(text) {
				return "", nil, d.errorf(array.start-1, "this brace is not closed")
			}
			depth += strings.Count(text[array.end:array.end+1], "{") - strings.Count(text[array.end:array.end+1], "}")
			if depth == 0 {
				break
			}
		}
		arrays, offset = append(arrays, array), array.end
	}
	return text, arrays, err
}

// integerWidth returns the bits of a C type of fixed width, or 0.
func integerWidth(typeName string) int {
	match := cIntegerType().FindStringSubmatch(typeName)
	if match == nil {
		return 0
	}
	return map[string]int{"7": 8, "8": 8, "15": 16, "16": 16, "short": 16, "31": 32, "32": 32}[match[1]+match[2]+match[3]]
}

// cVariable reads an initializer. Hexadecimal values are two's complement in width bits, if that is not 0.
func (d *document) cVariable(text string, array cDeclaration, width int) (*variable, error) {
	body := text[array.start : array.end+1]
	if at := cDirective().FindStringIndex(body); at != nil {
		return nil, d.errorf(array.start+at[1]-1,
			"the preprocessor decides what this array holds; keep one branch, or run the file through cc -E")
	}
	v := &variable{name: array.name, offset: array.start - 1}
	var row []number
	count, afterValue := 0, false
	for _, at := range cElement().FindAllStringIndex(body, -1) {
		element := body[at[0]:at[1]]
		word := strings.TrimSpace(element)
		offset := array.start + at[0] + strings.Index(element, word)
		switch {
		case word == "":
			continue
		case word == "," && !afterValue:
			return nil, d.errorf(offset, "a number is missing before this comma")
		case word == "{" || word == "}":
			if row != nil {
				v.rows, row = append(v.rows, row), nil
			}
		case word != ",":
			n, err := d.cNumber(word, offset, width)
			if err != nil {
				return nil, err
			}
			row = append(row, n)
			count++
		}
		if count > maxNumbers {
			return nil, d.tooMany(offset)
		}
		afterValue = word != "," && word != "{"
	}
	if declared := declaredLength(array.dimensions); declared > 0 && declared != count && !allZero(v) {
		return nil, d.errorf(v.offset, "%s is declared with %d values, but %d are given", v.name, declared, count)
	}
	if dimensions := cDimension().FindAllStringSubmatch(array.dimensions, -1); len(dimensions) > 1 && len(v.rows) == 1 && !allZero(v) {
		// C lets an initializer leave out the braces of the rows.
		length, _ := strconv.Atoi(dimensions[len(dimensions)-1][1])
		switch {
		case length > 0:
			v.rows = slices.Collect(slices.Chunk(v.rows[0], length))
		case !strings.Contains(body, "{"):
			return nil, d.errorf(v.offset, "the length of the rows of %s is not a plain number; put braces around each row", v.name)
		}
	}
	return v, nil
}

// declaredLength returns 0 unless every dimension is a plain number.
func declaredLength(dimensions string) int {
	length := 1
	for _, match := range cDimension().FindAllStringSubmatch(dimensions, -1) {
		size, _ := strconv.Atoi(match[1])
		length *= size
	}
	return length
}

func allZero(v *variable) bool {
	return !slices.ContainsFunc(v.numbers(), func(n number) bool { return n.value != 0 })
}

// cNumber reads a literal with any cast, parentheses and suffix.
func (d *document) cNumber(text string, offset, width int) (number, error) {
	match := cValue().FindStringSubmatch(text)
	if match == nil {
		return number{}, d.errorf(offset, "found %.40q; want a number, since macros and expressions are not evaluated", text)
	}
	cast, sign, digits := match[1], match[2], strings.ToLower(match[3])
	if castWidth := integerWidth(cast); castWidth > 0 {
		width = castWidth
	}
	if !strings.HasPrefix(digits, "0x") {
		n, err := d.parseNumber(sign+digits, offset)
		truncated := width > 0 || strings.Contains(cast, "int") || strings.Contains(cast, "long")
		if err == nil && truncated && real(n.value) != math.Trunc(real(n.value)) {
			err = d.errorf(offset, "C would cut %s to an integer; write the integer", digits)
		}
		return n, err
	}
	pattern, err := strconv.ParseUint(digits[2:], 16, 53)
	if err != nil || width > 0 && pattern>>width != 0 {
		return number{}, d.errorf(offset, "%.40s does not fit its type", digits)
	}
	value := int64(pattern)
	switch {
	case sign == "-":
		value = -value
	case width > 0:
		value = signExtended(pattern, width)
	case pattern>>31 != 0:
		return number{}, d.errorf(offset,
			"the sign of %s depends on the width of its type; declare the array as int32_t or the like", digits)
	}
	return number{value: complex(float64(value), 0), offset: offset}, nil
}

// readC makes a variable of each array. Constants are left out, unless one may be a gain.
func (d *document) readC(layout Layout) error {
	text, arrays, err := d.cDeclarations()
	if err != nil {
		return err
	}
	d.isCode = true
	d.code = cComment().ReplaceAllStringFunc(d.file.Text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return blank(found)
	})
	var read []cDeclaration
	for _, array := range arrays {
		width := integerWidth(array.typeName)
		v, err := d.cVariable(text, array, width)
		switch {
		case err != nil:
			return err
		case (allZero(v) || v.name == "NL" || v.name == "DL") && len(arrays) > 1: // MATLAB's headers give the rows' lengths so
			d.leftOut, d.echoes = append(d.leftOut, v.name), append(d.echoes, v)
			continue
		case width > 0 && (layout == CMSIS || layout == Biquads):
			return d.errorf(v.offset, "%s holds integers, whose scale is not in the array; "+
				"read it with --cmsis and --post-shift, or dsp.cmsis", v.name)
		}
		v.name = cPartName(v.name)
		d.variables, read = append(d.variables, v), append(read, array)
	}
	if err := d.checkAround(text, arrays, read, layout); err != nil {
		return err
	}
	for _, match := range cScalar().FindAllStringSubmatchIndex(text, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		name := text[start:end]
		if mayBePart(name) && partOf(name) != sampleRate && partOf(name) != sampleTime && layout == Detect {
			return d.errorf(start, "%s may be part of the design, but only arrays are read; give the layout to leave it out", name)
		}
		d.leftOut = append(d.leftOut, name)
	}
	return nil
}

// checkAround refuses what stands outside all the arrays and could make those that were read another design.
func (d *document) checkAround(text string, all, read []cDeclaration, layout Layout) error {
	if len(read) == 0 {
		return nil
	}
	first, last := read[0].start, read[len(read)-1].start
	if at := cConditional().FindStringSubmatchIndex(text[first:last]); at != nil {
		return d.errorf(first+at[2], "the preprocessor decides which arrays there are; keep one branch, or run the file through cc -E")
	}
	if above := cConditional().FindAllStringSubmatchIndex(text[:first], -1); above != nil {
		if at := above[len(above)-1][2]; cDisabled().MatchString(text[at:]) {
			return d.errorf(at, "the preprocessor leaves these arrays out; remove the #if 0 to read them")
		}
	}
	around := []byte(text)
	for _, array := range all {
		copy(around[array.nameStart:], blank(text[array.nameStart:array.end+1]))
	}
	if err := d.checkUses(string(around), read, layout); err != nil {
		return err
	}
	for _, at := range cAssignment().FindAllSubmatchIndex(around, -1) {
		name := text[at[2]:at[3]]
		isRead := slices.ContainsFunc(read, func(array cDeclaration) bool { return array.name == name })
		if isRead || layout == Detect && partOf(cPartName(name)) == denominator {
			return d.errorf(at[0], "this changes %s, and code is not run; give a plain array its final values", name)
		}
	}
	return nil
}

// A use of an array's elements, with the minus sign before it if there is one.
var cUse = pattern(`(-=?\s*(?:\(\w+\)\s*)?\(?\s*(?:[\w\[\]]+\s*\*\s*)?)?\b(\w+)\s*(\[\s*0\s*\]|\[[^\]]*\]\s*[-+*/]?=[^=]|\[|\+)`)

// checkUses refuses code that does anything with a1, a2, ... but subtract them, since it may add the feedback.
func (d *document) checkUses(code string, read []cDeclaration, layout Layout) error {
	for _, array := range read {
		if layout != Detect || partOf(cPartName(array.name)) != denominator {
			continue
		}
		for _, at := range cUse().FindAllStringSubmatchIndex(code, -1) {
			isOperand := at[7]-at[6] == 1
			if code[at[4]:at[5]] == array.name && isOperand && at[2] < 0 {
				return d.errorf(at[4], "this may add the feedback, which Assay subtracts, and code is not run; "+
					"negate %s if it does, and give the layout ba", array.name)
			}
		}
	}
	return nil
}

// cPartName finds the part that an identifier such as lp_num or firCoeffs speaks of, and otherwise returns it whole.
func cPartName(identifier string) string {
	words := cNameWord().FindAllString(identifier, -1)
	for index, word := range words {
		words[index] = strings.ToLower(word)
	}
	for _, word := range []string{"sos", "num", "numerator", "den", "denominator"} {
		if slices.Contains(words, word) {
			return word
		}
	}
	// People call the coefficients of a recursive filter taps too.
	recursive := slices.Contains(words, "iir") || slices.Contains(words, "biquad")
	if slices.Contains(words, "fir") || slices.Contains(words, "taps") && !recursive {
		return "taps"
	}
	return identifier
}

// ReadIntegers reads stored coefficients of the given width: a C array, or a file of integers.
// Of several arrays it takes the one with "coef" in its name. The sentences say what was read.
func ReadIntegers(path string, width int) (integers []int64, reading []string, err error) {
	file, err := source.Read(path, maxBytes)
	if err != nil {
		return nil, nil, err
	}
	d := &document{file: file}
	var v *variable
	if isC(file) {
		v, err = d.storedArray(width)
	} else {
		v, err = d.storedList(width)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, n := range v.numbers() {
		integers = append(integers, int64(real(n.value)))
	}
	read := fmt.Sprintf("Read %s as %s.", cmp.Or(v.name, file.Name), english.Plural(len(integers), "stored integer", ""))
	return integers, append([]string{read}, d.describeLeftOut()...), nil
}

func (d *document) storedArray(width int) (*variable, error) {
	text, arrays, err := d.cDeclarations()
	if err != nil {
		return nil, err
	}
	var chosen []cDeclaration
	for _, array := range arrays {
		if len(arrays) == 1 || strings.Contains(strings.ToLower(array.name), "coef") {
			chosen = append(chosen, array)
		} else {
			d.leftOut = append(d.leftOut, array.name)
		}
	}
	if len(chosen) != 1 {
		return nil, d.file.ErrorAt(0, 0, `there are several arrays; want exactly one with "coef" in its name`)
	}
	if declared := integerWidth(chosen[0].typeName); declared != 0 && declared != width {
		return nil, d.errorf(chosen[0].start, "%s holds values of %d bits; want %d", chosen[0].name, declared, width)
	}
	return d.cVariable(text, chosen[0], width)
}

var storedWord = pattern(`[^\s,;{}[\]"]+`)

// storedList reads integers with any separators, after an optional name and =.
func (d *document) storedList(width int) (*variable, error) {
	text, _, err := d.cDeclarations()
	if err != nil {
		return nil, err
	}
	v := &variable{}
	for _, l := range linesOf(text) {
		if directive := strings.TrimSpace(l.text); strings.HasPrefix(directive, "#if") {
			return nil, d.errorf(l.offset, "the preprocessor decides what this file holds; keep one branch")
		}
		content := withoutComment(l.text)
		if name := assignment().FindString(content); name != "" && v.rows == nil {
			content = blank(name) + content[len(name):]
		}
		for _, at := range storedWord().FindAllStringIndex(content, -1) {
			n, err := d.cNumber(content[at[0]:at[1]], l.offset+at[0], width)
			if err != nil {
				return nil, err
			}
			v.rows = append(v.rows, []number{n})
		}
	}
	return v, nil
}
