package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Input is a file that a notebook read.
type Input struct{ Path, Hash string }

// Provenance collects the inputs of a run.
type Provenance struct{ inputs []Input }

// Add hashes a file as it is now. A folder is hashed as the lines that
// `sha256sum` prints for the files below it that are not hidden, in the order of their names.
func (p *Provenance) Add(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return
	}
	input := Input{Path: filepath.ToSlash(withoutHome(filepath.Clean(path)))}
	if info.IsDir() {
		var count int
		input.Hash, count = hashFolder(path)
		input.Path += fmt.Sprintf("/ (%d files)", count)
	} else {
		input.Hash = hashFile(path)
	}
	if !slices.Contains(p.inputs, input) {
		p.inputs = append(p.inputs, input)
	}
}

// Inputs returns them by name. A file that changed between two reads is there twice.
func (p *Provenance) Inputs() []Input {
	return slices.SortedStableFunc(slices.Values(p.inputs), func(a, b Input) int { return strings.Compare(a.Path, b.Path) })
}

// withoutHome keeps the user's name out of a report.
func withoutHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, found := strings.CutPrefix(path, home+string(filepath.Separator)); found {
			return filepath.Join("~", rest)
		}
	}
	return path
}

func hashFile(path string) string {
	hash := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func hashFolder(folder string) (hash string, count int) {
	listing := sha256.New()
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error { // which returns no error
		switch {
		case err != nil || name == ".":
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && entry.Type().IsRegular():
			fmt.Fprintf(listing, "%s  %s\n", hashFile(filepath.Join(folder, name)), name)
			count++
		}
		return nil
	})
	return fmt.Sprintf("%x", listing.Sum(nil)), count
}
