package plotting

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// How much of a table is displayed. CSV and LaTeX always hold all of it.
const (
	defaultMaxRows = 60
	maxColumns     = 64
	maxCellRunes   = 2000
)

// A Table is rows of cells under a header. A short row ends in empty cells.
type Table struct {
	Caption string
	Columns []string // the header; nil for none
	Rows    [][]Cell
	// MaxRows is how many rows are displayed before the middle ones are left
	// out. Zero means 60, and a negative number means all.
	MaxRows int
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Bundle implements View.
func (t Table) Bundle() (Bundle, error) {
	shown, omitted := t.excerpt()
	latex := shown.LaTeX()
	if omitted != "" {
		latex += "\n\n" + Note(omitted).latex()
	}
	return Bundle{Text: t.Plain(), HTML: shown.html(omitted), LaTeX: latex}, nil
}

func (t Table) width() int {
	width := len(t.Columns)
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	return width
}

// header returns the column names as cells, or nil.
func (t Table) header() []Cell {
	var cells []Cell
	for _, name := range t.Columns {
		cells = append(cells, Text(name))
	}
	return cells
}

func cellAt(row []Cell, column int) Cell {
	if column < len(row) {
		return row[column]
	}
	return Cell{}
}

// rightAligned reports, for each column, whether most of its entries are numbers.
func (t Table) rightAligned() []bool {
	balance := make([]int, t.width())
	for _, row := range t.Rows {
		for i, cell := range row {
			if cell.Numeric {
				balance[i] += 2
			} else if cell.Text != "" {
				balance[i]--
			}
		}
	}
	right := make([]bool, len(balance))
	for i := range right {
		right[i] = balance[i] > 0
	}
	return right
}

// gap returns the range of rows that are not displayed.
func (t Table) gap() (from, to int) {
	limit := cmp.Or(t.MaxRows, defaultMaxRows)
	if limit < 0 || len(t.Rows) <= limit {
		return 0, 0
	}
	tail := limit / 6
	return limit - tail, len(t.Rows) - tail
}

// Omitted yields the cells that are not displayed whole, row by row.
func (t Table) Omitted(yield func(Cell) bool) {
	from, to := t.gap()
	for index, row := range t.Rows {
		for column, cell := range row {
			hidden := from <= index && index < to || column >= maxColumns || utf8.RuneCountInString(cell.Text) > maxCellRunes
			if hidden && !yield(cell) {
				return
			}
		}
	}
}

// excerpt returns the part of the table to display, and a sentence about what is left out, if anything is.
func (t Table) excerpt() (shown Table, omitted string) {
	rows, width := t.Rows, t.width()
	var counts []string
	if from, to := t.gap(); from < to {
		gap := slices.Repeat([]Cell{Text("⋮")}, width)
		rows = slices.Concat(rows[:from], [][]Cell{gap}, rows[to:])
		counts = append(counts, fmt.Sprintf("%d of %d rows", len(t.Rows)-(to-from), len(t.Rows)))
	}
	if width > maxColumns {
		counts = append(counts, fmt.Sprintf("the first %d of %d columns", maxColumns, width))
	}
	shown = Table{Caption: t.Caption, Columns: t.Columns[:min(len(t.Columns), maxColumns)]}
	for _, row := range rows {
		row = slices.Clone(row[:min(len(row), maxColumns)])
		for i, cell := range row {
			if start := fmt.Sprintf("%.*s", maxCellRunes, cell.Text); start != cell.Text {
				row[i].Text = start + "…"
			}
		}
		shown.Add(row...)
	}
	switch {
	case counts != nil:
		omitted = "Showing " + strings.Join(counts, " and ") + "."
	case len(rows) == 0:
		omitted = "No rows."
	}
	return shown, omitted
}

// tableStart opens a table that scrolls sideways. The caption stands above it,
// since a caption element would wrap to the width of a narrow table.
func tableStart(caption string) string {
	if caption != "" {
		caption = paragraphHTML(Text(caption).Bold().html())
	}
	return caption + `<div style="overflow-x:auto"><table style="border-collapse:collapse;margin:0 0 6px 0;table-layout:auto">`
}

func (t Table) html(omitted string) string {
	var out strings.Builder
	out.WriteString(tableStart(t.Caption))
	right := t.rightAligned()
	writeRow := func(tag string, row []Cell, extra string) {
		out.WriteString("\n<tr>")
		for i, toRight := range right {
			cell, style := cellAt(row, i), "text-align:left"
			if toRight {
				style = "text-align:right"
			}
			style += ";padding:3px 9px" + extra
			if len(cell.Text) <= 24 {
				style += ";white-space:nowrap"
			}
			if tint := cell.background(); tint != "" {
				style += ";" + tint
			}
			fmt.Fprintf(&out, `<%s style="%s">%s</%[1]s>`, tag, style, cell.html())
		}
		out.WriteString("</tr>")
	}
	if len(t.Columns) > 0 {
		out.WriteString("<thead>")
		writeRow("th", t.header(), ";border-bottom:1px solid #888888")
		out.WriteString("</thead>")
	}
	out.WriteString("<tbody>")
	for _, row := range t.Rows {
		writeRow("td", row, "")
	}
	out.WriteString("</tbody></table></div>")
	if omitted != "" {
		out.WriteString(Note(omitted).html())
	}
	return out.String()
}

// Plain returns the displayed part of the table as aligned text.
func (t Table) Plain() string {
	shown, omitted := t.excerpt()
	right := shown.rightAligned()
	rows := shown.Rows
	if len(shown.Columns) > 0 {
		rows = slices.Insert(rows, 0, shown.header())
	}
	widths := make([]int, len(right))
	grid := make([][][]string, len(rows)) // row, column, line
	for r, row := range rows {
		for c := range widths {
			cell := cellAt(row, c)
			text := Printable(cell.Text)
			if cell.Marked {
				text = "*" + text
			}
			lines := strings.Split(text, "\n")
			for _, line := range lines {
				widths[c] = max(widths[c], columnsOf(line))
			}
			grid[r] = append(grid[r], lines)
		}
	}
	if len(shown.Columns) > 0 {
		rule := make([][]string, len(widths))
		for c, width := range widths {
			rule[c] = []string{strings.Repeat("-", width)}
		}
		grid = slices.Insert(grid, 1, rule)
	}
	var lines []string
	if t.Caption != "" {
		lines = append(lines, Printable(t.Caption))
	}
	for _, row := range grid {
		lines = append(lines, alignRow(row, widths, right)...)
	}
	if omitted != "" {
		lines = append(lines, omitted)
	}
	return strings.Join(lines, "\n")
}

// alignRow sets cells of one or more lines side by side.
func alignRow(cells [][]string, widths []int, right []bool) []string {
	height := 0
	for _, cell := range cells {
		height = max(height, len(cell))
	}
	lines := make([]string, height)
	parts := make([]string, len(cells))
	for i := range lines {
		for c, cell := range cells {
			text := ""
			if i < len(cell) {
				text = cell[i]
			}
			parts[c] = pad(text, widths[c], right[c])
		}
		lines[i] = strings.TrimRight(strings.Join(parts, "  "), " ")
	}
	return lines
}

// LaTeX returns the whole table as a tabular environment that needs no packages.
func (t Table) LaTeX() string {
	right := t.rightAligned()
	if len(right) == 0 {
		return escapeLaTeX(t.Caption)
	}
	var out strings.Builder
	if t.Caption != "" {
		out.WriteString(`\noindent ` + Text(t.Caption).Bold().latex() + "\\par\\nopagebreak\\smallskip\n")
	}
	out.WriteString(`\begin{tabular}{`)
	for _, toRight := range right {
		if toRight {
			out.WriteByte('r')
		} else {
			out.WriteByte('l')
		}
	}
	out.WriteString("}\n\\hline\n")
	parts := make([]string, len(right))
	writeRow := func(row []Cell) {
		for i := range parts {
			parts[i] = cellAt(row, i).latex()
		}
		out.WriteString(strings.Join(parts, " & ") + " \\\\\n")
	}
	if len(t.Columns) > 0 {
		writeRow(t.header())
		out.WriteString("\\hline\n")
	}
	for _, row := range t.Rows {
		writeRow(row)
	}
	out.WriteString("\\hline\n\\end{tabular}")
	return out.String()
}

// CSV returns the whole table, with numbers unrounded. Text that a spreadsheet
// would run as a formula gets an apostrophe in front.
func (t Table) CSV() []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	record := make([]string, t.width())
	writeRow := func(row []Cell) {
		for i := range record {
			record[i] = csvField(cellAt(row, i))
		}
		_ = writer.Write(record) // a buffer takes everything
		if len(record) == 1 && record[0] == "" {
			// Readers skip a blank line, which would lose the row.
			writer.Flush()
			out.Truncate(out.Len() - 1)
			out.WriteString("\"\"\n")
		}
	}
	if len(t.Columns) > 0 {
		writeRow(t.header())
	}
	for _, row := range t.Rows {
		writeRow(row)
	}
	writer.Flush()
	return out.Bytes()
}

func csvField(cell Cell) string {
	if cell.Exact != "" {
		return cell.Exact
	}
	start := strings.TrimLeft(cell.Text, " \t\r\n")
	if len(start) < 2 || !strings.Contains("=+-@", start[:1]) || isSignedNumber(start) {
		return cell.Text
	}
	return "'" + cell.Text
}

func isSignedNumber(text string) bool {
	isDigits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(text[1:]), "e")
	return (text[0] == '-' || text[0] == '+') && isDigits(strings.Replace(mantissa, ".", "", 1)) &&
		(!scaled || isDigits(strings.TrimLeft(exponent, "+-")))
}
