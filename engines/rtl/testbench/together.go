package testbench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// ConfirmTogether runs several benches from Write in one simulation by Icarus, each with its own instance of the design,
// and reports which met every expectation. Starting Icarus takes longer than to run a bench, so this is some times
// as fast as Confirm on each. Whatever goes wrong is left for Confirm to explain.
func (p *Project) ConfirmTogether(ctx context.Context, benches []string) []bool {
	confirmed := make([]bool, len(benches))
	if _, err := p.runBench(ctx, Icarus, together(benches, p.path("outcomes")), false); err != nil {
		return confirmed
	}
	outcomes, _ := os.ReadFile(p.path("outcomes")) // without the file, none is confirmed
	for index := range benches {
		confirmed[index] = slices.Contains(strings.Fields(string(outcomes)), strconv.Itoa(index))
	}
	return confirmed
}

// together returns a bench with an instance of each of some others. It writes to a file the numbers of those that end without errors.
func together(benches []string, path string) string {
	var parts, top strings.Builder
	fmt.Fprintf(&top, "module %s;\n  integer assay_file;\n", benchModule)
	var ends, outcomes []string
	for index, bench := range benches {
		name := fmt.Sprintf("%s_%d", benchModule, index)
		bench = strings.Replace("\n"+bench, "\nmodule "+benchModule+";", "\nmodule "+name+";\n  reg assay_ended;", 1)
		parts.WriteString(strings.TrimSuffix(bench, ending) + "    assay_ended = 1;\n  end\nendmodule\n")
		fmt.Fprintf(&top, "  %s part%d ();\n", name, index)
		ends = append(ends, fmt.Sprintf("    wait (part%d.assay_ended);\n", index))
		outcomes = append(outcomes, fmt.Sprintf("    if (part%d.assay_errors == 0) $fdisplay(assay_file, \"%[1]d\");\n", index))
	}
	fmt.Fprintf(&top, "  initial begin\n%s    assay_file = $fopen(%q, \"w\");\n%s    $fclose(assay_file);\n",
		strings.Join(ends, ""), path, strings.Join(outcomes, ""))
	return parts.String() + top.String() + ending
}
