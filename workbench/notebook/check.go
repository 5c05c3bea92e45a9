package notebook

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/workbench/session"
)

// A Verdict is one verdict or status among a cell's outputs.
type Verdict struct {
	Place string // its path in a result's JSON, such as "files[3].status"; "" for a word in plain text
	Word  string
}

// VerdictWords is a regular expression for every verdict and status.
const VerdictWords = `proved|bounded|refuted|not-inductive|vacuous|unknown|(?:ir)?reproducible|inconsistent|incomplete|no-counterexample|no-verdict|unreadable`

// Verdicts returns those of each cell.
func (n *Notebook) Verdicts() map[*Cell][]Verdict {
	// Tables and printed text carry verdicts too, with no JSON.
	words := regexp.MustCompile(`\b(` + VerdictWords + `)\b`)
	all := map[*Cell][]Verdict{}
	for _, cell := range n.Cells {
		for _, output := range cell.Outputs {
			if result := output.Data[session.ResultType]; result != nil {
				all[cell] = collect(all[cell], "", result)
				continue
			}
			for _, word := range words.FindAllString(string(output.Text)+output.As("text/plain"), -1) {
				all[cell] = append(all[cell], Verdict{Word: word})
			}
		}
	}
	return all
}

// maxResultDepth is how far down a result's JSON verdicts are looked for.
const maxResultDepth = 6

func collect(verdicts []Verdict, place string, value json.RawMessage) []Verdict {
	var object fields
	var list []json.RawMessage
	switch {
	case strings.Count(place, ".")+strings.Count(place, "[") > maxResultDepth:
	case value[0] == '{' && json.Unmarshal(value, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			var word string
			if (name == "verdict" || name == "status") && json.Unmarshal(object[name], &word) == nil {
				verdicts = append(verdicts, Verdict{strings.TrimPrefix(place+"."+name, "."), word})
			} else {
				verdicts = collect(verdicts, place+"."+name, object[name])
			}
		}
	case value[0] == '[' && json.Unmarshal(value, &list) == nil:
		for index, item := range list {
			verdicts = collect(verdicts, fmt.Sprintf("%s[%d]", place, index), item)
		}
	}
	return verdicts
}

// Differences describes each cell whose verdicts are not the stored ones, which Verdicts returned before the run.
func (n *Notebook) Differences(stored map[*Cell][]Verdict) (differences []string) {
	current := n.Verdicts()
	for _, cell := range n.Cells {
		before, now := stored[cell], current[cell]
		if cell.Count == 0 || slices.Equal(before, now) {
			continue
		}
		same := 0
		for same < min(len(before), len(now)) && before[same] == now[same] {
			same++
		}
		differences = append(differences, fmt.Sprintf("In[%d]: the notebook stores %s, but this run gives %s",
			cell.Count, describe(before, same), describe(now, same)))
	}
	return differences
}

func describe(verdicts []Verdict, index int) string {
	switch {
	case len(verdicts) == 0:
		return "no verdict"
	case index >= len(verdicts):
		return "no further verdict"
	case verdicts[index].Place == "":
		return fmt.Sprintf("%s as verdict %d", verdicts[index].Word, index+1)
	}
	return verdicts[index].Word + " as " + verdicts[index].Place
}
