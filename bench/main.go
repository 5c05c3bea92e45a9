// Bench measures Assay against its speed and memory targets:
//
//	go run ./bench [subject...]
//
// A target is a ratio to a peer or to a smaller input, measured in the same run,
// so that it means the same on any machine. Each subject has a file and a line
// in subjects. The exit status is 1 if a target is missed or a subject fails.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type subject struct {
	name string
	run  func(context.Context, *bench) error
}

func subjects() []subject {
	return []subject{
		{"kernel", benchKernel},
		{"filter", benchFilter},
		{"validate", benchValidate},
		{"uclid", benchUCLID},
		{"bugfix", benchBugfix},
		{"checker", benchChecker},
		{"circuits", benchCircuits},
		{"sby", benchSBY},
		{"vcd", benchVCD},
		{"processors", benchProcessors},
		{"abstraction", benchAbstraction},
		{"inference", benchInference},
		{"endurance", benchEndurance},
	}
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(wanted []string) error {
	var names []string
	for _, subject := range subjects() {
		names = append(names, subject.name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no subject %q; want any of %s", name, strings.Join(names, ", "))
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "assay-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	assay := filepath.Join(scratch, "assay")
	if _, err := output(ctx, []string{"CGO_ENABLED=0"}, "go", "build", "-o", assay, "assay"); err != nil {
		return err
	}

	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	var short []string
	for _, subject := range subjects() {
		if len(wanted) > 0 && !slices.Contains(wanted, subject.name) {
			continue
		}
		fmt.Printf("\n%s\n", subject.name)
		b := &bench{assay: assay, scratch: filepath.Join(scratch, subject.name+".d")}
		if err := os.Mkdir(b.scratch, 0o777); err != nil {
			return err
		}
		err := subject.run(ctx, b)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			fmt.Printf("  FAILED: %v\n", err)
		}
		if err != nil || b.missed {
			short = append(short, subject.name)
		}
	}
	if len(short) > 0 {
		return fmt.Errorf("short of a target: %s", strings.Join(short, ", "))
	}
	return nil
}
