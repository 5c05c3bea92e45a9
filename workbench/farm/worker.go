package farm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/engines/base/files/atomicfile"
	"assay/workbench/farm/inputs"
)

// A Performer does one task in this process, and returns its exit status and what it printed.
// If its result depends on luck, such as a time limit, it says so to the inputs.Record in ctx.
type Performer func(ctx context.Context, arguments []string, shared json.RawMessage) (status int, stdout string)

// Work does one task of the run whose spool is folder. It takes over the process: its working folder and its TMPDIR.
func Work(ctx context.Context, folder string, index int, perform Performer) error {
	o, err := readJSON[order](filepath.Join(folder, orderFile))
	if err != nil {
		return err
	}
	own, err := readJSON[task](taskPath(folder, index))
	if err != nil {
		return fmt.Errorf("there is no task %d: %w", index, err)
	}
	shared, err := os.ReadFile(filepath.Join(folder, sharedFile))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	scratch, err := os.MkdirTemp("", "assay-worker-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := errors.Join(os.Chdir(o.Folder), os.Setenv("TMPDIR", scratch)); err != nil {
		return err
	}
	ctx, record := inputs.Start(ctx, scratch)
	if inputs.HidesInputs(shared) {
		record.MarkVolatile()
	}
	result := o.perform(ctx, own.Arguments, shared, perform)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if set, reusable := record.Finish(); reusable && !result.TimedOut {
		o.Store.keep(own.Key, entry{result, set})
	}
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return atomicfile.Write(resultPath(folder, index), data)
}

func (o order) perform(ctx context.Context, arguments []string, shared json.RawMessage, perform Performer) Result {
	if shared == nil {
		noteArguments(inputs.Of(ctx), arguments)
	}
	start := time.Now()
	finished := make(chan Result, 1)
	go func() {
		status, stdout := perform(ctx, arguments, shared)
		finished <- Result{Status: status, Stdout: stdout}
	}()
	var deadline <-chan time.Time
	if o.Deadline > 0 {
		deadline = time.After(o.Deadline)
	}
	var result Result
	select {
	case result = <-finished:
	case <-deadline:
		result = Result{Lost: "it did not stop in time, and was killed", TimedOut: true}
	}
	result.Seconds = time.Since(start).Seconds()
	return result
}

// noteArguments takes each argument of a command, and the value of each option, for a path that it may read or write.
func noteArguments(record *inputs.Record, arguments []string) {
	const longestName = 255
	for _, argument := range arguments[1:] {
		if strings.HasPrefix(argument, "-") {
			_, argument, _ = strings.Cut(argument, "=")
		}
		if _, err := os.Stat(argument); err == nil || len(argument) <= longestName && !strings.ContainsAny(argument, "*?[") {
			if argument != "" {
				record.Note(argument)
			}
		}
	}
}
