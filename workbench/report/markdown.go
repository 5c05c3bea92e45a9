package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A markdown renders the text of one report, and collects its headings.
type markdown struct {
	engine      goldmark.Markdown
	folder      fs.FS
	attachments map[string]json.RawMessage // of the cell at hand
	ids         parser.IDs
	headings    []heading
	plainTag    *regexp.Regexp
}

type heading struct {
	Level    int
	ID, Text string
}

func newMarkdown(folder fs.FS) *markdown {
	m := &markdown{
		folder: folder, ids: parser.NewContext().IDs(),
		plainTag: regexp.MustCompile(`&lt;(/?(?:b|i|em|strong|br|sub|sup|kbd|code|details|summary)) ?/?&gt;`),
	}
	m.engine = goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithParserOptions(parser.WithAutoHeadingID(), parser.WithInlineParsers(util.Prioritized(formulaParser{}, 50))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(m, 50))))
	return m
}

func (m *markdown) render(source string, attachments map[string]json.RawMessage) template.HTML {
	m.attachments = attachments
	data := []byte(source)
	document := m.engine.Parser().Parse(text.NewReader(data), parser.WithContext(parser.NewContext(parser.WithIDs(m.ids))))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if title, ok := node.(*ast.Heading); ok {
			id, _ := title.AttributeString("id")
			m.headings = append(m.headings, heading{title.Level, fmt.Sprintf("%s", id), plainText(title, data)})
		}
	}
	var rendered bytes.Buffer
	_ = m.engine.Renderer().Render(&rendered, data, document) // a buffer takes every write
	return template.HTML(rendered.String())
}

func plainText(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		return string(node.Value(source))
	case *formula:
		return node.tex
	}
	var whole strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		whole.WriteString(plainText(child, source))
	}
	return whole.String()
}

// RegisterFuncs implements renderer.NodeRenderer.
func (m *markdown) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindRawHTML, ast.KindHTMLBlock, ast.KindImage, formulaKind} {
		registry.Register(kind, func(writer util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			_, err := writer.WriteString(m.leaf(node, source))
			return ast.WalkSkipChildren, err
		})
	}
}

func (m *markdown) leaf(node ast.Node, source []byte) string {
	var raw []byte
	switch node := node.(type) {
	case *formula:
		return node.html()
	case *ast.Image:
		return m.image(string(node.Destination), plainText(node, source))
	case *ast.RawHTML:
		raw = node.Segments.Value(source)
	case *ast.HTMLBlock:
		if raw = node.Lines().Value(source); node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(source)...)
		}
	}
	if bytes.HasPrefix(raw, []byte("<!--")) {
		return ""
	}
	// Markup stays text, but for a few tags that have no attributes and can do no harm.
	return m.plainTag.ReplaceAllString(html.EscapeString(string(raw)), "<$1>")
}

// image embeds an attachment or a picture from the notebook's folder. Any other image is named, not fetched.
func (m *markdown) image(destination, alternative string) string {
	name, err := url.PathUnescape(destination)
	if err != nil {
		name = destination
	}
	var embedded string
	mimeType := mime.TypeByExtension(path.Ext(name))
	if attached, found := strings.CutPrefix(name, "attachment:"); found {
		embedded = attachmentURL(m.attachments[attached])
	} else if strings.HasPrefix(destination, "data:image/") {
		embedded = destination
	} else if strings.HasPrefix(mimeType, "image/") {
		if data, err := fs.ReadFile(m.folder, path.Clean(name)); err == nil {
			embedded = dataURL(mimeType, data)
		}
	}
	if embedded == "" {
		return "<em>[" + html.EscapeString(strings.TrimSpace(alternative+" (image not included: "+destination+")")) + "]</em>"
	}
	return `<img src="` + html.EscapeString(embedded) + `" alt="` + html.EscapeString(alternative) + `">`
}
