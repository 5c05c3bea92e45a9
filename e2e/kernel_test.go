package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestJupyterKernelTest(t *testing.T) {
	u := newUser(t)
	u.run(assay, "install")
	t.Log(u.python(u.path("testdata/conformance.py")))
}

func TestJupyterClient(t *testing.T) {
	u := newUser(t)
	u.run(assay, "install")
	t.Log(u.python(u.path("testdata/client.py")))
}

// Jupyter itself must find the kernel in each place, and no longer after --uninstall.
func TestInstallPlaces(t *testing.T) {
	u := newUser(t)
	prefix, active := t.TempDir(), t.TempDir()
	searched := filepath.Join(prefix, "share", "jupyter") + string(filepath.ListSeparator) + filepath.Join(active, "share", "jupyter")
	u.environment = append(u.environment, "VIRTUAL_ENV="+active, "JUPYTER_PATH="+searched)
	for flag, place := range map[string]string{"--user": u.data, "--prefix=" + prefix: prefix, "--sys-prefix": active} {
		u.run(assay, "install", flag)
		found := u.python("-c", "from jupyter_client.kernelspec import get_kernel_spec; print(get_kernel_spec('assay').resource_dir)")
		if !strings.HasPrefix(found, place) {
			t.Errorf("%s: Jupyter found %s", flag, found)
		}
		u.run(assay, "install", flag, "--uninstall")
		if output, status := u.try(assay, "install", flag, "--uninstall"); status != 2 {
			t.Errorf("%s: a second removal gave status %d: %s", flag, status, output)
		}
	}
}

func TestKernelRegisteredByGoRunIsACopy(t *testing.T) {
	u := newUser(t)
	u.run("go", "run", "-C", u.path(".."), ".", "install")
	started := u.python("-c", "from jupyter_client.kernelspec import get_kernel_spec; print(get_kernel_spec('assay').argv[0])")
	if !strings.HasPrefix(started, u.data) {
		t.Errorf("the kernelspec starts %s", started)
	}
	u.write(filepath.Join(u.folder, "answer.star"), "print(6 * 7)")
	if output := u.python("-m", "jupyter_client.runapp", "--kernel=assay", "answer.star"); !strings.Contains(output, "42\n") {
		t.Errorf("jupyter run printed %q", output)
	}
}

func TestWithoutToolsTheMessagesSayWhatToDo(t *testing.T) {
	u := newUser(t)
	u.environment = []string{"HOME=" + u.folder}
	for _, test := range []struct {
		command string
		status  int
		want    string
	}{
		{"doctor", 1, "apt install z3"},
		{"setup", 1, "none of micromamba, mamba and conda was found"},
		{"lab", 2, "assay run"},
	} {
		if output, status := u.try(assay, test.command); status != test.status || !strings.Contains(output, test.want) {
			t.Errorf("%s ended with status %d:\n%s", test.command, status, output)
		}
	}
}
