package terminal

import (
	"bytes"
	"encoding/json"
	"io"

	"sigs.k8s.io/yaml"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/remediate"
)

// document is the public form of a report. Fields may be added, and none removed.
type document struct {
	Findings []findingDocument `json:"findings"`
	Gaps     []diagnose.Gap    `json:"gaps"`
	Standing string            `json:"standing,omitempty"`
	// The rest is set only by a check.
	Verdict     check.Verdict  `json:"verdict,omitempty"`
	NotKnowable []text.Text    `json:"notKnowable,omitempty"`
	Skipped     map[string]int `json:"skipped,omitempty"`
	Drain       *check.Drain   `json:"drain,omitempty"`
}

type findingDocument struct {
	diagnose.Finding
	AffectedCount int           `json:"affectedCount"`
	Fixes         []fixDocument `json:"fixes"`
	Withheld      []string      `json:"withheld,omitempty"`
}

type fixDocument struct {
	Action     string            `json:"action"`
	Summary    string            `json:"summary"`
	Params     remediate.Params  `json:"params"`
	Target     state.Ref         `json:"target"`
	Changes    []v1alpha1.Change `json:"changes"`
	Check      string            `json:"check"`
	Reversible bool              `json:"reversible"`
	Confirmed  bool              `json:"confirmed"`
	Owner      *v1alpha1.Owner   `json:"owner,omitempty"`
}

const maxAffectedListed = 100

func documentOf(report *remediate.Report) document {
	doc := document{Findings: []findingDocument{}, Gaps: report.Gaps, Standing: report.Standing}
	for _, assessed := range report.Findings {
		finding := findingDocument{
			Finding: assessed.Finding, AffectedCount: len(assessed.Affected), Fixes: []fixDocument{}, Withheld: text.Strings(assessed.Withheld),
		}
		finding.Affected = finding.Affected[:min(len(finding.Affected), maxAffectedListed)]
		for _, fix := range assessed.Fixes {
			finding.Fixes = append(finding.Fixes, fixDocument{
				Action: fix.Plan.Action, Summary: fix.Summary.String(), Params: fix.Params, Target: fix.Plan.Target, Changes: fix.Plan.Changes,
				Check: fix.Check.String(), Reversible: fix.Reversible, Confirmed: fix.Confirmed(), Owner: fix.Owner,
			})
		}
		doc.Findings = append(doc.Findings, finding)
	}
	return doc
}

// WriteJSON writes the report for programs.
func WriteJSON(out io.Writer, report *remediate.Report) error {
	return write(out, documentOf(report), false)
}

// WriteYAML writes the same fields as WriteJSON.
func WriteYAML(out io.Writer, report *remediate.Report) error {
	return write(out, documentOf(report), true)
}

func write[T any](out io.Writer, doc T, asYAML bool) error {
	encoded, err := encode(doc)
	if err == nil && asYAML {
		encoded, err = yaml.JSONToYAML(encoded)
	}
	if err == nil {
		_, err = out.Write(encoded)
	}
	return err
}

// encode gives JSON that is safe to print. The encoder escapes only the first 32 control characters, so the others are replaced.
func encode[T any](doc T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(doc)
	return bytes.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return sanitizeRune(r)
	}, encoded.Bytes()), err
}
