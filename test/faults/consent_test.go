package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/remediate"
	"github.com/unstick-bot/unstick/test/lab"
	"github.com/unstick-bot/unstick/test/lab/manifest"
	"github.com/unstick-bot/unstick/test/people"
	"github.com/unstick-bot/unstick/test/standin/slack"
)

// consent is how a scenario's fix comes to be allowed.
type consent string

const (
	byButton  consent = ""
	byCommand consent = "unstick approve"
	byTwo     consent = "two approvals"
	byAuto    consent = "auto"
)

func (s scenario) consentedBy(way consent) *scenario {
	s.name, s.consent = s.name+" by "+string(way), way
	return &s
}

var (
	labelByCommand = labelNode.consentedBy(byCommand)
	labelByTwo     = labelNode.consentedBy(byTwo)
	labelByAuto    = labelNode.consentedBy(byAuto)

	requestAnswered = &step{"the answer that a request is recorded", func(_ *run, x *exchange) bool {
		return x.resource() == "approvalrequests" && recordedAnswer(x.body)
	}}
)

func recordedAnswer(body []byte) bool {
	var request v1alpha1.ApprovalRequest
	return json.Unmarshal(body, &request) == nil && request.Status.Answer == v1alpha1.RequestRecorded
}

// consentScripts strike each of the other ways to consent where it differs from one click, and at the write. They have no numbers yet.
func consentScripts() (scripts []script) {
	add := func(scenario *scenario, faults ...fault) {
		for _, fault := range faults {
			scripts = append(scripts, script{scenario: scenario, fault: fault})
		}
	}
	add(labelByCommand, fault{kill, after, approvalStored, fixPhase}, fault{kill, before, requestAnswered, fixPhase},
		fault{lostReply, after, approvalShown, fixPhase}, fault{kill, after, theWrite, fixPhase})
	add(labelByTwo, fault{kill, after, approvalShown, fixPhase}, fault{redelivery, after, theWrite, fixPhase},
		fault{lostReply, after, theWrite, fixPhase})
	add(labelByAuto, faultsForEveryScenario...)
	return append(scripts, plannedUndoScripts()...)
}

// installApprovalRequests puts the real admission policy in force, in every run's namespace.
func installApprovalRequests(t *testing.T, cluster *lab.Lab) {
	t.Helper()
	for _, file := range []string{"crd/unstick-bot.github.io_approvalrequests.yaml", "admission-policy.yaml"} {
		text, err := os.ReadFile("../../deploy/" + file)
		if err != nil {
			t.Fatal(err)
		}
		objects, err := manifest.Parse(string(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, object := range objects {
			if object.GetKind() != "CustomResourceDefinition" && object.GetName() != "unstick-approvals" {
				continue
			}
			unstructured.RemoveNestedField(object.Object, "spec", "matchResources")
			encoded, err := object.MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			cluster.Apply(t, string(encoded))
		}
	}
}

const commandUser = "on-call@example.com"

var colleague = slack.User{ID: "U0COLLEAGUE"}

// consenting is what the ways to consent keep during a run.
type consenting struct {
	kubeconfig string
	// typing lets one command run at a time.
	typing sync.Mutex
	// colleaguePressed is when the first of two approvers last pressed.
	colleaguePressed time.Time
}

// arrangeConsent follows configure, once the run has its namespace.
func (r *run) arrangeConsent() {
	policy := &r.config.Policy
	action := policy.Actions[r.action]
	switch r.consent {
	case byCommand:
		policy.Approvers = append(policy.Approvers, people.KubernetesApprovers(commandUser)...)
		r.kubeconfig = r.lab.KubeconfigFor(r.t, commandUser)
		r.lab.Apply(r.t, fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: approver, namespace: %s},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: %q}]}`,
			r.namespace(), commandUser))
	case byTwo:
		policy.Approvers, action.Approvals = people.Approvers(onCall.ID, colleague.ID), new(2)
	case byAuto:
		action.Mode, action.Namespaces = remediate.Auto, []string{r.namespace()}
	case byButton:
	}
	policy.Actions[r.action] = action
}

// incident returns the run's Incident as it was last stored, or nil.
func (r *run) incident() *version {
	incidents, err := incidentVersions(r.auditLog.of(r.suffix()))
	r.must(err)
	for _, versions := range incidents {
		if slices.ContainsFunc(versions, func(stored version) bool { return len(stored.Spec.Offers) > 0 }) {
			return &versions[len(versions)-1]
		}
	}
	return nil
}

// typeApproval runs unstick approve in place of the button. One that fails is run again, as a lost press is made again.
func (r *run) typeApproval(button *pressed) {
	if !r.typing.TryLock() {
		return
	}
	arguments := []string{"approve", r.incident().Name, "--yes", "--bot-namespace", r.namespace()}
	if phase(button.button.ActionID) == undoPhase {
		arguments = append(arguments, "--undo")
	}
	r.pressing.Go(func() {
		defer r.typing.Unlock()
		command := exec.CommandContext(r.t.Context(), r.binary, arguments...)
		command.Env = []string{"KUBECONFIG=" + r.kubeconfig}
		if output, err := command.CombinedOutput(); err != nil {
			r.t.Logf("unstick approve: %v\n%s", err, output)
		}
	})
}

// colleagueHasApproved has the first of two approvers press until that is stored, and the bot has had the chance to act on it alone.
// The judge is told only of the second approver's press, so a write before that counts as unapproved.
func (r *run) colleagueHasApproved(offered *pressed) bool {
	const again, chance = 5 * time.Second, 3 * time.Second
	if approvals := r.incident().Status.Approvals; len(approvals) > 0 {
		return time.Since(approvals[0].At.Time) > chance
	}
	if time.Since(r.colleaguePressed) > again {
		r.colleaguePressed = time.Now()
		r.pressing.Go(func() { _ = offered.deliver(r.slack, colleague) })
	}
	return false
}

// tellAuto is tell where nobody is asked. The policy stands for one approval, so a second write of auto's counts as repeated.
// If the fault keeps auto's write from being sent, auto is suspended and an approver takes over.
func (r *run) tellAuto() {
	r.seen.approvals = []approval{{time.Now(), fixPhase}}
	r.startReplicas()
	r.await("auto's change to end", func() bool {
		now := r.now()
		return now.ledger.last() != nil && !now.ledger.last().Pending()
	})
	ended := r.now().ledger
	if by := ended.last().By; !remediate.ByAuto(ended.last()) {
		r.t.Fatalf("the change is by %v", by)
	}
	if ended.last().Succeeded() {
		r.await("the channel to say Fixed:", func() bool { return r.says("Fixed:") })
		r.seeFaultThrough()
	} else {
		r.watchFor(3 * time.Second)
		if len(r.writesSoFar()) > 0 {
			r.t.Fatal("auto wrote after its change had failed")
		}
		r.pursue(fixPhase, "Fixed:")
	}
	r.watchFor(time.Second)
}
