package trace

// A Summary is a trace as text, in the shape of its JSON.
type Summary struct {
	Steps     int           `json:"steps"`
	Signals   []RowSummary  `json:"signals"`
	Functions []FactSummary `json:"functions,omitempty"`
	AtFailure []FactSummary `json:"at_failure,omitempty"`
	Partial   bool          `json:"partial,omitempty"`
}

// A RowSummary is a Row as text.
type RowSummary struct {
	Name   string   `json:"name"`
	Role   string   `json:"role"`
	Values []string `json:"values"`
}

// A FactSummary is a Fact as text.
type FactSummary struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Summarize returns the trace as text, with the given signals or else its own.
func (t *Trace) Summarize(signals ...Signal) *Summary {
	if len(signals) == 0 {
		signals = t.Signals
	}
	summary := &Summary{Steps: t.Len(), Signals: []RowSummary{}, Partial: t.Partial}
	for _, row := range t.RowsOf(signals...) {
		texts := make([]string, len(row.Values))
		for step, value := range row.Values {
			texts[step] = t.Format(value)
		}
		summary.Signals = append(summary.Signals, RowSummary{row.Name, row.Role.String(), texts})
	}
	summary.Functions, summary.AtFailure = t.summarizeFacts(t.Functions()), t.summarizeFacts(t.AtFailure)
	return summary
}

func (t *Trace) summarizeFacts(facts []Fact) []FactSummary {
	var summaries []FactSummary
	for _, fact := range facts {
		summaries = append(summaries, FactSummary{fact.Name, t.Format(fact.Value)})
	}
	return summaries
}
