package pullrequest

import (
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// Diff is the change as git diff would show it. Its lines come from the repository.
func (p *Proposal) Diff() string {
	lines := func(content []byte) []string {
		return difflib.SplitLines(strings.TrimSuffix(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n"))
	}
	var diff strings.Builder
	for _, file := range p.files {
		_ = difflib.WriteUnifiedDiff(&diff, difflib.UnifiedDiff{ // A strings.Builder does not fail.
			FromFile: "a/" + file.Path, A: lines(file.before), ToFile: "b/" + file.Path, B: lines(file.Content), Context: 3,
		})
	}
	return diff.String()
}
