package coefficients

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"assay/engines/base/source"
)

func wantDesignOrPosition(t *testing.T, d *Design, err error) {
	if _, positioned := errors.AsType[*source.Error](err); positioned {
		return
	} else if err != nil || len(d.Sections) == 0 && d.StateSpace == nil {
		t.Fatalf("got %+v, %v", d, err)
	}
	for _, section := range d.Sections {
		if slices.ContainsFunc(slices.Concat(section.B, section.A), func(c float64) bool { return math.IsNaN(c) || math.IsInf(c, 0) }) {
			t.Fatalf("a coefficient of %v is not finite", section)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"b = [0.2, 0.4]\na = [1, -0.5]\nfs = 48000", "(array([1., 2.]), array([1, 0.5]))", "b;a\n0,5;1\n0,25;-0,5\n",
		"z = [-1]\np = [0.5+0.5j, 0.5-0.5j]\nk = 2",
		"sos =\n 1.0e-03 *\n Columns 1 through 4\n 1 2 1 1000\n Columns 5 and 6\n -500 250\ng = 3",
		"# name: b\n# rows: 1\n 1 2 3\n", "b0,b1,b2,a0,a1,a2\n1,2,1,1,-0.5,0.25\n",
		"TransferFunctionDiscrete(\narray([1.]),\narray([1., 0.5]),\ndt: 0.1\n)",
		"radix=16;\ncoefficient_width=8;\ncoefdata=ff,\n01;", "biquad1,\nb0=1,\nb1=2,\nb2=1,\na1=0.5,\na2=-0.2", "A = [1 0; 0 1]\nB = [1 0]'\nC = [1 1]\nD = 0",
		"#define N 2\nconst q15_t c[N][3] = {{(q15_t)0xFF00, 1L, -2}, {1, 2, 3}};", "A title\nn,h\n0,0.5\n1,0.25\n", "b,1,2\na,1,0.5\n",
	} {
		f.Add(text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, layout uint8) {
		d, err := Parse(source.File{Name: "f", Text: text},
			Request{Layout: []Layout{Detect, Ratio, Sections, Roots, Taps, Biquads, CMSIS, StateSpace}[layout%8]})
		wantDesignOrPosition(t, d, err)
	})
}

// FuzzBinary gives the same bytes to each decoder.
func FuzzBinary(f *testing.F) {
	f.Add([]byte("\x93NUMPY\x01\x00\x3c\x00{'descr': '|i1', 'fortran_order': False, 'shape': (2, 3), }\n\x01\x02\x01\x04\x01\x01"))
	matrix := []uint32{matMatrix, 48, 6, 8, 6, 0, 5, 8, 1, 3, 1<<16 | 1, 'b', 3<<16 | 1, 0x010201}
	saved, _ := binary.Append(append(make([]byte, 124), "\x00\x01IM"...), binary.LittleEndian, matrix)
	if arrays, err := readMAT(saved); len(arrays) != 1 {
		f.Fatalf("the seed holds no matrix (%v)", err)
	}
	f.Add(saved)
	f.Add([]byte("PK\x05\x06" + string(make([]byte, 18))))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, name := range []string{"f.mat", "f.npy", "f.npz"} {
			if arrays, err := binaryReader(name)(data); err == nil {
				d, err := (&document{file: source.File{Name: name}, variables: arrays, workspace: true}).design(Request{})
				wantDesignOrPosition(t, d, err)
			}
		}
	})
}

func FuzzReadIntegers(f *testing.F) {
	f.Add("/* q15 */ static const q15_t coeffs[6] = {329, 0, 0x292, 329L, 25576, -10508}; // one stage\nint state[] = {0};")
	f.Add("1 2\n3 /* not closed # 4")
	path := filepath.Join(f.TempDir(), "f.h")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		integers, _, err := ReadIntegers(path, 16)
		if _, positioned := errors.AsType[*source.Error](err); err != nil && !positioned || 2*len(integers) > len(text)+1 {
			t.Fatalf("got %v, %v", integers, err)
		}
	})
}
