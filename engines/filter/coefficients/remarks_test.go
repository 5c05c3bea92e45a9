package coefficients

import (
	"testing"

	"assay/engines/base/source"
)

const (
	namedRatio  = "b = [0.2 0.4 0.3];\na = [1 0.9 0.5];"
	namedRow    = "sos = [1 -0.5 1.2 1 0.4 0.2]"
	namedHeader = "b0,b1,b2,a1,a2\n0.2,0.4,0.2,0.9,0.5"
	namedRoots  = "z = [-1 -1]\np = [0.9 0.5]\nk = 0.1"
)

func TestARemarkOnAnotherConventionIsRefusedUntilTheLayoutIsGiven(t *testing.T) {
	for design, remarks := range map[string][]string{
		namedRatio: {
			"a1, a2 negated", "note the sign of the feedback", "feedback terms are added", "H = B / (1 - a1 z^-1 - a2 z^-2)",
			"y[n] = b0*x[n] + a[1]*y[n-1]", "y(n) = sum b_k x(n-k) + sum a_k y(n-k)", "y[n] = a1*y[n-1] + b0*x[n]", "for SigmaStudio",
			"y[n] = a0*x[n] + a1*x[n-1] - b1*y[n-1]", "H(z) = A(z)/B(z)", "a: numerator, b: denominator", "numerator a, denominator b",
			"b is the feedback", "feedback coefficients", "H = (a0 + a1 z^-1) / (1 + b1 z^-1)",
			"ascending powers of z", "descending powers of z^-1", "stored in reverse", "constant term first", "a2 a1 a0", "oldest first",
			"all halved", "a1/2 is stored", "postShift 1", "lattice", "delta operator form", "residues",
			"continuous-time", "dx/dt = A x + B u", "Kp + Ki/s", "discrete: false",
			"analog filter", "G(s)", "1/(s^2 + s + 1)", "H(s), to be discretized", "analog, before the bilinear transform",
		},
		namedRow:                       {"a0 a1 a2 b0 b1 b2", "b0 a0 b1 a1 b2 a2", "b2 b1 b0 a2 a1 a0", "sections in parallel"},
		namedHeader:                    {"for CMSIS-DSP", "opposite sign", "y = a0*x + a1*x1 - b1*y1", "coefficients divided by 2"},
		namedRoots:                     {"radius and angle", "poles in Hz", "real, imaginary", "s-plane"},
		"b = [1 2 1]\na = [2 0.5 0.1]": {"the leading 1 is implied", "a = [a1 a2 a3]"},
		"b = [1 2 3]":                  {"time-reversed", "reflection coefficients", "one biquad", "for arm_fir_f32", "u[k] = u[k-1] + b0*e[k]", "a = [1 -1]"},
	} {
		clean, err := Parse(source.File{Text: design}, Request{})
		if err != nil {
			t.Fatal(err)
		}
		for _, remark := range remarks {
			file := source.File{Text: "# " + remark + "\n" + design}
			if _, err := Parse(file, Request{}); err == nil {
				t.Errorf("%q is read", file.Text)
			}
			if _, err := Parse(file, Request{Layout: clean.Layout}); err != nil {
				t.Errorf("%q with its layout: %v", file.Text, err)
			}
		}
	}
	wantRefusal(t, namedRatio+" % numerator", `f:2:20: "numerator" may mean another convention`)
}

func TestARemarkThatAgreesChangesNothing(t *testing.T) {
	for design, remarks := range map[string][]string{
		namedRatio: {
			"bilinear transform of H(s)", "digital Butterworth from an analog prototype", "numerator", "numerator and denominator",
			"y[n] = b0*x[n] + b1*x[n-1] - a1*y[n-1] - a2*y[n-2]", "a(1)*y(n) = b(1)*x(n) + b(2)*x(n-1) - a(2)*y(n-1)", "H(z) = B(z)/A(z)",
			"H = (b0 + b1 z^-1) / (1 + a1 z^-1)", "b: numerator, a: denominator", "numerator b, denominator a", "feedback controller",
			"ascending powers of z^-1", "descending powers of z", "in negative powers of z", "a1 is not negated", "divided by a0",
			"half-band, 2 pole(s)", "Copyright Analog Devices", "16 bits with a sign bit", "a recursive low-pass", "for a feedback loop",
			"y[n] + a1*y[n-1] = b0*x[n]", "y[n] = 0.2 x[n] - 0.9 y[n-1]", "y[n] + 0.9 y[n-1] = 0.2 x[n]", "cutoff halved",
			"any claim ARISING from the software, express or IMPLIED",
			"the ADC is in continuous conversion mode", "the channels run in parallel",
		},
		namedRow:      {"b0 b1 b2 a0 a1 a2", "each row is [b0, b1, b2, 1, a1, a2]", "sections in cascade"},
		namedHeader:   {"low-pass at 1 kHz", "as scipy gives them"},
		namedRoots:    {"zeros, poles and gain"},
		"b = [1 2 1]": {"time-reversed, for CMSIS-DSP"},
	} {
		for _, remark := range remarks {
			if _, err := Parse(source.File{Text: "#: " + remark + "\n\n" + design}, Request{}); err != nil {
				t.Errorf("%q: %v", remark, err)
			}
		}
	}
}

func TestNumbersThatMayBeHalfOfSomethingAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"z": [[-1,0],[-1,0]], "p": [[0.8,0.8],[0.8,-0.8]], "k": 0.1}`:                                      "two columns",
		`{"z": [-1], "p": [[0.8,0.8]], "k": 0.1}`:                                                            "two columns",
		"z = [(-1,0), (-1,0)]\np = [(0.8,0.8), (0.8,-0.8)]\nk = 0.1":                                         "two columns",
		"float b[1][3] = {{1, 2, 1}}, a[1][2] = {{1.0, -0.46}};":                                             "put 1 in front",
		"short sine_table[] = {0, 7, 10, 7, 0};":                                                             "does not say that this array holds a filter",
		"/*\n * Numerator : s16,14\n * Denominator : s16,10\n */\nshort NUM[] = {9, 9}, DEN[] = {1024, 90};": "different scales",
		"0.1 0.2 0.3 0.3 0.2 0.1 -2 2.1 -1.1 0.3 -0.1":                                                       "and then a1",
		"3\n0.2\n0.5\n0.2": "may be a length",
		"/* Numerator : s16,15 */\nshort B[] = {9, 20, 9};": "with 15 fraction bits",
		"0.5, 0.5, -1.1":                       "and then a1",
		"a = 1.1\nb = 0.2":                     "may be a pole",
		"# b\n3 2 3 1 5 6\n# a\n1 2 3 1 5 6\n": "labels a row",
		"float b[] = {1, 1}, a[] = {1, 0.9};\nvoid f() { w = x + a[1] * w; }": "may add the feedback",
		"# y[n] = x[n] + 0.9 y[n-1]\nb = [1 0]\na = [1 0.9]":                  "other sign than a1",
		"# 1 / (1 - 0.9z^-1)\nb = [1 0]\na = [1 0.9]":                         "other sign than a1",
		"b = [0.05]\na = [-1.9 1.02]":                                         "may leave out a0",
		"float b[] = {0.05}; float a[] = {1.9, 1.02};":                        "may leave out a0",
		"# y[n] = b0*x[n] - a1*y[n-1]\nb = 0.05\na = 1.02":                    "starts with a0",
		"b = [1 0.5 0.2 1 2 1]\na = [1 -0.5 0.3 1 -1.5 0.7]":                  "several sections",
		"a0,a1,a2,b0,b1,b2\n0.9,-1.2,0.5,1.0,-1.5,1.1":                        "may be the numerator",
		"1 -1.5 1.1\n0.2 0.1 0.05":                                            "not clear",
		"b     a\n0.05  1\n     -1.9\n      1.02":                             "f:3:6: it is not clear which column",
		"float b[2][N] = {1,2,1, 1,2,1};":                                     "braces around each row",
		">> b = [1 1];\n>> a = [1 -0.5];\n>> g = 100;":                        "may be a gain",
		">> b = [1 1];\n>> a = [1 -0.5];\n>> gain = 10 * c;":                  "may be part",
		">> num = [1 1];\n>> den = [1 -0.5];\n>> G = c2d(tf(num, den), 0.1);": "is in s",
		"% continuous\nb = [1 1]\na = [1 0.5]\nTs = 0.1":                      "is in s",
		",0,1,2\n0,0.2,0.4,0.2":                                               "numbers the columns",
		"b = [1 2 1]\na = [-1.9 1.05]":                                        "may leave out a0",
	} {
		wantRefusal(t, text, want)
	}
}

func TestAPlantsFileMaySayThatItIsInSButHideNoDelay(t *testing.T) {
	const plant = "num = [1];\nden = [0.1 1];\n"
	request := Request{InS: true, Plant: true}
	for _, more := range []string{"% continuous-time, with no delay", "% G(s) = 1/(0.1 s + 1)", "L = 0"} {
		if _, err := Parse(source.File{Text: plant + more}, request); err != nil {
			t.Errorf("%q: %v", more, err)
		}
	}
	for _, more := range []string{"% dead time 0.5 s", ">> G = 10*tf(num,den);", "% discrete",
		"theta = 2", ">> Td = 0.5;", ">> G = tf(num,den,'InputDelay',0.5);"} {
		if _, err := Parse(source.File{Text: plant + more}, request); err == nil {
			t.Errorf("%q is left out", more)
		}
	}
}

func TestASampleTimeTypedAtThePromptIsRead(t *testing.T) {
	d, err := Parse(source.File{Text: ">> b = 2;\n>> a = [1 0];\n>> Ts = 0;"}, Request{})
	if err != nil || !d.Continuous {
		t.Errorf("got %+v, %v", d, err)
	}
}
