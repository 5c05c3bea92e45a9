package canvas

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// An Anchor says which part of a line of text lies at its position.
type Anchor float64

// The anchors, as shares of the text's width.
const (
	Start  Anchor = 0
	Middle Anchor = 0.5
	End    Anchor = 1
)

// A Style says how text looks. Text is always one line, centred vertically on its position.
type Style struct {
	Size       float64
	Bold, Mono bool
	Color      Color // None means Ink
	Anchor     Anchor
	Upwards    bool // turned to read from bottom to top
}

// Gonum returns the style for gonum/plot to draw with.
func (s Style) Gonum(handler Lettering) text.Style {
	style := text.Style{
		Color: s.Color, Font: font.Font{Variant: "Sans", Size: vg.Length(s.Size)},
		XAlign: text.XAlignment(-s.Anchor), YAlign: text.YCenter, Handler: handler,
	}
	if s.Color == None {
		style.Color = Ink
	}
	if s.Bold {
		style.Font.Weight = xfont.WeightBold
	}
	if s.Mono {
		style.Font.Variant = "Mono"
	}
	if s.Upwards {
		style.Rotation = math.Pi / 2
	}
	return style
}

// Width returns the length of a line of text.
func (s Style) Width(line string) float64 { return s.Gonum(Lettering{}).Width(line).Points() }

// Box returns the room that level text takes at a position.
func (s Style) Box(at Point, line string) Box {
	width := s.Width(line)
	return Around(at.Plus((0.5-float64(s.Anchor))*width, 0), width, s.Size*(ascent+descent))
}

// Fit shortens a line to a width by leaving out its middle, since names
// tend to differ at their ends. It returns "" if nothing useful fits.
func (s Style) Fit(line string, width float64) string {
	letters := []rune(line)
	most := int(width / (s.Size / 6)) // no letter is narrower
	if len(letters) <= most && s.Width(line) <= width {
		return line
	}
	shortened := func(kept int) string {
		return string(letters[:kept/2]) + "…" + string(letters[len(letters)-(kept+1)/2:])
	}
	fits, tooLong := 1, min(len(letters), most)
	for fits+1 < tooLong {
		if kept := (fits + tooLong) / 2; s.Width(shortened(kept)) <= width {
			fits = kept
		} else {
			tooLong = kept
		}
	}
	if fits < 2 {
		return ""
	}
	return shortened(fits)
}

// Text draws a line of text.
func (c *Canvas) Text(at Point, style Style, line string) {
	c.area.FillText(style.Gonum(c.lettering), c.flip(at), line)
}

// The room above and below the baseline, as shares of the size, chosen so that digits are centred.
const (
	ascent  = 0.93
	descent = 0.23
)

type typefaces struct{ regular, bold, mono, symbols font.Face }

var loadTypefaces = sync.OnceValue(func() typefaces {
	parse := func(data []byte, description font.Font) font.Face {
		face, err := sfnt.Parse(data)
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		return font.Face{Font: description, Face: face}
	}
	return typefaces{
		regular: parse(liberationsansregular.TTF, font.Font{Typeface: "Liberation", Variant: "Sans"}),
		bold:    parse(liberationsansbold.TTF, font.Font{Typeface: "Liberation", Variant: "Sans", Weight: xfont.WeightBold}),
		mono:    parse(liberationmonoregular.TTF, font.Font{Typeface: "Liberation", Variant: "Mono"}),
		symbols: parse(dejavusans.TTF, font.Font{Typeface: "DejaVu", Variant: "Sans"}),
	}
})

// buffers are pooled because they are large, and a layout measures text very many times.
var buffers = sync.Pool{New: func() any { return new(sfnt.Buffer) }}

// A run is a stretch of text in one face, raised by rise.
type run struct {
	face font.Face
	rise vg.Length
	text string
}

// runsOf splits a line where it needs the symbol font, a superscript or a subscript.
func runsOf(line string, description font.Font) []run {
	faces := loadTypefaces()
	main := faces.regular
	if description.Variant == "Mono" {
		main = faces.mono
	} else if description.Weight == xfont.WeightBold {
		main = faces.bold
	}
	raised, level := []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), []rune("0123456789−")
	var runs []run
	buffer := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buffer)
	for _, r := range line {
		next, size := run{face: main}, description.Size
		if index := slices.Index(raised, r); index >= 0 {
			r, next.rise, size = level[index], 0.38*size, 0.72*size
		} else if r >= '₀' && r <= '₉' {
			r, next.rise, size = r-'₀'+'0', -0.18*size, 0.72*size
		} else if !unicode.IsGraphic(r) {
			r = ' ' // XML cannot hold control characters
		} else if glyph, _ := main.Face.GlyphIndex(buffer, r); glyph == 0 {
			next.face = faces.symbols
		}
		next.face.Font.Size = size
		if last := len(runs) - 1; last < 0 || runs[last].face != next.face || runs[last].rise != next.rise {
			runs = append(runs, next)
		}
		runs[len(runs)-1].text += string(r)
	}
	return runs
}

// glyphs calls visit with each glyph and its offset, and returns the run's width.
func (r run) glyphs(visit func(glyph sfnt.GlyphIndex, offset vg.Length)) vg.Length {
	buffer := buffers.Get().(*sfnt.Buffer)
	defer buffers.Put(buffer)
	em := fixed.Int26_6(r.face.Face.UnitsPerEm())
	var offset vg.Length
	for _, letter := range r.text {
		// A failed lookup gives glyph 0, the font's sign for a missing letter.
		glyph, _ := r.face.Face.GlyphIndex(buffer, letter)
		advance, _ := r.face.Face.GlyphAdvance(buffer, glyph, em, xfont.HintingNone)
		visit(glyph, offset)
		offset += vg.Length(advance) / vg.Length(em) * r.face.Font.Size
	}
	return offset
}

func (r run) width() vg.Length { return r.glyphs(func(sfnt.GlyphIndex, vg.Length) {}) }

// outline returns the shapes of the run's letters, starting at origin.
func (r run) outline(origin vg.Point) vg.Path {
	var path vg.Path
	var buffer sfnt.Buffer
	em := fixed.Int26_6(r.face.Face.UnitsPerEm())
	scale := r.face.Font.Size / vg.Length(em)
	r.glyphs(func(glyph sfnt.GlyphIndex, offset vg.Length) {
		segments, _ := r.face.Face.LoadGlyph(&buffer, glyph, em, nil)
		for _, segment := range segments {
			point := func(i int) vg.Point {
				return origin.Add(vg.Point{X: offset + vg.Length(segment.Args[i].X)*scale, Y: -vg.Length(segment.Args[i].Y) * scale})
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(0))
			case sfnt.SegmentOpLineTo:
				path.Line(point(0))
			case sfnt.SegmentOpQuadTo: // as a cubic, since vgpdf misdraws quadratics
				from, control, to := path[len(path)-1].Pos, point(0).Scale(2), point(1)
				path.CubeTo(from.Add(control).Scale(1.0/3), to.Add(control).Scale(1.0/3), to)
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(point(0), point(1), point(2))
			}
		}
	})
	return path
}

// Lettering is the text.Handler of all pictures. It sets one line, with real
// superscripts and subscripts and a second font for the symbols of logic.
// The zero value serves for measuring.
type Lettering struct{ outlines bool }

// Cache implements text.Handler. Lettering keeps its own fonts.
func (Lettering) Cache() *font.Cache { return font.DefaultCache }

// Extents implements text.Handler. It reports no descent, by which gonum's axes
// would shift labels that Draw has already aligned.
func (Lettering) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: (ascent + descent) * f.Size, Height: (ascent + descent) * f.Size}
}

// Lines implements text.Handler.
func (Lettering) Lines(line string) []string { return []string{strings.TrimRight(line, "\n")} }

// Box implements text.Handler.
func (Lettering) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, part := range runsOf(line, f) {
		width += part.width()
	}
	return width, ascent * f.Size, descent * f.Size
}

// Draw implements text.Handler.
func (l Lettering) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	if strings.TrimSpace(line) == "" {
		return
	}
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	width, height, depth := l.Box(line, style.Font)
	at.X += vg.Length(style.XAlign) * width
	at.Y += vg.Length(style.YAlign)*(height+depth) + depth
	for _, part := range runsOf(line, style.Font) {
		origin := vg.Point{X: at.X, Y: at.Y + part.rise}
		if !l.outlines {
			c.FillString(part.face, origin, part.text)
		} else if path := part.outline(origin); path != nil {
			c.Fill(path)
		}
		at.X += part.width()
	}
}
