package scenario

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/internal/text"
)

// Check holds every finding to what all of them promise.
func Check(t *testing.T, finding diagnose.Finding) {
	t.Helper()
	if strings.HasSuffix(finding.Summary.String(), "…") || strings.Contains(finding.Summary.String(), "%!") {
		t.Errorf("the summary is cut short or garbled: %s", finding.Summary)
	}
	if rules.Detectors.Title(finding.Cause) == "" {
		t.Errorf("no detector declares the cause %s", finding.Cause)
	}
	hasCommand := func(advice diagnose.Advice) bool { return advice.Command != "" }
	if finding.State == diagnose.Stuck && !slices.ContainsFunc(finding.Advice, hasCommand) {
		t.Errorf("no command to run for: %s", finding.Summary)
	}
}

// Render gives the findings as a scenario's expected.txt holds them.
func Render(t *testing.T, findings []diagnose.Finding) string {
	t.Helper()
	var out strings.Builder
	if len(findings) == 0 {
		out.WriteString("Nothing is stuck or waiting.\n")
	}
	for _, finding := range findings {
		details, err := json.Marshal(finding.Details)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, "%s %s: %s\n", finding.State, finding.Cause, finding.Summary)
		// Incidents, snoozes and tickets hang on the id, so a change to this line is one that users notice.
		fmt.Fprintf(&out, "  id:       %s\n", finding.ID)
		fmt.Fprintf(&out, "  subject:  %s\n  affected: %v since %s\n  facts:    %s\n",
			finding.Subject, finding.Affected, finding.Since.Format(time.TimeOnly), details)
		if len(finding.Chain) > 0 {
			fmt.Fprintf(&out, "  chain:    %s\n", text.Join(finding.Chain, " → "))
		}
		for _, line := range finding.Evidence {
			fmt.Fprintf(&out, "  evidence: %s\n", line)
		}
		for _, advice := range finding.Advice {
			fmt.Fprintf(&out, "  advice:   %s\n", advice.Text)
			if advice.Command != "" {
				fmt.Fprintf(&out, "            $ %s\n", advice.Command)
			}
			if advice.Patch != nil {
				fmt.Fprintf(&out, "  edit:     %s, %s\n", advice.Patch.Target, DescribeEdits(advice.Patch))
			}
		}
		for _, gap := range finding.Gaps {
			fmt.Fprintf(&out, "  gap:      %s\n", gap.What)
		}
	}
	return out.String()
}
