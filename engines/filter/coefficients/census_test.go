package coefficients

import (
	"strings"
	"testing"

	"assay/engines/base/source"
)

func TestNumbersThatNoReaderTookAreAnErrorOrNamed(t *testing.T) {
	const c, session = "float b[] = {1, 2, 1};\n", ">> b = [1 2 1];\n"
	for text, want := range map[string]string{
		c + "Eigen::Vector3d r(1, -0.4, 1.2);":                        "1, -0.4, 1.2",
		c + "#define LP_REC 0.4f, 1.2f":                               "0.4f, 1.2f",
		c + "void f() { set(Q14(0.4), Q14(1.2)); }":                   "0.4), Q14(1.2",
		c + "void f() { y = fir(x) + 1.01f * y; }":                    "1.01f",
		c + "#define LP_A1 1.9f":                                      "LP_A1",
		c + "float r1 = 0.4f, r2 = 1.2f;":                             "0.4f",
		">>> b = [1, 2, 1]\n>>> y = lfilter(b, (1, 0.4, 1.2), x)":     "1, 0.4, 1.2",
		"b = [1 2 1]\nr = 1.1":                                        "r",
		c + "#define R \\\n 16384, \\\n 9830, \\\n 21299":             "16384",
		c + "void f() { y = (sum - 9830 * y1) >> 14; }":               "9830",
		c + "enum { R1 = -9830, R2 = 21299 };":                        "-9830",
		c + "const float r1 = -1.9f;":                                 "-1.9f",
		c + `const char *r = "1 0.4 1.2";`:                            "1 0.4 1.2",
		session + ">> freqz(b, [1 0.4 1.2])":                          "1 0.4 1.2",
		session + ">> r = [1 -0.4 1.2];":                              "1 -0.4 1.2",
		session + ">> a = poly([1.1 0.5]);":                           "a",
		">>> b, a = butter(2, 0.1)\n>>> b\narray([1., 2., 1.])":       "a",
		">> [sos,g] = tf2sos(x,y);\n>> sos\nsos =\n 1 2 1 1 0.5 0.25": "g",
		"b = [1 2 1]\nr1 = -1.9":                                      "r1",
		`{"b": [1, 2, 1], "recursive": "1, -0.4, 1.2"}`:               "1, -0.4, 1.2",
		"Recursive part in Q14 16384 30000 17000\n1\n2\n1":            "16384 30000 17000",
		"radix=10;\nrecursive=4,-2,5;\ncoefdata=1,2,1;":               "4,-2,5",
	} {
		file := source.File{Name: "f", Text: text}
		if _, err := Parse(file, Request{}); err == nil || !strings.Contains(err.Error(), "may be part") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
		layout := Taps
		if strings.Contains(text, "sos") {
			layout = Sections
		}
		d, err := Parse(file, Request{Layout: layout})
		if err != nil || len(d.Reading) < 2 || !strings.Contains(d.Reading[1], want) {
			t.Errorf("%q with a layout: got %+v, %v", text, d, err)
		}
	}
}

func TestAPieceOfARecursiveFilterIsNoFIRFilter(t *testing.T) {
	for text, want := range map[string]string{
		"1 -0.4 1.2": "a denominator may start",
		">> b = [1 2 1];\n>> load a.mat\n>> y = filter(b,a,x);": `"b,a" speaks`,
		"0.2\n\n1\n-1.2":                        "a denominator may start",
		"% b\n3\n3\n% a\n2\n-5":                 "this speaks of a",
		"#if 0\nfloat b[] = {1, 2, 1};\n#endif": "leaves these arrays out",
		"float sos[] = {1, 2, 1, 1, 0.4, 0.2};\nstruct S next = {.a1 = 0.4, .a2 = 1.2};": "were not read",
		"float lpIirCoeffs[] = {0.5, 1.2, 0.5};":                                         `"Iir" speaks of a recursive filter`,
		"float b[] = {1, 2, 1};\nextern const float a[3];":                               `"a" speaks`,
		">>> print(b)\n[1 2 1]\n>>> print(a)":                                            "speaks of a",
		"b0,b1,b2,y[n-1],y[n-2]\n1,2,1,400,1200":                                         "y[n-1] may be part",
		"b0,b1,b2,a1,a2 (neg)\n1,2,1,0.4,1.2":                                            "a2 (neg) may be part",
		"Stage #1,1,2,1,1,-0.4,1.2\n1,2,1,1,-0.4,0.2":                                    "were not read",
	} {
		wantRefusal(t, text, want)
	}
	if _, err := Parse(source.File{Name: "lp_den.csv", Text: "4,-2,5"}, Request{}); err == nil {
		t.Error("a file that is called a denominator is read as taps")
	}
}

func TestCountsAndSettingsAreNotTakenForCoefficients(t *testing.T) {
	for _, text := range []string{
		"#define LOWEST -32768\n#define N 3\n#define CUTOFF 0.25f\nfloat taps[N] = {1, 2, 1}; /* 1, -2, 3 */\nfloat w[2] = {0, 0};\n" +
			"void f() { float y = 0.0f; for (int i = N - 1; i >= 0; i--) y += taps[i] * w[i-1]; init(&s, 3, taps, w, 32); }",
		">>> signal.remez(3, [0, 0.2, 0.3, 0.5], [1, 0])\narray([1., 2., 1.])",
		">> b = firpm(2, [0 0.4 0.5 1], [1 1 0 0])\nb =\n 1.0e-03 *\n 1 2 1\n>> y = filter(b, 1, x);",
		"; 1, -2, 3\nradix=10;\ncoefdata=1,2,1; 4, -5",
		"Lowpass taps for 48000 Hz of 2024-01-05\n0,25\n0,05\n0,25",
	} {
		if d, err := Parse(source.File{Name: "f", Text: text}, Request{}); err != nil || d.Order() != 2 {
			t.Errorf("%q: got %+v, %v", text, d, err)
		}
	}
}

func TestASessionGivesTheLastValueOfEachPart(t *testing.T) {
	const typed = ">> b = [1 2 1];\n>> a = [1 0 1.00001]\n"
	d, err := Parse(source.File{Text: typed + "a =\n 1.0000 0 1.0000\n"}, Request{})
	if err != nil || d.Sections[0].A[2] != 1.00001 {
		t.Errorf("got %+v, %v", d, err)
	}
	for rest, want := range map[string]string{
		">>> a.append(1.2)":                     "this changes a",
		">> for n = 1:3, a(n) = n; end":         "this changes a",
		">> load other\n>> a\na =\n 1 0 1.0004": "given twice",
		">> a(3) = 1.2;":                        "this changes a",
		">> [b, a] = butter(2, 0.1);":           "this changes b",
		">> a = a * 2\na =\n 2 0 2.00":          "given twice",
	} {
		if _, err := Parse(source.File{Text: typed + rest}, Request{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", rest, err, want)
		}
	}
}
