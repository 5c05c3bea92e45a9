package infer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/engines/check/engine"
	"assay/engines/check/infer/mine"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
)

// explain follows an abstract counterexample, which is no bug in itself. It looks for a
// real one, and else for the predicates that would have excluded it.
func (j *job) explain(ctx context.Context) error {
	if err := j.firstSimulation(ctx); err != nil {
		return err
	}
	found, err := j.minedSchedule(ctx).run(ctx)
	if err != nil {
		return err
	}
	reason := "the reached set does not exclude a violation"
	if found.method == "" {
		j.suggestFrom(found.obstacle)
	} else {
		j.suggest(found.clauses)
	}
	switch missing := j.report.Missing; {
	case found.method != "" && len(missing) > 0:
		reason += "; an invariant was found with these predicates as well: " + listed(missing)
	case found.method != "":
		reason += "; prove it with mined predicates"
	case len(missing) > 0:
		reason += "; the step that breaks it depends on " + listed(missing)
	}
	return &engine.Limit{Reason: reason, Final: found.method != ""}
}

func listed(texts []string) string {
	const most = 6
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts[:most], ", "), len(texts)-most)
	}
	return strings.Join(texts, ", ")
}

// suggest lists the atoms of some clauses that were not given. A clause's variables
// may be renamed, so each takes the names under which it lacks the fewest.
func (j *job) suggest(clauses []search.Clause) {
	store, have := j.store, j.givenAtoms()
	known := len(have)
	for _, c := range clauses {
		var fewest []logic.Term
		first := true
		for names := range logic.Tuples(j.Domains(c.Variables, slices.Concat(j.variables, c.Variables))) {
			if store.Distinct(names...) == logic.False {
				continue
			}
			var lacking []logic.Term
			for _, literal := range c.Never {
				if atom := j.positive(store.Substitute(literal, c.Variables, names)); !slices.Contains(have, atom) {
					lacking = append(lacking, atom)
				}
			}
			if first || len(lacking) < len(fewest) {
				fewest, first = lacking, false
			}
		}
		have = append(have, fewest...)
	}
	j.setMissing(have[known:])
}

// suggestFrom lists the tests of the state that a violation depends on, and that were not given.
func (j *job) suggestFrom(violation logic.Term) {
	if violation == logic.None {
		return
	}
	var lacking []logic.Term
	for _, atom := range mine.Generalised(j.System, j.variables, violation) {
		if !slices.Contains(j.givenAtoms(), atom) && !slices.Contains(lacking, atom) {
			lacking = append(lacking, atom)
		}
	}
	j.setMissing(lacking)
}

func (j *job) setMissing(atoms []logic.Term) {
	var added []logic.Term
	for _, atom := range atoms {
		j.report.Missing = append(j.report.Missing, j.text(atom))
		for _, variable := range j.store.Loose(atom) {
			if !slices.Contains(j.variables, variable) && !slices.Contains(added, variable) {
				added = append(added, variable)
			}
		}
	}
	j.report.MissingIndices = j.notation.Declarations(j.store, added)
}
