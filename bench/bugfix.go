package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"assay/engines/base/verdict"
	"assay/engines/bugfix"
	"assay/engines/rtl"
)

// peerLimit stops a model checker. It then counts as this long, which understates the ratio.
const peerLimit = 30 * time.Second

// scrubbedQueue is a write-back queue that a lookup must find every line in. After 200 lines have
// passed through, its entries are scrubbed one by one, each leaving the CAM for a cycle. A bypass
// mends that, but not while the queue is also being drained.
const scrubbedQueue = `module queue #(parameter BITS = %d, PERIOD = 200) (
    input clk, push, pop, input [15:0] line, wanted, input [BITS-1:0] slot, output reg fetch);
  localparam N = 1 << BITS;
  reg [15:0] lines [0:N-1];
  reg [N-1:0] valid = 0;
  reg [BITS-1:0] head = 0, tail = 0, scrubbed = 0;
  reg [7:0] traffic = 0;
  reg hit = 0, found;
  initial fetch = 0;
  wire scrubbing = traffic == PERIOD;
  wire held = valid[slot] && lines[slot] == wanted;
  integer i;
  always @* begin
    found = 0;
    for (i = 0; i < N; i = i + 1)
      if (!(scrubbing && scrubbed == i)) found = found | (valid[i] && lines[i] == wanted);
    if (scrubbing && !pop) found = found | (valid[scrubbed] && lines[scrubbed] == wanted);
  end
  always @(posedge clk) begin
    hit <= found;
    fetch <= !hit;
    if (pop && valid[head]) begin valid[head] <= 0; head <= head + 1; end
    if (scrubbing) begin
      scrubbed <= scrubbed + 1;
      if (&scrubbed) traffic <= 0;
    end else if (push && !valid[tail]) begin
      lines[tail] <= line; valid[tail] <= 1; tail <= tail + 1; traffic <= traffic + 1;
    end
  end
` + "`ifdef FORMAL" + `
  reg [1:0] waiting = 0;
  always @(posedge clk) waiting <= {waiting[0], held};
  always @* assert (!(waiting[1] && fetch));
` + "`endif" + `
endmodule
`

// queueBench streams lines through the queue, and looks one up all through the scrub, with no draining.
const queueBench = `module test;
  localparam BITS = %d;
  reg clk = 0, push = 1, pop = 1;
  reg [15:0] line = 0, wanted = 199;
  reg [BITS-1:0] slot = 199;
  queue dut (.clk(clk), .push(push), .pop(pop), .line(line), .wanted(wanted), .slot(slot), .fetch());
  initial begin
    repeat (210 + (1 << BITS)) begin
      #5 clk = 1;
      #5 clk = 0;
      line = line + 1;
      if (line == 200) {push, pop} = 0;
    end
    $finish;
  end
endmodule
`

// benchBugfix times finding that the fix is incomplete: Assay from its passing test, and the peers from reset.
func benchBugfix(ctx context.Context, b *bench) error {
	for _, bits := range []int{2, 4} {
		design, test := filepath.Join(b.scratch, "queue.v"), filepath.Join(b.scratch, "test.v")
		if err := errors.Join(os.WriteFile(design, fmt.Appendf(nil, scrubbedQueue, bits), 0o600),
			os.WriteFile(test, fmt.Appendf(nil, queueBench, bits), 0o600)); err != nil {
			return err
		}
		request := bugfix.Request{Sources: rtl.Sources{Files: []string{design}}, Property: "held |-> ##2 !fetch",
			Test: bugfix.Test{Bench: &rtl.Bench{Files: []string{test}}}}
		var times []time.Duration
		var result *bugfix.Result
		for range 3 {
			var err error
			start := time.Now()
			result, err = bugfix.Classify(ctx, request)
			if err != nil {
				return err
			}
			times = append(times, time.Since(start))
		}
		if result.Verdict != verdict.Refuted || result.Method == bugfix.ByTest || result.Counterexample.Unconfirmed != "" {
			return fmt.Errorf("expected a confirmed counterexample to a fix that passes its test: %s", result.Summary)
		}
		ours := median(times)
		b.note(fmt.Sprintf("queue of %d lines", 1<<bits),
			fmt.Sprintf("%.2f s with both simulations; fails in cycle %d", ours.Seconds(), result.Counterexample.Match.End))
		if err := benchCheckers(ctx, b, ours); err != nil {
			return err
		}
	}
	return nil
}

func benchCheckers(ctx context.Context, b *bench, ours time.Duration) error {
	yosys, path, err := findYosys()
	if err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(b.scratch, name) }
	if _, err := output(ctx, nil, yosys, "-q", "-p",
		fmt.Sprintf(`read_verilog -formal "%s"; prep -top queue; memory_map; async2sync; opt -fast; dffunmap; write_smt2 "%s"; `+
			`delete -output; techmap; opt -fast; setundef -zero; dffunmap; aigmap; opt_clean; write_aiger -zinit "%s"`, in("queue.v"), in("queue.smt2"), in("queue.aig"))); err != nil {
		return err
	}
	folder := filepath.Dir(yosys)
	abc := func(command string) []string {
		return []string{"-c", fmt.Sprintf(`read "%s"; fold; strash; %s`, in("queue.aig"), command)}
	}
	for i, peer := range []struct {
		name, program, success string
		arguments              []string
	}{
		{"yosys-smtbmc with Z3", "yosys-smtbmc", "Assert failed",
			[]string{"-s", "z3", "--unroll", "--noprogress", "-t", "260", in("queue.smt2")}},
		{"ABC bmc3", "yosys-abc", "was asserted in frame", abc("bmc3 -F 260")},
		{"ABC pdr", "yosys-abc", "was asserted in frame", abc("pdr")},
	} {
		limited, cancel := context.WithTimeout(ctx, peerLimit)
		start := time.Now()
		printed, err := output(limited, []string{path}, filepath.Join(folder, peer.program), peer.arguments...)
		took, over := time.Since(start), ""
		if limited.Err() != nil {
			over = "over "
		}
		cancel()
		_, exited := errors.AsType[*exec.ExitError](err)
		if over == "" && (err != nil && !exited || !strings.Contains(string(printed), peer.success)) {
			return errors.Join(fmt.Errorf("%s did not find the bug: %.500s", peer.name, printed), err)
		}
		ratio := took.Seconds() / ours.Seconds()
		figures := fmt.Sprintf("%s%.2f s, %[1]s%.1[3]f times as long", over, took.Seconds(), ratio)
		if i == 0 {
			b.target("  "+peer.name, figures, "at least 20", ratio >= 20)
		} else {
			b.note("  "+peer.name, figures)
		}
	}
	return ctx.Err()
}
