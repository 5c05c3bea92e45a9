package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"assay/engines/base/tool"
	"assay/notebooks"
)

//go:embed horn
var hornClauses embed.FS

// spacerLimit stops Spacer. It then counts as this long, which understates the ratio.
const spacerLimit = 30 * time.Second

// A mining is a model that is proved with no predicates and no helper invariants.
type mining struct {
	name, main string
	files      []string
	target     time.Duration
	// horn is the same problem for Spacer, if there is one. Replacing right by wrong in it gives a bug.
	horn, right, wrong string
}

func minings() []mining {
	return []mining{
		{"German", "main", []string{"german.ucl"}, time.Second, "german.smt2", "(= sharer nobody)", ""},
		{"base processor", "base", []string{"ooo/1_core.ucl", "ooo/2_base.ucl"}, 5 * time.Second, "processor.smt2",
			"(= (select tag r) head)", "true"},
		{name: "bakery", main: "main", files: []string{"bakery.ucl"}, target: time.Minute},
	}
}

func benchAbstraction(ctx context.Context, b *bench) error {
	if err := os.CopyFS(b.scratch, notebooks.Course); err != nil {
		return err
	}
	for _, m := range minings() {
		took, invariants, err := m.prove(ctx, b)
		if err != nil {
			return err
		}
		b.target(m.name+", no hints", fmt.Sprintf("%.2f s, %d invariants", took.Seconds(), invariants), "under "+m.target.String(),
			took < m.target)
		if m.horn == "" {
			continue
		}
		answer, spacer, err := m.spacer(ctx, b)
		if err != nil {
			return err
		}
		ratio := spacer.Seconds() / took.Seconds()
		b.target(m.name+", Spacer", fmt.Sprintf("%s after %.1f s, ratio %.0f", answer, spacer.Seconds(), ratio), "at least 5", ratio >= 5)
	}
	return nil
}

func (m mining) prove(ctx context.Context, b *bench) (took time.Duration, invariants int, err error) {
	arguments := []string{"check", "--prove", "--mine", "--json", "-m", m.main}
	for _, file := range m.files {
		arguments = append(arguments, filepath.Join(b.scratch, "models", file))
	}
	var times []time.Duration
	for range 3 {
		start := time.Now()
		printed, err := output(ctx, nil, b.assay, arguments...)
		times = append(times, time.Since(start))
		if err != nil {
			return 0, 0, err
		}
		var result struct {
			Verdict, Method string
			Invariants      []json.RawMessage
		}
		if err := json.Unmarshal(printed, &result); err != nil || result.Verdict != "proved" || result.Method != "mined predicates" {
			return 0, 0, fmt.Errorf("%s is not proved from mined predicates: %.200s", m.name, printed)
		}
		invariants = len(result.Invariants)
	}
	return median(times), invariants, nil
}

// spacer runs Z3's Spacer with quantified lemmas. First it has Z3's bounded
// engine find a seeded bug in the clauses, to show that they can do something.
func (m mining) spacer(ctx context.Context, b *bench) (answer string, took time.Duration, err error) {
	clauses, err := hornClauses.ReadFile("horn/" + m.horn)
	if err != nil {
		return "", 0, err
	}
	answer, err = solveHorn(ctx, b, strings.Replace(string(clauses), m.right, m.wrong, 1), "fp.engine=bmc")
	if err != nil {
		return "", 0, err
	} else if answer != "unsat" {
		return "", 0, fmt.Errorf("with a bug in %s, Z3's bounded engine answers %s", m.horn, answer)
	}
	start := time.Now()
	answer, err = solveHorn(ctx, b, string(clauses), "fp.engine=spacer",
		"fp.spacer.q3=true", "fp.spacer.q3.use_qgen=true", "fp.spacer.q3.instantiate=true", "fp.spacer.ground_pobs=false",
		"fp.spacer.mbqi=false")
	switch {
	case err != nil:
		return "", 0, err
	case answer == "sat":
		return "proved", time.Since(start), nil
	case answer == "timeout":
		return "no answer", spacerLimit, nil
	case answer == "unknown":
		return "gave up", time.Since(start), nil
	}
	return "", 0, fmt.Errorf("on %s, Spacer answers %s", m.horn, answer)
}

func solveHorn(ctx context.Context, b *bench, clauses string, options ...string) (string, error) {
	z3, err := tool.Z3.Find()
	if err != nil {
		return "", err
	}
	path := filepath.Join(b.scratch, "clauses.smt2")
	if err := os.WriteFile(path, []byte(clauses), 0o666); err != nil {
		return "", err
	}
	printed, err := output(ctx, nil, z3, append(options, fmt.Sprintf("-T:%.0f", spacerLimit.Seconds()), path)...)
	if answer := strings.TrimSpace(string(printed)); err == nil || answer == "timeout" {
		return answer, nil
	}
	return "", err
}
