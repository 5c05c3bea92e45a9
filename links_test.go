package main

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// readPage returns the targets of a Markdown page's links and images, and the anchors of its headings.
func readPage(files fs.FS, name string) (links, anchors []string, err error) {
	source, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, nil, err
	}
	page := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	err = ast.Walk(page, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			anchors = append(anchors, anchorOf(string(node.Lines().Value(source))))
		}
		return ast.WalkContinue, nil
	})
	return links, anchors, err
}

// anchorOf names a heading as code hosts do.
func anchorOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func checkLink(files fs.FS, page, link string) error {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err
	}
	if address.Path != "" {
		page = path.Join(path.Dir(page), address.Path)
	}
	if address.Fragment == "" {
		_, err := fs.Stat(files, page)
		return err
	}
	_, anchors, err := readPage(files, page)
	if err == nil && !slices.Contains(anchors, address.Fragment) {
		return fmt.Errorf("%s has only the anchors %v", page, anchors)
	}
	return err
}

func TestCheckLink(t *testing.T) {
	files := fstest.MapFS{"docs/a.md": {Data: []byte("## How `auto` chooses\n")}}
	for link, good := range map[string]bool{"#how-auto-chooses": true, "../docs/a.md": true, "a.md#how": false, "b.md": false} {
		if err := checkLink(files, "docs/a.md", link); (err == nil) != good {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	files := os.DirFS(".")
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/reference/*.md"} {
		pages, err := fs.Glob(files, pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, page := range pages {
			links, _, err := readPage(files, page)
			if err != nil {
				t.Fatal(err)
			}
			for _, link := range links {
				if err := checkLink(files, page, link); err != nil {
					t.Errorf("%s links to %s: %v", page, link, err)
				}
			}
		}
	}
}
