package coefficients

import (
	"slices"

	"assay/engines/filter/design"
)

func (r *reader) build(layout Layout) (h design.TransferFunction, err error) {
	needs := map[Layout][]string{Ratio: {"b", "a"}, Taps: {"b"}, Sections: {"sos"}, Roots: {"z", "p", "k"}}[layout]
	for _, name := range needs {
		if !r.has(name) {
			return h, r.file.ErrorAt(0, 0, name+" is missing")
		}
	}
	reals := map[string][]float64{"a": {1}}
	for _, name := range []string{"b", "a", "sos", "k", "dt", "fs"} {
		if r.has(name) {
			if reals[name], err = r.reals(r.parts[name]); err != nil {
				return h, err
			}
		}
	}
	sampleTime, gain := 0.0, 1.0
	if r.has("dt") {
		sampleTime = reals["dt"][0]
	} else if r.has("fs") {
		sampleTime = 1 / reals["fs"][0]
	}
	for _, factor := range reals["k"] {
		gain *= factor
	}
	switch layout {
	case Roots:
		h, err = design.FromRoots(r.roots("z"), r.roots("p"), gain, sampleTime)
	case Sections:
		h, err = design.FromRows(slices.Collect(slices.Chunk(scaleFirst(reals["sos"], 3, gain), 6)), sampleTime)
	default:
		if r.has("k") && !r.has("sos") && !r.has("p") {
			return h, r.errorf(r.parts["k"].offset, "a gain goes with sos or with z and p; multiply it into b")
		}
		h, err = design.New(reals["b"], reals["a"], sampleTime)
	}
	if err != nil {
		return h, r.file.ErrorAt(0, 0, err.Error())
	}
	return h, nil
}

func scaleFirst(values []float64, count int, gain float64) []float64 {
	for index := range values[:count] {
		values[index] *= gain
	}
	return values
}

// reals returns the numbers of a part, after checking its shape.
func (r *reader) reals(part *block) ([]float64, error) {
	var values []float64
	for _, n := range part.numbers() {
		if imag(n.value) != 0 {
			return nil, r.errorf(n.offset, "a number of %s is complex; only zeros and poles may be", part.name)
		}
		values = append(values, real(n.value))
	}
	rows := lists(part)
	switch {
	case len(values) == 0:
		return nil, r.errorf(part.offset, "%s has no numbers", part.name)
	case (part.name == "dt" || part.name == "fs") && len(values) > 1:
		return nil, r.errorf(part.numbers()[1].offset, "%s takes one number; name the coefficients that follow it", part.name)
	case part.name == "b" || part.name == "a":
		if len(rows) > 1 && !allHave(rows, 1) {
			return nil, r.errorf(rows[1][0].offset, "%s has several rows; want one row or one column", part.name)
		}
	case part == r.parts["sos"]:
		for _, row := range rows {
			if len(row) != 6 && (len(rows) > 1 || len(row)%6 != 0) {
				return nil, r.errorf(row[0].offset, "this section has %d numbers; want the six b0 b1 b2 a0 a1 a2", len(row))
			}
		}
	}
	return values, nil
}

func (r *reader) roots(name string) []complex128 {
	var roots []complex128
	for _, n := range r.parts[name].numbers() {
		roots = append(roots, n.value)
	}
	return roots
}

// precisionNote warns of MATLAB's default display, which is coarser than a 16-bit word.
func (r *reader) precisionNote() string {
	const short = 4
	count := 0
	for name, part := range r.parts {
		for _, n := range part.numbers() {
			if n.digits == short {
				count++
			} else if n.digits != 0 && name != "dt" && name != "fs" {
				return ""
			}
		}
	}
	if count < 3 {
		return ""
	}
	return "The numbers have four decimals, about 13 bits, as MATLAB prints by default; if they were rounded, print them after `format long`."
}
