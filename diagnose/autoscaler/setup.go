package autoscaler

import (
	"cmp"
	"fmt"

	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// SetupErrorIn returns the first of the errors that names an action or a resource, or else the first that says anything of either.
func SetupErrorIn(errors []string) (first message.SetupError, named bool) {
	for _, said := range errors {
		setup, _ := message.ParseSetupError(said)
		if setup.Action != "" || setup.Name != "" {
			return setup, true
		}
		first = cmp.Or(first, setup)
	}
	return first, first != message.SetupError{}
}

// CannotLaunchFor gives the summary for a node group or NodePool whose setup the cloud refuses.
func CannotLaunchFor(by state.Ref, u *scheduling.Unschedulable, setup message.SetupError) text.Text {
	return text.Sprintf("%s cannot launch a node for %s: %s.", by, u.Workload, DescribeSetupError(setup))
}

// DescribeSetupError gives "role karpenter is denied iam:PassRole on role nodes", or "subnet subnet-0a1 cannot be used".
func DescribeSetupError(setup message.SetupError) string {
	if !setup.Denied {
		return setupResource(setup) + " cannot be used"
	}
	what := cmp.Or(setup.Action, "the request")
	switch {
	case setup.Kind != "" && setup.Action != "":
		what += " on " + setupResource(setup)
	case setup.Kind != "":
		what = "use of " + setupResource(setup)
	}
	clause := what + " is denied"
	if setup.Principal != "" {
		clause = setup.Principal + " is denied " + what
	}
	if setup.DeniedBy != "" {
		clause += " by " + setup.DeniedBy
	}
	return clause
}

func setupResource(setup message.SetupError) string {
	if setup.Name == "" {
		return "its " + setup.Kind
	}
	return setup.Kind + " " + setup.Name
}

// SetupAdvice says how to fix the permission or resource that the cloud refuses.
func SetupAdvice(setup message.SetupError) string {
	switch {
	case setup.DeniedBy != "":
		return fmt.Sprintf("Granting more would not help while %s denies it. Ask its owner for an exception, or change the nodes to comply.",
			setup.DeniedBy)
	case setup.Kind == message.KMSKey:
		return fmt.Sprintf("Check that %s is enabled, and that its policy lets %s use it.",
			setupResource(setup), cmp.Or(setup.Principal, "the identity that launches the nodes"))
	case setup.Denied:
		who := cmp.Or(setup.Principal, "the identity that launches the nodes")
		// The error may come from an event, which a tenant could have written.
		return fmt.Sprintf("Find the request in the cloud's audit log. If it is as reported, grant %s to %s.",
			cmp.Or(setup.Action, "the missing permission"), who)
	}
	return fmt.Sprintf("Check that %s exists and suits the nodes, or give them another.", setupResource(setup))
}
