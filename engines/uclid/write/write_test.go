package write_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"assay/engines/base/source"
	"assay/engines/base/verdict"
	"assay/engines/check"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/uclid"
	"assay/engines/uclid/write"
)

// roundTrip writes a system, reads the text, and checks its first steps.
func roundTrip(t *testing.T, s *system.System, options write.Options, steps int) *check.Result {
	t.Helper()
	text, err := write.Module(s, options)
	if err != nil {
		t.Fatal(err)
	}
	model, err := uclid.Load(t.Context(), uclid.Options{}, source.File{Name: "written", Text: text})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	if len(model.Warnings) > 0 {
		t.Fatalf("%v in\n%s", model.Warnings, text)
	}
	result, err := check.BMC(t.Context(), model.System, steps, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// knownWords returns every word that the reader's code has in quotes, and so all to which it can give a meaning.
func knownWords(t *testing.T) []string {
	paths, err := filepath.Glob("../[st]*/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("the reader's code was not found: %v", err)
	}
	words, quoted := map[string]bool{}, regexp.MustCompile(`"(\w+)"`)
	for _, path := range paths {
		code, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range quoted.FindAllSubmatch(code, -1) {
			words[string(match[1])] = true
		}
	}
	return slices.Sorted(maps.Keys(words))
}

func TestAnyNameStaysText(t *testing.T) {
	hostile := []string{"", "a.b[3]", "$past", "7", "bv8", "é", "word", "term", "x\n} axiom false; //", "x\raxiom false;", "*/ /*"}
	for _, name := range append(knownWords(t), hostile...) {
		store := logic.NewStore()
		word := store.UninterpretedSort("word")
		for turn := range 4 { // whichever is declared first keeps the name if it can
			names := []string{"f", "i", "x", "d"}
			names[turn] = name
			f := store.NewFunc(names[0], []logic.Sort{word}, word)
			input, x, y := store.NewVar(names[1], word), store.NewVar(names[2], word), store.NewVar(name, word)
			image := store.Apply(f, input)
			s := &system.System{
				Store: store, Inputs: []system.Input{{Symbol: input}},
				State:      []system.Variable{{Symbol: x, Init: x, Next: image}, {Symbol: y, Init: y, Next: image}},
				Properties: []system.Property{{Name: name, Condition: store.Eq(x, y)}},
			}
			options := write.Options{Heading: []string{name}, Names: map[logic.Term]string{image: names[3]}}
			result := roundTrip(t, s, options, 1)
			if got := []verdict.Verdict{result.Checks[0].Verdict, result.Checks[1].Verdict}; got[0] != verdict.Refuted || !got[1].Holds() {
				t.Fatalf("with the name %q, steps 0 and 1 are %v", name, got)
			}
		}
	}
}

func TestSharedTermsAreWrittenOnce(t *testing.T) {
	store := logic.NewStore()
	word := store.UninterpretedSort("word")
	f, x := store.NewFunc("f", []logic.Sort{word, word}, word), store.NewVar("x", word)
	doubled := x
	for range 100 {
		doubled = store.Apply(f, doubled, doubled)
	}
	s := &system.System{
		Store: store, State: []system.Variable{{Symbol: x, Init: x, Next: doubled}},
		Properties: []system.Property{{Name: "fixed", Condition: store.Eq(x, doubled)}},
	}
	if result := roundTrip(t, s, write.Options{}, 0); result.Verdict != verdict.Refuted {
		t.Errorf("got %v", result.Verdict)
	}
}
