package eager

import (
	"fmt"
	"slices"

	"assay/engines/logic"
	"assay/engines/solver/eager/effort"
)

// An elimination replaces applications by if-then-elses over new variables:
// the second application of f becomes "if its arguments equal the first's then
// f_1 else f_2" (Bryant, German and Velev, 1999).
type elimination struct {
	formula logic.Term
	origin  map[logic.Term]logic.Term // the application behind each new variable
	leaves  []logic.Term              // the variables, then the new ones
}

func eliminateFunctions(s *logic.Store, meter *effort.Meter, formula logic.Term) elimination {
	type instance struct {
		args     []logic.Term
		variable logic.Term
	}
	result := elimination{origin: map[logic.Term]logic.Term{}, leaves: s.Vars(formula)}
	instances := map[logic.Func][]instance{}
	replaced := map[logic.Term]logic.Term{}
	for t := range s.Walk(formula) {
		args := slices.Clone(s.Args(t))
		for i, arg := range args {
			args[i] = replaced[arg]
		}
		if s.Op(t) != logic.OpApply {
			replaced[t] = s.Rebuild(t, args)
			continue
		}
		f := s.Func(t)
		variable := s.NewVar(fmt.Sprintf("%s_%d", s.FuncInfo(f).Name, len(instances[f])+1), s.Sort(t))
		replaced[t] = variable
		for _, earlier := range slices.Backward(instances[f]) {
			meter.Step()
			replaced[t] = s.Ite(s.AllEq(args, earlier.args), earlier.variable, replaced[t])
		}
		instances[f] = append(instances[f], instance{args, variable})
		result.origin[variable], result.leaves = t, append(result.leaves, variable)
	}
	result.formula = replaced[formula]
	return result
}
