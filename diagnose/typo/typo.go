// Package typo suggests the name that a misspelled one was meant to be.
package typo

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/unstick-bot/unstick/k8s/state"
)

// mostEdits is how far a typo can be from the name that was meant.
const mostEdits = 3

// Nearest returns the candidate that wanted is most likely a typo for, or "".
func Nearest(wanted string, candidates []string) string {
	const longestName = 320
	if len(wanted) > longestName {
		return ""
	}
	a := strings.ToLower(wanted)
	// Each edit changes at most one piece, so a typo contains some piece unchanged. That is far quicker to check than edit distance.
	var pieces []string
	for piece := range slices.Chunk([]rune(a), max(1, utf8.RuneCountInString(a)/(mostEdits+1))) {
		pieces = append(pieces, string(piece))
	}
	best, least := "", 0
	for _, candidate := range candidates {
		b := strings.ToLower(candidate)
		wordAdded := extends(a, b) || extends(b, a)
		if candidate == wanted || !wordAdded && !slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(b, piece) }) {
			continue
		}
		distance := levenshtein.ComputeDistance(a, b)
		typo := distance <= min(mostEdits, max(1, len(a)/3)) && distance < len(a) || swapped(a, b)
		if (typo || wordAdded) && (best == "" || distance < least) {
			best, least = candidate, distance
		}
	}
	return best
}

// NearestOfMany returns the name that wanted is most likely a typo for, or "". It sorts the names.
func NearestOfMany(wanted string, names []string) string {
	// A name that differs this much in length is no typo, unless one is the other with a word added.
	names = slices.DeleteFunc(names, func(name string) bool {
		return max(len(name)-len(wanted), len(wanted)-len(name)) > mostEdits && !extends(name, wanted) && !extends(wanted, name)
	})
	slices.Sort(names)
	return Nearest(wanted, names)
}

// Certain is Nearest for a name that is to be changed on the strength of it. It returns "" unless exactly one candidate is wanted
// with one slip of the hand. Names that differ in a number, in a word or in a part as short as the "a" of "pool-a" are names of their own.
func Certain(wanted string, candidates []string) (meant string) {
	for _, candidate := range candidates {
		if !isSlip(wanted, candidate) {
			continue
		}
		if meant != "" {
			return ""
		}
		meant = candidate
	}
	return meant
}

func isSlip(wanted, candidate string) bool {
	const shortestWord = 3
	if wanted == candidate || max(len(wanted)-len(candidate), len(candidate)-len(wanted)) > 1 {
		return false
	}
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_./", r) })
	}
	a, b := words(wanted), words(candidate)
	if strings.Join(a, "") == strings.Join(b, "") && !strings.ContainsAny(wanted, digits) {
		return len(a) > 0
	}
	if len(a) != len(b) {
		return false
	}
	slips := 0
	for i := range a {
		switch {
		case a[i] == b[i]:
		case min(len(a[i]), len(b[i])) < shortestWord, strings.ContainsAny(a[i]+b[i], digits):
			return false
		case swapped(a[i], b[i]) || levenshtein.ComputeDistance(a[i], b[i]) == 1:
			slips++
		default:
			return false
		}
	}
	return slips <= 1 && len(a) > 0
}

const digits = "0123456789"

// swapped reports whether b is a with two neighbouring letters exchanged, which counts as two edits.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return len(a) > 2 && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// extends reports whether long is short with a word added, as "uploads-data" is "uploads".
func extends(long, short string) bool {
	return len(short) >= 3 && len(long) > len(short) &&
		(strings.HasPrefix(long, short+"-") || strings.HasSuffix(long, "-"+short) || strings.HasSuffix(long, "/"+short))
}

// Hint gives " Did you mean x?", or "" for no suggestion.
func Hint(suggestion string) string {
	if suggestion == "" {
		return ""
	}
	return " Did you mean " + suggestion + "?"
}

// NamesOf returns the objects' names, as candidates for Nearest.
func NamesOf[O state.Object](objects []O) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.GetName()
	}
	return names
}
