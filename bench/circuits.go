package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/engines/base/tool"
)

//go:embed circuits/*.sv
var circuitSources embed.FS

// circuitLimit is the wall time that each tool has for a circuit. No answer counts as twice that.
const circuitLimit = 10 * time.Second

// A circuitTask is a design of bench/circuits with some parameters.
type circuitTask struct {
	design, parameters string
	holds              bool
}

func circuitTasks() []circuitTask {
	return []circuitTask{
		{"arbiter", "N=16", true}, {"arbiter", "N=48", true}, {"arbiter", "N=48 BUG=1", false},
		{"fifo", "A=2 W=8", true}, {"fifo", "A=3 W=4", true}, {"fifo", "A=4 W=8 BUG=1", false},
		{"uart", "DIVIDE=4", true}, {"uart", "DIVIDE=16", true}, {"uart", "DIVIDE=16 BUG=2", false},
		{"coherence", "N=6", true}, {"coherence", "N=16", true}, {"coherence", "N=16 BUG=1", false},
	}
}

// benchCircuits gives Assay and ABC the same AIGER files, each with all cores. ABC runs
// "scorr; dc2; pdr" beside "bmc3", and its first answer counts. Assay's time includes the check of its proof.
func benchCircuits(ctx context.Context, b *bench) error {
	yosys, err := tool.Yosys.Find()
	if err != nil {
		return err
	}
	abc := filepath.Join(filepath.Dir(yosys), "yosys-abc")
	var logs float64
	tasks := circuitTasks()
	for _, task := range tasks {
		file, err := task.export(ctx, b)
		if err != nil {
			return err
		}
		ours, err := task.race(ctx, assayAnswer, []string{b.assay, "check", "--json", file})
		if err != nil {
			return err
		}
		script := func(commands string) []string {
			return []string{abc, "-c", fmt.Sprintf("read %q; fold; %s", file, commands)}
		}
		theirs, err := task.race(ctx, abcAnswer, script("scorr; dc2; pdr"), script("bmc3"))
		if err != nil {
			return err
		}
		b.note(task.design+" "+task.parameters, fmt.Sprintf("%s; ABC: %s", raceTime(ours), raceTime(theirs)))
		const floor = 50 * time.Millisecond // below which the start of a process is all that is measured
		logs += math.Log(max(theirs, floor).Seconds() / max(ours, floor).Seconds())
	}
	ratio := math.Exp(logs / float64(len(tasks)))
	b.target("geometric mean", fmt.Sprintf("%.1f times ABC's speed", ratio), "at least 2", ratio >= 2)
	return nil
}

func raceTime(elapsed time.Duration) string {
	if elapsed > circuitLimit {
		return "no answer"
	}
	return fmt.Sprintf("%.2f s", elapsed.Seconds())
}

// export writes the task as an AIGER file, and returns its name.
func (t circuitTask) export(ctx context.Context, b *bench) (string, error) {
	text, err := circuitSources.ReadFile("circuits/" + t.design + ".sv")
	if err != nil {
		return "", err
	}
	source, file := filepath.Join(b.scratch, t.design+".sv"), filepath.Join(b.scratch, t.design+".aig")
	if err := os.WriteFile(source, text, 0o666); err != nil {
		return "", err
	}
	arguments := []string{"check", source, "--export", file}
	for parameter := range strings.FieldsSeq(t.parameters) {
		arguments = append(arguments, "-G", parameter)
	}
	_, err = output(ctx, nil, b.assay, arguments...)
	return file, err
}

// A circuitAnswer reads what a tool printed.
type circuitAnswer func(printed []byte) (holds, answered bool)

func assayAnswer(printed []byte) (holds, answered bool) {
	var result struct{ Verdict string }
	err := json.Unmarshal(printed, &result)
	return result.Verdict == "proved", err == nil && (result.Verdict == "proved" || result.Verdict == "refuted")
}

func abcAnswer(printed []byte) (holds, answered bool) {
	says := func(text string) bool { return bytes.Contains(printed, []byte(text)) }
	fails := says("asserted in frame")
	return !fails, fails || says("Property proved") || says("All outputs solved")
}

// race runs some commands at once, and returns the time of the first answer. A wrong one is an error.
func (t circuitTask) race(ctx context.Context, read circuitAnswer, commands ...[]string) (time.Duration, error) {
	limited, stop := context.WithTimeout(ctx, circuitLimit)
	defer stop()
	start, printed := time.Now(), make(chan []byte)
	for _, command := range commands {
		go func() {
			text, _ := output(limited, nil, command[0], command[1:]...) // A refutation has an exit status of 1.
			printed <- text
		}()
	}
	elapsed, err := 2*circuitLimit, error(nil)
	for range commands {
		holds, answered := read(<-printed)
		if !answered || limited.Err() != nil {
			continue
		}
		elapsed = time.Since(start)
		stop()
		if holds != t.holds {
			err = fmt.Errorf("%s gives the wrong answer on %s with %s", filepath.Base(commands[0][0]), t.design, t.parameters)
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	return elapsed, err
}
