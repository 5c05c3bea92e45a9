package coefficients

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Comments, titles and code can say that the numbers follow another convention than the one that their names suggest.
// No pattern understands prose, so the rule is cautious: the phrases that are known to agree with the reading are struck out,
// and any word that is left on the subject of a convention is an error. Giving the layout says to read the numbers as they stand.

// A convention is a subject on which the words of a file can disagree with the reading.
type convention struct {
	assumed string // what the reading takes for granted
	applies func(c *choice) bool
	agrees  func() *regexp.Regexp
	raises  func() *regexp.Regexp
}

const (
	subscript = `(?:_?[\dk]|_\w|_?[\[({]\w{1,3}[\])}]|\s*\*)` // of a coefficient, as in a1, a_k and a[2]
	times     = `\s*[*·×]?\s*`                                // between a coefficient and its sample
	summed    = `(?:(?:sum|Σ|∑)\S*?\s*)?\(?\s*`               // before the terms of a sum
	inverseZ  = `z\s*(?:(?:\^|\*\*)\s*[({]?\s*-|⁻|-\s*1)`     // z to a negative power
	rising    = `\b(?:ascending|increasing|rising)`
	falling   = `(?:descending|decreasing|falling)`
	powersOf  = `\s+(?:order\s+of\s+)?(?:powers?|orders?)(?:\s+of|\s+in)?\s+`
	gap       = `[\])]?[\s,;|]+`
)

func ifRecursive(c *choice) bool { return c.hasFeedback() }

func ifPolynomial(c *choice) bool {
	return c.hasFeedback() && c.layout != Roots && c.layout != StateSpace
}

var conventions = []convention{{
	assumed: "the denominator is a0 + a1 z^-1 + a2 z^-2, as in scipy and MATLAB",
	applies: func(c *choice) bool {
		return ifPolynomial(c) && c.layout != CMSIS && !c.statesSign()
	},
	agrees: pattern(`(?i)\bno[tn][- ](?:negated|inverted)|negative\s+(?:powers?|feedback|exponents?|frequenc\w*)|negative(?:-| )?going|to\s+sign\b|` +
		`\bsign(?:\s+bit|[- ]exten\w*|[- ]magnitude)|(?:plus|and)\s+sign\b|inverted\s+pendulum|\by[\[(]\w[\])]\s*\+[^=]*=`),
	raises: pattern(`(?i)negat\w*|\binverted|flipped|opposite|\bsigns?\b|\bminus\b|(?:are|is|terms?)\s+added|cmsis|arm_biquad|minidsp|` +
		`sigma ?(?:studio|dsp)|(?:[\[{,]\s*|\bstor\w+\s+(?:as\s+)?)-\s?a_?[\[(]?[12k]\b[\])]?\s*(?:[,;\]}]|$)|` +
		`\+\s*\w+\s*\*\s*a_?[1-9]\b|-\s*a_?1\s*/\s*z|-\s*a[\[(]\d:|\b1\s*-\s*` + summed + `a` + subscript + times + `z|` +
		`(?:\+=?|[\])]\s*=)\s*` + summed + `(?:\w+(?:\.|->))?a` + subscript + times + `(?:\w+(?:\.|->))?y`),
}, {
	assumed: "b is the numerator and a the denominator",
	applies: ifPolynomial,
	agrees:  pattern(`(?i)\ba` + subscript + times + `y|\bb` + subscript + times + `x`),
	raises: pattern(`(?i)\bb` + subscript + times + `y(?:\b|\d|_)|\ba_?[\[(]?[\dk][\])]?` + times + `x(?:\b|\d|_)|` +
		`\bA\s*(?:\([zsq][^)]*\))?\s*/\s*B\b|` +
		`\(\s*a_?0\s*\+[^/]*\)\s*/\s*\([^/]*\bb_?1|\ba\s+\w+\s+the\s+inputs?|swapped|interchanged|earlevel|filter\(\s*a\s*,\s*b\b|` +
		`\ba\s*,\s*b\s*\]?\s*=\s*\w|` +
		`(?:^|[#%/*,;.(])\s*(?:the\s+)?a(?:\[\w*\]|\(z\)|'?s)?` + isA + numeratorWord +
		`|\bb(?:\[\w*\]|\(z\)|'?s)?` + isA + denominatorWord + `|` +
		numeratorWord + namedAs + `a` + nameEnds + `|` + denominatorWord + namedAs + `b` + nameEnds),
}, {
	assumed: "each polynomial starts with the term that has no delay, and each row is b0 b1 b2 a0 a1 a2",
	applies: func(c *choice) bool {
		return ifPolynomial(c) && len(c.indexed) == 0 || c.layout == Taps && !isLinearPhase(c.parts[numerator].numbers())
	},
	agrees: pattern(`(?i)` + rising + powersOf + `(?:` + inverseZ + `|1/z|q\^-|delay)|` + falling + powersOf + `[zs](?:[ .,;:)]|$)|` +
		`highest\s+(?:power|order|degree)(?:\s+of\s+[zs])?\s+first|newest\s+(?:\w+\s+)?first|(?:rising|falling)\s+edge|` +
		`reverse[- ]engineer|backwards?[- ]compat|` +
		`forward(?:[- ]|\s+and\s+)(?:backward|reverse)|` +
		`b_?0` + gap + `b_?1` + gap + `b_?2` + gap + `(?:a_?0|1)` + gap + `a_?1` + gap + `a_?2|\(b_?0.*`),
	raises: pattern(`(?i)` + rising + `|` + falling + `|revers\w*|backwards?|flip(?:lr|ud)?\(|\[::-1\]|oldest|arm_fir|` +
		`\bh[\[(]0[\])]\W*$|` +
		`(?:highest|lowest|largest|constant|last)[\w -]{0,24}\s(?:first|last)\b|` +
		`\b[ab]_?\[?(?:2` + gap + `[ab]_?\[?1|1` + gap + `[ab]_?\[?0)\b|` +
		`\ba_?2` + gap + `b_?0` + gap + `b_?1` + gap + `b_?2\s*\]?\s*(?:$|\*/)|` +
		`\bb_?\d` + gap + `a_?\d` + gap + `b_?\d`),
}, {
	assumed: "the denominator starts with a0",
	applies: func(c *choice) bool {
		return c.layout == Ratio && c.parts[denominator].numbers()[0].value != 1
	},
	agrees: pattern(`(?i)\ba_?0\s*(?:[^\s=i]|\sa).*`),
	raises: pattern(`(?i)implicit|implied|omit\w*|leading|monic|without\s+a_?\[?0|a_?0\s*(?:=|is)\s*1\b|\ba_?1\b|\ba\[0\]` + times + `y`),
}, {
	assumed: "a design without a denominator has no feedback",
	applies: func(c *choice) bool { return !c.hasFeedback() },
	agrees:  pattern(`(?i)\b(?:no|without)\s+(?:denominator|feedback)|denominator\W+(?:is\s+)?1\s*$`),
	raises: pattern(`\b[yu]\s*[\[(]\s*[a-z]\s*-\s*\d|\b[yu]_?(?:[1-9]|prev|old|last)\b|\bu\s*\+=|/\s*\(\s*(?:1|z)\s*[-+^]|` +
		`\b(?:a|den)\s*=\s*\[\s*1[\d.]*[\s,]+[-+.\d]|\bPID?\b.*(?i:control|form)|(?i:integrator|velocity form|incremental form)|` +
		`\ba_?1\b|\b(?:AR|LPC|K[id])\b|\bb then a\b|filter\(\s*\[?1[.\]]*\s*,|\b1\s*/\s*[AB]\(z|(?i:denominator|feedback)|` +
		`static[^;\[]*\bacc\b`),
}, {
	assumed: "the numbers are the coefficients themselves",
	applies: ifRecursive,
	agrees: pattern(`(?i)(?:divided|scaled|multiplied)\s+by\s+(?:1\s*/\s*)?(?:a_?\[?0|the\s+gain)|` +
		`(?:cut-?off|frequency|gain|rate)\s+\w*ed\b`),
	raises: pattern(`(?i)halved|doubled|(?:divided|scaled|multiplied)\s+(?:down\s+|up\s+)?by|post.?shift|\b[abdn]_?\d\s*/\s*2\b|` +
		`stored\s+as\s+half|half\s+of\s+(?:the|its|their)\s+(?:true\s+|real\s+|actual\s+)?(?:value|coeff)`),
}, {
	assumed: "the numbers describe a transfer function in z, with its sections in cascade",
	applies: func(*choice) bool { return true },
	raises: pattern(`(?i)lattice|ladder\s+coeff\w*|reflection\s+coeff\w*|parcor|` +
		`\bparallel\s+(?:form|sections?|biquads?|structure|filter|bank)|` +
		`(?:sections|stages|biquads|filters)[\w ]{0,16}\sin\s+parallel|first\s+half|are\s+summed|residues?|partial[- ]fractions?|` +
		`\bdelta[- ](?:operator|domain|form)|\bw[- ](?:plane|domain)|warped\s+(?:fir|iir)`),
}, {
	assumed: "the zeros and poles are points of the plane",
	applies: func(c *choice) bool { return c.layout == Roots },
	raises: pattern(`(?i)polar|\bradi(?:us|i)\b|\bangles?\b|magnitudes?|real\W+(?:and\s+)?imag\w*|\bre\W+im\b|reciprocals?|` + inverseZ +
		`|(?:zeros|poles|roots)\W+(?:are\s+)?in\s+(?:hz|rad)`),
}}

const (
	numeratorWord   = `(?:numerator|feed[- ]?forward|input\s+coeff\w*|non-?recursive)`
	denominatorWord = `(?:denominator|feed[- ]?back|output\s+coeff\w*|\brecursi(?:ve|on))`
	isA             = `(?:\s+coeff\w*)?[ \t]*(?:[:=(-]|\sis|\sare|\sholds)[ \t]*(?:the\s+)?`
	namedAs         = `(?:\s+coeff\w*)?[ \t]*(?:[:=(]|\sis|\sin|\s)[ \t]*`
	nameEnds        = `(?:\d|[ \t]*(?:[,;.:)\[(=]|$))`
)

// firstPower finds the first power of z in a text, and has a submatch if that is z^-2.
var firstPower = pattern(`z\^[({]?-(?:1|(2))\b`)

// checkRemarks refuses a design that the words around it may describe otherwise.
func (d *document) checkRemarks(c *choice) error {
	for _, rule := range conventions {
		if !rule.applies(c) {
			continue
		}
		if at := d.findRemark(rule.raises, rule.agrees); at != nil {
			return d.doubt(at, rule.assumed, c)
		}
	}
	at := firstPower().FindStringSubmatchIndex(d.file.Text)
	if at != nil && at[2] >= 0 && c.layout == Ratio && strings.Contains(d.file.Text, "z^-1") {
		return d.doubt(at, "each polynomial starts with the term that has no delay", c)
	}
	return cmp.Or(d.checkRoles(c), d.checkFIR(c))
}

// findRemark returns the offsets of the first words that raise a subject, once those that agree are struck out.
func (d *document) findRemark(raises, agrees func() *regexp.Regexp) []int {
	for _, l := range linesOf(d.file.Text) {
		text := l.text
		if strings.Trim(text, "0123456789eEf+-.,;[]{} \t") == "" {
			continue // the patterns are slow on long tables of numbers
		}
		if agrees != nil {
			text = agrees().ReplaceAllStringFunc(text, blank)
		}
		if at := raises().FindStringIndex(text); at != nil {
			return []int{l.offset + at[0], l.offset + at[1]}
		}
	}
	return nil
}

func (d *document) doubt(at []int, assumed string, c *choice) error {
	signs := ""
	if len(c.indexed) > 0 {
		signs = ", or cmsis if a1 and a2 are negated"
	}
	return d.errorf(at[0], "%.40q may mean another convention than Assay's, in which %s; rewrite the design, "+
		"or give the layout %s to read it as it stands%s", strings.TrimSpace(d.file.Text[at[0]:at[1]]), assumed, c.layout, signs)
}

// statesSign reports whether a name such as -a1 settles the sign of the feedback.
func (c *choice) statesSign() bool {
	for name := range c.indexed {
		if name.negated {
			return true
		}
	}
	return false
}

var (
	saysNumerator   = pattern(`(?i)` + numeratorWord + `|\bzeros\b`)
	saysDenominator = pattern(`(?i)` + denominatorWord + `|\bpoles\b`)
)

// checkRoles refuses a pair of polynomials if the comment beside each, or just above it, gives it only the other's role.
func (d *document) checkRoles(c *choice) error {
	if c.layout != Ratio || d.file.Text == "" {
		return nil
	}
	for _, side := range []struct {
		role       part
		own, other func() *regexp.Regexp
	}{{numerator, saysNumerator, saysDenominator}, {denominator, saysDenominator, saysNumerator}} {
		start, end := d.commentsAround(c.parts[side.role].offset)
		words := d.file.Text[start:end]
		if at := side.other().FindStringIndex(words); at != nil && !side.own().MatchString(words) && isLabel(words, at) {
			return d.doubt([]int{start + at[0], start + at[1]}, "b is the numerator and a the denominator", c)
		}
	}
	return nil
}

// commentsAround returns the span of the line at offset, and of the line above if that is all comment.
func (d *document) commentsAround(offset int) (start, end int) {
	text := d.file.Text
	start = strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	end = start + len(line)
	if start > 0 {
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if strings.TrimSpace(d.code[above:start]) == "" {
			start = above
		}
	}
	return start, end
}

var labelStart = pattern(`(?i)(?:^|[#%*/(\n])\s*(?:the\s+)?$`)

// isLabel tells "% feedback taps" from a title such as "% controller of the feedback loop".
func isLabel(words string, at []int) bool {
	const titles = "controller loop filter compensator system"
	next, _, _ := strings.Cut(strings.TrimSpace(words[at[1]:])+" ", " ")
	isTitle := slices.Contains(strings.Fields(titles), strings.ToLower(strings.Trim(next, ".,:;\n")))
	return labelStart().MatchString(words[:at[0]]) && !isTitle
}

var (
	// The words of a recursive filter, and a use of the denominator in code.
	recursiveWord = pattern(`(?:^|[^\pL])(?i:(iir|biquads?|poles|all[- ]pole|autoregress\w*|den|denom\w*|feedback|recursive|` +
		`a_?coeff?s?))` +
		`(?:$|[^a-z])|\b(a)\s*[\[)]|\b(b, ?a)\b`)
	// Those of them that count in a comment too.
	recursiveRemark = pattern(`(?i)\b(?:iir|all[- ]pole|autoregressive|biquads?|denominator coeff|butterworth|elliptic)`)
	denominatorFile = pattern(`(?i)[-_]a\.\w+$`)
	wordStart       = pattern(`([a-z])([A-Z])`)
)

// checkFIR refuses to take a design for an FIR filter, which is always stable, if the file speaks of a recursive one.
func (d *document) checkFIR(c *choice) error {
	if c.hasFeedback() {
		return nil
	}
	texts := []string{filepath.Base(d.file.Name), d.code, recursiveRemark().FindString(d.file.Text)}
	for _, v := range d.variables {
		texts = append(texts, v.name)
	}
	if denominatorFile().MatchString(texts[0]) {
		texts[0] = "denominator"
	}
	match := recursiveWord().FindStringSubmatch(wordStart().ReplaceAllString(strings.Join(texts, "\n"), "$1 $2"))
	if match == nil {
		return nil
	}
	return d.file.ErrorAt(0, 0, fmt.Sprintf("%q speaks of a recursive filter, but no denominator was found; "+
		"call it a, or give the layout %s if there is none", match[1]+match[2]+match[3], c.layout))
}
