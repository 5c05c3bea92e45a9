// Package uclid reads UCLID5 models, and gives them as transition systems.
//
// The stages are the packages below: syntax parses, typecheck resolves names and
// types, and lower runs the code on symbols. Package control puts a model's
// questions to the model checker. A fault in the user's text is a *source.Error.
package uclid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/engines/base/source"
	"assay/engines/logic"
	"assay/engines/system"
	"assay/engines/temporal/ltl"
	"assay/engines/trace"
	"assay/engines/uclid/lower"
	"assay/engines/uclid/syntax"
	"assay/engines/uclid/typecheck"
)

// MaxFileSize is the largest model file, in bytes.
const MaxFileSize = 16 << 20

// A Model is a main module with the modules that it uses. It belongs to one goroutine at a time.
type Model struct {
	Store    *logic.Store
	System   *system.System // with the main module's invariants
	Temporal []Property     // its properties in LTL
	Main     *typecheck.Module
	Warnings []syntax.Warning
	// Unchecked lists the properties of instances' modules, which a control block neither checks nor assumes.
	Unchecked []syntax.Warning

	modules  []*typecheck.Module // up to the main one
	lowering *lower.Lowering
	delays   int // how many of the lowering's are in System
}

// A Property is an invariant, or else has a Formula of LTL in place of its Condition.
type Property = lower.Property

// Options say how to read a model.
type Options struct {
	Main  string       // the main module; "" means the one called main
	Store *logic.Store // nil means a new one that simplifies
	// InferModifies lets procedures write what their modifies clauses leave out.
	InferModifies bool
}

// ReadFiles is Load for files on disk.
func ReadFiles(ctx context.Context, options Options, paths ...string) (*Model, error) {
	files := make([]source.File, len(paths))
	for index, path := range paths {
		var err error
		files[index], err = source.Read(path, MaxFileSize)
		if err != nil {
			return nil, err
		}
	}
	return Load(ctx, options, files...)
}

// Load reads the modules of the files, in order.
func Load(ctx context.Context, options Options, files ...source.File) (*Model, error) {
	if len(files) == 0 {
		return nil, errors.New("a model needs at least one file")
	}
	m := &Model{Store: options.Store}
	if m.Store == nil {
		m.Store = logic.NewStore()
	}
	var parsed []*syntax.Module
	for _, file := range files {
		modules, warnings, err := syntax.Parse(file)
		if err != nil {
			return nil, err
		}
		parsed, m.Warnings = append(parsed, modules...), append(m.Warnings, warnings...)
	}
	modules, err := typecheck.Modules(parsed, options.InferModifies)
	if err != nil {
		return nil, err
	}
	m.modules, err = upToMain(modules, options.Main, files[len(files)-1])
	if err != nil {
		return nil, err
	}
	m.Main = m.modules[len(m.modules)-1]
	for _, module := range m.modules {
		for _, warning := range module.Warnings {
			if !slices.Contains(m.Warnings, warning) { // import copies a procedure, and so its warnings
				m.Warnings = append(m.Warnings, warning)
			}
		}
	}
	m.lowering, err = lower.New(m.Store, m.modules)
	if err != nil {
		return nil, err
	}
	m.listUnchecked(m.Main, map[*typecheck.Module]bool{})
	if err := m.lowerSystem(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Model) lowerSystem(ctx context.Context) (err error) {
	m.Temporal = make([]Property, len(m.Main.Temporal))
	for index, property := range m.Main.Temporal {
		m.Temporal[index], err = m.lowering.Property(ctx, property)
		if err != nil {
			return err
		}
	}
	m.System, err = m.lowering.System(ctx)
	if err != nil {
		return err
	}
	m.delays = len(m.lowering.Delays())
	if m.Store.Simplifies() {
		m.System.SolveInit()
		m.System.TabulateFills()
	}
	return nil
}

func upToMain(modules []*typecheck.Module, name string, last source.File) ([]*typecheck.Module, error) {
	if name == "" {
		name = "main"
	}
	var names []string
	for index, module := range modules {
		if module.Name == name {
			return modules[:index+1], nil
		}
		names = append(names, module.Name)
	}
	if len(modules) == 0 {
		return nil, last.ErrorAtOffset(0, "there is no module; a model starts like: module main {")
	}
	message := fmt.Sprintf("no module is called %s; rename one, or choose the main module from: %s", name, strings.Join(names, ", "))
	return nil, &source.Error{Position: modules[len(modules)-1].Position(), Message: message}
}

func (m *Model) listUnchecked(parent *typecheck.Module, seen map[*typecheck.Module]bool) {
	for _, instance := range parent.Instances {
		module := instance.Module
		if seen[module] {
			continue
		}
		seen[module] = true
		for _, property := range slices.Concat(module.Properties, module.Temporal) {
			message := property.Name + " is not checked, since module " + module.Name + " is an instance here; prove() and --prove check it"
			m.Unchecked = append(m.Unchecked, syntax.Warning{Position: property.Position(), Message: message})
		}
		m.listUnchecked(module, seen)
	}
}

// WithMacro returns a copy of the model in which a macro has another body.
func (m *Model) WithMacro(ctx context.Context, macro, body *typecheck.Macro) (*Model, error) {
	changed := *m
	changed.lowering = m.lowering.WithMacro(macro, body)
	return &changed, changed.lowerSystem(ctx)
}

// Properties returns the lowered form of some of the main module's properties, in the module's order, with those in LTL last.
func (m *Model) Properties(listed []*typecheck.Property) []Property {
	names := map[string]bool{}
	for _, property := range listed {
		names[property.Name] = true
	}
	var all []Property
	for _, invariant := range m.System.Properties {
		all = append(all, Property{Property: invariant})
	}
	return slices.DeleteFunc(append(all, m.Temporal...), func(p Property) bool { return !names[p.Name] })
}

// SystemWith returns the model's system with other properties. A formula of LTL adds monitors; see [ltl.Watch].
func (m *Model) SystemWith(properties []Property) *system.System {
	s := *m.System
	s.State, s.Inputs, s.Constants, s.Properties = slices.Clip(s.State), slices.Clip(s.Inputs), slices.Clip(s.Constants), nil
	for _, property := range properties {
		s.Constants = append(s.Constants, property.Witnesses...)
		if property.Formula == nil {
			s.Properties = append(s.Properties, property.Property)
		} else {
			ltl.Watch(&s, ltl.Property{Name: property.Name, Position: property.Position, Formula: property.Formula})
		}
	}
	return &s
}

// Specification returns the model's system for a comparison with another, in which what has the same name is taken to be the same.
// Its free choices are hidden, since their names mean nothing.
func (m *Model) Specification() (*system.System, error) {
	if p := m.lowering.NotInlinedInInit; p != nil { // its contract allows states in which the model never starts
		return nil, fmt.Errorf("%s: the specification may not start with a call of the noinline procedure %s; "+
			"let it be inlined, or assume what it achieves", p.Position(), p.Name)
	}
	s := *m.System
	lower.HideChoices(&s)
	return &s, nil
}

// InstanceProperties returns the properties of every instance, named as in tank.never_full.
func (m *Model) InstanceProperties(ctx context.Context) ([]Property, error) {
	defer m.adoptDelays()
	return m.lowering.InstanceProperties(ctx)
}

// Procedure returns a procedure of the main module as a system for check.Verify.
func (m *Model) Procedure(ctx context.Context, procedure *typecheck.Procedure) (*system.System, error) {
	return m.lowering.Procedure(ctx, procedure)
}

// Term lowers a checked expression of the main module, or of one of its
// procedures. If that needs earlier values, System gains state to hold them.
func (m *Model) Term(ctx context.Context, expression *typecheck.Expression, procedure *typecheck.Procedure) (logic.Term, error) {
	defer m.adoptDelays()
	return m.lowering.Term(ctx, expression, procedure)
}

func (m *Model) adoptDelays() {
	delays := m.lowering.Delays()
	m.System.State, m.delays = append(slices.Clip(m.System.State), delays[m.delays:]...), len(delays)
}

// Expression reads an expression as if it stood in a property of the main
// module. With a procedure, its parameters and results are in scope too.
func (m *Model) Expression(ctx context.Context, text source.File, procedure *typecheck.Procedure) (logic.Term, error) {
	parsed, _, err := syntax.ParseExpression(text)
	if err != nil {
		return logic.None, err
	}
	checked, err := m.Main.Expression(parsed, procedure)
	if err != nil {
		return logic.None, err
	}
	return m.Term(ctx, checked, procedure)
}

// Property reads a Boolean expression or a formula of LTL as a property with the given name.
// It is not added to System. Any warnings about its reading are added to the model's.
func (m *Model) Property(ctx context.Context, name string, text source.File) (Property, error) {
	parsed, warnings, err := syntax.ParseExpression(text)
	if err != nil {
		return Property{}, err
	}
	checked, err := m.Main.Property(name, parsed)
	if err != nil {
		return Property{}, err
	}
	m.Warnings = append(m.Warnings, warnings...)
	defer m.adoptDelays()
	return m.lowering.Property(ctx, checked)
}

// Evaluate returns the value of a term from Expression at a step of one of the
// model's traces, even if it looks further back than the trace's system did.
func (m *Model) Evaluate(run *trace.Trace, step int, term logic.Term) (logic.Value, error) {
	copied := map[logic.Term]logic.Term{}
	for _, delay := range m.lowering.Delays() {
		copied[delay.Symbol] = delay.Next
	}
	earlier := map[logic.Term]logic.Value{}
	for _, symbol := range m.Store.Vars(term) {
		origin, then := symbol, step
		for ; copied[origin] != logic.None && then > 0 && step < run.Len(); then-- {
			origin = copied[origin]
		}
		if origin != symbol {
			var err error
			earlier[symbol], err = run.Eval(then, origin)
			if err != nil {
				return logic.Value{}, err
			}
		}
	}
	return run.EvalWith(step, term, earlier)
}
