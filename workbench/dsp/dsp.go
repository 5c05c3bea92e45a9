// Package dsp is the cell module for fixed-point filters and for DSVerifier's
// counterexamples. It turns arguments into calls of the engines, and their
// results into objects and views.
package dsp

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/engines/fixed"
	"assay/plotting/figure"
	"assay/workbench/cell"
	"assay/workbench/display"
)

// Module describes what cells reach as dsp.
func Module() cell.Module {
	return cell.Module{
		Name:      "dsp",
		Summary:   "Fixed-point filters and controllers, and the replay of DSVerifier's counterexamples.",
		Functions: slices.Concat(filterFunctions(), replayFunctions(), numberFunctions()),
		Classes:   slices.Concat(filterClasses(), replayClasses()),
		Magics:    []cell.Function{counterexampleMagic()},
	}
}

func floats(values []float64) starlark.Value { return cell.List(values, cell.Float) }

func formatValue(format fixed.Format) starlark.Value {
	if format.IsZero() {
		return starlark.None
	}
	return cell.String(format.String())
}

// wrapped ends a function with what an engine returned.
func wrapped[T any](class *cell.Class[T], value T, err error) (starlark.Value, error) {
	if err != nil {
		return nil, err
	}
	return class.New(value), nil
}

// stated returns None for a zero value, which is how the engines mark what is absent.
func stated[T comparable](value T, convert func(T) starlark.Value) starlark.Value {
	if value == *new(T) {
		return starlark.None
	}
	return convert(value)
}

// plotMethod lets cells save the figure that an object shows.
func plotMethod[T any](draw func(T) figure.Figure) cell.Method[T] {
	return cell.Method[T]{
		Name: "plot", Summary: "Returns the figure that is shown, which can be saved.", Returns: "a figure",
		Run: func(value T, _ *cell.Call) (starlark.Value, error) { return display.Figure(draw(value)), nil },
	}
}

func sentenceCase(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
