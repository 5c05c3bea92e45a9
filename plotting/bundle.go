package plotting

// A Bundle is one thing to show, in every form that it has. Text is always set.
type Bundle struct {
	Text     string
	HTML     string
	Markdown string
	LaTeX    string
	SVG      string
	PNG      []byte
	// Width and Height are the size at which to show the PNG, in CSS pixels.
	Width, Height int
}

// A View is anything that can be shown: a figure, a table or a page of them.
// Building one is cheap; the work of drawing happens in Bundle.
type View interface {
	Bundle() (Bundle, error)
}
