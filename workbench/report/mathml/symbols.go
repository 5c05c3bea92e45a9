package mathml

import "strings"

// Each table alternates a command's name with what it stands for.
const (
	letters = `alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ
		nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ
		Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω infty ∞ ell ℓ partial ∂ emptyset ∅ top ⊤ bot ⊥ _ _ % % # # & &amp;`
	operators = `le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ lt < gt > approx ≈ equiv ≡ sim ∼ ll ≪ gg ≫ propto ∝ pm ± mp ∓ times × cdot ⋅
		div ÷ circ ∘ ast ∗ star ⋆ oplus ⊕ ominus ⊖ otimes ⊗ land ∧ wedge ∧ lor ∨ vee ∨ neg ¬ lnot ¬ forall ∀ exists ∃ models ⊨
		vdash ⊢ to → rightarrow → leftarrow ← gets ← leftrightarrow ↔ mapsto ↦ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔
		implies ⟹ Longrightarrow ⟹ longrightarrow ⟶ iff ⟺ in ∈ notin ∉ subset ⊂ subseteq ⊆ supseteq ⊇ cup ∪ cap ∩ setminus ∖
		mid ∣ colon : dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ sum ∑ prod ∏ int ∫ bigwedge ⋀ bigvee ⋁ bigcup ⋃ bigcap ⋂ prime ′
		{ { } } | ‖ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lvert | rvert | vert | lVert ‖ rVert ‖`
	accents      = `hat ^ widehat ^ bar ¯ overline ‾ tilde ~ dot ˙ vec →`
	spaces       = `, 0.17 : 0.22 ; 0.28 ! 0 quad 1 qquad 2`
	environments = `matrix .. pmatrix () bmatrix [] vmatrix || cases {. aligned .. align .. align* ..`
)

// These list names, each between spaces.
const (
	functions  = " sin cos tan exp log ln max min lim sup inf arg det gcd bmod "
	withLimits = ` \sum \prod \bigwedge \bigvee \bigcup \bigcap \max \min \lim \sup \inf `
)

func lookUp(table, name string) (string, bool) {
	words := strings.Fields(table)
	for index := 0; index < len(words); index += 2 {
		if words[index] == name {
			return words[index+1], true
		}
	}
	return "", false
}
