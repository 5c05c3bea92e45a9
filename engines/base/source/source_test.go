package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadHonoursByteOrderMarksAndTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	for _, saved := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00"} {
		if err := os.WriteFile(path, []byte(saved), 0o644); err != nil {
			t.Fatal(err)
		}
		if file, err := Read(path, 6); err != nil || file.Text != "aé" {
			t.Errorf("%q reads as %q, %v", saved, file.Text, err)
		}
	}
	if _, err := Read(path, 4); err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestReadNamesACompressedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "design.btor2")
	if err := os.WriteFile(path, []byte("\x1f\x8b\x08\x00"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, 100); err == nil || !strings.Contains(err.Error(), "compressed with gzip") {
		t.Errorf("got %v", err)
	}
}

func TestErrorPointsAtTheColumn(t *testing.T) {
	file := File{Name: "f", Text: "one\r\n\té = ?\r\n"}
	err := file.ErrorAtOffset(strings.Index(file.Text, "?"), "bad")
	if got, want := err.Error()+"\n"+err.Excerpt(), "f:2:6: bad\n   2 | \té = ?\n     | \t    ^"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"stability", "simulate", "plot", "x"}
	for typed, want := range map[string]string{"stabilty": "stability", "polt": "plot", "X": "x", "y": "", "table": ""} {
		if got := Nearest(typed, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
