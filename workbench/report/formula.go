package report

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"assay/workbench/report/mathml"
)

var formulaKind = ast.NewNodeKind("Formula")

// A formula is TeX between $ signs, or between $$ signs to stand on a line of its own.
type formula struct {
	ast.BaseInline
	tex   string
	block bool
}

func (f *formula) Kind() ast.NodeKind            { return formulaKind }
func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }
func (f *formula) html() string                  { return mathml.Convert(f.tex, f.block) }

// A formulaParser keeps Markdown from reading a formula's _ and * as emphasis.
type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$'} }

func (formulaParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	node := &formula{block: bytes.HasPrefix(line, []byte("$$"))}
	delimiter := []byte("$")
	if node.block {
		delimiter = []byte("$$")
	}
	reader.Advance(len(delimiter))
	var tex []byte
	for line, _ = reader.PeekLine(); line != nil; line, _ = reader.PeekLine() {
		before, after, closed := bytes.Cut(line, delimiter)
		tex = append(tex, before...)
		if !closed {
			reader.AdvanceLine()
			continue
		}
		// "$5 and $6" are prices.
		spaced := len(bytes.TrimSpace(tex)) != len(tex) || len(after) > 0 && after[0] >= '0' && after[0] <= '9'
		if len(tex) == 0 || !node.block && spaced {
			return nil
		}
		reader.Advance(len(before) + len(delimiter))
		node.tex = string(tex)
		return node
	}
	return nil // goldmark puts the reader back
}
