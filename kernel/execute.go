package kernel

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"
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
		return k.evaluate(ctx, cell, Silent())
	}
	if content.StoreHistory {
		k.count++
		cell.Count = k.count
	}
	k.publish(r, "execute_input", object{"code": cell.Code, "execution_count": k.count})
	output := k.newOutput(ctx, r)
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

// interruptGrace is how long an interrupted cell has to stop, before the kernel reports it as stopped all the same.
const interruptGrace = 700 * time.Millisecond

func (k *kernel) evaluate(ctx context.Context, cell Cell, output Output) *Failure {
	return k.callEvaluator(ctx, output, func() *Failure { return k.evaluator.Execute(ctx, cell, output) })
}

// callEvaluator returns soon after ctx ends, whatever call does. If that is still busy then, the next one waits for it.
func (k *kernel) callEvaluator(ctx context.Context, output Output, call func() *Failure) *Failure {
	if k.evaluatorIsBusy() {
		output.Stream("stderr", "Waiting for the last step of the interrupted cell to end.\n")
		select {
		case <-k.evaluated:
		case <-ctx.Done():
			return interrupted("the cell was interrupted before it began")
		}
	}
	var failure *Failure
	evaluated := make(chan struct{})
	k.evaluated = evaluated
	go func() {
		defer close(evaluated)
		if panicked := k.protect(func() { failure = call() }); panicked != nil {
			failure = panicked
		}
	}()
	select {
	case <-evaluated:
		return failure
	case <-ctx.Done():
	}
	select {
	case <-evaluated:
		return failure
	case <-time.After(interruptGrace):
		return interrupted("the cell was interrupted; its last step ends in the background")
	}
}

func interrupted(message string) *Failure {
	return &Failure{Name: "KeyboardInterrupt", Message: message}
}

// evaluatorIsBusy reports whether a cell that was given up on is still running. The evaluator must not be called meanwhile.
func (k *kernel) evaluatorIsBusy() bool {
	select {
	case <-k.evaluated:
		return false
	default:
		return k.evaluated != nil
	}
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

// Silent returns an Output that shows nothing.
func Silent() Output { return &silentOutput{} }

// A silentOutput shows nothing, and keeps the cell's value.
type silentOutput struct{ result Display }

func (*silentOutput) Stream(string, string)   {}
func (*silentOutput) Display(Display)         {}
func (*silentOutput) Update(Display)          {}
func (o *silentOutput) Result(result Display) { o.result = result }
