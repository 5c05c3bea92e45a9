package testbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"assay/engines/base/source"
	"assay/engines/rtl/bitvec"
	"assay/engines/rtl/graph"
	"assay/engines/rtl/replay"
)

const (
	maxProbedWords = 64      // of one memory
	cycleMark      = "cycle" // opens the values of a cycle in the bench's record
	keptMark       = "kept"  // names a register that the simulator had initialised, though the model had not
)

// A Trial is a run of the model to compare with a simulator's.
type Trial struct {
	Run  *replay.Run
	Cone *graph.Cone
	// Synthesis says that the model has synthesis's reading by the user's choice, so that disclosures explain differences too.
	Synthesis bool
	// Witness says that the run is a counterexample. It is then contradicted also if
	// it needs a start value where the simulator has an initial one. A proof is not.
	Witness bool
}

// A Comparison says how far a simulator agrees with the model.
type Comparison struct {
	Simulator Simulator `json:"simulator"`
	Cycles    int       `json:"cycles"`
	Signals   int       `json:"signals"` // that had a value to compare, and no excuse
	// Excused counts the signals that differ for a known reason: a hazard that was accepted, $past, or a branch on an X.
	Excused  int       `json:"excused,omitempty"`
	Mismatch *Mismatch `json:"mismatch,omitempty"`
}

// A Mismatch is the first signal that differs for no known reason.
type Mismatch struct {
	Signal    string          `json:"signal"`
	Position  source.Position `json:"position"`
	Cycle     int             `json:"cycle"`
	Simulated string          `json:"simulated"`
	Modelled  string          `json:"modelled"`
}

// Text returns the mismatch as a phrase.
func (m *Mismatch) Text(simulator Simulator) string {
	return fmt.Sprintf("%s gives %s = %s in cycle %d, where Assay's model gives %s (%s)",
		simulator, m.Signal, m.Simulated, m.Cycle, m.Modelled, m.Position)
}

// A probe is a signal, or a word of a memory, that the bench records in every cycle.
type probe struct {
	signal   *graph.Signal
	name     string
	word     bool
	address  uint64
	compared bool
	excused  bool
}

// Compare runs a trial in a simulator, and compares the signals of its cone in every cycle,
// wherever both have a 0 or a 1. Its error says why the simulator could not run it.
func (p *Project) Compare(ctx context.Context, simulator Simulator, trial Trial) (*Comparison, error) {
	probes, err := trial.probes(ctx)
	if err != nil {
		return nil, err
	}
	path := p.path("record")
	if _, err := p.runBench(ctx, simulator, trial.bench(p.Parameters, probes, path), true); err != nil {
		return nil, err
	}
	record, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	j := &judge{Trial: trial, probes: probes, unsure: map[graph.Node]bool{}}
	for i, signal := range trial.Cone.Graph.Signals {
		if signal.MisreadByIcarus && simulator == Icarus && signal.Node != graph.None {
			j.doubt(&trial.Cone.Graph.Signals[i])
		}
	}
	comparison := j.read(string(record))
	comparison.Simulator = simulator
	if comparison.Signals == 0 && comparison.Excused == 0 {
		return nil, errors.New("the cone has no signal with a value that could be compared")
	}
	return comparison, nil
}

// probes returns the signals that the cone assigns or holds, those furthest upstream first.
func (t Trial) probes(ctx context.Context) ([]*probe, error) {
	g := t.Cone.Graph
	inCone := make([]bool, len(g.Signals))
	var reads, addresses []graph.Node
	for _, n := range t.Cone.Nodes {
		switch d := g.At(n); {
		case d.Op == graph.Assign:
			inCone[d.Index] = true
		case d.Op == graph.State && !g.Registers[d.Index].Past:
			inCone[g.Registers[d.Index].Signal] = true
		case d.Op == graph.Read && g.Timing == graph.Steps: // the state holds a word a step after it is written
		case d.Op == graph.Read && len(g.Memory(d.Arguments[0]).Resetting) == 0:
			// A simulator shows a reset word earlier than the state holds it.
			reads, addresses = append(reads, n), append(addresses, d.Arguments[1])
		}
	}
	var probes []*probe
	for i := range g.Signals {
		if signal := &g.Signals[i]; inCone[i] && nameable(signal) && g.Memory(signal.Node) == nil {
			probes = append(probes, &probe{signal: signal, name: signal.Name})
		}
	}
	read := map[*graph.Register][]uint64{}
	err := t.Run.Scan(ctx, addresses, func(_ int, values []bitvec.Value) bool {
		for i, value := range values {
			memory, address := g.Memory(g.At(reads[i]).Arguments[0]), value.Uint64()
			signal, words := &g.Signals[memory.Signal], read[memory]
			if nameable(signal) && address < uint64(memory.Words) && len(words) < maxProbedWords && !slices.Contains(words, address) {
				read[memory] = append(words, address)
				probes = append(probes, &probe{signal: signal, name: signal.Word(address), word: true, address: address})
			}
		}
		return true
	})
	slices.SortStableFunc(probes, func(a, b *probe) int { return cmp.Compare(a.signal.Node, b.signal.Node) })
	return probes, err
}

// bench returns a bench that writes to a file, for each cycle, a line with the number and the bits of each probe.
func (t Trial) bench(parameters map[string]string, probes []*probe, path string) string {
	w := &writer{run: t.Run, g: t.Run.Graph, cone: t.Cone, sampling: true}
	w.declarations(parameters)
	w.line("  integer assay_file;\n  task assay_sample;\n    begin\n      $fdisplay(assay_file, %q);", cycleMark)
	for i, p := range probes {
		reference := w.inside(p.name)
		if !p.word {
			reference = vector(reference, p.signal)
		}
		w.line(`      $fdisplay(assay_file, "%d %%b", %s);`, i, reference)
	}
	w.line("    end\n  endtask\n  initial begin\n    assay_file = $fopen(%q, \"w\");", path)
	w.drive(func(int) { w.line("    #40 assay_sample;\n    assay_edge;") })
	w.line("    $fclose(assay_file);")
	return w.String() + ending
}

// A judge compares a simulator's record with the run.
type judge struct {
	Trial
	probes []*probe
	// unsure holds the nodes past which the two may differ with neither being wrong. A simulator
	// branches on an X by rules of its own, and has an X in some places where the model has a value.
	unsure map[graph.Node]bool
}

func (j *judge) read(record string) *Comparison {
	blocks := strings.Split(record, cycleMark+"\n")
	for line := range strings.Lines(blocks[0]) {
		number, _ := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, keptMark)))
		j.unsure[graph.Node(number)] = !j.Witness
	}
	tests := slices.DeleteFunc(slices.Clone(j.Cone.Nodes), func(n graph.Node) bool { return j.Cone.Graph.At(n).Op != graph.Test })
	comparison := &Comparison{}
	for cycle, block := range blocks[1:min(len(blocks), j.Run.Len()+1)] {
		for _, n := range tests {
			if !j.Run.Value(n, cycle).Known() {
				j.unsure[n] = true
			}
		}
		comparison.Cycles++
		comparison.Mismatch = j.compareCycle(cycle, block)
		if comparison.Mismatch != nil {
			break
		}
	}
	for _, p := range j.probes {
		if p.excused {
			comparison.Excused++
		} else if p.compared {
			comparison.Signals++
		}
	}
	return comparison
}

func (j *judge) compareCycle(cycle int, block string) *Mismatch {
	var differing []*probe
	var mismatches []*Mismatch
	for line := range strings.Lines(block) {
		number, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		index, err := strconv.Atoi(number)
		if err != nil || index < 0 || index >= len(j.probes) || j.probes[index].excused {
			continue
		}
		p := j.probes[index]
		modelled := j.value(p, cycle)
		simulated := bitvec.Parse([]byte(digits), len(digits))
		if simulated.Width() == modelled.Width() {
			p.compared = p.compared || simulated.Mask().Or(modelled.Mask()).Not().True()
			if simulated.Mask().And(modelled.Mask().Not()).True() {
				j.doubt(p.signal)
			}
			if !simulated.Conflicts(modelled) {
				continue
			}
		}
		p.compared, differing = true, append(differing, p)
		mismatches = append(mismatches, &Mismatch{p.name, p.signal.Position, cycle, simulated.String(), modelled.String()})
	}
	for i, p := range differing {
		p.excused = j.explained(p.signal)
		if !p.excused {
			return mismatches[i]
		}
	}
	return nil
}

func (j *judge) value(p *probe, cycle int) bitvec.Value {
	if p.word {
		return j.Run.Word(p.signal.Node, p.address, cycle)
	}
	return j.Run.Value(p.signal.Node, cycle)
}

// doubt marks as unsure a signal and the assignments that give it its parts, since a reader may take a part directly.
func (j *judge) doubt(signal *graph.Signal) {
	g := j.Cone.Graph
	for stack := []graph.Node{signal.Node}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !j.unsure[n] && g.At(n).Op == graph.Concat {
			stack = append(stack, g.At(n).Args()...)
		}
		j.unsure[n] = true
	}
}

// explained reports whether a signal depends on something that the simulator is known to treat in another way.
func (j *judge) explained(signal *graph.Signal) bool {
	g := j.Cone.Graph
	cone, err := g.Cone(j.Cone.Clock, signal.Node)
	if err != nil { // in bits that lie outside the trial's cone
		return true
	}
	if len(cone.Hazards) > 0 || j.Synthesis && len(cone.Disclosures) > 0 {
		return true
	}
	return slices.ContainsFunc(cone.Nodes, func(n graph.Node) bool {
		d := g.At(n)
		isPast := d.Op == graph.State && g.Registers[d.Index].Past && !g.Registers[d.Index].Internal
		standsIn := isPast || d.Op == graph.Input && g.Signals[d.Index].Pulse
		return standsIn || j.unsure[n]
	})
}
