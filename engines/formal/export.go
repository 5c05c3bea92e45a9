package formal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/engines/logic"
	"assay/engines/rtl/model"
	"assay/engines/rtl/reset"
	"assay/engines/system"
)

// System returns the subject as one transition system, for other model checkers.
// Since a file has no room for caveats, whatever would be left out of it is an error.
func (s *Subject) System(ctx context.Context) (*system.System, error) {
	m, err := s.wholeModel(ctx)
	if err != nil {
		return nil, err
	}
	return m.System, nil
}

func (s *Subject) wholeModel(ctx context.Context) (*model.Model, error) {
	if err := s.requireWhole(); err != nil {
		return nil, err
	}
	plan, err := s.plan(ctx)
	if err != nil {
		return nil, err
	}
	groups, excluded := slices.Concat(plan.groups, plan.retimedGroups), plan.excluded
	switch {
	case len(excluded) > 0:
		return nil, excluded[0].Err
	case len(groups) == 0:
		return nil, fmt.Errorf("%s has no assertion and no cover, so its system would be empty", s.Design.Top)
	case len(groups) > 1:
		return nil, errors.New("the properties have several clocks, and so are several systems; export those of one clock at a time")
	case len(groups[0].Unassumed) > 0:
		return nil, groups[0].Unassumed[0].Err
	}
	groups[0].Reset, err = reset.Parse(groups[0].Graph, s.Reset, s.ResetCycles)
	if err != nil {
		return nil, err
	}
	m := groups[0].Encode(logic.NewStore())
	for _, p := range groups[0].Properties {
		m.Add(p, model.AllTime)
	}
	return m, nil
}

// requireWhole returns an error for the first statement that is missing from the model, and could change an answer.
func (s *Subject) requireWhole() error {
	for _, omission := range s.Design.Omissions {
		if !omission.Harmless {
			return s.Design.Error(omission.Position, omission.Message)
		}
	}
	return nil
}
