package write

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// longestName leaves room for a hierarchical name, and cuts the text of a property short.
const longestName = 48

// meaningful lists the words to which UCLID5, or Assay's reading of it, gives a meaning in some place.
const meaningful = `assert assume axiom boolean call case const const_record control datatype default define distinct double else ensures
enum esac exists false finite_exists finite_forall float for forall fp function grammar group half havoc history hyperaxiom hyperinvariant
hyperproperty if import in index init input instance int_to_bv integer invariant lambda LTL macro main modifies module next noinline
old oracle output parameter past pattern predicate procedure property range real record requires returns sharedvar single skip string
synthesis then true type var while compare F G R U W X`

// A namespace hands out identifiers, each once.
type namespace struct {
	taken map[string]bool
	// counts has the last number that was put after a name.
	counts map[string]int
	// builtin matches the families of types and functions, such as bv8 and bv_left_shift.
	builtin *regexp.Regexp
}

func newNamespace() *namespace {
	n := &namespace{taken: map[string]bool{}, counts: map[string]int{}, builtin: regexp.MustCompile(`^(bv\d|bv_|fp\d)`)}
	for word := range strings.FieldsSeq(meaningful) {
		n.taken[word] = true
	}
	return n
}

// take returns a new identifier that looks like a name.
func (n *namespace) take(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	stem := strings.Join(words, "_")
	stem = stem[:min(len(stem), longestName)]
	if stem == "" || !unicode.IsLetter(rune(stem[0])) || n.builtin.MatchString(stem+"_") {
		stem = "v_" + stem
	}
	identifier := stem
	for n.taken[identifier] {
		n.counts[stem]++
		identifier = fmt.Sprintf("%s_%d", stem, n.counts[stem])
	}
	n.taken[identifier] = true
	return identifier
}

// renamed returns the remark for a name that had to change.
func renamed(original, identifier string) string {
	if original == identifier {
		return ""
	}
	return original
}

// comment returns a text as a comment at the end of a line, from which nothing in the text can escape.
func comment(text string) string {
	if text == "" {
		return ""
	}
	return "  // " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " ")
}
