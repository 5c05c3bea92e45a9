// Package limits has only tests. They hold the whole workbench to three promises:
// large or bad input costs what it should, an interrupt or a lost solver costs
// one cell, and users' text stays text. Nothing here asserts on speed, which
// `make bench SUBJECTS=endurance` measures on the same work.
package limits
