package trace

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"strings"

	"assay/engines/logic"
)

// WriteVCD writes rows as a value change dump (IEEE 1364), one time unit to a
// step. Values that are not bits or numbers are strings, as GTKWave and Surfer read them.
func (t *Trace) WriteVCD(w io.Writer, top string, rows []Row) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "$version Assay $end\n$timescale 1ns $end\n$scope module %s $end\n", vcdWord(top))
	widths := make([]int, len(rows))
	for index, row := range rows {
		var kind string
		kind, widths[index] = t.vcdType(row)
		// Viewers take square brackets in a name for a range of bits.
		name := strings.NewReplacer("[", "(", "]", ")", " ", "").Replace(row.Name)
		fmt.Fprintf(out, "$var %s %d %s %s $end\n", kind, widths[index], vcdCode(index), vcdWord(name))
	}
	fmt.Fprint(out, "$upscope $end\n$enddefinitions $end\n")
	for step := range t.Len() {
		fmt.Fprintf(out, "#%d\n", step)
		for index, row := range rows {
			if step == 0 || t.Changed(row, step) {
				fmt.Fprintf(out, "%s%s\n", t.vcdValue(row.Sort, widths[index], row.Values[step]), vcdCode(index))
			}
		}
	}
	fmt.Fprintf(out, "#%d\n", t.Len())
	return out.Flush()
}

func (t *Trace) vcdType(row Row) (kind string, width int) {
	switch info := t.Store.Info(row.Sort); info.Kind {
	case logic.KindBool:
		return "wire", 1
	case logic.KindBitVec:
		return "wire", info.Width
	case logic.KindReal:
		return "real", 64
	case logic.KindInt:
		width = 32
		for _, value := range row.Values {
			if value.Valid() {
				width = max(width, value.Big().BitLen()+1)
			}
		}
		return "integer", width
	}
	return "string", 1
}

func (t *Trace) vcdValue(sort logic.Sort, width int, value logic.Value) string {
	switch kind := t.Store.Kind(sort); {
	case kind > logic.KindBitVec:
		return "s" + vcdWord(strings.ReplaceAll(t.Format(value), " ", "")) + " "
	case kind == logic.KindReal && !value.Valid():
		return "rNaN "
	case !value.Valid():
		return "bx "
	case kind == logic.KindBool && value.Bool():
		return "1"
	case kind == logic.KindBool:
		return "0"
	case kind == logic.KindReal:
		nearest, _ := value.Rat().Float64()
		return fmt.Sprintf("r%.16g ", nearest)
	}
	bits := value.Big()
	return "b" + bits.Mod(bits, new(big.Int).Lsh(big.NewInt(1), uint(width))).Text(2) + " "
}

// vcdCode returns the short identifier of a variable, in printable ASCII.
func vcdCode(index int) string {
	const first, count = '%', '~' - '%' + 1
	code := []byte{byte(first + index%count)}
	for index /= count; index > 0; index /= count {
		code = append(code, byte(first+index%count))
	}
	return string(code)
}

// vcdWord keeps text from ending its token or starting a keyword.
func vcdWord(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || r == '$' {
			return '_'
		}
		return r
	}, text)
}
