package coefficients

import (
	"slices"
	"strconv"
	"strings"

	"assay/engines/base/source"
)

var (
	assignment   = pattern(`^[\s{]*(?:"[^"]*"\s*:|'[^']*'\s*:|[\pL_][\pL\pN_.]*\s*=)`)
	heading      = pattern(`^\s*([\pL_][\pL\pN_ ]*?)\s*(:|$)`)
	bracketed    = pattern(`^[^\[]*\[[\s\[]*(?:[-+.\d\]]|np\.|$)[^\]]*(?:$|\][^\pL]*$|\].*[\[(=])`)
	octaveName   = pattern(`^# name: (\w+)`)
	octaveType   = pattern(`^# type: (.*)`)
	columnsTitle = pattern(`^\s*Columns? \d+(?: (?:through|and) \d+)?:?\s*$`)
	commonFactor = pattern(`^\s*(` + unsigned + `)\s*\*\s*$`)
	fcfSetting   = pattern(`(?im)^%\s*(Coefficient Format|Filter Structure)\s*:\s*(.*?)\s*$`)
	blockComment = pattern(`(?ms)^[ \t]*[%#]\{[ \t]*$.*?(?:^[ \t]*[%#]\}[ \t]*$|\z)`)
	// What numpy, scipy and MATLAB print around numbers.
	decoration = pattern(`(?i)^\s*Out\[\d+\]:|^\s*import numpy(?: as np)?\s*$|` +
		`\b(?:np\.|numpy\.)?(?:array|float\d+|complex\d+)\(|\b(?:TransferFunction|ZerosPolesGain|StateSpace)(?:Discrete|Continuous)\(|` +
		`(?:,\s*)?dtype=[\w.]+|shape=\([\d, ]*\)|\(\d+x\d+\)|\d+[x×]\d+ empty .*|\d+×\d+(?: double| complex)?\s*$|Empty matrix.*|dt: None`)
	listingToken = pattern(`([-+]?` + unsigned + `(?:\s*[-+]\s*` + unsigned + `[ij]|[ij])?[\pL\pN_.]*)|` +
		`(?i:sos matrix|scale values|sample time|sample rate)|[\pL_][\pL\pN_.]*|\]\.?'|"[^"]*"|'[^']*'|\.\.\.|[^\s\p{Z}(){}|]`)
	tightComma   = pattern(`\d(,)\d`)
	blankBetween = pattern(`\d;?[ \t]+[-+]?\d`)
)

// isListing tells text with assignments or brackets from a table.
func isListing(file source.File) bool {
	headings := 0
	for _, l := range linesOf(file.Text) {
		text := withoutComment(l.text)
		if octaveName().MatchString(l.text) || columnsTitle().MatchString(text) || commonFactor().MatchString(text) ||
			promptPattern().MatchString(text) || fcfSetting().MatchString(l.text) ||
			bracketed().MatchString(text) && !isCoefficientHeader(text) ||
			assignment().MatchString(text) && !strings.HasPrefix(text, "sep=") {
			return true
		}
		if match := heading().FindStringSubmatch(text); match != nil && isKnownName(match[1]) {
			headings++
			if match[2] == ":" || headings > 1 {
				return true
			}
		}
	}
	return false
}

// A token is a number, a word, a string or a sign of punctuation.
type token struct {
	text     string
	offset   int
	isNumber bool
}

// A listing is read line by line. A value ends with its closing bracket. Without brackets it ends
// with the line of its name or, if it starts below its name as MATLAB prints it, at the next name.
type listing struct {
	*document
	current   *variable // which the next number belongs to, or nil
	row       int       // of current, which the next number extends
	depth     int       // of square brackets
	factor    float64   // MATLAB's common scale factor
	count     int       // of the numbers so far
	line      int
	hasPoints bool // whether a decimal point occurs anywhere
}

func (d *document) readListing() error {
	if err := d.checkFCF(); err != nil {
		return err
	}
	text := blockComment().ReplaceAllStringFunc(d.file.Text, blank)
	d.continuous = strings.Contains(text, "Continuous(")
	d.fallingPowers = strings.Contains(text, "TransferFunctionDiscrete(")
	s := &listing{document: d, hasPoints: strings.Contains(text, ".")}
	for _, l := range linesOf(text) {
		if err := s.readLine(l); err != nil {
			return err
		}
	}
	if s.depth > 0 {
		return d.errorf(len(strings.TrimRight(text, "\n")), "the text ends before its closing ]")
	}
	d.dropEchoes()
	return nil
}

// checkFCF refuses the files of MATLAB's Filter Designer whose comments say that they hold something else.
func (d *document) checkFCF() error {
	for _, match := range fcfSetting().FindAllStringSubmatchIndex(d.file.Text, -1) {
		value := d.file.Text[match[4]:match[5]]
		if lower := strings.ToLower(value); lower != "decimal" && !strings.HasPrefix(lower, "direct-form") {
			return d.errorf(match[4], "cannot read coefficients that are %.40q; export a direct form, in decimal", value)
		}
	}
	return nil
}

func (s *listing) open(name string, offset int) {
	s.current, s.row, s.factor = &variable{name: name, offset: offset}, 0, 1
	s.variables = append(s.variables, s.current)
}

func (s *listing) readLine(l line) error {
	if s.readLayoutLine(l) {
		return nil
	}
	s.line = l.number
	text := decoration().ReplaceAllStringFunc(s.readCommand(withoutComment(l.text), l.offset), blank)
	if s.isProse(text) {
		s.leaveOutLine(l)
		return nil
	}
	if comma := tightComma().FindStringSubmatchIndex(text); comma != nil && !s.hasPoints {
		alone := strings.Count(text, ",") == 1 && s.depth == 0 && !strings.ContainsAny(text, "[(")
		if alone || blankBetween().MatchString(text) && !strings.Contains(text, ";") {
			return s.errorf(l.offset+comma[2], "this comma may mark decimals; write decimal points, or a space after each comma")
		}
	}
	var tokens []token
	for _, match := range listingToken().FindAllStringSubmatchIndex(text, -1) {
		tokens = append(tokens, token{text[match[0]:match[1]], l.offset + match[0], match[2] >= 0})
	}
	before := s.count
	if err := s.readTokens(tokens); err != nil {
		return err
	}
	if s.depth > 0 || s.count == before || s.current == nil || isContinued(tokens) {
		return nil
	}
	s.row++
	if s.current.name != "" && s.current.offset >= l.offset {
		s.current = nil
	}
	return nil
}

func isContinued(line []token) bool {
	return line[len(line)-1].text == "," || slices.ContainsFunc(line, func(t token) bool { return t.text == "..." })
}

// readLayoutLine takes the lines with which Octave and MATLAB arrange a matrix.
func (s *listing) readLayoutLine(l line) bool {
	if match := octaveName().FindStringSubmatch(l.text); match != nil {
		s.open(match[1], l.offset)
		s.workspace = true
		return true
	}
	if s.current == nil && commonFactor().MatchString(l.text) {
		s.open("", l.offset)
	}
	if s.current == nil {
		return false
	}
	if match := octaveType().FindStringSubmatch(l.text); match != nil {
		if kind := match[1]; !strings.HasSuffix(kind, "matrix") && !strings.HasSuffix(kind, "scalar") ||
			strings.Contains(kind, "sparse") || strings.Contains(kind, "diagonal") || strings.Contains(kind, "complex") {
			s.current.content = holdsOther
		}
		return true
	}
	if match := commonFactor().FindStringSubmatch(l.text); match != nil {
		s.factor, _ = strconv.ParseFloat(match[1], 64) // out of range gives an infinity, which the design refuses
		return true
	}
	if columnsTitle().MatchString(l.text) {
		s.row = 0
		return true
	}
	return s.current.content == holdsOther
}

// isProse recognizes a title above the first variable.
func (s *listing) isProse(text string) bool {
	if match := heading().FindStringSubmatch(text); match != nil && isKnownName(match[1]) {
		return false
	}
	return len(s.variables) == 0 && !assignment().MatchString(text) && !bracketed().MatchString(text) && isTitle(text)
}

func (s *listing) readTokens(tokens []token) error {
	for index := 0; index < len(tokens); index++ {
		t := tokens[index]
		var previous, next token
		if index > 0 {
			previous = tokens[index-1]
		}
		if index+1 < len(tokens) {
			next = tokens[index+1]
		}
		name := strings.Trim(t.text, `"'`)
		var err error
		switch {
		case t.isNumber && previous.isNumber && previous.offset+len(previous.text) == t.offset:
			err = s.errorf(t.offset, "two numbers run together; expressions are not evaluated")
		case t.isNumber:
			err = s.add(t)
		case s.depth == 0 && (next.text == "=" || next.text == ":") && name != "" && !strings.ContainsAny(name[:1], "[],;=:"):
			s.open(name, t.offset)
			index++
		case s.depth == 0 && index == 0 && isKnownName(name):
			s.open(name, t.offset)
		case (previous.text == "=" || previous.text == ":") && s.current != nil && isTextValue(t.text):
			s.current.content = holdsText
			s.current = nil
		case t.text == "," && (previous.text == "," || previous.text == "["):
			err = s.errorf(t.offset, "a number is missing before this comma; write 0 if that is meant")
		case t.text == "..." && next.text != "" && !next.isNumber && !strings.Contains(",[]", next.text):
			return nil // MATLAB takes the rest of a continued line as a comment
		case t.text == "..." && next.text != "":
			err = s.errorf(t.offset, "numpy left numbers out here; print the array with .tolist(), or save it with numpy.savetxt")
		default:
			err = s.punctuate(t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isTextValue(text string) bool {
	isString := len(text) > 1 && strings.ContainsAny(text[:1], `"'`)
	return isString || slices.Contains([]string{"true", "false", "null", "none"}, strings.ToLower(text))
}

func (s *listing) punctuate(t token) error {
	switch {
	case t.text == "," || t.text == "...":
	case t.text == "[":
		if s.depth == 0 && (s.current == nil || len(s.current.rows) > 0) {
			s.open("", t.offset)
		}
		s.depth++
		s.row = len(s.current.rows)
	case t.text[0] == ']' && s.depth > 0:
		if t.text != "]" && (!s.current.isVector() || len(splitLines(s.current.numbers())) > 1) {
			return s.errorf(t.offset, "this matrix is transposed; expressions are not evaluated")
		}
		s.depth--
		s.row = len(s.current.rows)
		if s.depth == 0 {
			s.current = nil
		}
	case t.text == ";":
		if s.current != nil {
			s.row = len(s.current.rows)
		}
	case t.text == "-":
		return s.errorf(t.offset, `found "-"; expressions are not evaluated, and a list is written in brackets, as in [1, -0.5]`)
	default:
		return s.errorf(t.offset, "found %.40q; want a finite number, or a name such as b, a, sos, z, p or k, and no commands", t.text)
	}
	return nil
}

func (s *listing) add(t token) error {
	s.count++
	if s.count > maxNumbers {
		return s.tooMany(t.offset)
	}
	n, err := s.parseNumber(t.text, t.offset)
	if err != nil {
		return err
	}
	if s.current == nil {
		s.open("", t.offset)
	}
	n.value, n.line = n.value*complex(s.factor, 0), s.line
	if s.row >= len(s.current.rows) {
		s.row = len(s.current.rows)
		s.current.rows = append(s.current.rows, nil)
	}
	s.current.rows[s.row] = append(s.current.rows[s.row], n)
	return nil
}

// splitLines divides a row where it ran over a line. MATLAB starts a new row there, and numpy does not.
func splitLines(row []number) (lines [][]number) {
	for index, n := range row {
		if index == 0 || n.line != row[index-1].line {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], n)
	}
	return lines
}
