package check

import (
	"context"

	"assay/engines/base/budget"
	"assay/engines/check/bmc"
	"assay/engines/check/engine"
	"assay/engines/check/ic3"
	"assay/engines/check/induction"
	"assay/engines/check/infer"
	"assay/engines/check/instance"
	"assay/engines/check/reduced"
	"assay/engines/check/simulation"
	"assay/engines/check/termlevel"
	"assay/engines/check/unroll"
	"assay/engines/logic"
	"assay/engines/system"
)

// deepestInduction is the greatest k that is tried.
const deepestInduction = 64

// entriesFor is the schedule: which engines work on a task, with what share, from when.
// Of two findings in one round, that of the earlier entry counts.
func entriesFor(s *search, t *task) []entry {
	const (
		ms      = budget.Millisecond
		quarter = fullShare / 4
	)
	finite, bounded := t.problem.Circuit != nil, t.problem.Last != engine.NoBound
	memories := !finite && reduced.OnlyMemories(t.problem.System)
	// A model's author wants an invariant to read and keep, so inference has a head start on the engines that give none.
	var headStart budget.Work
	if s.options.Notation != nil && !bounded {
		headStart = 1000 * ms
	}
	// So has induction, if the properties were written for it.
	hinted := s.options.InductiveAt > 0 && !bounded && !t.refuteOnly
	if hinted {
		headStart = 1000 * ms
	}
	// Instantiation makes each step of an unrolling slow, while inference simulates and tries induction by itself.
	var unrolling budget.Work
	if !finite && !bounded && !t.refuteOnly && unroll.Quantified(t.problem.System) {
		unrolling = 1000 * ms
	}

	entries := []entry{{run: bmc.Search, share: quarter, start: unrolling, isBase: true}}
	switch {
	case bounded || t.refuteOnly:
		entries[0].share = fullShare
	case hinted:
	case finite || memories:
		entries[0].share = 3 * quarter
	}
	if finite {
		entries = append(entries, entry{run: simulation.Search, share: 1})
	} else {
		entries = append(entries, entry{run: simulation.Search, share: 1, start: unrolling + 100*ms})
	}
	if finite && largestMemory(t.problem.System) >= wordLevelMemory {
		// A run touches few words, so a solver of arrays need not look at the others.
		entries = append(entries, entry{run: onWords(bmc.Search), share: entries[0].share, start: 10 * ms})
	}
	if !finite && !memories && !bounded {
		entries = append(entries, entry{run: instance.Search, share: fullShare, start: 500 * ms, follows: true})
	}
	if t.refuteOnly {
		return entries
	}
	deeperShare := budget.Work(quarter)
	if memories {
		deeperShare = fullShare // IC3 does not see what the memories hold, so more depends on induction.
	}
	first := entry{run: induction.Between(1, 1), share: quarter, start: unrolling}
	if headStart > 0 {
		first.run = onWords(first.run) // On a reduced circuit, its proof would bring clauses over bits with it.
	}
	if hinted {
		first.run, first.share = induction.Between(1, min(s.options.InductiveAt, deepestInduction)), fullShare
		first.headStart = headStart
	}
	entries = append(entries, first,
		entry{run: induction.Between(2, deepestInduction), share: deeperShare, start: 2*unrolling + headStart + 4*ms})
	switch {
	case finite && bounded: // a proof for all time may come sooner than the last step does
		entries = append(entries, entry{run: ic3.FewConstraints.Search, share: 2 * quarter, start: 50 * ms})
	case finite:
		entries = append(entries, entry{run: ic3.FewConstraints.Search, share: fullShare, start: headStart + ms, leads: true})
		later := headStart + 20*ms
		if len(t.problem.Circuit.Constraints) > 0 {
			entries = append(entries, entry{run: ic3.Exact.Search, share: 2 * quarter, start: later})
			later += 100 * ms
		}
		entries = append(entries, entry{run: ic3.FewLatches.Search, share: 2 * quarter, start: later})
		entries = append(entries, entry{run: reduced.Merged, share: quarter, start: headStart + 100*ms})
	case memories && !bounded:
		entries = append(entries, entry{run: reduced.WithoutMemories, share: 2 * quarter, start: headStart + ms})
	}
	if termlevel.HardArithmetic(t.problem.System) > 0 {
		entries = append(entries, s.termLevelEntries(t, fullShare, headStart+20*ms)...)
	} else if termlevel.IsMostlyData(t.problem.System) {
		entries = append(entries, s.termLevelEntries(t, 2*quarter, headStart+200*ms)...)
	}
	switch {
	case bounded:
	case !finite && !memories || s.options.Notation != nil || len(s.options.Predicates.Predicates) > 0:
		entries = append(entries, s.inferenceEntries(t)...)
	case memories: // On hardware, inference is the last resort. Its cost grows fast with the size of the design.
		delay := min(budget.Work(t.source.Store.Size(t.source.Terms()...))*ms, 2*budget.Second)
		for _, inference := range s.inferenceEntries(t) {
			inference.share, inference.start = inference.share/2, inference.start+delay
			entries = append(entries, inference)
		}
	}
	return entries
}

// wordLevelMemory is the number of words from which a memory is also unrolled as an array.
const wordLevelMemory = 64

// largestMemory returns the number of words in the largest array of a system's state.
func largestMemory(s *system.System) (words int64) {
	for _, variable := range s.State {
		if info := s.Store.Info(s.Store.Sort(variable.Symbol)); info.Kind == logic.KindArray {
			words = max(words, s.Store.Info(info.Indices[0]).Size)
		}
	}
	return words
}

// onWords returns an engine that does not see the problem's circuit.
func onWords(run engine.Engine) engine.Engine {
	return func(ctx context.Context, problem *engine.Problem, turn *engine.Turn) error {
		unblasted := *problem
		unblasted.Circuit = nil
		return run(ctx, &unblasted, turn)
	}
}

// A system whose multipliers take costlyAdders or more gets the work beforeBlasting as words, before they are turned into gates.
const (
	costlyAdders   = 30_000
	beforeBlasting = 1500 * budget.Millisecond
)

func entriesBeforeBlasting(s *search, t *task) []entry {
	if t.refuteOnly || termlevel.HardArithmetic(t.problem.System) < costlyAdders {
		return nil
	}
	simulating := entry{run: simulation.Search, share: fullShare / 4, follows: true}
	return append(s.termLevelEntries(t, fullShare, 0), simulating)
}

// termLevelEntries runs BMC, induction and inference on a model in which wide words are uninterpreted.
func (s *search) termLevelEntries(t *task, share, start budget.Work) []entry {
	over := func(run engine.Engine) engine.Engine {
		return termlevel.Over(func(*system.System) engine.Engine { return run })
	}
	entries := []entry{
		{run: over(bmc.Search), share: share / 4, start: start, follows: t.problem.Last == engine.NoBound},
		{run: over(induction.Between(1, 4)), share: share / 4, start: start},
	}
	if t.problem.Last != engine.NoBound {
		entries[0].share = share
		return entries
	}
	inferring := termlevel.Over(func(model *system.System) engine.Engine {
		return (&infer.Inference{Predicates: termlevel.Predicates(model), MineAtOnce: true}).Together
	})
	return append(entries, entry{run: inferring, share: share, start: start})
}

// inferenceEntries looks for one invariant for all goals, and later for each alone, lest a hard one starve the others.
func (s *search) inferenceEntries(t *task) []entry {
	together := &infer.Inference{Predicates: s.options.Predicates, Notation: s.options.Notation}
	entries := []entry{{run: together.Together, share: fullShare, leads: true, inference: &together.Report}}
	if len(t.goals) > 1 {
		singly := &infer.Inference{Predicates: s.options.Predicates, Notation: s.options.Notation}
		entries = append(entries, entry{run: singly.Singly, share: fullShare / 4, start: 4 * budget.Second})
	}
	return entries
}

// entriesToExplain is the schedule after an abstraction that is too coarse. It proves nothing.
func entriesToExplain(s *search, t *task) []entry {
	refuting := *t
	refuting.refuteOnly = true
	entries := entriesFor(s, &refuting)
	for index := range entries {
		entries[index].share = min(entries[index].share, fullShare/4)
		if unroll.Quantified(t.problem.System) {
			entries[index].start = budget.Second
		}
	}
	explaining := &infer.Inference{Predicates: s.options.Predicates, Notation: s.options.Notation, Explain: true}
	return append(entries, entry{run: explaining.Together, share: fullShare, leads: t.gaveUp == "", inference: &explaining.Report})
}
