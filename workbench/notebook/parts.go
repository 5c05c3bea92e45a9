package notebook

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.starlark.net/starlark"

	"assay/workbench/session"
)

// A cell may show r.summary or r.failed and no verdict. Nothing marks such a part in a stored output. So a run notes the
// parts that it takes from results, and wherever it shows one, the stored text of that cell must show the same.

// shownParts are the parts of results that one run has taken.
type shownParts struct {
	summaries map[string]bool           // also as they stand between quotes
	counts    map[*Cell]map[string]bool // a number is too common to look for in later cells
}

func (p *shownParts) note(cell *Cell, part starlark.Value) {
	if p.summaries == nil {
		p.summaries, p.counts = map[string]bool{}, map[*Cell]map[string]bool{}
	}
	switch part := part.(type) {
	case starlark.String:
		if quoted := part.String(); part != "" {
			p.summaries[string(part)] = true
			p.summaries[quoted[1:len(quoted)-1]] = true
		}
	case starlark.Int:
		if p.counts[cell] == nil {
			p.counts[cell] = map[string]bool{}
		}
		p.counts[cell][part.String()] = true
	}
}

// finder returns the function that lists the parts in a cell's text, in order. It passes over a summary
// that stands beside a verdict, since the verdict is compared, and a later version may word the summary otherwise.
func (p *shownParts) finder() func(cell *Cell, text string) []string {
	const mark = "\x00"
	var pairs []string
	for _, summary := range slices.Backward(slices.Sorted(maps.Keys(p.summaries))) { // each before its own prefixes
		pairs = append(pairs, summary, mark+summary+mark)
	}
	marker := strings.NewReplacer(pairs...)
	isSeparator := func(character rune) bool {
		return character != '.' && !unicode.IsLetter(character) && !unicode.IsDigit(character)
	}
	return func(cell *Cell, text string) (found []string) {
		for line := range strings.Lines(text) {
			var summaries []string
			var rest strings.Builder
			for index, piece := range strings.Split(marker.Replace(line), mark) {
				if index%2 == 1 {
					summaries = append(summaries, piece)
				} else {
					rest.WriteString(piece + " ")
				}
			}
			if session.FindVerdicts(rest.String()) == nil {
				found = append(found, summaries...)
			}
			for word := range strings.FieldsFuncSeq(rest.String(), isSeparator) {
				if word = strings.TrimSuffix(word, "."); p.counts[cell][word] {
					found = append(found, word)
				}
			}
		}
		return found
	}
}

// plainText returns the text of the outputs that are not results.
func plainText(outputs []*Output) string {
	var text strings.Builder
	for _, output := range outputs {
		if output.Data[session.ResultType] == nil {
			text.WriteString(string(output.Text) + output.As("text/plain") + "\n")
		}
	}
	return text.String()
}

// partDifference describes the first part that the run shows and the stored text does not, or returns "".
func partDifference(before, now []string) string {
	for index, part := range now {
		if index >= len(before) || before[index] != part {
			return "this run shows a result's summary or count of failures that the notebook does not store: " + part
		}
	}
	return ""
}
