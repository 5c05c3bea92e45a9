package session

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"go.starlark.net/syntax"

	"assay/engines/base/source"
	"assay/kernel"
)

// draftTarget is the comm through which Assay's JupyterLab extension has a model read while it is being typed.
const draftTarget = "assay.draft"

// draftTime bounds the reading of a draft, since the next cell waits for it.
const draftTime = 2 * time.Second

// A fault is the first error in a draft. Its line and column count from 1.
type fault struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Answer implements kernel.CommEvaluator. Given {"code": ...}, it returns {"fault": ...}, which is null if it found none.
func (s *Session) Answer(ctx context.Context, target string, data json.RawMessage) json.RawMessage {
	var draft struct{ Code string }
	if target != draftTarget || json.Unmarshal(data, &draft) != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, draftTime)
	defer cancel()
	file := source.File{Name: "draft", Text: draft.Code}
	var found *fault
	s.execute(ctx, "", kernel.Silent(), func(e *execution) error {
		placed, ok := errors.AsType[*source.Error](e.readDraft(file))
		if ok && placed.Position.File == file.Name && placed.Position.Line > 0 && e.ctx.Err() == nil {
			found = &fault{placed.Position.Line, max(1, placed.Position.Column), placed.Message}
		}
		return nil
	})
	answer, _ := json.Marshal(map[string]*fault{"fault": found}) // numbers and strings always encode
	return answer
}

// readDraft reads the model of a magic's cell. It binds no variable, solves nothing, and calls no function of the user's.
func (e *execution) readDraft(file source.File) error {
	if language, _ := ModelLanguage(file.Text); language == "" {
		return nil
	}
	magic, err := e.session.readMagic(file)
	if err != nil {
		return err
	}
	if magic.name == "time" {
		return e.readDraft(magic.body)
	}
	if countCalls(magic.call) != 1 { // the one is the magic's own
		return nil
	}
	e.host.Draft = true
	e.host.Ledger = nil
	_, err = e.callMagic(magic, maps.Clone(e.session.globals))
	return err
}

// countCalls returns 0 for code that cannot be parsed.
func countCalls(file source.File) (calls int) {
	if tree, _, err := parse(file); err == nil {
		syntax.Walk(tree, func(node syntax.Node) bool {
			if _, isCall := node.(*syntax.CallExpr); isCall {
				calls++
			}
			return true
		})
	}
	return calls
}
