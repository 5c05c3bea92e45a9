package farm

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay/engines/base/files/atomicfile"
	"assay/engines/base/tool"
	"assay/workbench/farm/inputs"
)

// A store is the folder of finished work, with a file for each key. The store "" holds nothing.
type store string

// keptFor is how long a result stays after it was last used.
const keptFor = 30 * 24 * time.Hour

// openStore returns the store in ASSAY_CACHE or in the user's cache, after removing what is old.
func openStore() (store, error) {
	folder := os.Getenv("ASSAY_CACHE")
	var err error
	if folder == "" {
		folder, err = os.UserCacheDir()
		folder = filepath.Join(folder, "assay", "work")
	}
	if err == nil {
		folder, err = filepath.Abs(folder)
	}
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("no place for finished work: %w; set ASSAY_CACHE to a folder that every machine sees", err)
	}
	own := regexp.MustCompile(`^([0-9a-f]{64}\.result|run-\d+)$`) // the user may have named a folder with other files
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor && own.MatchString(entry.Name()) {
			path := filepath.Join(folder, entry.Name())
			if _, err := os.Stat(filepath.Join(path, orderFile)); err == nil || !entry.IsDir() {
				_ = os.RemoveAll(path) // what cannot be removed does no harm
			}
		}
	}
	return store(folder), nil
}

// An entry is a result, and the files on which it depends.
type entry struct {
	Result Result     `json:"result"`
	Inputs inputs.Set `json:"inputs"`
}

func (s store) path(key string) string { return filepath.Join(string(s), key+".result") }

func (s store) find(key string) (Result, bool) {
	if s == "" {
		return Result{}, false
	}
	var found entry
	data, err := os.ReadFile(s.path(key))
	if err != nil || json.Unmarshal(data, &found) != nil || !found.Inputs.IsCurrent() {
		return Result{}, false
	}
	_ = os.Chtimes(s.path(key), time.Now(), time.Now()) // at worst it is removed too soon
	found.Result.Reused = true
	return found.Result, true
}

// keep does its best. A result that is not kept is only computed again.
func (s store) keep(key string, kept entry) {
	if data, err := json.Marshal(kept); s != "" && err == nil {
		_ = atomicfile.Write(s.path(key), data)
	}
}

// keysOf hashes, for each task, all that its result depends on besides the files that it reads:
// the executable, the outside programs, the settings, the folder and the task itself.
func keysOf(batch Batch, folder, self string) ([]string, error) {
	common := sha256.New()
	executable, err := os.Open(self)
	if err != nil {
		return nil, err
	}
	defer executable.Close()
	if _, err := io.Copy(common, executable); err != nil {
		return nil, err
	}
	for _, program := range []tool.Program{tool.Z3, tool.CVC5, tool.CaDiCaL, tool.Slang, tool.Icarus, tool.Verilator, tool.FST2VCD} {
		path, _ := program.Find() // that one is missing counts too
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintf(common, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
		name, _, _ := strings.Cut(setting, "=")
		if name == "HOME" || strings.HasPrefix(name, "ASSAY_") && name != "ASSAY_JOBS" {
			fmt.Fprintf(common, "%q\n", setting)
		}
	}
	fmt.Fprintf(common, "%q %q\n%s", folder, inputs.VariablesIn(batch.Shared), batch.Shared)
	prefix := common.Sum(nil)
	keys := make([]string, len(batch.Tasks))
	for index, arguments := range batch.Tasks {
		keys[index] = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(slices.Clone(prefix), "%q", arguments)))
	}
	return keys, nil
}
