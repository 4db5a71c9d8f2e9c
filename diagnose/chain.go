package diagnose

import (
	"slices"

	"github.com/unstick-bot/unstick/internal/text"
)

// Behind returns the roots that are stuck, for an object that waits for them. The step says how, and goes first in each chain.
func Behind(step text.Text, roots []Finding) []Finding {
	var findings []Finding
	for _, root := range roots {
		if root.State == Waiting {
			continue
		}
		if len(root.Chain) == 0 {
			root.Chain = []text.Text{root.Subject.Text()}
		}
		root.Chain = slices.Concat([]text.Text{step}, root.Chain)
		findings = append(findings, root)
	}
	return findings
}
