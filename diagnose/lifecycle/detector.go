package lifecycle

import (
	"iter"
	"slices"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/aws"
	"github.com/unstick-bot/unstick/k8s/state"
)

// Detector finds the instances that wait on a lifecycle hook.
type Detector struct{}

var _ diagnose.LossReporter = Detector{}

var kinds = diagnose.Kinds{OnDemand: []*state.Kind{state.Nodes, state.Pods}}

// anyInstance is the object for which a panic is recorded, since all instances are diagnosed together.
var anyInstance = state.Ref{Kind: state.InstanceKind}

// Kinds implements [diagnose.Detector].
func (Detector) Kinds() diagnose.Kinds { return kinds }

// Causes implements [diagnose.Detector].
func (Detector) Causes() []diagnose.CauseInfo { return causes }

// Detect yields each waiting instance, the most urgent of a group first. It yields none for a namespace, or for any target but a node.
func (Detector) Detect(facts *diagnose.Facts) iter.Seq[diagnose.Symptom] {
	return func(yield func(diagnose.Symptom) bool) {
		if !inScope(facts.Scope) {
			return
		}
		for _, finding := range allFindings(facts) {
			for _, instance := range finding.Affected {
				if !yield(diagnose.Symptom{Object: instance, Workload: instance}) {
					return
				}
			}
		}
	}
}

// Explain returns the finding that the instance shares with the others of its group.
func (Detector) Explain(facts *diagnose.Facts, object state.Ref) []diagnose.Finding {
	if object.Kind != state.InstanceKind {
		return nil
	}
	for _, finding := range allFindings(facts) {
		if slices.Contains(finding.Affected, object) {
			return []diagnose.Finding{finding}
		}
	}
	return nil
}

// Status calls an instance that no hook holds healthy while one of the cluster's groups has it.
func (Detector) Status(facts *diagnose.Facts, object state.Ref, _ *diagnose.Blocked) diagnose.Status {
	if object.Kind != state.InstanceKind {
		return diagnose.Status{}
	}
	if _, onAWS := aws.Cluster(facts); !onAWS {
		facts.AddQuestionGap(cloud.AskAWSGroups{}, "no node says where in AWS the cluster is")
	}
	groups, known := aws.Groups(facts)
	if !known {
		return diagnose.Status{Health: diagnose.HealthUnknown}
	}
	for _, group := range groups {
		if _, member := group.Instance(object.Name); member {
			return diagnose.Status{Health: diagnose.Healthy}
		}
	}
	return diagnose.Status{Health: diagnose.Gone}
}
