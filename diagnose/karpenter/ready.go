package karpenter

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/autoscaler"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state/custom"
)

func poolIsNotReady(facts *diagnose.Facts, u *scheduling.Unschedulable, t *poolTrial) diagnose.Finding {
	details := &PoolDetails{NodePool: t.Name}
	finding := diagnose.Finding{
		Cause: NoPool, Key: "ready", Details: details,
		Summary: text.Sprintf("%s is meant for %s, but is not ready, so Karpenter skips it.", t.Ref(), u.Workload),
		Advice:  []diagnose.Advice{{Text: "Fix what its conditions report:", Command: facts.KubectlOn("describe", t.Ref())}},
	}
	conditions := t.Status.Conditions
	if len(conditions) == 0 ||
		meta.FindStatusCondition(conditions, "NodeClassReady") != nil && !meta.IsStatusConditionTrue(conditions, "NodeClassReady") {
		fault := cmp.Or(faultOfClass(t.Class), classFault{
			clause: "is missing or not ready", advice: "Check that the class exists, and finds its subnets, security groups, images and role.",
		})
		details.Role, details.Refused = fault.role, fault.refused
		finding.Summary = text.Sprintf("%s is meant for %s, but its %s %s.", t.Ref(), u.Workload, t.ClassRef(), fault.clause)
		finding.Advice = []diagnose.Advice{{Text: text.Sprintf("%s See the class:", fault.advice),
			Command: facts.KubectlOn("describe", t.ClassRef())}}
	}
	if t.Class != nil {
		conditions = slices.Concat(t.Class.Status.Conditions, conditions)
	}
	for _, condition := range conditions {
		if condition.Status != metav1.ConditionTrue && condition.Type != "Ready" && condition.Type != "NodeRegistrationHealthy" {
			details.NotReady = append(details.NotReady, condition.Type)
			finding.Evidence = append(finding.Evidence, quoteCondition(&condition))
		}
	}
	return finding
}

func quoteCondition(condition *metav1.Condition) text.Text {
	return text.Sprintf("%s is %s (%s): %s", condition.Type, condition.Status, condition.Reason, condition.Message)
}

// classFault is why a NodeClass is not ready.
type classFault struct {
	// clause follows the class's name.
	clause, advice string
	role           string
	refused        *message.SetupError
}

// classSelectors are the conditions that are false while a selector of the class matches nothing.
var classSelectors = map[string]struct{ noun, field string }{
	"SubnetsReady":        {"subnet", "subnetSelectorTerms"},
	"SecurityGroupsReady": {"security group", "securityGroupSelectorTerms"},
	"AMIsReady":           {"image", "amiSelectorTerms"},
}

// faultOfClass returns the zero value where the class is not seen, or its conditions name nothing.
func faultOfClass(class *custom.NodeClass) classFault {
	if class == nil {
		return classFault{}
	}
	var failing []metav1.Condition
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown} {
		for _, condition := range class.Status.Conditions {
			if condition.Status == status {
				failing = append(failing, condition)
			}
		}
	}
	// While a selector is unresolved too, Karpenter may just not have reached the role.
	selectorsResolved := !slices.ContainsFunc(failing, func(c metav1.Condition) bool { return classSelectors[c.Type].noun != "" })
	for _, condition := range failing {
		setup, named := message.ParseSetupError(condition.Message)
		selector, selects := classSelectors[condition.Type]
		switch {
		case message.NodeRoleMayNotJoin(condition.Reason + " " + condition.Message):
			role := cmp.Or(class.Spec.Role, setup.Name)
			return classFault{
				clause: fmt.Sprintf("is not ready: %s may not join nodes to the cluster", roleTitle(role)), role: role,
				advice: fmt.Sprintf("Give %s an EKS access entry for nodes.", roleTitle(role)),
			}
		case named && condition.Type == "InstanceProfileReady" && setup.Kind == "" && class.Spec.Role != "":
			return classFault{fmt.Sprintf("has no instance profile for role %s: %s",
				class.Spec.Role, autoscaler.DescribeSetupError(setup)), autoscaler.SetupAdvice(setup), class.Spec.Role, &setup}
		case named:
			return classFault{clause: "is not ready: " + autoscaler.DescribeSetupError(setup), advice: autoscaler.SetupAdvice(setup), refused: &setup}
		case message.ClusterCIDRUnknown(condition.Message):
			return classFault{
				clause: "is not ready: Karpenter cannot find out the cluster's CIDR",
				advice: "Check that Karpenter's role is allowed eks:DescribeCluster.",
			}
		case selects && condition.Status == metav1.ConditionFalse:
			return classFault{clause: "is not ready: it finds no " + selector.noun, advice: fmt.Sprintf("Correct its %s, or the tags that they select.",
				selector.field)}
		case condition.Type == "InstanceProfileReady" && class.Spec.InstanceProfile != "":
			setup = message.SetupError{Kind: message.InstanceProfile, Name: class.Spec.InstanceProfile}
			return classFault{clause: "is not ready: " + autoscaler.DescribeSetupError(setup), advice: autoscaler.SetupAdvice(setup), refused: &setup}
		case condition.Type == "InstanceProfileReady" && (condition.Status == metav1.ConditionFalse || selectorsResolved):
			return classFault{
				clause: "is not ready: it has no instance profile for " + roleTitle(class.Spec.Role), role: class.Spec.Role,
				advice: fmt.Sprintf("Check that %s exists, and that Karpenter's role may pass it and manage instance profiles. Karpenter's log has the error.",
					roleTitle(class.Spec.Role)),
			}
		}
	}
	return classFault{}
}

// roleTitle gives "role nodes", or "the nodes' role" where its name is not known.
func roleTitle(name string) string {
	if name == "" {
		return "the nodes' role"
	}
	return "role " + name
}
