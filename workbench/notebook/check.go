package notebook

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/workbench/session"
)

// A Verdict is one verdict or status among a cell's outputs.
type Verdict struct {
	Place string // its path in a result's JSON, such as "files[3].status"; "" for a word in plain text
	Word  string

	search *search // that it is part of, if any
}

func (v Verdict) equals(other Verdict) bool { return v.Place == other.Place && v.Word == other.Word }

// Verdicts returns those of each cell that has any and is not skipped.
func (n *Notebook) Verdicts() map[*Cell][]Verdict {
	all := map[*Cell][]Verdict{}
	for _, cell := range n.Cells {
		if cell.Skipped() {
			continue
		}
		for _, output := range cell.Outputs {
			if inResult := collect(nil, "", output.Data[session.ResultType], 0); inResult != nil {
				search := searchOf(output)
				for _, one := range inResult {
					all[cell] = append(all[cell], Verdict{one.Place, one.Word, search})
				}
				continue
			}
			// Tables and printed text carry verdicts too, with no JSON.
			var omitted string
			_ = json.Unmarshal(output.Metadata[session.OmittedKey], &omitted) // it is usually absent
			text := string(output.Text) + output.As("text/plain")
			for _, word := range slices.Concat(session.FindVerdicts(text), strings.Fields(omitted), truthValues(text)) {
				all[cell] = append(all[cell], Verdict{Word: word})
			}
		}
	}
	return all
}

// truthValues returns each True and False that stands alone on a line or after a label, as bool(r) shows a verdict.
// Those in tables are often values of a counterexample, which another run need not repeat.
func truthValues(text string) (words []string) {
	for line := range strings.Lines(text) {
		if word := strings.TrimSpace(line[strings.LastIndex(line, ":")+1:]); word == "True" || word == "False" {
			words = append(words, word)
		}
	}
	return words
}

// maxResultDepth is how far down a result's JSON verdicts are looked for.
const maxResultDepth = 32

func collect(verdicts []Verdict, place string, value json.RawMessage, depth int) []Verdict {
	var object fields
	var list []json.RawMessage
	switch {
	case len(value) == 0 || depth > maxResultDepth:
	case value[0] == '{' && json.Unmarshal(value, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			var word string
			if (name == "verdict" || name == "status") && json.Unmarshal(object[name], &word) == nil {
				verdicts = append(verdicts, Verdict{Place: strings.TrimPrefix(place+"."+name, "."), Word: word})
			} else {
				verdicts = collect(verdicts, place+"."+name, object[name], depth+1)
			}
		}
	case value[0] == '[' && json.Unmarshal(value, &list) == nil:
		for index, item := range list {
			verdicts = collect(verdicts, fmt.Sprintf("%s[%d]", place, index), item, depth+1)
		}
	}
	return verdicts
}

// Differences describes each cell whose verdicts are not the stored ones, which Verdicts returned before the run.
func (n *Notebook) Differences(stored map[*Cell][]Verdict) (differences []string) {
	current, findParts := n.Verdicts(), n.parts.finder()
	for _, cell := range n.Cells {
		before, now := migrate(stored[cell], current[cell])
		if cell.Count == 0 {
			continue
		}
		if slices.EqualFunc(before, now, Verdict.equals) {
			difference := partDifference(findParts(cell, plainText(cell.stored)), findParts(cell, plainText(cell.Outputs)))
			if difference != "" {
				differences = append(differences, fmt.Sprintf("In[%d]: %s", cell.Count, difference))
			}
			continue
		}
		same := 0
		for same < min(len(before), len(now)) && before[same].equals(now[same]) {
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
