package main

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"assay/engines/base/tool"
	"assay/notebooks"
)

//go:embed checker
var checkerSources embed.FS

// benchChecker measures whether the model checker's cost follows the job.
func benchChecker(ctx context.Context, b *bench) error {
	if err := os.CopyFS(b.scratch, checkerSources); err != nil {
		return err
	}
	runs := map[string]cost{}
	for _, job := range []struct {
		name, want string
		arguments  []string
	}{
		{"shallow", "bounded", []string{"counter.ucl", "--bmc", "2000"}},
		{"deep", "bounded", []string{"counter.ucl", "--bmc", "8000"}},
		{"failing", "refuted", []string{"failing.sv"}},
		{"cleared", "proved", []string{"cleared.sv"}},
		{"narrow", "proved", []string{"pipeline.sv", "-G", "W=64"}},
		{"wide", "proved", []string{"pipeline.sv", "-G", "W=256"}},
	} {
		measured, err := costOf(ctx, b, job.want, job.arguments)
		if err != nil {
			return err
		}
		runs[job.name] = measured
	}
	growth := runs["deep"].time.Seconds() / runs["shallow"].time.Seconds()
	b.target("BMC, four times as deep", fmt.Sprintf("%.1f times as long; %v", growth, runs["deep"]), "under 6", growth < 6)
	b.target("1,000 failing assertions", runs["failing"].String(), "under 400 MB", runs["failing"].megabytes < 400)
	b.target("65,536 words cleared by a loop", runs["cleared"].String(), "under 5 s", runs["cleared"].time < 5*time.Second)
	b.target("pipeline with a 64-bit multiplier", runs["narrow"].String(), "under 2 s", runs["narrow"].time < 2*time.Second)
	b.target("the same at 256 bits", runs["wide"].String(), "under 2 s", runs["wide"].time < 2*time.Second)
	return benchFlushing(ctx, b)
}

// benchFlushing times the proof of the course's RISC-V pipeline, and the refutation of one that forwards the wrong result.
func benchFlushing(ctx context.Context, b *bench) error {
	course := filepath.Join(b.scratch, "flushing")
	if err := os.CopyFS(course, notebooks.Course); err != nil {
		return err
	}
	const target = time.Minute
	for _, row := range []struct{ name, change, want string }{
		{"RISC-V pipeline against its ISA", "", "proved"},
		{"the same without one forwarding path", `.replace("w_writes && w_rd == e_rs2 ? w_value : ", "")`, "refuted"},
	} {
		script := filepath.Join(course, "flushing.star")
		text := fmt.Sprintf("cpu = rtl.load(%q)%s\nexpect(cpu.corresponds(rtl.load(%q), flush='flush', reset='rst'), %q)\n",
			filepath.Join(course, "rtl", "riscv_pipeline.sv"), row.change, filepath.Join(course, "rtl", "riscv_isa.sv"), row.want)
		if err := os.WriteFile(script, []byte(text), 0o600); err != nil {
			return err
		}
		start := time.Now()
		if _, err := output(ctx, nil, b.assay, "run", script); err != nil {
			return err
		}
		elapsed := time.Since(start)
		b.target(row.name, fmt.Sprintf("%s in %.1f s", row.want, elapsed.Seconds()), "under 60 s", elapsed < target)
	}
	return nil
}

// A cost is the wall time and the peak resident memory of a process.
type cost struct {
	time      time.Duration
	megabytes int64
}

func (c cost) String() string { return fmt.Sprintf("%.2f s in %d MB", c.time.Seconds(), c.megabytes) }

// costOf runs assay check, and requires a verdict. A refutation must fit into ASSAY_MEMORY=400M.
func costOf(ctx context.Context, b *bench, want string, arguments []string) (cost, error) {
	command := tool.Command(ctx, b.assay, append([]string{"check"}, arguments...)...)
	command.Dir = filepath.Join(b.scratch, "checker")
	if want == "refuted" {
		command.Env = append(command.Environ(), "ASSAY_MEMORY=400M")
	}
	start := time.Now()
	printed, _ := command.Output() // A refutation has an exit status of 1.
	elapsed := time.Since(start)
	if !bytes.Contains(append([]byte("\n"), printed...), []byte("\n"+want+": ")) {
		return cost{}, fmt.Errorf("assay check %v is not %s:\n%s", arguments, want, printed)
	}
	return cost{elapsed, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}, nil
}
