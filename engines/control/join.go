package control

import (
	"fmt"
	"slices"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/system"
	"assay/engines/uclid"
	"assay/engines/uclid/lower"
	"assay/engines/uclid/typecheck"
)

// A subject identifies a property, or the instances of one source assertion.
type subject struct {
	name     string
	position source.Position
}

// join makes one result of the proofs'.
func (r *Report) join() {
	r.withdrawUnfounded()
	listed, proved := map[string]bool{}, r.provedOutright()
	for _, proof := range r.Proofs {
		r.Checks = append(r.Checks, proof.Checks...)
		for _, outcome := range proof.Properties {
			if outcome.Verdict != verdict.Bounded || !proved[subject{outcome.Name, outcome.Position}] {
				r.Properties = append(r.Properties, outcome)
			}
		}
		for _, assumption := range proof.Assumptions {
			if !listed[assumption.String()] && !r.discharges(assumption, proof.model) {
				listed[assumption.String()] = true
				r.Assumptions = append(r.Assumptions, assumption)
			}
		}
		for _, note := range proof.Notes {
			if len(proof.Properties) == 0 {
				note = proof.Title + ": " + note
			}
			if !listed[note] {
				listed[note] = true
				r.Notes = append(r.Notes, note)
			}
		}
	}
	r.Conclude()
}

// withdrawUnfounded takes back the passes that trust a property or a contract
// that another command refutes, and then those that trust what was taken back.
func (r *Report) withdrawUnfounded() {
	doubted := map[source.Position]string{}
	for _, proof := range r.Proofs {
		for _, outcome := range proof.Properties {
			if outcome.Verdict == verdict.Refuted && outcome.Position.Line > 0 {
				doubted[outcome.Position] = outcome.Name + ", which is refuted"
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, proof := range r.Proofs {
			changed = proof.withdrawIfTrusting(doubted) || changed
		}
	}
}

// withdrawIfTrusting takes back the proof's passes if it trusts what is doubted, and then doubts those too.
// It reports whether there were any.
func (p *Proof) withdrawIfTrusting(doubted map[source.Position]string) (withdrew bool) {
	place := slices.IndexFunc(p.Assumptions, func(a system.Assumption) bool { return doubted[a.Position] != "" })
	if place < 0 {
		return false
	}
	cause := doubted[p.Assumptions[place].Position]
	for index := range p.Properties {
		if outcome := &p.Properties[index]; outcome.Verdict.Holds() {
			outcome.Withdraw("its own checks pass, but they rest on " + cause)
			withdrew = true
			if outcome.Position.Line > 0 {
				doubted[outcome.Position] = cause
			}
		}
	}
	p.Conclude()
	return withdrew
}

// provedOutright returns what an induction has proved while trusting no more than a bounded check does. A bounded
// pass of those adds nothing, unless a macro has changed in between.
func (r *Report) provedOutright() map[subject]bool {
	proved := map[subject]bool{}
	for _, proof := range r.Proofs {
		if proof.model != r.Proofs[0].model {
			return nil
		}
		if proof.action != typecheck.Induct || proof.assumesUnchecked() {
			continue
		}
		for _, outcome := range proof.Properties {
			if outcome.Verdict == verdict.Proved {
				proved[subject{outcome.Name, outcome.Position}] = true
			}
		}
	}
	return proved
}

func (p *Proof) assumesUnchecked() bool {
	return slices.ContainsFunc(p.assumed, func(assumed uclid.Property) bool { return !hasName(p.checked, assumed.Name) })
}

// discharges reports whether the assumption is a contract that a verify has proved.
func (r *Report) discharges(assumption system.Assumption, model *uclid.Model) bool {
	isThere := func(e *typecheck.Expression) bool { return e.Position() == assumption.Position }
	return slices.ContainsFunc(r.Proofs, func(proof *Proof) bool {
		return proof.Procedure != nil && proof.model == model && proof.Verdict == verdict.Proved &&
			lower.ContractName(proof.Procedure) == assumption.Name && slices.ContainsFunc(proof.Procedure.Ensures, isThere)
	})
}

// noteUnchecked accounts for the properties that the control block leaves out. An LTL property is unknown if no command could
// have checked it, since the commands that skip LTL do so without being asked to.
func (r *Report) noteUnchecked(model *uclid.Model) {
	if len(r.Proofs) == 0 {
		note := "nothing was checked: module " + model.Main.Name + " has no bmc, induction or verify in a control block"
		if len(model.Main.Properties)+len(model.Main.Temporal) > 0 {
			note += "; prove() or --prove needs none"
		}
		r.Notes = append(r.Notes, note)
		r.noteInstances(model)
		return
	}
	checksLTL := slices.ContainsFunc(model.Main.Control, func(c *typecheck.Command) bool {
		return c.Name == "bmc" || c.Name == "bmc_LTL"
	})
	for _, property := range slices.Concat(model.Main.Properties, model.Main.Temporal) {
		switch {
		case slices.ContainsFunc(r.Proofs, func(proof *Proof) bool { return hasName(proof.checked, property.Name) }):
		case property.Temporal && !checksLTL:
			r.Properties = append(r.Properties, check.Outcome{
				Name: property.Name, Position: property.Position(), Kind: model.Properties([]*typecheck.Property{property})[0].Kind,
				Summary: "no command checks it; bmc and prove() check LTL",
			})
			r.Conclude()
		default:
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %s is not checked by any command", property.Position(), property.Name))
		}
	}
	r.noteInstances(model)
}

func (r *Report) noteInstances(model *uclid.Model) {
	for _, unchecked := range model.Unchecked {
		r.Notes = append(r.Notes, unchecked.String())
	}
}
