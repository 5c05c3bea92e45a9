// Package seedtest makes the property tests of a package repeat from run to run.
package seedtest

import (
	"flag"
	"log"
	"testing"
)

// Main runs the tests with a fixed seed for pgregory.net/rapid, unless the command line gives another.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
