package mcpserver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/drain"
	"github.com/unstick-bot/unstick/cmd/internal/predict"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
)

// CheckInput is the arguments of check.
type CheckInput struct {
	Manifests string      `json:"manifests,omitempty" jsonschema:"the YAML or JSON itself, as helm template prints it, and not a path"`
	Namespace string      `json:"namespace,omitempty" jsonschema:"the namespace of the manifests that name none"`
	Drain     *DrainInput `json:"drain,omitempty" jsonschema:"the nodes to drain, by name or by selector"`
	Paging
}

// DrainInput has the options of kubectl drain.
type DrainInput struct {
	Nodes              []string `json:"nodes,omitempty"`
	Selector           string   `json:"selector,omitempty" jsonschema:"a label selector, such as that of a pool or a zone"`
	Force              bool     `json:"force,omitempty" jsonschema:"suppose that pods with no controller may be lost"`
	DeleteEmptyDirData bool     `json:"deleteEmptyDirData,omitempty" jsonschema:"suppose that the data in emptyDirs may be lost"`
}

// Prediction is the result of check.
type Prediction struct {
	Verdict     check.Verdict `json:"verdict" jsonschema:"stuck, may-get-stuck, fine, or incomplete (no problem in what could be read)"`
	Summary     text.Text     `json:"summary"`
	Findings    []Finding     `json:"findings"`
	Gaps        []text.Text   `json:"gaps" jsonschema:"what could not be read"`
	NotKnowable []text.Text   `json:"notKnowable,omitempty" jsonschema:"what cannot be told beforehand"`
	Skipped     []text.Text   `json:"skipped,omitempty" jsonschema:"the kinds of manifest that were not checked, with their counts"`
	Drain       *DrainFigures `json:"drain,omitempty"`
	Page
}

// DrainFigures are those of check.Drain.
type DrainFigures struct {
	Nodes          []text.Text `json:"nodes"`
	Pods           int         `json:"pods" jsonschema:"how many pods would be evicted"`
	NewNodes       int         `json:"newNodes" jsonschema:"how many nodes an autoscaler would have to add"`
	NewNodesAtMost int         `json:"newNodesAtMost"`
}

func (c Config) predict(ctx context.Context, input CheckInput) (*check.Report, error) {
	if err := checkNamespace(input.Namespace); err != nil {
		return nil, err
	}
	switch asked := input.Drain; {
	case (asked == nil) == (input.Manifests == ""):
		return nil, text.Errorf("give either manifests or drain")
	case asked == nil:
		return predict.Deploy(ctx, c.From, predict.Manifests{
			Paths: []string{"-"}, Stdin: strings.NewReader(input.Manifests), Namespace: cmp.Or(input.Namespace, c.Namespace),
		})
	case input.Namespace != "":
		return nil, text.Errorf("a drain evicts the pods of every namespace; leave out namespace")
	default:
		return predict.Drain(ctx, c.From, drain.Request{
			Nodes: asked.Nodes, Selector: asked.Selector, Force: asked.Force, DeleteEmptyDirData: asked.DeleteEmptyDirData,
		})
	}
}

func (c Config) check(ctx context.Context, input CheckInput) (builder[Prediction], error) {
	report, err := c.predict(ctx, input)
	if err != nil {
		return nil, err
	}
	return func(l *limits) *Prediction {
		result := &Prediction{
			Verdict: report.Verdict(), Summary: text.Plain(report.Summary), Gaps: l.gaps(report.Gaps),
			NotKnowable: l.sentences("things that cannot be known", report.NotKnowable),
		}
		result.Skipped = firstOf(l, "skipped kinds", slices.Sorted(maps.Keys(report.Skipped)), func(kind string) text.Text {
			return text.Sprintf("%s (%d)", kind, report.Skipped[kind])
		})
		result.Findings = pageOf(l, &result.Page, "findings", input.Paging, report.Findings, func(finding diagnose.Finding) Finding {
			return l.finding(remediate.Assessment{Finding: finding})
		})
		if drained := report.Drain; drained != nil {
			result.Drain = &DrainFigures{firstOf(l, "nodes", drained.Nodes, text.Plain), drained.Pods, drained.NewNodes, drained.NewNodesAtMost}
		}
		return result
	}, nil
}
