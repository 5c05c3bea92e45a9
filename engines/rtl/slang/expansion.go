package slang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"assay/engines/rtl/token"
)

// An expansion is the design with its macros, includes and conditional text resolved. Each part is made on first use.
//
// Slang gives all that a macro produces one position. So the expanded text is elaborated too. That gives a twin of
// the tree, with the same nodes in the same order, in which each node has its true extent.
type expansion struct {
	text    func() (expandedText, error)
	twin    func() (*twin, error)
	phrases map[string]bool // the answers of Mentions
}

type expandedText struct {
	path   string
	tokens []token.Token
}

// A twin is the tree of the expanded text.
type twin struct {
	*Tree
	file   string // what positions call the expanded text
	tokens []token.Token
	// By token, the uses of the formal arguments of properties, sequences and lets, and whether that formal has a type.
	formals map[int]bool
}

// An earlyExpansion is the expanded text of the files that slang is expected to parse.
type earlyExpansion struct {
	parsed []string
	text   func() (expandedText, error)
}

// expandEarly starts to expand the job's sources, which nearly every design needs.
// It returns nil if there are libraries, since only slang knows which of those it parses.
func (j Job) expandEarly(ctx context.Context, running *sync.WaitGroup) *earlyExpansion {
	early := &earlyExpansion{}
	for _, argument := range j.Sources {
		if strings.HasPrefix(argument, "-") {
			return nil
		}
		early.parsed = append(early.parsed, realPath(argument))
	}
	j.Files = NewFiles() // the job's own belong to one goroutine, and its elaboration reports any fault
	early.text = sync.OnceValues(func() (expandedText, error) { return expand(ctx, j, early.parsed) })
	running.Go(func() { _, _ = early.text() }) // whoever needs the text gets the error
	return early
}

// newExpansion takes the files that slang parsed for a job, in order, and the number of nodes that it made of them.
func newExpansion(ctx context.Context, job Job, parsed []string, early *earlyExpansion, nodes int) expansion {
	text := sync.OnceValues(func() (expandedText, error) { return expand(ctx, job, parsed) })
	if early != nil && slices.Equal(early.parsed, parsed) {
		text = early.text
	}
	elaborate := func() (*twin, error) {
		expanded, err := text()
		if err != nil {
			return nil, err
		}
		tree, err := Job{job.Scratch, NewFiles(), []string{expanded.path}, job.Options}.elaborate(ctx, nil)
		if err != nil {
			return nil, err
		}
		if len(tree.nodes) != nodes || len(tree.Tops()) == 0 {
			return nil, errors.New("the sources give another design once their macros are expanded")
		}
		twin := &twin{Tree: tree, file: tree.Tops()[0].Child("body").start.file, tokens: expanded.tokens}
		twin.findFormals()
		return twin, nil
	}
	return expansion{text, sync.OnceValues(elaborate), map[string]bool{}}
}

func expand(ctx context.Context, job Job, parsed []string) (expandedText, error) {
	var includes strings.Builder
	for _, path := range parsed {
		fmt.Fprintf(&includes, "`include \"%s\"\n", filepath.ToSlash(path))
	}
	job.Sources = []string{filepath.Join(job.Scratch, "all.sv")}
	if err := os.WriteFile(job.Sources[0], []byte(includes.String()), 0o600); err != nil {
		return expandedText{}, err
	}
	text, err := job.run(ctx, "--preprocess")
	if err != nil {
		return expandedText{}, err
	}
	path := filepath.Join(job.Scratch, "expanded.sv")
	return expandedText{path, token.Scan(text)}, os.WriteFile(path, []byte(text), 0o600)
}

// Tokens returns the tokens of all the sources, with macros, includes and conditional text resolved.
func (t *Tree) Tokens() ([]token.Token, error) {
	expanded, err := t.expansion.text()
	return expanded.tokens, err
}

// Mentions reports whether some tokens follow each other in the expanded sources. If those cannot be had, it says yes.
func (t *Tree) Mentions(words ...string) bool {
	phrase := strings.Join(words, " ")
	found, asked := t.expansion.phrases[phrase]
	if asked {
		return found
	}
	tokens, err := t.Tokens()
	found = err != nil
	for i := 0; i < len(tokens) && !found; i++ {
		found = startsWith(tokens[i:], words...)
	}
	t.expansion.phrases[phrase] = found
	return found
}

func startsWith(tokens []token.Token, words ...string) bool {
	same := func(t token.Token, word string) bool { return t.Text == word }
	return len(tokens) >= len(words) && slices.EqualFunc(tokens[:len(words)], words, same)
}

// findFormals fills in formals. One that is declared without a type has the type of the one before it (16.8.1).
func (t *twin) findFormals() {
	t.formals = map[int]bool{}
	closers := map[string]string{"LetDecl": ";", "Property": "endproperty", "Sequence": "endsequence", "Checker": "endchecker"}
	typed := false
	for formal := range t.All("AssertionPort") {
		declared := t.index(formal.start)
		switch t.tokens[max(0, declared-1)].Text {
		case "(", "untyped":
			typed = false
		case ",":
		default:
			typed = true
		}
		for i := declared; i < len(t.tokens) && t.tokens[i].Text != closers[formal.parent.Kind()]; i++ {
			if t.tokens[i].Name() == formal.name {
				t.formals[i] = t.formals[i] || typed
			}
		}
	}
}

// of returns the twin's copy of a node.
func (t *twin) of(n *Node) *Node { return t.nodes[n.order] }

// index returns the index of the first token that starts at or after a point.
func (t *twin) index(p point) int { return t.indexAt(t.text(p.file).offset(p)) }

func (t *twin) indexAt(offset int) int {
	i, _ := slices.BinarySearchFunc(t.tokens, offset, func(t token.Token, offset int) int { return t.Offset - offset })
	return i
}

// between returns the tokens from one point up to another.
func (t *twin) between(start, end point) []token.Token {
	first := t.index(start)
	return t.tokens[first:max(first, t.index(end))]
}
