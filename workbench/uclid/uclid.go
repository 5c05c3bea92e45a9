// Package uclid is the cell module for word-level models and formulas. It
// turns arguments into calls of the engines, and their results into objects
// and views. `assay check` calls the same functions.
package uclid

import (
	"go.starlark.net/starlark"

	"assay/engines/trace"
	"assay/workbench/cell"
	"assay/workbench/query"
	"assay/workbench/result"
)

// A topic is some methods of a model, with the classes that they return.
type topic struct {
	methods []cell.Method[*Model]
	classes []cell.Described
}

func topics() []topic {
	return []topic{
		proofTopic(),
		inferenceTopic(),
		correspondenceTopic(),
		invariantTopic(),
		matrixTopic(),
		dependencyTopic(),
		actionTopic(),
		simulationTopic(),
		symbolicTopic(),
		textTopic(),
	}
}

// Module describes what cells reach as uclid.
func Module() cell.Module {
	classes := []cell.Described{modelClass()}
	for _, topic := range topics() {
		classes = append(classes, topic.classes...)
	}
	return cell.Module{
		Name:      "uclid",
		Summary:   "Word-level models in UCLID5's language, and formulas over equality and uninterpreted functions.",
		Functions: append(loadFunctions(), validFunction(), loadScriptFunction()),
		Classes:   append(classes, validityClass(), query.ExplanationClass(), scriptClass()),
		Magics:    []cell.Function{modelMagic(), scriptMagic()},
	}
}

// factsValue returns a dict of some values of a run.
func factsValue(run *trace.Trace, facts []trace.Fact) starlark.Value {
	return result.FactsValue(result.Facts(run, facts))
}
