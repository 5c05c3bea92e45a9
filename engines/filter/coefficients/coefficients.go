// Package coefficients reads a design from the files that people keep one in.
//
// It works in two stages. A reader for the file's format returns its variables, each a
// matrix of numbers with or without a name, and decides nothing about filters:
//
//	listing.go   what Python, MATLAB and Octave print, their source, JSON and .fcf; commands.go has their prompts
//	table.go     CSV and columns of numbers
//	c.go         arrays in C
//	vendors.go   Xilinx .coe, and the biquads of miniDSP and REW
//	binary.go    .npy and .npz; mat.go has .mat
//
// Then named.go says which variables make the design, or unnamed.go which layout the bare
// numbers have, and build.go makes it. Every number is used, named as left out, or an error,
// and numbers that have two readings are an error that shows both. Last, census.go counts the
// numbers of a text by itself, so that a reader cannot pass over coefficients unseen, and
// doubts.go and remarks.go look for numbers and words that suggest another convention.
package coefficients

import (
	"fmt"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/filter/design"
)

const (
	maxBytes   = 4 << 20 // of a file, packed or unpacked
	maxNumbers = 1 << 14 // in a text
)

// A Layout is a way to write a design down.
type Layout string

// The layouts. Detect leaves the choice to the file.
const (
	Detect     Layout = ""
	Ratio      Layout = "ba"     // b, then a
	Sections   Layout = "sos"    // b0 b1 b2 a0 a1 a2 for each section
	Biquads    Layout = "biquad" // b0 b1 b2 a1 a2 for each section
	CMSIS      Layout = "cmsis"  // b0 b1 b2 -a1 -a2 for each section
	Roots      Layout = "zpk"    // zeros, poles and gain
	Taps       Layout = "fir"    // b alone
	StateSpace Layout = "ss"     // A, B, C and D
)

// ParseLayout reads the name of a layout, "tf" for "ba", or "auto".
func ParseLayout(text string) (Layout, error) {
	switch layout := Layout(strings.ToLower(strings.TrimSpace(text))); layout {
	case "auto":
		return Detect, nil
	case "tf":
		return Ratio, nil
	case Detect, Ratio, Sections, Biquads, CMSIS, Roots, Taps, StateSpace:
		return layout, nil
	}
	return Detect, fmt.Errorf("%q is not a layout; want ba, sos, biquad, cmsis, zpk, fir or ss", text)
}

// A Design is what a file describes. Its Reading says what was read and what was left out.
// State space with several inputs or outputs has no sections.
type Design struct {
	design.TransferFunction
	Layout Layout
	// Continuous is set if the file says that it is in s.
	Continuous bool
	// UnclearDelay is set if the numerator is shorter than the denominator and is named as control
	// toolboxes name it. They write falling powers of z, which adds a delay to what was read.
	UnclearDelay bool
}

// A number is one value of the file.
type number struct {
	value    complex128
	offset   int // in the text
	length   int // in bytes
	line     int // counts the lines of a listing, where a row may run over several
	decimals int // as written
}

type content int

const (
	holdsNumbers content = iota
	holdsText            // a string or a truth value
	holdsOther           // a cell, a struct, an object, or an array of more than two dimensions
)

// A variable is a matrix, whose rows may differ in length.
type variable struct {
	name    string // as the file spells it, or ""
	offset  int
	content content
	rows    [][]number
}

func (v *variable) numbers() []number { return slices.Concat(v.rows...) }

func (v *variable) isScalar() bool { return len(v.rows) == 1 && len(v.rows[0]) == 1 }

func (v *variable) isVector() bool { return len(v.rows) == 1 || allHave(v.rows, 1) }

func allHave(rows [][]number, length int) bool {
	return !slices.ContainsFunc(rows, func(row []number) bool { return len(row) != length })
}

// A document is what the reader of a format found.
type document struct {
	file      source.File // with no text if it is binary
	code      string      // the text with its comments blanked
	variables []*variable
	echoes    []*variable // numbers that add nothing, such as a printout that repeats a variable
	commands  []command
	leftOut   []string // phrases, such as `line 1, "Lowpass 2"`
	// workspace is set for formats that often hold unrelated variables beside the design.
	workspace bool
	// feedback is Biquads or CMSIS if the format says which sign a1 and a2 have.
	feedback Layout
	// What the text says of its polynomials.
	continuous, fallingPowers bool
	// isCode is set for C.
	isCode bool
}

func (d *document) errorf(offset int, format string, arguments ...any) error {
	if d.file.Text == "" {
		return d.file.ErrorAt(0, 0, fmt.Sprintf(format, arguments...))
	}
	return d.file.ErrorAtOffset(offset, fmt.Sprintf(format, arguments...))
}

// A Request says what the user has told of a file. Whatever it leaves open, the file must settle.
type Request struct {
	Layout Layout
	InS    bool // the design is in continuous time
	// Plant is set for what a controller controls. Any further number in such a file may be a delay.
	Plant bool
}

// Load reads the file at path. Its errors are *source.Error.
func Load(path string, request Request) (*Design, error) {
	read := binaryReader(path)
	if read == nil {
		file, err := source.Read(path, maxBytes)
		if err != nil {
			return nil, err
		}
		return Parse(file, request)
	}
	d := &document{file: source.File{Name: path}, workspace: true}
	data, err := readBytes(path)
	if err == nil {
		d.variables, err = read(data)
	}
	if err != nil {
		return nil, d.errorf(0, "%v", err)
	}
	return d.design(request)
}

// Parse reads a design from text. Its errors are *source.Error.
func Parse(file source.File, request Request) (*Design, error) {
	d, err := readText(file, request.Layout)
	if err != nil {
		return nil, err
	}
	return d.design(request)
}

func readText(file source.File, layout Layout) (*document, error) {
	if strings.ContainsRune(file.Text, 0) {
		return nil, file.ErrorAt(0, 0, "the file is binary; save the coefficients as text, .npy, .npz or .mat")
	}
	file.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "−", "-", "\u00a0", " ").Replace(file.Text)
	d := &document{file: file, code: withoutComments(file.Text)}
	switch {
	case isCOE(file):
		return d, d.readCOE()
	case isC(file):
		return d, d.readC(layout)
	case cStart().MatchString(file.Text) && strings.Contains(file.Text, "/*"):
		return nil, file.ErrorAt(0, 0, "this is C, but has no plain array of numbers, such as float b[] = {0.5, 0.5};")
	case isMiniDSP(file):
		return d, d.readMiniDSP()
	case isListing(file):
		return d, d.readListing()
	}
	return d, d.readTable(layout)
}

// design makes the design that the variables describe.
func (d *document) design(request Request) (*Design, error) {
	layout := request.Layout
	chosen, err := d.choose(layout)
	if err != nil {
		return nil, err
	}
	found := &Design{Layout: chosen.layout, Continuous: d.continuous}
	if err := d.build(chosen, found); err != nil {
		return nil, err
	}
	if err := d.checkCommands(chosen, layout); err != nil {
		return nil, err
	}
	if err := d.checkCensus(chosen, layout); err != nil {
		return nil, err
	}
	if err := d.checkConventions(chosen, found, request); err != nil {
		return nil, err
	}
	found.Reading = d.describe(chosen, found)
	return found, nil
}

// A line is one line of the text, without its ending.
type line struct {
	text           string
	number, offset int
}

func linesOf(text string) (lines []line) {
	offset := 0
	for content := range strings.Lines(text) {
		lines = append(lines, line{strings.TrimSuffix(content, "\n"), len(lines) + 1, offset})
		offset += len(content)
	}
	return lines
}

// blank returns as many spaces as text has bytes, with its line breaks, so that offsets stay valid.
func blank(text string) string {
	spaces := []byte(text)
	for index, character := range spaces {
		if character != '\n' {
			spaces[index] = ' '
		}
	}
	return string(spaces)
}
