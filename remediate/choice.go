package remediate

import (
	"context"
	"errors"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/gather"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate/internal/action"
)

// Choose plans the fixes of the choice's finding again with its values. A nil choice changes nothing.
func (r *Report) Choose(facts *diagnose.Facts, policy *Policy, choice *v1alpha1.Choice) {
	if choice == nil {
		return
	}
	if assessed := r.Finding(choice.FindingID); assessed != nil {
		*assessed = assess(facts, assessed.Finding, policy, choice)
	}
}

// ExamineWith assesses the whole cluster, with a person's choice if there is one.
func ExamineWith(ctx context.Context, from gather.Gatherer, policy *Policy, choice *v1alpha1.Choice) (*Report, error) {
	var report *Report
	err := from.Run(ctx, diagnose.Scope{}, func(facts *diagnose.Facts) {
		report = AssessAll(facts, policy)
		report.Choose(facts, policy, choice)
	})
	return report, err
}

// CheckChoice refuses a choice with a value that is not well formed. Whether it would work is for a plan to say.
func CheckChoice(choice v1alpha1.Choice) error {
	var errs []error
	for _, a := range actions {
		if editable, takesValues := a.(action.Editable); takesValues {
			errs = append(errs, editable.CheckChoice(choice))
		}
	}
	return errors.Join(errs...)
}

// CheckSize says what is wrong with a size that a person typed. An empty one is fine.
func CheckSize(size string) error { return CheckChoice(v1alpha1.Choice{Size: size}) }

// CheckPath says what is wrong with a path that a person typed. An empty one is fine.
func CheckPath(path string) error { return CheckChoice(v1alpha1.Choice{Path: path}) }
