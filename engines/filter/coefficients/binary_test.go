package coefficients

import (
	"math/cmplx"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"assay/engines/base/tool"
	"assay/engines/filter/design"
)

const scipyScript = `
import json, numpy as np
from scipy import io, signal
(b, a), sos, (z, p, k) = [signal.butter(5, 0.3, output=o) for o in ("ba", "sos", "zpk")]
for i, values in enumerate([[(b, a)], [b, a], [sos], [repr(sos)], [(z, p, k)], [z, p, k], ["b =", b, "\na =", a], [list(b), list(a)], [sos.tolist()]]):
    print(*values, file=open("printed%d.txt" % i, "w"), flush=True)
np.savetxt("sos.txt", sos)
np.savetxt("ba.csv", [b, a], delimiter=",", header="b, then a")
np.save("sos.npy", np.asfortranarray(sos))
np.savez_compressed("zpk.npz", z=z, p=p, k=k)
io.savemat("sos.mat", {"sos": sos, "note": "text", "signal": np.arange(9)}, do_compression=True)
io.savemat("zpk.mat", {"z": z, "p": p, "k": k}, oned_as="column")
open("ba.json", "w").write(json.dumps({"b": b.tolist(), "a": a.tolist()}, indent=1))
`

// TestWhatScipyWrites reads what scipy really prints and saves. A binary file cut short must give an error or a design, and no panic.
func TestWhatScipyWrites(t *testing.T) {
	python, err := tool.Python.Find()
	if err != nil {
		t.Fatal(err)
	}
	script := exec.CommandContext(t.Context(), python, "-c", scipyScript)
	script.Dir = t.TempDir()
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	want, _ := design.Butterworth(5, design.Lowpass, []float64{0.3}, 0)
	paths, _ := filepath.Glob(filepath.Join(script.Dir, "*"))
	if len(paths) != 16 {
		t.Fatalf("scipy wrote %d files", len(paths))
	}
	for _, path := range paths {
		d, err := Load(path, Request{})
		if err != nil {
			t.Errorf("%s: %v", filepath.Base(path), err)
		} else if slices.ContainsFunc([]float64{0, 1, 2},
			func(omega float64) bool { return !(cmplx.Abs(d.At(omega)/want.At(omega)-1) < 1e-4) }) {
			t.Errorf("%s gives %v", filepath.Base(path), d)
		}
		data, _ := os.ReadFile(path)
		if decode := binaryReader(path); decode != nil {
			for end := range data {
				_, _ = decode(data[:end])
			}
		}
	}
}
