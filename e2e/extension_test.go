package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The cells of testdata/extension.star.
const (
	modelCell   = 1
	traceCell   = 2
	sliderCell  = 3
	verilogCell = 4
	smtCell     = 5
	brokenCell  = 7
)

// shown begins a selector within the notebook that is in front.
const shown = ".jp-NotebookPanel:not(.lm-mod-hidden) "

// TestExtension tries each feature in one browser, since starting one is slow.
func TestExtension(t *testing.T) {
	u := newUser(t)
	u.try(assay, "run", u.path("testdata/extension.star"), "-o", "work.ipynb") // whose last cell fails
	u.write(filepath.Join(u.folder, "model.ucl"), "module main {\n  var quotient : intger;\n}\n")
	b := u.startBrowser()
	lab := u.startLab()
	b.visit(lab)
	b.await(`(jupyterapp.shell.collapseLeft(), true)`)
	b.open("work.ipynb")
	b.await(`all(".assay-viewer canvas").length == 1`) // although the notebook is not trusted yet
	b.do("notebook:run-all-cells", "{}")
	b.await(fmt.Sprintf(`cell(%d).node.querySelector(".assay-error").innerText == "intger"`, brokenCell))

	for _, theme := range []string{"Dark", "Light"} {
		b.useTheme(theme)
		b.tryWaveform()
		b.trySliders()
		b.tryHighlighting()
		if folder := os.Getenv("ASSAY_SCREENSHOTS"); folder != "" {
			b.photograph(filepath.Join(folder, "extension-"+strings.ToLower(theme)))
		}
	}
	b.tryExport()
	b.tryEditingACell()
	b.tryEditingAFile()
	b.tryALongTrace()
	b.tryReloading(lab)
}

// tryReloading moves a slider after the notebook was saved, so the page must take both it and its output from the kernel.
func (b browser) tryReloading(l lab) {
	output := fmt.Sprintf("cell(%d).outputArea.node.innerText", sliderCell)
	evaluate[bool](b, `jupyterapp.commands.execute("docmanager:save").then(() => true)`)
	b.drag(shown+".assay-controls .noUi-handle", 0, 0, -200)
	b.await(`/bits=4, /.test(` + output + `)`)
	b.navigate(l.URL + "lab?reset")
	b.await(`panel.title.label == "Launcher" && !document.querySelector("#jupyterlab-splash")`)
	b.open("work.ipynb")
	b.await(`/^bits\s+4\s[^]*refuted[^]*bits=4, /.test(` + output + `)`)
	b.trySliders()
}

func (b browser) tryWaveform() {
	const canvas, tools = shown + ".assay-viewer canvas", shown + ".assay-viewer-tools "
	shows := func(part, pattern string) {
		b.Helper()
		b.await(fmt.Sprintf(`%s.test(all(".assay-viewer-%s")[0].innerText)`, pattern, part))
	}
	b.await(fmt.Sprintf(`(panel.content.activeCellIndex = %d) && panel.content.activeCell.outputArea.widgets.length`, traceCell))
	evaluate[bool](b, `jupyterapp.commands.execute("notebook:run-cell").then(() => true)`)
	shows("range", `/^steps [1-9]\d to 67 of 0 to 67/`) // it opens on the failure
	b.drag(canvas, 0, 0, 150)
	shows("range", `/^steps \d+ to (5\d|6[0-6]) /`)
	b.click(tools + `[title="Show everything"]`)
	shows("range", `/^steps 0 to 67 /`)
	b.click(tools + "input")
	b.press("count=0x1e" + enterKey)
	shows("status", `/^count = 30 at step 10; from In\[\d+\]:\d+\s+.*count/`)
	b.click(tools + "option:last-child")
	shows("status", `/^count = 0b00011110 /`)
	b.drag(canvas, 0, 10, 0) // the search has left one row below the ruler
	shows("status", `/^count = 0b\d+ at step [23]\d/`)
	b.press(endKey + leftKey + "++")
	shows("status", `/ at step 66/`)
	shows("range", `/^steps [1-9]\d to 67 /`)

	// The names are drawn in the theme's colour for text, which is light on a dark page.
	b.await(`(canvas => {
		const pixels = canvas.getContext("2d").getImageData(0, 22, 60, 22).data;
		const wanted = document.body.dataset.jpThemeLight == "true" ? red => red < 90 : red => red > 200;
		const isInk = index => index % 4 == 0 && pixels[index + 3] > 200 && wanted(pixels[index]);
		return !isInk(0) && pixels.some((_, index) => isInk(index));
	})(all(".assay-viewer canvas")[0])`)
}

func (b browser) trySliders() {
	shows := func(pattern string) {
		b.Helper()
		b.await(fmt.Sprintf(`%s.test(cell(%d).outputArea.node.innerText)`, pattern, sliderCell))
	}
	b.drag(shown+".assay-controls .noUi-handle", 0, 0, -200)
	shows(`/refuted[^]*bits=4, /`)
	b.click(shown + ".assay-controls option:last-child")
	shows(`/bits=4, form=DFII/`)
	b.drag(shown+".assay-controls .noUi-handle", 0, 0, 400)
	b.click(shown + ".assay-controls option:first-child")
	shows(`/proved[^]*bits=16, form=DFI$/m`)
}

// tryHighlighting compares colours: a comment has one, and what follows a prime or a based number is no string.
func (b browser) tryHighlighting() {
	colour := func(cell int, text string) string {
		return fmt.Sprintf(`getComputedStyle([...cell(%d).editorWidget.node.querySelectorAll(".cm-line span")]
			.find(span => span.textContent.includes(%q))).color`, cell, text)
	}
	b.await(colour(modelCell, "invariant") + " == " + colour(sliderCell, "return"))
	b.await(colour(modelCell, "3bv8") + " == " + colour(sliderCell, "12"))
	b.await(colour(verilogCell, "endmodule") + " == " + colour(smtCell, "check-sat"))
	b.await(colour(verilogCell, "a comment") + " == " + colour(smtCell, "a comment"))
}

// tryExport goes through the menu, and accepts the dialog's defaults.
func (b browser) tryExport() {
	clickLabel := func(class, label string) {
		b.Helper()
		b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].find(item => item.innerText == %q).id = "chosen"`, class, label))
		b.click("#chosen")
		evaluate[bool](b, `document.getElementById("chosen")?.removeAttribute("id"), true`)
	}
	clickLabel(".lm-MenuBar-itemLabel", "File")
	clickLabel(".lm-Menu-itemLabel", "Save and Export Notebook As")
	clickLabel(".lm-Menu-itemLabel", "HTML")
	b.click(".jp-Dialog .jp-mod-accept")
	var page []byte
	if !eventually(func() bool {
		page, _ = os.ReadFile(filepath.Join(b.downloads, "work.html"))
		return strings.HasSuffix(strings.TrimSpace(string(page)), "</html>")
	}) {
		b.Fatal("nothing was downloaded")
	}
	found := evaluate[map[string]int](b, fmt.Sprintf(`(body => ({
		headings: body.querySelectorAll("h1").length,
		pictures: body.querySelectorAll("img[src^='data:image/']").length,
		rawTags: body.textContent.match(/<\/?(p|h1|img|table|details)\b/g)?.length ?? 0,
		scripts: body.querySelectorAll("script, [onerror]").length,
	}))(new DOMParser().parseFromString(%s, "text/html").body)`, quote(string(page))))
	if found["headings"] != 1 || found["pictures"] < 3 || found["rawTags"]+found["scripts"] > 0 {
		b.Errorf("the exported page has %v", found)
	}
	if folder := os.Getenv("ASSAY_SCREENSHOTS"); folder != "" {
		b.write(filepath.Join(folder, "exported.html"), string(page))
	}
}

// edit gives an editor the focus, with its cursor at the end of a line.
func (b browser) edit(editor string, line int) {
	b.Helper()
	b.await(fmt.Sprintf(`((editor, line) => {
		editor.focus();
		editor.setCursorPosition({line, column: editor.getLine(line).length});
		return editor.hasFocus();
	})(%s, %d)`, editor, line))
}

func (b browser) tryEditingACell() {
	editor := fmt.Sprintf("cell(%d).editor", brokenCell)
	line := func(index int, want string) {
		b.Helper()
		b.await(fmt.Sprintf(`%s.getLine(%d) == %q`, editor, index, want))
	}
	b.await(fmt.Sprintf(`panel.content.activeCellIndex = %d`, brokenCell))
	b.edit(editor, 2)
	b.press(controlKey + "/")
	line(2, "  // var x : intger;")
	b.await(`all(".assay-error").length == 0`)
	b.press(endKey + enterKey + "next {" + enterKey + "x' = 1; inv" + tabKey)
	b.click(".jp-Completer:not(.lm-mod-hidden) .jp-Completer-item")
	line(4, "    x' = 1; invariant")
	b.await(editor + `.model.sharedModel.setSource("%%uclid m\nmodule main { var y : bolean; }") || true`)
	b.await(`all(".assay-error")[0].innerText == "bolean"`) // with no run

	b.await(editor + `.model.sharedModel.setSource("uclid.load('model.ucl')") || true`)
	b.await(editor + `.model.mimeType.includes("python")`)
}

func (b browser) tryEditingAFile() {
	const editor = "panel.content.editor"
	b.do("docmanager:open", `{path: "model.ucl"}`)
	b.await(editor + `.model.mimeType == "text/x-uclid"`)
	b.open("work.ipynb")
	b.do("notebook:run-cell", "{}")
	b.await(`all(".assay-error").length == 1`)
	b.do("docmanager:open", `{path: "model.ucl"}`)
	b.await(`all(".assay-error")[0].innerText == "intger"`)
	b.edit(editor, 1)
	b.press(" axi" + tabKey)
	b.click(".jp-Completer:not(.lm-mod-hidden) .jp-Completer-item")
	b.await(editor + `.getLine(1).endsWith("; axiom")`)
	b.snapshot("extension-file")
}

func (b browser) tryALongTrace() {
	viewer := fmt.Sprintf("cell(%d).node.querySelector", brokenCell)
	b.write(filepath.Join(b.folder, "long.ucl"), `module main {
		input noise : bv8; var count : integer; var odd : boolean;
		init { count = 0; } next { count' = count + 1; odd' = !odd; } }`)
	b.open("work.ipynb")
	b.await(fmt.Sprintf(`panel.content.activeCellIndex = %d`, brokenCell))
	b.await(`(panel.content.activeCell.model.sharedModel.setSource("uclid.load('long.ucl').simulate(100000)"), true)`)
	b.do("notebook:run-cell", "{}")
	b.await(viewer + `('[title="Show everything"]').click() || true`)
	b.await(viewer + `(".assay-viewer-range").innerText == "steps 0 to 100000 of 0 to 100000"`)
	b.snapshot("extension-long")
}
