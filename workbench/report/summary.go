package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"assay/workbench/notebook"
	"assay/workbench/session"
)

// A summary is one row of the table of verdicts.
type summary struct {
	Section, Link  string
	Word, Sentence string
}

// summarize returns the row for an output that is a result.
func summarize(stored *notebook.Output) (summary, bool) {
	var result struct{ Verdict, Status string }
	_ = json.Unmarshal(stored.Data[session.ResultType], &result) // other outputs have neither field
	word := cmp.Or(result.Verdict, result.Status)
	headline, _, _ := strings.Cut(stored.As("text/plain"), "\n")
	return summary{Word: word, Sentence: strings.TrimPrefix(headline, word+": ")}, word != ""
}

// Tally counts the verdicts of each kind, in the order in which they first appear.
func (p page) Tally() string {
	var words []string
	counts := map[string]int{}
	for _, row := range p.Verdicts {
		if counts[row.Word]++; counts[row.Word] == 1 {
			words = append(words, row.Word)
		}
	}
	for index, word := range words {
		words[index] = fmt.Sprint(counts[word], " ", word)
	}
	return strings.Join(words, ", ")
}
