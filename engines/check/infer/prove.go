package infer

import (
	"context"
	"slices"

	"assay/engines/certificate"
	"assay/engines/check/engine"
	"assay/engines/check/infer/flat"
	"assay/engines/check/infer/search"
	"assay/engines/logic"
	"assay/engines/system"
)

// The simulation starts with few states, and goes on to many if no invariant is found.
const firstSamples, lastSamples = 1200, 20_000

// prove tries plain induction, then the given predicates, and then mined ones.
func (j *job) prove(ctx context.Context, given bool) error {
	if err := j.firstSimulation(ctx); err != nil {
		return err
	}
	// With no atoms, the search is plain induction, and fails much sooner than an SMT solver's does.
	plain := attempt{language: j.language(nil, nil, false), bounds: search.Bounds{Rounds: 2}, method: engine.Induction}
	found, err := j.newSchedule(plain).run(ctx)
	if err == nil && found.method == "" && given {
		found, err = j.newSchedule(j.givenAttempts()...).run(ctx)
	}
	if err == nil && found.method == "" {
		obstacle := found.obstacle
		found, err = j.minedSchedule(ctx).run(ctx)
		if given && found.method != "" {
			j.suggest(found.clauses)
		} else if given {
			j.suggestFrom(obstacle)
		}
	}
	if err != nil {
		return err
	}
	if found.method != "" {
		j.reportProof(found)
		return nil
	}
	if err := j.simulate(ctx, lastSamples); err != nil {
		return err
	}
	return &engine.Limit{Reason: found.reason +
		"; give further predicates or a helper invariant, or ghost state for what the proof must remember"}
}

// reportProof hands over the clauses that a search found.
func (j *job) reportProof(found outcome) {
	finding := engine.Finding{Goals: j.goals, Method: found.method, Certificate: &certificate.Certificate{Depth: 1}}
	for _, c := range found.clauses {
		invariant := j.clauseInvariant(c)
		finding.Certificate.Invariants = append(finding.Certificate.Invariants, system.Property{Condition: invariant.Formula})
		finding.Texts = append(finding.Texts, invariant.Text)
	}
	if len(found.clauses) == 0 {
		finding.Method = engine.Induction
	}
	j.turn.Report(finding)
	j.noteUnfired()
	if finding.Method == engine.MinedPredicates {
		j.report.Predicates = nil
		j.report.Mined = found.predicates
		for _, atom := range j.atomsOf(found.clauses) {
			j.report.Predicates = append(j.report.Predicates, j.text(atom))
		}
	}
}

// noteUnfired warns of a proof that may hold only because little can happen.
func (j *job) noteUnfired() {
	var unfired []string
	for _, a := range j.Actions {
		writes := func(field *flat.Field) bool { return !field.Idle && a.Writes(field) != logic.None }
		if !j.explorer.Fired[a] && slices.ContainsFunc(j.Fields, writes) {
			unfired = append(unfired, a.Name)
		}
	}
	if len(unfired) > 0 && len(j.explorer.States) > 0 {
		j.report.Notes = append(j.report.Notes,
			"the simulation never saw these actions change the state, so check that they can: "+listed(unfired))
	}
}

func (j *job) atomsOf(clauses []search.Clause) (atoms []logic.Term) {
	for _, c := range clauses {
		for _, literal := range c.Never {
			if atom := j.positive(literal); !slices.Contains(atoms, atom) {
				atoms = append(atoms, atom)
			}
		}
	}
	return atoms
}

func (j *job) positive(literal logic.Term) logic.Term {
	if j.store.Op(literal) == logic.OpNot {
		return j.store.Arg(literal, 0)
	}
	return literal
}
