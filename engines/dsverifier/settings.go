package dsverifier

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"assay/engines/dsverifier/outfile"
	"assay/engines/filter/polynomial"
	"assay/engines/fixed"
)

// Settings are the arithmetic of one replay, with nothing left open.
type Settings struct {
	Format                     fixed.Format        `json:"format"`
	Realization                outfile.Realization `json:"realization"`
	Overflow                   fixed.Overflow      `json:"overflow"`
	Rounding                   fixed.Rounding      `json:"rounding"`
	IgnoreIntermediateOverflow bool                `json:"ignore_intermediate_overflow,omitempty"`
	// printed takes the coefficients from the fixed-point lines, not from the design.
	printed bool
}

// settingsFor fills in what options leave open: from the file where it tells,
// and otherwise with DSVerifier's defaults.
func settingsFor(file *outfile.File, options Options) Settings {
	settings := Settings{Format: file.Format, Realization: file.Realization, IgnoreIntermediateOverflow: options.IgnoreIntermediateOverflow}
	settings.Overflow = *cmp.Or(options.Overflow, file.OverflowMode, new(revealedOverflow(file)))
	settings.Rounding = *cmp.Or(options.Rounding, new(statedRounding(file)))
	if !file.Property.HasTrace() || file.FixedNumerator == nil || file.FixedDenominator == nil {
		return settings
	}
	if revealed, ok := revealedRounding(file, settings.Rounding); ok && (options.Rounding == nil || revealed == settings.Rounding) {
		settings.Rounding, settings.printed = revealed, true
	}
	return settings
}

// revealedOverflow knows that DSVerifier wraps in a limit cycle whatever it is
// told, and that only its saturate mode cuts the outputs short.
func revealedOverflow(file *outfile.File) fixed.Overflow {
	switch {
	case file.Property != outfile.Overflow:
		return fixed.Wrap
	case file.Log.OverflowMode != nil:
		return *file.Log.OverflowMode
	case len(file.Outputs) < len(file.Inputs):
		return fixed.Saturate
	}
	return fixed.Wrap
}

func statedRounding(file *outfile.File) fixed.Rounding {
	standard := fixed.Floor
	if file.Realization.IsDelta() && !file.Property.HasTrace() {
		standard = fixed.TowardZero
	}
	return *cmp.Or(file.RoundingMode, file.Log.RoundingMode, &standard)
}

// roundings lists every mode, those that DSVerifier has first.
func roundings() []fixed.Rounding {
	return []fixed.Rounding{fixed.Floor, fixed.Nearest, fixed.TowardZero, fixed.Ceil, fixed.NearestEven, fixed.NearestUp}
}

// revealedRounding returns a mode that turns the design into the fixed-point lines.
func revealedRounding(file *outfile.File, preferred fixed.Rounding) (fixed.Rounding, bool) {
	for _, mode := range append([]fixed.Rounding{preferred}, roundings()...) {
		if roundsTo(file, file.Numerator, file.FixedNumerator, mode) && roundsTo(file, file.Denominator, file.FixedDenominator, mode) {
			return mode, true
		}
	}
	return 0, false
}

// roundsTo reports whether mode turns design into printed. An absent line agrees with anything.
func roundsTo(file *outfile.File, design, printed []float64, mode fixed.Rounding) bool {
	if printed == nil {
		return true
	}
	design = withoutSpuriousZero(design, printed)
	if len(design) != len(printed) {
		return false
	}
	// DSVerifier computes the delta transform inexactly, so a coefficient next to a step may fall either way.
	slack := new(big.Rat)
	if file.Realization.IsDelta() {
		slack.SetFloat64(0x1p-31)
	}
	// DSVerifier's CEIL is faulty, by up to one step: it makes 1 of 1.5, and 0 of -1.5.
	if logged := file.Log.RoundingMode; mode == fixed.Ceil && logged != nil && *logged == fixed.Ceil {
		slack.SetFloat64(file.Format.Step())
	}
	for i, exact := range transformed(file, design, file.Format, file.Realization) {
		raw, onGrid := rawOf(printed[i], file.Format)
		low := mode.Quantize(new(big.Rat).Sub(exact, slack), file.Format.Fraction)
		high := mode.Quantize(new(big.Rat).Add(exact, slack), file.Format.Fraction)
		if !onGrid || low.Cmp(big.NewInt(raw)) > 0 || high.Cmp(big.NewInt(raw)) < 0 {
			return false
		}
	}
	return true
}

// withoutSpuriousZero drops the 0 that DSVerifier may print after a design list.
func withoutSpuriousZero(design, printed []float64) []float64 {
	if n := len(printed); n > 0 && len(design) == n+1 && design[n] == 0 {
		return design[:n]
	}
	return design
}

// transformed returns the coefficients that the realization quantizes.
func transformed(file *outfile.File, design []float64, format fixed.Format, realization outfile.Realization) polynomial.Polynomial {
	exact := make(polynomial.Polynomial, len(design))
	for i, value := range design {
		// Sixteen decimals may cut a multiple of the step short, and floor must not then lose a step.
		if raw, onGrid := rawOf(value, format); onGrid {
			exact[i] = format.Exact(big.NewInt(raw))
		} else {
			exact[i] = decimal(value)
		}
	}
	if realization.IsDelta() {
		return exact.Delta(decimal(file.Delta))
	}
	return exact
}

// decimal returns the number that was printed, of which value is the nearest float64.
func decimal(value float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(outfile.Decimal(value)) // the reader admits only finite numbers
	return exact
}

// quantized returns one list of raw coefficients. Like DSVerifier, it does not limit them to the format.
func (s Settings) quantized(file *outfile.File, design, printed []float64) ([]int64, error) {
	if s.printed {
		return rawsOf(printed, s.Format), nil
	}
	var raws []int64
	for _, exact := range transformed(file, withoutSpuriousZero(design, printed), s.Format, s.Realization) {
		raw := s.Rounding.Quantize(exact, s.Format.Fraction)
		if raw.BitLen() > 62 {
			value, _ := exact.Float64()
			return nil, fmt.Errorf("the coefficient %g is too large for DSVerifier's 64-bit integers", value)
		}
		raws = append(raws, raw.Int64())
	}
	return raws, nil
}

// printingError is how far printing 16 decimals and reading them back can move a number.
const printingError = 1.2e-16

// rawOf returns the raw integer nearest to value, and whether value stands for it.
func rawOf(value float64, format fixed.Format) (raw int64, onGrid bool) {
	scaled := math.Round(math.Ldexp(value, format.Fraction))
	raw = int64(max(-0x1p62, min(scaled, 0x1p62)))
	return raw, standsFor(value, raw, format)
}

func standsFor(value float64, raw int64, format fixed.Format) bool {
	return math.Abs(format.Value(raw)-value) <= printingError
}

func rawsOf(values []float64, format fixed.Format) []int64 {
	raws := make([]int64, len(values))
	for i, value := range values {
		raws[i], _ = rawOf(value, format)
	}
	return raws
}

// offGrid returns the index of the first value that the format has too few fraction bits for, or -1.
func offGrid(values []float64, format fixed.Format) int {
	return slices.IndexFunc(values, func(value float64) bool {
		_, onGrid := rawOf(value, format)
		return !onGrid
	})
}

// number prints a value in full for a sentence, unless it is absurdly long.
func number(value float64) string {
	if text := outfile.Decimal(value); len(text) <= 24 {
		return text
	}
	return fmt.Sprint(value)
}

func list(values []float64) string {
	const most = 8
	var words []string
	for _, value := range values[:min(len(values), most)] {
		words = append(words, number(value))
	}
	if len(values) > most {
		words = append(words, "…")
	}
	return "{" + strings.Join(words, ", ") + "}"
}
