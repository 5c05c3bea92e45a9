package session

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"assay/plotting"
	"assay/workbench/builtins"
	"assay/workbench/cell"
)

// OmittedKey names, in an output's metadata, the verdicts of a long table or list that is not displayed whole.
const OmittedKey = "assay_omitted_verdicts"

// FindVerdicts returns the verdicts and statuses in a text, in order and in lower case.
// It also finds a word in Markdown's emphasis, and after the \n or \t of a quoted string.
func FindVerdicts(text string) (words []string) {
	known := builtins.VerdictWords()
	for at := 0; at < len(text); {
		rest := text[at:]
		switch {
		case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, `\t`):
			at += 2
		case !isWordByte(rest[0]):
			at++
		default:
			rest = strings.TrimLeft(rest, "_")
			if index := slices.IndexFunc(known, func(word string) bool { return startsWithWord(rest, word) }); index >= 0 {
				words = append(words, known[index])
			}
			for at < len(text) && isWordByte(text[at]) {
				at++
			}
		}
	}
	return words
}

func startsWithWord(text, word string) bool {
	if len(text) < len(word) || !strings.EqualFold(text[:len(word)], word) {
		return false
	}
	rest := strings.TrimLeft(text[len(word):], "_")
	return rest == "" || !isWordByte(rest[0])
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

func omittedVerdicts(table plotting.Table) (words []string) {
	for entry := range table.Omitted {
		if !entry.Numeric {
			words = append(words, FindVerdicts(entry.Text)...)
		}
	}
	return words
}

// verdictsIn returns those in the strings and objects of a value.
func verdictsIn(root starlark.Value, poll func()) (words []string) {
	for part := range partsOf(root, true, poll) {
		switch part := part.(type) {
		case starlark.String:
			words = append(words, FindVerdicts(string(part))...)
		case cell.Object:
			words = append(words, FindVerdicts(part.String())...)
		}
	}
	return words
}

// partsOf yields a value and all that its containers hold, in order. What a container holds is yielded only the first time.
func partsOf(root starlark.Value, withKeys bool, poll func()) iter.Seq[starlark.Value] {
	type tupleIdentity struct {
		first  *starlark.Value
		length int
	}
	return func(yield func(starlark.Value) bool) {
		seen, seenTuples := map[starlark.Value]bool{}, map[tupleIdentity]bool{}
		for pending := []starlark.Value{root}; len(pending) > 0; {
			poll()
			value := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if !yield(value) {
				return
			}
			start := len(pending)
			switch value := value.(type) {
			case starlark.Tuple:
				if len(value) > 0 && !seenTuples[tupleIdentity{&value[0], len(value)}] {
					seenTuples[tupleIdentity{&value[0], len(value)}] = true
					pending = append(pending, value...)
				}
			case *starlark.Dict:
				if !seen[value] {
					seen[value] = true
					for key, item := range value.Entries() {
						if withKeys {
							pending = append(pending, key)
						}
						pending = append(pending, item)
					}
				}
			case *starlark.List, *starlark.Set:
				if !seen[value] {
					seen[value] = true
					pending = slices.AppendSeq(pending, starlark.Elements(value.(starlark.Iterable)))
				}
			}
			slices.Reverse(pending[start:])
		}
	}
}

// joinVerdicts writes words for OmittedKey. Past the first 10,000, a digest stands for them.
func joinVerdicts(words []string) string {
	const most = 10000
	if len(words) <= most {
		return strings.Join(words, " ")
	}
	digest := sha256.Sum256([]byte(strings.Join(words[most:], " ")))
	return fmt.Sprintf("%s digest:%.8x", strings.Join(words[:most], " "), digest)
}
