// Package notebooks holds the course, so that the binary can hand it out.
package notebooks

import "embed"

// Course has the executed notebooks and the files that they read, and also this
// package's Go source, which is no part of the course.
//
//go:embed [0-9a-z]*
var Course embed.FS
