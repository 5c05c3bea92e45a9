// Assay is a Jupyter kernel and workbench for verifying digital systems.
package main

import (
	"os"

	"assay/workbench/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
