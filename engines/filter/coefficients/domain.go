package coefficients

// This file has the words that say whether a design is in s or in z.

var (
	// Words for continuous time, and those that only hint at it.
	inS = pattern(`(?i)continuous|\banalog(?:ue)?\b|laplace|\bs[- ](?:domain|plane)|\w\(s\)|\bs\s*(?:\^|\*\*)\s*\d|powers?\s+of\s+s\b|` +
		`\bin\s+s(?:$|[ .,;)])|,\s*['"]s['"]\)|\bs\s*\+\s*\d|\bdx\s*/\s*dt|\bx_?dot|ẋ|\bx'\s*=|(?:butt|cheb[12]|ellip|bessel)ap\(|` +
		`besself`)
	hintOfS = pattern(`(?i)/\s*s(?:ec)?\b|\*\s*s\b|\bdt\W+(?:null|none)`)
	notInS  = pattern(`(?i)analog\s+(?:devices|input|front|to)|(?:samples|\b[km]?s|\bm|bits?)/s|(?:continuous|analog)\W+false|` +
		`continuous(?:ly|\s+(?:conv|mode|oper|stream))|` +
		`\b(?:second|time|sample|pole|zero|section|tap|coefficient|value|stage|ts|dt)\s*(?:\(s\)|in s\b)`)
	discretized = pattern(`(?i)bilinear|tustin|c2d|discret|digital|zoh|impulse[- ]invarian|matched[- ]z|\(z\)|z\s*\^|` +
		`\bz[- ](?:domain|plane)`)
	// Words and calls that take the very numbers of the file to be in s.
	stillInS = pattern(`(?i)\b(?:not|before|prior|yet|todo|needs?|must|later|to\s+be|then)\b.{0,24}(?:bilinear|tustin|c2d|discret|zoh)|` +
		`(?:discrete|digital)\W+(?:false|no)\b|\b(?:tf|lti|TransferFunction|step|bode)\(` + ratioNames + `\)|` +
		`\b(?:bilinear|freqs|lsim)\(+` + ratioNames +
		`|\bss\(\s*A\s*,\s*B\s*,\s*C\s*,\s*D\s*\)|\b(?:zpk|lti|ZerosPolesGain)\(\s*z\s*,\s*p\s*,\s*k\s*\)`)
)

const ratioNames = `\s*(?:num|b)\s*,\s*(?:den|a)\b\s*`

// checkDomain refuses to read in z what the file calls continuous, unless it also says that the design was discretized.
func (d *document) checkDomain(c *choice) error {
	at := d.findRemark(stillInS, nil)
	if at == nil && d.findRemark(discretized, nil) == nil {
		at = d.findRemark(inS, notInS)
		if at == nil && !c.has(sampleTime) && !c.has(sampleRate) {
			at = d.findRemark(hintOfS, notInS)
		}
	}
	if at == nil || !c.hasFeedback() {
		return nil
	}
	return d.errorf(at[0], "this suggests that the design is in s; say how to discretize it, "+
		"or give the layout %s to read it in z", c.layout)
}

var inZ = pattern(`(?i)discrete|\bz[- ](?:domain|plane)|\(z\)`)

// checkNotInZ refuses to read in s what the file calls discrete, and nowhere continuous.
func (d *document) checkNotInZ() error {
	at := d.findRemark(inZ, nil)
	if at == nil || d.findRemark(inS, notInS) != nil || d.findRemark(stillInS, nil) != nil {
		return nil
	}
	return d.errorf(at[0], "this says that the design is in z, but it was asked for in s")
}
