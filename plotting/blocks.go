package plotting

import (
	"strings"

	"assay/engines/base/verdict"
)

// A block is a view made of text alone.
type block interface {
	Plain() string
	html() string
	latex() string
}

// blockBundle returns nothing at all for an empty block, which a page then skips.
func blockBundle(b block) (Bundle, error) {
	text := b.Plain()
	if text == "" {
		return Bundle{}, nil
	}
	return Bundle{Text: text, HTML: b.html(), LaTeX: b.latex()}, nil
}

func paragraphHTML(content string) string { return `<p style="margin:6px 0">` + content + "</p>" }

// A Headline opens a result: one word, bold and tinted, and a sentence that says what it means here.
type Headline struct {
	Word     string
	Tone     Tone
	Sentence string
}

// Verdict returns the headline for a verdict. It reads "proved: " and then the sentence.
func Verdict(v verdict.Verdict, sentence string) Headline {
	return Headline{Word: v.String(), Tone: ToneOf(v), Sentence: sentence}
}

// Bundle implements View.
func (h Headline) Bundle() (Bundle, error) { return blockBundle(h) }

// Plain returns the word and the sentence.
func (h Headline) Plain() string { return h.rich(": ").Plain() }
func (h Headline) html() string  { return h.rich(" ").html() }
func (h Headline) latex() string { return h.rich(": ").latex() }

func (h Headline) rich(separator string) Rich {
	if h.Word == "" || h.Sentence == "" {
		separator = ""
	}
	return Rich{Text(h.Word).Bold().Tint(h.Tone), Text(separator + h.Sentence)}
}

// Rich is a paragraph of runs in different styles, joined with nothing between them.
type Rich []Cell

// Bundle implements View.
func (r Rich) Bundle() (Bundle, error) { return blockBundle(r) }

// Plain returns the runs without their styles.
func (r Rich) Plain() string { return r.join(func(run Cell) string { return Printable(run.Text) }) }
func (r Rich) latex() string { return `\noindent ` + r.join(Cell.latex) }

func (r Rich) html() string {
	return paragraphHTML(r.join(func(run Cell) string {
		if tint := run.background(); tint != "" {
			return `<span style="padding:2px 6px;border-radius:3px;` + tint + `">` + run.html() + "</span>"
		}
		return run.html()
	}))
}

func (r Rich) join(render func(Cell) string) string {
	var out strings.Builder
	for _, run := range r {
		out.WriteString(render(run))
	}
	return out.String()
}

// A Paragraph is ordinary text.
type Paragraph string

// Bundle implements View.
func (p Paragraph) Bundle() (Bundle, error) { return Rich{Text(string(p))}.Bundle() }

// A Heading names the part of a page below it.
type Heading string

// Bundle implements View.
func (h Heading) Bundle() (Bundle, error) { return Rich{Text(string(h)).Bold()}.Bundle() }
func (h Heading) latex() string           { return Rich{Text(string(h)).Bold()}.latex() }

// A Note is an aside: a caveat, an assumption or a hint.
type Note string

// Bundle implements View.
func (n Note) Bundle() (Bundle, error) { return blockBundle(n) }

// Plain returns the note's text.
func (n Note) Plain() string { return Printable(string(n)) }
func (n Note) latex() string { return `\noindent\textit{` + Text(string(n)).latex() + "}" }

func (n Note) html() string {
	return `<p style="margin:6px 0;padding-left:8px;border-left:3px solid #999999">` + Text(string(n)).html() + "</p>"
}

// A List is bulleted items.
type List []string

// Bundle implements View.
func (l List) Bundle() (Bundle, error) { return blockBundle(l) }

// Plain returns an item to a line.
func (l List) Plain() string {
	return l.join(func(item Cell) string { return indent("- ", Printable(item.Text)) })
}

func (l List) html() string {
	return `<ul style="margin:6px 0">` + l.join(func(item Cell) string { return "<li>" + item.html() + "</li>" }) + "</ul>"
}

func (l List) latex() string {
	return "\\begin{itemize}\n" + l.join(func(item Cell) string { return `\item ` + item.latex() }) + "\n\\end{itemize}"
}

func (l List) join(render func(Cell) string) string {
	items := make([]string, len(l))
	for i, item := range l {
		items[i] = render(Text(item))
	}
	return strings.Join(items, "\n")
}

// A CodeBlock is lines in a fixed-width font.
type CodeBlock string

// Bundle implements View.
func (c CodeBlock) Bundle() (Bundle, error) { return blockBundle(c) }

// Plain returns the lines as they are, so that they can be pasted.
func (c CodeBlock) Plain() string { return strings.TrimRight(Printable(string(c)), "\n") }

func (c CodeBlock) html() string { return c.styled(wrapBetweenWords) }

func (c CodeBlock) styled(wrapping string) string {
	return `<pre style="margin:6px 0;padding:6px 9px;overflow-x:auto;` + wrapping + Neutral.tint() + `">` +
		escapeHTML(c.Plain()) + "</pre>"
}

// latex avoids verbatim, which the text itself could end.
func (c CodeBlock) latex() string {
	lines := strings.Split(c.Plain(), "\n")
	for i, line := range lines {
		lines[i] = `\mbox{}` + strings.ReplaceAll(escapeLaTeX(line), " ", `\ `)
	}
	return "\\begin{flushleft}\\ttfamily\n" + strings.Join(lines, "\\\\\n") + "\n\\end{flushleft}"
}

// Aligned is text in columns. It scrolls sideways where a CodeBlock would wrap.
type Aligned struct{ CodeBlock }

// Bundle implements View.
func (a Aligned) Bundle() (Bundle, error) { return blockBundle(a) }

func (a Aligned) html() string { return a.styled("white-space:pre;") }
