package limits

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"assay/bench/workload"
	"assay/engines/base/verdict"
	"assay/engines/solver/solvertest"
)

var (
	interruptAfter = flag.Duration("interrupt", 100*time.Millisecond, "how long each check runs")
	mixedCells     = flag.Int("cells", 1500, "how many mixed cells run")
)

type process struct {
	id, parent, group int
	name, state       string
}

// A family follows the programs that this one starts. Each leads a process group, which holds its descendants.
type family struct{ groups []int }

// members returns those that run, and children that were not waited for.
func (f *family) members() (found []process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		data, _ := os.ReadFile(path) // it may have just ended
		text := string(data)
		opener, closer := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
		if opener < 0 || closer < opener {
			continue
		}
		p := process{name: text[opener+1 : closer]}
		if _, err := fmt.Sscan(text[:opener]+text[closer+1:], &p.id, &p.state, &p.parent, &p.group); err != nil {
			continue
		}
		if p.parent == os.Getpid() {
			found, f.groups = append(found, p), append(f.groups, p.id)
		} else if p.state != "Z" && slices.Contains(f.groups, p.group) {
			found = append(found, p)
		}
	}
	return found
}

// await returns the first member with the name, or nil if ctx ends before there is one.
func (f *family) await(ctx context.Context, name string) *process {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		for _, member := range f.members() {
			if member.name == name && member.state != "Z" {
				return &member
			}
		}
	}
	return nil
}

func newNotebook(t *testing.T) *workload.Notebook {
	notebook, err := workload.NewNotebook(guarded(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return notebook
}

// wantAtRest checks that nothing is left of the last cell, and that the variables from before it serve.
func wantAtRest(t *testing.T, notebook *workload.Notebook, programs *family, goroutines int) {
	t.Helper()
	deadline := time.Now().Add(patience / 10) // a killed process needs a turn on the processor to end
	for len(programs.members()) > 0 || runtime.NumGoroutine() > goroutines {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<14)
			t.Fatalf("left behind: %v\n%s", programs.members(), stacks[:runtime.Stack(stacks, true)])
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err := notebook.Run(guarded(t), `expect(counter.bmc(1), "bounded")`); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptEndsEachCheckAndLeavesNothing(t *testing.T) {
	notebook, temporary := newNotebook(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, check := range workload.LongChecks() {
		if check.Program == "cvc5" && !slices.Contains(solvertest.Outside(), check.Program) {
			continue // make test-solvers runs it
		}
		t.Run(check.Expression, func(t *testing.T) {
			ctx, programs, goroutines := guarded(t), &family{}, runtime.NumGoroutine()
			delay, err := notebook.Interrupt(ctx, check.Expression, func(ctx context.Context) {
				if check.Program != "" && programs.await(ctx, check.Program) == nil {
					t.Errorf("%s never ran", check.Program)
				}
				time.Sleep(*interruptAfter)
				programs.members()
			})
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("stopped after %v", delay.Round(time.Millisecond))
			wantAtRest(t, notebook, programs, goroutines)
			if files, _ := os.ReadDir(temporary); len(files) > 0 {
				t.Errorf("left behind: %v", files)
			}
		})
	}
}

func TestAKilledSolverCostsOneCell(t *testing.T) {
	notebook := newNotebook(t)
	for _, name := range solvertest.Outside() {
		t.Run(name, func(t *testing.T) {
			ctx, programs, goroutines := guarded(t), &family{}, runtime.NumGoroutine()
			killing, stop := context.WithCancel(ctx)
			stopped := make(chan struct{})
			go func() {
				defer close(stopped)
				for victim := programs.await(killing, name); victim != nil; victim = programs.await(killing, name) {
					time.Sleep(*interruptAfter)
					if slices.ContainsFunc(programs.members(), func(p process) bool { return p.id == victim.id }) {
						_ = syscall.Kill(victim.id, syscall.SIGKILL) // it may have just ended
					}
				}
			}()
			err := notebook.Run(ctx, fmt.Sprintf("r = factoring.bmc(1, solver=%q)\nexpect(r, 'unknown')\nexpect('killed' in r.json())", name))
			stop()
			<-stopped
			if err != nil {
				t.Error(err)
			}
			if err := notebook.Run(ctx, fmt.Sprintf("expect(counter.induction(solver=%q), 'proved')", name)); err != nil {
				t.Error(err)
			}
			wantAtRest(t, notebook, programs, goroutines)
		})
	}
}

func TestMixedCellsKeepLittle(t *testing.T) {
	const mostPerCell = 200 // bytes
	notebook, goroutines := newNotebook(t), runtime.NumGoroutine()
	var heap [5]int64
	for index := range heap {
		if err := notebook.Mix(guarded(t), *mixedCells/len(heap)); err != nil {
			t.Fatal(err)
		}
		heap[index] = workload.LiveHeap()
	}
	t.Logf("live heap: %d", heap)
	if perCell := (heap[4] - heap[1]) / int64(*mixedCells*3/5); perCell > mostPerCell {
		t.Errorf("each cell keeps %d bytes: %d", perCell, heap)
	}
	wantAtRest(t, notebook, &family{}, goroutines)
}

func TestAModelDoesNotGrowWithItsChecks(t *testing.T) {
	notebook := newNotebook(t)
	heapAfter := func(code string) int64 {
		if err := notebook.Run(guarded(t), code); err != nil {
			t.Fatal(err)
		}
		return workload.LiveHeap()
	}
	before := heapAfter(`first = counter.bmc(100, properties="total < 2")`)
	after := heapAfter("for _ in range(30):\n    counter.symbolic(steps=100)\n" + `expect(first.trace.eval("total + 1", -1), 4)`)
	if after > before+1<<19 {
		t.Errorf("the heap grew from %d to %d bytes", before, after)
	}
	runtime.KeepAlive(notebook)
}

func TestSlangKeepsToTheMemoryLimit(t *testing.T) {
	text := "`define A0 a\n"
	for level := range 40 {
		text += fmt.Sprintf("`define A%d (`A%[2]d ^ `A%[2]d)\n", level+1, level)
	}
	path := write(t, filepath.Join(t.TempDir(), "design.v"), text+"module m (input a); wire z = `A40; endmodule")
	ctx := verdict.WithLimits(guarded(t), verdict.Limits{Jobs: 1, Memory: 64 << 20})
	if err := readerOf("design.v").Read(ctx, path); err == nil || !strings.Contains(err.Error(), "ASSAY_MEMORY") {
		t.Errorf("got %v; want advice on the limit", err)
	}
}
