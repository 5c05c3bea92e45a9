// Package mathml turns the TeX of everyday formulas into MathML Core, which
// browsers draw with no script or network. It knows scripts, fractions, roots,
// accents, fonts, delimiters, matrices and the usual symbols. A formula with
// anything else is shown as its TeX, so it is never shown wrongly.
package mathml

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 50

// Convert returns HTML for a formula, as a block of its own or within a line.
func Convert(tex string, block bool) string {
	c := converter{rest: tex}
	body := c.rows("")
	if c.failed {
		return `<code class="tex">` + html.EscapeString(tex) + "</code>"
	}
	if block {
		return `<math display="block">` + body + "</math>"
	}
	return "<math>" + body + "</math>"
}

type converter struct {
	rest   string
	font   string // the command, such as \mathbf, that is in force
	depth  int
	failed bool
}

func element(name string, children ...string) string {
	tag, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(children, "") + "</" + tag + ">"
}

func (c *converter) fail() string {
	c.failed, c.rest = true, ""
	return ""
}

// peek returns the next character or command, or "" at the end.
func (c *converter) peek() string {
	c.rest = strings.TrimLeftFunc(c.rest, unicode.IsSpace)
	_, size := utf8.DecodeRuneInString(c.rest)
	if name, found := strings.CutPrefix(c.rest, `\`); found {
		_, first := utf8.DecodeRuneInString(name)
		size += max(first, len(name)-len(strings.TrimLeftFunc(name, unicode.IsLetter)))
	}
	return c.rest[:size]
}

func (c *converter) next() string {
	token := c.peek()
	c.rest = c.rest[len(token):]
	return token
}

// literal returns the text between the next braces.
func (c *converter) literal() string {
	opening := c.next()
	text, rest, closed := strings.Cut(c.rest, "}")
	if opening != "{" || !closed || strings.ContainsAny(text, `{$`) {
		return c.fail()
	}
	c.rest = rest
	return text
}

// row converts terms up to one of the tokens that end a row, which it leaves unread.
func (c *converter) row(end string) string {
	var terms []string
	for token := c.peek(); token != "" && token != end && token != "&" && token != `\\`; token = c.peek() {
		terms = append(terms, c.term())
	}
	return element("mrow", terms...)
}

// until converts a row and reads the token that must end it.
func (c *converter) until(end string) string {
	if row := c.row(end); c.next() == end {
		return row
	}
	return c.fail()
}

// rows converts a whole formula or the body of an environment, which is a table if it has & or \\.
func (c *converter) rows(environment string) string {
	var rows, cells []string
	for !c.failed {
		row := c.row(`\end`)
		separator := c.next()
		if environment == "" && separator == "" && rows == nil && cells == nil {
			return row
		}
		cell := "mtd"
		if environment == "cases" || strings.HasPrefix(environment, "align") {
			cell = `mtd class="` + map[bool]string{true: "left", false: "right"}[environment == "cases" || len(cells)%2 == 1] + `"`
		}
		if cells = append(cells, element(cell, row)); separator == "&" {
			continue
		}
		if rows, cells = append(rows, element("mtr", cells...)), nil; separator == `\\` {
			continue
		}
		if separator == "" && environment == "" || separator == `\end` && c.literal() == environment {
			return element("mtable", rows...)
		}
		break
	}
	return c.fail()
}

// term converts an atom with its subscript and superscript.
func (c *converter) term() string {
	limits := strings.Contains(withLimits, " "+c.peek()+" ")
	base, below, above := c.atom(true), "", ""
	for {
		if token := c.peek(); token == "_" && below == "" {
			c.next()
			below = c.atom(false)
		} else if token == "^" && above == "" {
			c.next()
			above = c.atom(false)
		} else {
			break
		}
	}
	names := [3]string{"msub", "msup", "msubsup"}
	if limits {
		names = [3]string{"munder", "mover", "munderover"}
	}
	switch {
	case below != "" && above != "":
		return element(names[2], base, below, above)
	case above != "":
		return element(names[1], base, above)
	case below != "":
		return element(names[0], base, below)
	}
	return base
}

// atom converts a group, a symbol or a command. As an argument, a number is only its first digit.
func (c *converter) atom(wholeNumber bool) string {
	if c.depth++; c.depth > maxDepth {
		return c.fail()
	}
	defer func() { c.depth-- }()
	token := c.next()
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case token == "{":
		return c.until("}")
	case token == "" || strings.Contains("}^_&#%", token):
		return c.fail()
	case first == '\\':
		return c.command(token)
	case unicode.IsDigit(first):
		if wholeNumber {
			rest := strings.TrimLeft(c.rest, "0123456789.")
			token, c.rest = token+c.rest[:len(c.rest)-len(rest)], rest
		}
		return element("mn", token)
	case unicode.IsLetter(first):
		return c.letter(first)
	case token == "~":
		return c.command(`\ `)
	}
	return operator(strings.NewReplacer("-", "−", "*", "∗", "'", "′").Replace(token))
}

// operator keeps brackets at their own size, as TeX does without \left.
func operator(symbol string) string {
	if strings.Contains("|‖/()[]{}⟨⟩⌊⌋⌈⌉", symbol) {
		return element(`mo stretchy="false" lspace="0" rspace="0"`, symbol)
	}
	return element("mo", html.EscapeString(symbol))
}

func (c *converter) letter(letter rune) string {
	if c.font == `\mathbb` {
		if symbol, ok := lookUp("N ℕ Z ℤ Q ℚ R ℝ C ℂ B 𝔹", string(letter)); ok {
			return element("mi", symbol)
		}
		return c.fail()
	}
	if c.font == "" || c.font == `\mathit` {
		return element("mi", string(letter))
	}
	return element(`mi mathvariant="normal" class="`+c.font[1:]+`"`, string(letter))
}

func (c *converter) command(name string) string {
	switch name {
	case `\frac`, `\tfrac`, `\dfrac`:
		return element("mfrac", c.atom(false), c.atom(false))
	case `\binom`:
		return fenced("(", element(`mfrac linethickness="0"`, c.atom(false), c.atom(false)), ")")
	case `\sqrt`:
		if c.peek() != "[" {
			return element("msqrt", c.atom(false))
		}
		c.next()
		degree := c.until("]")
		return element("mroot", c.atom(false), degree)
	case `\text`, `\textrm`, `\texttt`, `\operatorname`:
		text := strings.NewReplacer(" ", "\u00a0", `\_`, "_").Replace(c.literal())
		return element(`mtext class="`+name[1:]+`"`, html.EscapeString(text))
	case `\mathrm`, `\mathbf`, `\mathit`, `\mathsf`, `\mathtt`, `\mathbb`:
		outer := c.font
		c.font = name
		defer func() { c.font = outer }()
		return c.atom(false)
	case `\left`:
		opening, body := c.delimiter(), c.until(`\right`)
		return fenced(opening, body, c.delimiter())
	case `\big`, `\Big`, `\bigl`, `\bigr`, `\Bigl`, `\Bigr`:
		return operator(c.delimiter())
	case `\begin`:
		environment := c.literal()
		if fences, ok := lookUp(environments, environment); ok {
			return fenced(strings.Trim(fences[:1], "."), c.rows(environment), strings.Trim(fences[1:], "."))
		}
		return c.fail()
	case `\ `:
		name = `\;`
	}
	return c.symbol(name[1:])
}

func (c *converter) symbol(name string) string {
	if accent, ok := lookUp(accents, name); ok {
		return element(`mover accent="true"`, c.atom(false), element("mo", accent))
	}
	if width, ok := lookUp(spaces, name); ok {
		return element(`mspace width="` + width + `em"`)
	}
	if symbol, ok := lookUp(letters, name); ok {
		if first, _ := utf8.DecodeRuneInString(symbol); unicode.IsUpper(first) {
			return element(`mi mathvariant="normal"`, symbol)
		}
		return element("mi", symbol)
	}
	if symbol, ok := lookUp(operators, name); ok {
		return operator(symbol)
	}
	if name != "" && strings.Contains(functions, " "+name+" ") {
		return element(`mo lspace="0.17em" rspace="0.17em" movablelimits="true"`, strings.TrimPrefix(name, "b"))
	}
	return c.fail()
}

func (c *converter) delimiter() string {
	token := c.next()
	if name, found := strings.CutPrefix(token, `\`); found {
		if symbol, ok := lookUp(operators, name); ok {
			return symbol
		}
	} else if token != "" && strings.Contains("()[]|.", token) {
		return strings.Trim(token, ".")
	}
	return c.fail()
}

func fenced(opening, body, closing string) string {
	return element("mrow", element("mo", html.EscapeString(opening)), body, element("mo", html.EscapeString(closing)))
}
