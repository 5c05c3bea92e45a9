package coefficients

import (
	"path/filepath"
	"slices"
	"strings"
)

// A comment names nothing, but it can show that unnamed numbers are in another order than their layout has.

// A label is a comment, a title or a command that has nothing but the names of parts, as in "# a, b" or ">>> print(a)".
var label = pattern(`(?im)(?:^|[#%]|//|>|\]:)[ \t]*(?:(?:print|disp)\()?(b|a|num|den|numerator|denominator|feedforward|` +
	`feedback|z|p|zeros|poles)` +
	`(?:[ \t,;:_]+(?:[abzpk]|num|den|numerator|denominator|zeros|poles|gain|and|then|coeff?(?:icient)?s?))*[ \t,;:)]*(?:$|=)`)

// A mention is the name of a part within other words, as in "# A(z)" or "first row: a, second row: b".
// The letters count only where they are no article.
var mention = pattern(`(?im)\b(num|den|numerator|denominator|feedforward|feedback|(?-i:AR|MA))\b|` +
	`\b([abxy])(?:[ \t]*(?:\([zsq]|[,;:)\]]|\r?$)|[ \t]+(?:coeff|first|then|and|row|is|in|on)\w*)`)

// firstMention returns the offsets of the first name of a part in the text, or nil.
func (d *document) firstMention() []int {
	at := mention().FindStringSubmatchIndex(d.file.Text)
	if at != nil && at[2] < 0 {
		return at[2:]
	}
	return at
}

var denominatorFirst = pattern(`den\w*[-_ ]num|(?:^|[-_ ])a_?b\b`)

// checkLabels refuses to read the first of some unnamed numbers as a numerator or zeros if the first label says otherwise.
func (d *document) checkLabels(layout Layout, rows int) error {
	labels := label().FindAllStringSubmatchIndex(d.file.Text, -1)
	if first := d.firstMention(); layout == Ratio && first != nil && (labels == nil || first[2] < labels[0][2]) {
		labels = slices.Insert(labels, 0, first)
	}
	if words := strings.ToLower(filepath.Base(d.file.Name)); layout == Ratio && denominatorFirst().MatchString(words) {
		return d.file.ErrorAt(0, 0, "the file's name puts the denominator first; name the numbers, as in b = ... and a = ...")
	}
	if labels == nil {
		return nil
	}
	for _, later := range labels[1:] {
		if name := d.file.Text[later[2]:later[3]]; layout == Taps && partOf(name) == denominator {
			return d.errorf(later[2], "this speaks of %s, which the layout fir does not have; "+
				"name the numbers, as in b = ... and a = ...", name)
		}
	}
	if layout == Sections && rows == 2 {
		return d.errorf(labels[0][2], "this labels a row as a polynomial, but the rows look like sections; "+
			"name the numbers, as in b = ... and a = ...")
	}
	at := labels[0]
	name := d.file.Text[at[2]:at[3]]
	role := partOf(name)
	if strings.EqualFold(name, "feedback") || name == "AR" || name == "y" {
		role = denominator
	}
	if role == denominator && (layout == Ratio || layout == Taps) || role == poles && layout != Sections {
		return d.errorf(at[2], "this says that %s comes first, which the layout %s does not have; "+
			"name the numbers, as in b = ... and a = ...", name, layout)
	}
	return nil
}
