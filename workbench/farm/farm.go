// Package farm runs many tasks, each in a process of its own, on this machine's cores or as Slurm job arrays.
//
// A task is a command line of Assay. [Run] writes the tasks into a folder, and starts `assay worker FOLDER INDEX` for
// each, here or through sbatch. The worker leaves its result in that folder. It also keeps the result in the store,
// under the hash of the task and with the fingerprints of the files that it read (see package inputs), so that a later
// run repeats only what is missing or has changed.
package farm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/engines/base/tool"
	"assay/engines/base/verdict"
)

// A Batch is tasks that run in the working folder.
type Batch struct {
	Tasks [][]string // the arguments of each
	// Shared is given to every task. It is for what is too long for a command line.
	Shared json.RawMessage
	// Deadline, if not 0, is how long a task may take before it is killed.
	Deadline time.Duration
}

// Options say where tasks run.
type Options struct {
	Slurm  bool
	Sbatch []string // further options for sbatch
	Fresh  bool     // reuse no earlier result
}

// A Result is what came of one task.
type Result struct {
	Status int    `json:"status"`
	Stdout string `json:"stdout"`
	// Lost says why the task gave no result, if it gave none.
	Lost     string  `json:"lost"`
	TimedOut bool    `json:"timed_out"` // it was killed at the deadline
	Seconds  float64 `json:"seconds"`
	Reused   bool    `json:"-"` // it comes from an earlier run
}

// Run calls done with the result of each task, in their order and as soon as that order permits.
// When ctx ends, it stops the tasks that have not finished.
func Run(ctx context.Context, batch Batch, options Options, done func(index int, result Result)) error {
	s, err := newSpool(batch, options)
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.folder)
	results := make([]chan Result, len(batch.Tasks))
	var missing []int
	for index := range results {
		results[index] = make(chan Result, 1)
		if result, found := s.reuse(ctx, index, options); found {
			results[index] <- result
		} else {
			missing = append(missing, index)
		}
	}
	if err := s.write(ctx, missing); err != nil {
		return err
	}
	report := func(index int, result Result) { results[index] <- result }
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		if options.Slurm {
			return s.runOnSlurm(running, missing, options.Sbatch, report)
		}
		return s.runHere(running, missing, report)
	})
	group.Go(func() error {
		for index := range results {
			select {
			case result := <-results[index]:
				done(index, result)
			case <-running.Done():
				return running.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

// A spool is the folder through which one run talks to its workers.
type spool struct {
	folder string
	self   string // Assay's executable
	order  order
	batch  Batch
	keys   []string // of the tasks, in the store
}

// The files that every worker reads. Each task has a file of its own, so that no worker reads them all.
const (
	orderFile  = "order.json"
	sharedFile = "shared.json" // absent if the batch shares nothing
)

// An order is what holds for all the tasks of a spool.
type order struct {
	Deadline time.Duration
	Folder   string // to work in
	Store    store  // "" if nothing can be kept
}

type task struct {
	Arguments []string
	Key       string
}

func newSpool(batch Batch, options Options) (*spool, error) {
	s := &spool{order: order{Deadline: batch.Deadline}, batch: batch}
	var err error
	s.self, err = os.Executable()
	if err != nil {
		return nil, err
	}
	s.order.Folder, err = os.Getwd()
	if err != nil {
		return nil, err
	}
	// Without a store, local tasks still run, in the system's temporary folder. Other machines would not see that.
	s.order.Store, err = openStore()
	if err != nil && options.Slurm {
		return nil, err
	}
	s.keys, err = keysOf(batch, s.order.Folder, s.self)
	if err != nil {
		return nil, err
	}
	s.folder, err = os.MkdirTemp(string(s.order.Store), "run-")
	if err != nil {
		return nil, err
	}
	return s, writeJSON(filepath.Join(s.folder, orderFile), s.order)
}

// write leaves in the spool what the workers of some tasks need.
func (s *spool) write(ctx context.Context, indices []int) error {
	for _, index := range indices {
		err := writeJSON(taskPath(s.folder, index), task{s.batch.Tasks[index], s.keys[index]})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	if s.batch.Shared == nil || indices == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(s.folder, sharedFile), s.batch.Shared, 0o600)
}

func writeJSON[T order | task](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func readJSON[T order | task | Result](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

func taskPath(folder string, index int) string {
	return filepath.Join(folder, fmt.Sprint(index, ".task"))
}

func (s *spool) reuse(ctx context.Context, index int, options Options) (Result, bool) {
	if options.Fresh || ctx.Err() != nil {
		return Result{}, false
	}
	return s.order.Store.find(s.keys[index])
}

func resultPath(folder string, index int) string {
	return filepath.Join(folder, fmt.Sprint(index, ".json"))
}

// result returns what the worker of a task has left, if it has finished.
func (s *spool) result(index int) (result Result, found bool) {
	result, err := readJSON[Result](resultPath(s.folder, index))
	return result, err == nil
}

// lost describes a worker that ended without a result, from the first line that it printed.
func lost(cause string, printed []byte) Result {
	line, _, _ := strings.Cut(strings.TrimSpace(string(printed)), "\n")
	if line != "" {
		cause = fmt.Sprintf("%s: %.300s", cause, line)
	}
	return Result{Lost: cause}
}

func (s *spool) runHere(ctx context.Context, indices []int, report func(int, Result)) error {
	jobs := verdict.LimitsOf(ctx).Jobs
	var workers errgroup.Group
	workers.SetLimit(jobs)
	for _, index := range indices {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			worker := tool.Command(ctx, s.self, "worker", s.folder, strconv.Itoa(index))
			worker.Env = append(worker.Environ(), fmt.Sprint("ASSAY_JOBS=", max(1, jobs/len(indices))))
			worker.Cancel = func() error { return worker.Process.Signal(os.Interrupt) } // so that it removes its files
			printed, err := worker.CombinedOutput()
			if ctx.Err() != nil {
				return ctx.Err()
			}
			result, found := s.result(index)
			if !found {
				result = lost(fmt.Sprintf("its process ended abnormally (%v)", err), printed)
			}
			report(index, result)
			return nil
		})
	}
	return workers.Wait()
}
