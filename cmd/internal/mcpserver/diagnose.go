package mcpserver

import (
	"cmp"
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unstick-bot/unstick/diagnose/display"
	"github.com/unstick-bot/unstick/diagnose/rules"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/remediate"
)

// DiagnoseInput is the arguments of diagnose.
type DiagnoseInput struct {
	Target    string `json:"target,omitempty" jsonschema:"one object as KIND/NAME, such as deploy/web, pod/web-0, pvc/data or node/n1"`
	Namespace string `json:"namespace,omitempty" jsonschema:"the target's namespace or, with no target, the only one to look at"`
	Paging
}

// Diagnosis is the result of diagnose.
type Diagnosis struct {
	Verdict  string      `json:"verdict" jsonschema:"stuck, nothing-stuck, or incomplete (nothing is stuck in what could be read)"`
	Summary  text.Text   `json:"summary"`
	AsOf     string      `json:"asOf" jsonschema:"the time of the facts, which for saved files is long past"`
	Findings []Finding   `json:"findings"`
	Gaps     []text.Text `json:"gaps" jsonschema:"what could not be read"`
	Page
}

func checkNamespace(name string) error {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return text.Errorf("%q cannot be the name of a namespace", text.Shorten(name, validation.DNS1123LabelMaxLength))
	}
	return nil
}

func (c Config) diagnose(ctx context.Context, input DiagnoseInput) (builder[Diagnosis], error) {
	if err := checkNamespace(input.Namespace); err != nil {
		return nil, err
	}
	if len(input.Target) > 2*validation.DNS1123SubdomainMaxLength {
		return nil, text.Errorf("the target is too long to be KIND/NAME")
	}
	scope, err := rules.Detectors.ParseScope(strings.Fields(input.Target), input.Namespace, c.Namespace)
	if err != nil {
		return nil, text.Errorf("%s", err.Error())
	}
	report, err := remediate.Examine(ctx, c.From, scope, c.Policy)
	if err != nil {
		return nil, err
	}
	stuck, verdict := report.Stuck(), "nothing-stuck"
	if stuck > 0 {
		verdict = "stuck"
	} else if len(report.Gaps) > 0 {
		verdict = "incomplete"
	}
	// A target's standing may repeat its status, and does not record where.
	summary := cmp.Or(text.Quote(report.Standing), text.Plain(display.Verdict(stuck, len(report.Findings)-stuck, len(report.Gaps), scope)))
	return func(l *limits) *Diagnosis {
		result := &Diagnosis{Verdict: verdict, Summary: summary, AsOf: timestamp(c.From.Now()), Gaps: l.gaps(report.Gaps)}
		result.Findings = pageOf(l, &result.Page, "findings", input.Paging, report.Findings, l.finding)
		return result
	}, nil
}
