package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/solver/auto"
	"assay/engines/uclid"
	"assay/notebooks"
)

// A courseModel is some files of the course, with the seconds that Bryant's talk reports for the
// model that they reconstruct. Those are from old hardware, so the targets are plain times.
type courseModel struct {
	name, pattern, main string
	published           int
	right, wrong        string // if set, the one replaces the other, which seeds a bug
}

// A proofMethod returns its verdict on a model.
type proofMethod func(context.Context, *uclid.Model) (verdict.Verdict, error)

func benchProcessors(ctx context.Context, b *bench) error {
	for _, part := range [...]func(context.Context, *bench) error{
		benchStages, benchSeededBugs, benchStagesWithoutHints, benchGivenPredicates, benchProtocols,
	} {
		if err := part(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

func benchStages(ctx context.Context, b *bench) error {
	var total time.Duration
	all := true
	for _, stage := range []struct {
		main      string
		published int
	}{{"base", 54}, {"exc", 236}, {"exc_br", 403}, {"exc_br_mem_simp", 1594}, {"exc_br_mem", 2200}} {
		found, elapsed, err := courseModel{pattern: "ooo/*.ucl", main: stage.main}.timeProof(ctx, byInduction)
		if err != nil {
			return err
		}
		b.note("induction, "+stage.main, fmt.Sprintf("%s in %.2f s; the talk: %d s", found, elapsed.Seconds(), stage.published))
		total, all = total+elapsed, all && found == verdict.Proved
	}
	b.target("all five processors", fmt.Sprintf("%.2f s", total.Seconds()), "proved in under 15 s", all && total < 15*time.Second)
	found, elapsed, err := courseModel{pattern: "ooo/*.ucl", main: "dual"}.timeProof(ctx, byInduction)
	if err != nil {
		return err
	}
	b.target("induction, dual", fmt.Sprintf("%s in %.2f s", found, elapsed.Seconds()), "proved", found == verdict.Proved)
	return nil
}

// stages lists the processors. The files up to number n + 2 are the design of stage n.
func stages() []string {
	return []string{"base", "exc", "exc_br", "exc_br_mem_simp", "exc_br_mem", "dual"}
}

func designOf(stage string) courseModel {
	return courseModel{pattern: fmt.Sprintf("ooo/[1-%d]_*.ucl", slices.Index(stages(), stage)+2), main: stage}
}

func benchStagesWithoutHints(ctx context.Context, b *bench) error {
	for _, stage := range stages() {
		found, elapsed, err := designOf(stage).timeProof(ctx, byMining)
		if err != nil {
			return err
		}
		b.target("no hints, "+stage, fmt.Sprintf("%s in %.1f s", found, elapsed.Seconds()),
			"proved in under 120 s", found == verdict.Proved)
	}
	return nil
}

// benchSeededBugs gives the search no bound and no hint of the property that a bug breaks.
func benchSeededBugs(ctx context.Context, b *bench) error {
	const limit = 20 * time.Second
	var bugs, quick int
	var slowest time.Duration
	for _, table := range []string{"models/bugs.csv", "models/ooo/deep_bugs.csv"} {
		text, err := notebooks.Course.ReadFile(table)
		if err != nil {
			return err
		}
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil {
			return err
		}
		for _, row := range rows {
			if !slices.Contains(stages(), row[0]) {
				continue
			}
			twin, steps := designOf(row[0]), 0
			twin.right, twin.wrong = row[len(row)-2], row[len(row)-1]
			found, elapsed, err := twin.timeProof(ctx, untilFailure(&steps))
			if err != nil {
				return err
			}
			b.note(row[0]+", "+row[1], fmt.Sprintf("%s in %.1f s, %d steps", found, elapsed.Seconds(), steps))
			bugs, slowest = bugs+1, max(slowest, elapsed)
			if found == verdict.Refuted && elapsed < limit {
				quick++
			}
		}
	}
	b.target("seeded bugs refuted in under 20 s", fmt.Sprintf("%d of %d, the slowest in %.1f s", quick, bugs, slowest.Seconds()),
		"all of at least 30", quick == bugs && bugs >= 30)
	return nil
}

func benchGivenPredicates(ctx context.Context, b *bench) error {
	for _, model := range []courseModel{
		{name: "base processor", pattern: "ooo/[12]_*.ucl", main: "base", published: 1207},
		{name: "German", pattern: "german.ucl", main: "main", published: 14},
		{name: "German with queues", pattern: "german_fifo.ucl", main: "main", published: 427},
		{name: "retransmission", pattern: "brp.ucl", main: "main", published: 11},
		{name: "bakery", pattern: "bakery.ucl", main: "main", published: 471},
	} {
		for _, method := range []struct {
			name string
			run  proofMethod
		}{{"abstract", byFixedPoint}, {"prove", byClauses}} {
			found, elapsed, err := model.timeProof(ctx, method.run)
			if err != nil {
				return err
			}
			b.target(method.name+", "+model.name, fmt.Sprintf("%s in %.2f s; the talk: %d s", found, elapsed.Seconds(), model.published),
				"proved in under 5 s", found == verdict.Proved && elapsed < 5*time.Second)
		}
	}
	return nil
}

func benchProtocols(ctx context.Context, b *bench) error {
	names, err := fs.Glob(notebooks.Course, "models/protocols/*.ucl")
	if err != nil {
		return err
	}
	quick := 0
	for _, name := range names {
		found, elapsed, err := courseModel{pattern: strings.TrimPrefix(name, "models/"), main: "main"}.timeProof(ctx, byClauses)
		if err != nil {
			return err
		}
		b.note("no hints, "+strings.TrimSuffix(path.Base(name), ".ucl"), fmt.Sprintf("%s in %.2f s", found, elapsed.Seconds()))
		if found == verdict.Proved && elapsed < 10*time.Second {
			quick++
		}
	}
	b.target("protocols proved in under 10 s", fmt.Sprintf("%d of %d", quick, len(names)), "at least 5", quick >= 5)
	return nil
}

// timeProof times loading and proving together, and gives up after two minutes.
func (m courseModel) timeProof(ctx context.Context, method proofMethod) (found verdict.Verdict, elapsed time.Duration, err error) {
	names, err := fs.Glob(notebooks.Course, "models/"+m.pattern)
	if err != nil {
		return found, 0, err
	}
	var files []source.File
	for _, name := range names {
		text, err := notebooks.Course.ReadFile(name)
		if err != nil {
			return found, 0, err
		}
		files = append(files, source.File{Name: name, Text: strings.Replace(string(text), m.right, m.wrong, 1)})
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	start := time.Now()
	model, err := uclid.Load(ctx, uclid.Options{Main: m.main}, files...)
	if err == nil {
		found, err = method(ctx, model)
	}
	return found, time.Since(start), err
}

func byInduction(ctx context.Context, model *uclid.Model) (verdict.Verdict, error) {
	result, err := check.Induction(ctx, model.System, 1, model.System.Properties, check.Options{Solver: auto.New})
	if err != nil {
		return verdict.Unknown, err
	}
	return result.Verdict, nil
}

func byFixedPoint(ctx context.Context, model *uclid.Model) (verdict.Verdict, error) {
	options, err := optionsFor(ctx, model)
	if err != nil {
		return verdict.Unknown, err
	}
	result, err := check.Abstract(ctx, model.System, options)
	if err != nil {
		return verdict.Unknown, err
	}
	return result.Verdict, nil
}

// byClauses mines its predicates if the model declares none.
func byClauses(ctx context.Context, model *uclid.Model) (verdict.Verdict, error) {
	options, err := optionsFor(ctx, model)
	if err != nil {
		return verdict.Unknown, err
	}
	result, err := check.Prove(ctx, model.System, options)
	if err != nil {
		return verdict.Unknown, err
	}
	return result.Verdict, nil
}

// byMining ignores any predicates that the model declares.
func byMining(ctx context.Context, model *uclid.Model) (verdict.Verdict, error) {
	notation := model.Notation(ctx)
	result, err := check.Prove(ctx, model.System, check.Options{Notation: &notation})
	if err != nil {
		return verdict.Unknown, err
	}
	return result.Verdict, nil
}

// untilFailure returns the method that stops at the first violation, and notes the length of its trace.
// A trace that could not be replayed in full does not count.
func untilFailure(steps *int) proofMethod {
	return func(ctx context.Context, model *uclid.Model) (verdict.Verdict, error) {
		options, err := optionsFor(ctx, model)
		if err != nil {
			return verdict.Unknown, err
		}
		options.FirstFailure = true
		result, err := check.Prove(ctx, model.System, options)
		if err != nil || result.Verdict != verdict.Refuted || result.Counterexample().Trace.Partial {
			return verdict.Unknown, err
		}
		*steps = result.Counterexample().Step
		return verdict.Refuted, nil
	}
}

func optionsFor(ctx context.Context, model *uclid.Model) (check.Options, error) {
	set, err := model.Predicates(ctx)
	notation := model.Notation(ctx)
	return check.Options{Predicates: set, Notation: &notation}, err
}
