package uclid

import (
	"context"
	"slices"

	"assay/engines/abstraction/predicate"
	"assay/engines/logic"
	"assay/engines/source"
	"assay/engines/uclid/check"
	"assay/engines/uclid/syntax"
)

// Predicates returns the predicates that the main module declares.
func (m *Model) Predicates(ctx context.Context) (predicate.Set, error) {
	return m.lowerVocabulary(ctx, m.Main.Vocabulary)
}

// ReadPredicates reads predicates in place of the declared ones. Each text is
// what would follow the keyword index or predicate in the main module.
func (m *Model) ReadPredicates(ctx context.Context, indices, predicates []source.File) (predicate.Set, error) {
	parsedIndices, err := parseEach(indices, syntax.ParseIndices)
	if err != nil {
		return predicate.Set{}, err
	}
	parsedPredicates, err := parseEach(predicates, syntax.ParsePredicates)
	if err != nil {
		return predicate.Set{}, err
	}
	vocabulary, err := m.Main.CheckVocabulary(parsedIndices, parsedPredicates)
	if err != nil {
		return predicate.Set{}, err
	}
	return m.lowerVocabulary(ctx, vocabulary)
}

func parseEach[T any](texts []source.File, parse func(source.File) (T, error)) (parsed []T, err error) {
	parsed = make([]T, len(texts))
	for index, text := range texts {
		if parsed[index], err = parse(text); err != nil {
			return nil, err
		}
	}
	return parsed, nil
}

func (m *Model) lowerVocabulary(ctx context.Context, vocabulary check.Vocabulary) (set predicate.Set, err error) {
	defer m.adoptDelays()
	set.Indices = m.lowering.Symbols(vocabulary.Indices)
	for _, checked := range vocabulary.Predicates {
		lowered := predicate.Predicate{Name: checked.Name}
		if lowered.Term, err = m.lowering.OpenTerm(ctx, checked.Test, vocabulary.Indices, set.Indices); err != nil {
			return set, err
		}
		if checked.Equal != nil {
			if lowered.Equal, err = m.lowering.OpenTerm(ctx, checked.Equal, vocabulary.Indices, set.Indices); err != nil {
				return set, err
			}
		}
		set.Predicates = append(set.Predicates, lowered)
	}
	used := m.Store.Vars(set.Terms()...)
	set.Indices = slices.DeleteFunc(set.Indices, func(index logic.Term) bool { return !slices.Contains(used, index) })
	return set, nil
}
