package kernel

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
)

type executeRequest struct {
	Code         string
	Silent       bool
	StoreHistory bool              `json:"store_history"`
	StopOnError  bool              `json:"stop_on_error"`
	Expressions  map[string]string `json:"user_expressions"`
}

// execute reports its own failures, since their replies must carry the count too.
func (k *kernel) execute(ctx context.Context, r request) (object, error) {
	if r.aborted {
		return object{"status": "aborted"}, nil // given a count, JupyterLab numbers the cell as if it had run
	}
	var reply object
	content := executeRequest{StoreHistory: true, StopOnError: true}
	if err := json.Unmarshal(r.content, &content); err != nil {
		reply = badRequest(r, err).reply()
	} else if failure := k.runCell(ctx, r, content); failure != nil {
		if content.StopOnError && !content.Silent {
			k.queue.abort()
		}
		reply = failure.reply()
	} else {
		reply = object{"payload": []object{}, "user_expressions": k.evaluateExpressions(ctx, content.Expressions)}
	}
	reply["execution_count"] = k.count
	return reply, nil
}

func (k *kernel) runCell(ctx context.Context, r request, content executeRequest) *Failure {
	cell := Cell{Code: content.Code}
	if content.Silent {
		return k.evaluate(ctx, cell, &silentOutput{})
	}
	if content.StoreHistory {
		k.count++
		cell.Count = k.count
	}
	k.publish(r, "execute_input", object{"code": cell.Code, "execution_count": k.count})
	output := newCellOutput(ctx, k.count, func(kind string, content object) { k.publish(r, kind, content) })
	failure := k.evaluate(ctx, cell, output)
	result := output.finish()
	if content.StoreHistory {
		k.history = k.history.with(historyEntry{cell, result.Data["text/plain"]})
	}
	if failure != nil {
		k.publish(r, "error", failure.content())
	}
	return failure
}

func (k *kernel) evaluate(ctx context.Context, cell Cell, output Output) (failure *Failure) {
	if panicked := k.protect(func() { failure = k.evaluator.Execute(ctx, cell, output) }); panicked != nil {
		return panicked
	}
	return failure
}

// evaluateExpressions answers user_expressions, in the order of their names.
func (k *kernel) evaluateExpressions(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		var output silentOutput
		if failure := k.evaluate(ctx, Cell{Code: expressions[name]}, &output); failure != nil {
			values[name] = failure.reply()
			continue
		}
		values[name] = object{"status": "ok", "data": orEmpty(output.result.Data), "metadata": orEmpty(output.result.Metadata)}
	}
	return values
}

// A silentOutput shows nothing, and keeps the cell's value.
type silentOutput struct{ result Display }

func (*silentOutput) Stream(string, string)   {}
func (*silentOutput) Display(Display)         {}
func (*silentOutput) Update(Display)          {}
func (o *silentOutput) Result(result Display) { o.result = result }
