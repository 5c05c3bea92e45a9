package session

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"go.starlark.net/starlark"

	"assay/kernel"
	"assay/plotting"
	"assay/workbench/cell"
	"assay/workbench/session/guard"
	"assay/workbench/session/widget"
)

// controlsType tells Assay's JupyterLab extension which comm a set of controls lives on.
const controlsType = "application/vnd.assay.controls+json"

// maxPanels is how many calls of interact stay live. The controls of older ones are taken away.
const maxPanels = 50

func interactFunction() cell.Function {
	return cell.Function{
		Name: "interact", Summary: "Shows sliders and menus, and calls a function again whenever one of them is changed.",
		Parameters: []cell.Parameter{
			{Name: "function", Doc: "takes an argument for each control; what it returns, displays and prints is shown"},
			{Name: "**controls", Doc: "`(low, high)` or `(low, high, step)` for a slider, a list or dict for a menu, " +
				"and True or False for a check box"},
		},
		Details: "A slider or menu starts at the function's default for that argument, or else at its middle or first option. " +
			"Without Jupyter, as in `assay run`, the function is called once with those values.",
		Example: "def step(bits=8, rounding=\"down\"):\n    return pow(2, -bits) / (2 if rounding == \"nearest\" else 1)\n" +
			"interact(step, bits=(4, 16), rounding=[\"down\", \"nearest\"])",
		Run: func(call *cell.Call) (starlark.Value, error) { return nil, executionOf(call).interact(call) },
	}
}

// A panel is one call of interact: its controls, and the display below them that follows their values.
type panel struct {
	function starlark.Callable
	controls []*widget.Control
	comms    []string // the IDs of the controls' comms in their order, and then those of their box and their style
	display  string
	latest   kernel.Display // of the function's output
}

func (e *execution) interact(call *cell.Call) error {
	function, ok := call.Value("function").(starlark.Callable)
	if !ok {
		call.Reject("function", "a function")
	}
	p := &panel{function: function, display: rand.Text()}
	for name, specification := range call.Value("controls").(*starlark.Dict).Entries() {
		name := string(name.(starlark.String))
		control, err := widget.New(name, specification, defaultOf(function, name))
		if err != nil {
			return err
		}
		p.controls = append(p.controls, control)
	}
	switch {
	case p.controls == nil:
		return errors.New("want a control, as in interact(f, bits=(6, 16))")
	case e.captured != nil:
		return errors.New("it cannot be used within another interact")
	}
	display, err := e.evaluatePanel(p)
	if err != nil {
		return err
	}
	if front, ok := e.output.(kernel.CommOutput); ok {
		p.latest = display
		e.session.addPanel(p, front)
	}
	e.output.Display(display)
	return nil
}

func defaultOf(callable starlark.Callable, name string) starlark.Value {
	if function, ok := callable.(*starlark.Function); ok {
		for index := range function.NumParams() {
			if parameter, _ := function.Param(index); parameter == name {
				return function.ParamDefault(index)
			}
		}
	}
	return nil
}

// open opens the panel's comms, and shows its controls.
func (p *panel) open(front kernel.CommOutput) {
	open := func(id string, data json.RawMessage) {
		front.OpenComm(kernel.Comm{ID: id, Target: widget.Target, Version: widget.Version}, data)
	}
	count := len(p.controls)
	box, style := p.comms[count], p.comms[count+1]
	open(style, widget.OpenStyle())
	for index, control := range p.controls {
		open(p.comms[index], control.Open(style))
	}
	open(box, widget.OpenBox(p.comms[:count]))
	front.Display(kernel.Display{Data: map[string]json.RawMessage{
		"text/plain":    quote("Run this cell in JupyterLab to get its sliders and menus."),
		widget.ViewType: fmt.Appendf(nil, `{"version_major":2,"version_minor":0,"model_id":%s}`, quote(box)),
		controlsType:    fmt.Appendf(nil, `{"comm":%s}`, quote(box)),
	}})
}

func (s *Session) addPanel(p *panel, front kernel.CommOutput) {
	for range len(p.controls) + 2 {
		p.comms = append(p.comms, rand.Text())
	}
	p.open(front)
	s.panels = append(s.panels, p)
	if len(s.panels) > maxPanels {
		for _, id := range s.panels[0].comms {
			front.CloseComm(id)
		}
		s.panels = slices.Delete(s.panels, 0, 1)
	}
}

// Receive implements kernel.CommEvaluator.
func (s *Session) Receive(ctx context.Context, id string, data json.RawMessage, output kernel.Output) {
	index := slices.IndexFunc(s.panels, func(p *panel) bool { return slices.Contains(p.comms, id) })
	if index < 0 {
		return
	}
	p := s.panels[index]
	if front, ok := output.(kernel.CommOutput); ok && asksToReopen(data) {
		p.open(front)
		output.Display(p.latest)
		return
	}
	if control := slices.Index(p.comms, id); control >= len(p.controls) || !p.controls[control].Update(data) {
		return
	}
	var display kernel.Display
	failure := s.execute(ctx, "", output, func(e *execution) (err error) {
		display, err = e.evaluatePanel(p)
		return err
	})
	if failure != nil {
		bundle, _ := plotting.Page{plotting.CodeBlock(strings.Join(failure.Traceback, "\n")), p.caption()}.Bundle() // text always renders
		display = encode(bundle)
		display.ID = p.display
	}
	p.latest = display
	output.Update(display)
}

// asksToReopen recognizes the message that Assay's extension sends for a page that was loaded again.
func asksToReopen(data json.RawMessage) bool {
	var message struct{ Method string }
	return json.Unmarshal(data, &message) == nil && message.Method == "assay.reopen"
}

func (p *panel) caption() plotting.View {
	var choices []string
	for _, control := range p.controls {
		choices = append(choices, control.String())
	}
	return plotting.Note(strings.Join(choices, ", "))
}

// A capture collects what a panel's function shows, since all of it must go into one display.
type capture struct {
	values []starlark.Value // printed text is among them, as a *printed
	byID   map[string]int
}

type printed struct {
	guard.Hidden
	text strings.Builder
}

func (c *capture) display(value starlark.Value, id string) {
	if index, ok := c.byID[id]; ok {
		c.values[index] = value
		return
	}
	if id != "" {
		c.byID[id] = len(c.values)
	}
	c.values = append(c.values, value)
}

func (c *capture) print(text string) {
	var last *printed
	if len(c.values) > 0 {
		last, _ = c.values[len(c.values)-1].(*printed)
	}
	if last == nil {
		last = &printed{}
		c.values = append(c.values, last)
	}
	if last.text.Len() <= maxShown {
		last.text.WriteString(text[:min(len(text), maxShown)])
	}
}

// evaluatePanel calls the function with the controls' values, and returns all that it shows.
func (e *execution) evaluatePanel(p *panel) (kernel.Display, error) {
	captured := &capture{byID: map[string]int{}}
	e.captured = captured
	defer func() { e.captured = nil }()
	var named []starlark.Tuple
	for _, control := range p.controls {
		named = append(named, starlark.Tuple{starlark.String(control.Name), control.Value})
	}
	value, err := starlark.Call(e.thread, p.function, nil, named)
	if err != nil {
		return kernel.Display{}, err
	}
	if value != starlark.None {
		captured.display(value, "")
	}
	var page plotting.Page
	for _, value := range captured.values {
		e.session.guard.Poll()
		page = append(page, partOfPanel{value})
	}
	bundle, err := append(page, p.caption()).Bundle()
	if err != nil {
		return kernel.Display{}, err
	}
	shrink(&bundle)
	display := encode(bundle)
	display.ID = p.display
	if len(captured.values) == 1 {
		err = attachResult(display, captured.values[0])
	}
	return display, err
}

// partOfPanel is the view of any value within a page.
type partOfPanel struct{ value starlark.Value }

func (p partOfPanel) view() plotting.View {
	if text, ok := p.value.(*printed); ok {
		return plotting.CodeBlock(text.text.String())
	}
	if object, ok := p.value.(cell.Object); ok && object.View() != nil {
		return object.View()
	}
	text, _ := cell.Repr(p.value, maxShown)
	return plotting.CodeBlock(text)
}

func (p partOfPanel) Plain() string { return plotting.PlainText(p.view()) }

func (p partOfPanel) Bundle() (plotting.Bundle, error) {
	if p.value.Type() != "markdown" {
		return plotting.Page{p.view()}.Bundle()
	}
	var markup strings.Builder
	err := goldmark.Convert([]byte(p.value.String()), &markup) // which leaves out raw HTML
	return plotting.Bundle{Text: p.value.String(), HTML: markup.String()}, err
}
