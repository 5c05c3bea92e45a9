package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/engines/base/tool"
	"assay/engines/sby"
)

//go:embed sby/*.sv
var sbySources embed.FS

// sbyLimit is when the peer is stopped. That time then counts as its own.
const sbyLimit = 10 * time.Second

// An sbyTask is a question about a design of bench/sby. With bug, its parameter BUG is set, and the task must fail.
type sbyTask struct {
	design string
	mode   sby.Mode
	depth  int
	bug    bool
}

func sbyTasks() []sbyTask {
	return []sbyTask{
		{"ring", sby.Prove, 4, false}, {"ring", sby.Cover, 20, false}, {"ring", sby.BMC, 20, true},
		{"skid", sby.Prove, 4, false}, {"skid", sby.Cover, 20, false}, {"skid", sby.BMC, 20, true},
		{"turns", sby.Prove, 10, false}, {"turns", sby.Cover, 20, false}, {"ram", sby.BMC, 10, false},
	}
}

// benchSBY runs .sby files in Assay, and their scripts in Yosys and yosys-smtbmc with Z3, as SymbiYosys would.
func benchSBY(ctx context.Context, b *bench) error {
	var logs float64
	tasks := sbyTasks()
	for _, task := range tasks {
		file, script, err := task.write(b.scratch)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s, %s", task.design, task.mode)
		ours, err := medianTime(func() error {
			_, err := output(ctx, nil, b.assay, "check", "--json", file) // the file's expect sets the exit status
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		theirs, err := medianTime(func() error {
			limited, cancel := context.WithTimeout(ctx, sbyLimit)
			defer cancel()
			if err := task.runInYosys(limited, b.scratch, script); limited.Err() == nil {
				return err
			}
			return ctx.Err()
		})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		b.note(name, fmt.Sprintf("%.2f s; Yosys with Z3: %.2f s", ours.Seconds(), theirs.Seconds()))
		logs += math.Log(theirs.Seconds() / ours.Seconds())
	}
	ratio := math.Exp(logs / float64(len(tasks)))
	b.target("geometric mean", fmt.Sprintf("%.1f times as fast", ratio), "at least 3", ratio >= 3)
	return nil
}

func medianTime(run func() error) (time.Duration, error) {
	var times []time.Duration
	for range 3 {
		start := time.Now()
		if err := run(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return median(times), nil
}

// write puts the task's design and its .sby file into a folder. It returns that file and the commands of its script.
func (t sbyTask) write(folder string) (file string, script []string, err error) {
	text, err := sbySources.ReadFile("sby/" + t.design + ".sv")
	if err != nil {
		return "", nil, err
	}
	source, file := filepath.Join(folder, t.design+".sv"), filepath.Join(folder, "task.sby")
	script = []string{fmt.Sprintf("read_verilog -sv -formal %q", source)}
	expected := sby.Pass
	if t.bug {
		script, expected = append(script, "chparam -set BUG 1 "+t.design), sby.Fail
	}
	script = append(script, "prep -top "+t.design)
	task := fmt.Sprintf("[options]\nmode %s\ndepth %d\nexpect %s\n[script]\n%s\n", t.mode, t.depth, expected, strings.Join(script, "\n"))
	return file, script, errors.Join(os.WriteFile(source, text, 0o666), os.WriteFile(file, []byte(task), 0o666))
}

// runInYosys has Yosys prepare the model in SymbiYosys's three runs, and then checks it. A wrong answer is an error.
func (t sbyTask) runInYosys(ctx context.Context, folder string, script []string) error {
	yosys, path, err := findYosys()
	if err != nil {
		return err
	}
	in := func(name string) string { return strconv.Quote(filepath.Join(folder, name)) }
	unwanted, checks := "-cover", [][]string{nil}
	switch t.mode {
	case sby.Cover:
		unwanted, checks = "-assert", [][]string{{"-c"}}
	case sby.Prove: // the base case and the step run side by side
		checks = [][]string{nil, {"-i"}}
	default:
	}
	for _, commands := range []string{
		strings.Join(script, "; ") + "; write_rtlil " + in("design.il"),
		"read_rtlil " + in("design.il") + "; memory_nordff; async2sync; chformal -assume -early; opt_clean; " +
			"formalff -setundef -clk2ff -ff2anyinit -hierarchy; chformal -remove " + unwanted + "; opt_clean; check; " +
			"setundef -undriven -anyseq; opt -fast; rename -witness; opt_clean; write_rtlil " + in("prepared.il"),
		"read_rtlil " + in("prepared.il") + "; formalff -assume; dffunmap; write_smt2 -wires " + in("design.smt2"),
	} {
		if _, err := output(ctx, nil, yosys, "-q", "-p", commands); err != nil {
			return err
		}
	}
	status := "Status: PASSED"
	if t.bug {
		status = "Status: FAILED"
	}
	model := filepath.Join(folder, "design.smt2")
	var running errgroup.Group
	for _, options := range checks {
		running.Go(func() error {
			options = append(options, "-s", "z3", "--presat", "--noprogress", "-t", strconv.Itoa(t.depth), model)
			printed, err := output(ctx, []string{path}, filepath.Join(filepath.Dir(yosys), "yosys-smtbmc"), options...)
			if !bytes.Contains(printed, []byte(status)) {
				return errors.Join(fmt.Errorf("yosys-smtbmc does not say %q: %.500s", status, printed), err)
			}
			return nil
		})
	}
	return running.Wait()
}

// findYosys returns that program, and the setting of PATH with which yosys-smtbmc finds Z3.
func findYosys() (yosys, path string, err error) {
	yosys, err = tool.Yosys.Find()
	if err != nil {
		return "", "", err
	}
	z3, err := tool.Z3.Find()
	folders := []string{filepath.Dir(z3), filepath.Dir(yosys), os.Getenv("PATH")}
	return yosys, "PATH=" + strings.Join(folders, string(os.PathListSeparator)), err
}
