// Package plotting turns descriptions of things to show into HTML, plain
// text, LaTeX and pictures. It knows neither Starlark nor Jupyter.
//
// Every view is a plain value. This package has those made of text: Table,
// Source, and Page with its blocks. The pictures are figure.Figure,
// waveform.Waveform and graph.Graph, which draw through package canvas.
//
// No string in a view is markup: whatever it holds is shown as it stands. The
// HTML reads without CSS, sets no text colour, and uses only what JupyterLab's
// sanitiser keeps. Colour never carries a meaning alone.
package plotting
