package device

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/dynamic-resource-allocation/resourceclaim"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/admission"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/scheduling"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/diagnose/workload"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// podClaims are one pod's ResourceClaims, as far as they can be seen.
type podClaims struct {
	pod      *state.Pod
	workload state.Ref
	// said is the scheduler's message.
	said string

	claims []*resourcev1.ResourceClaim
	// problems hold the pod back on every node.
	problems []diagnose.Finding
	// incomplete is set where a claim or a class cannot be seen, so that no allocation can be tried.
	incomplete bool
}

// CheckClaims finds the claims that hold a pod back whatever the node, and those that only the scheduler can judge.
func CheckClaims(facts *diagnose.Facts, class *scheduling.PodClass) []diagnose.Finding {
	// A gated pod's claims may be created by the controller that removes the gate.
	if spec := &class.Pod.Suspect.Spec; len(spec.ResourceClaims) == 0 || len(spec.SchedulingGates) > 0 {
		return nil
	}
	p := claimsOf(facts, class.Pod, class.SchedulerSays(facts))
	if len(p.problems) > 0 {
		return p.withClaims(p.problems...)
	}
	if message.RefusesClaims(p.said) && !p.explainedByState(facts) {
		return p.withClaims(p.reported(facts))
	}
	return nil
}

func claimsOf(facts *diagnose.Facts, pod *state.Pod, said string) *podClaims {
	p := &podClaims{pod: pod, workload: facts.WorkloadOf(pod), said: said}
	facts.Has(state.ResourceClaims)
	wanted := pod.Suspect.Spec.ResourceClaims
	if p.incomplete = len(wanted) > diagnose.MaxPerPod; p.incomplete {
		wanted = wanted[:diagnose.MaxPerPod]
	}
	for i := range wanted {
		p.resolve(facts, &wanted[i])
	}
	for _, request := range p.requests() {
		p.checkClass(facts, request.DeviceClassName)
	}
	for i, problem := range p.problems {
		// A chart creates its objects in no set order.
		if facts.Age(pod.Created) < diagnose.ScheduleTime {
			p.problems[i] = diagnose.AsWaiting(problem, problem.Summary)
		}
	}
	return p
}

func (p *podClaims) resolve(facts *diagnose.Facts, wanted *corev1.PodResourceClaim) {
	name, _, err := resourceclaim.Name(p.pod.Suspect, wanted)
	if err == nil && name == nil {
		return
	}
	var claim *resourcev1.ResourceClaim
	if err == nil {
		claim = facts.Cluster.ResourceClaims.Get(p.pod.Namespace, *name)
	}
	// The scheduler looks at no node before every claim exists.
	exists := message.RefusesClaims(p.said) || p.pod.Node != ""
	switch {
	case claim != nil && claim.DeletionTimestamp != nil && p.pod.Node == "":
		p.problems = append(p.problems, p.claimDeleting(facts, claim))
	case claim != nil:
		p.claims = append(p.claims, claim)
	case err != nil && !exists && wanted.ResourceClaimTemplateName != nil:
		p.problems = append(p.problems, p.notCreated(facts, *wanted.ResourceClaimTemplateName)...)
	case err == nil && isMissing(facts, state.ResourceClaims, message.MissingResourceClaim(p.said) == *name, exists || wanted.ResourceClaimName == nil):
		p.problems = append(p.problems, p.claimMissing(facts, *name, wanted.ResourceClaimName == nil))
	default:
		p.useTemplate(facts, wanted)
	}
}

// useTemplate uses the ResourceClaimTemplate in place of a claim that was not saved.
func (p *podClaims) useTemplate(facts *diagnose.Facts, wanted *corev1.PodResourceClaim) {
	if name := wanted.ResourceClaimTemplateName; name != nil && p.pod.Node == "" && facts.Has(state.ResourceClaimTemplates) {
		if template := facts.Cluster.ResourceClaimTemplates.Get(p.pod.Namespace, *name); template != nil {
			p.claims = append(p.claims, &resourcev1.ResourceClaim{ObjectMeta: metav1.ObjectMeta{Namespace: p.pod.Namespace}, Spec: template.Spec.Spec})
			return
		}
	}
	p.incomplete = true
}

// isMissing decides on an object that is not among the facts. A cluster that serves only a beta of the API looks as if it had
// no such objects at all, so there it takes a message to call one missing.
func isMissing(facts *diagnose.Facts, kind *state.Kind, saidMissing, saidPresent bool) bool {
	hint := diagnose.NoHint
	if saidPresent {
		hint = diagnose.HintPresent
	}
	if saidMissing {
		hint = diagnose.HintMissing
	}
	if !facts.IsMissing(kind, hint) {
		return false
	}
	if saidMissing {
		return true
	}
	facts.Has(state.DeviceClasses)
	c := facts.Cluster
	if len(c.ResourceClaims)+len(c.ResourceClaimTemplates)+len(c.DeviceClasses) > 0 {
		return true
	}
	facts.AddGap("resource-api", "resource claims", "the cluster has no objects of resource.k8s.io/v1, and older versions are not read")
	return false
}

// notCreated explains a pod for which no claim has been made from the template.
func (p *podClaims) notCreated(facts *diagnose.Facts, name string) []diagnose.Finding {
	template := state.ResourceClaimTemplates.Ref(p.pod.Namespace, name)
	failures := facts.EventsOf(p.pod.Ref(), p.pod.UID).WithReason("FailedResourceClaimCreation")
	notFound := failures.Where(func(event *state.Event) bool { return message.MissingClaimTemplate(event.Message) == name })
	facts.Has(state.ResourceClaimTemplates)
	seen := facts.Cluster.ResourceClaimTemplates.Get(template.Namespace, name) != nil
	if !seen && isMissing(facts, state.ResourceClaimTemplates, len(notFound) > 0, len(failures) > 0) {
		return []diagnose.Finding{p.missing(facts, template, TemplateMissing, facts.Cluster.ResourceClaimTemplates.NamesIn(template.Namespace), notFound.Warnings())}
	}
	if len(failures) > 0 && message.MissingClaimTemplate(failures[0].Message) == "" {
		request := admission.Request{
			Object: p.workload, Action: "get a ResourceClaim", Refusal: failures[0].Message, Reason: failures[0].Reason, Since: failures.FirstSeen(),
		}
		if refused := workload.Refused(facts, request); len(refused) > 0 {
			return refused
		}
	}
	return []diagnose.Finding{{
		Cause: Unavailable, Subject: p.workload, Key: "claim-not-created", Details: &Details{Reason: ClaimMissing}, Evidence: failures.Warnings(),
		Summary: text.Sprintf("%s cannot be scheduled: no claim has been made from %s in %s.", p.workload, template, text.Duration(facts.Age(p.pod.Created))),
		Advice: []diagnose.Advice{{
			Text:    "kube-controller-manager makes the claim, and says on the pod why it cannot:",
			Command: facts.KubectlOn("describe", p.pod.Ref()),
		}},
	}}
}

func (p *podClaims) missing(facts *diagnose.Facts, object state.Ref, reason Reason, others []string, evidence []text.Text) diagnose.Finding {
	finding := diagnose.Finding{
		Cause: Unavailable, Subject: object, Details: &Details{Reason: reason}, Evidence: evidence,
		Summary: text.Sprintf("%s needs %s, which does not exist.", p.workload, object),
		Advice: []diagnose.Advice{{
			Text:    text.Sprintf("Create the %s in this namespace. See the ones that exist:", object.Kind),
			Command: facts.Kubectl("get", diagnose.KubectlKind(object.Kind)+"s", "-n", object.Namespace).In(object.Namespace),
		}, facts.EditAdvice(p.workload, "Or correct the name under resourceClaims")},
	}
	if near := typo.NearestOfMany(object.Name, others); near != "" {
		finding.Summary += text.Of(object.Namespace, typo.Hint(near))
	}
	return finding
}

func (p *podClaims) claimMissing(facts *diagnose.Facts, name string, generated bool) diagnose.Finding {
	claim := state.ResourceClaims.Ref(p.pod.Namespace, name)
	finding := p.missing(facts, claim, ClaimMissing, facts.Cluster.ResourceClaims.NamesIn(claim.Namespace), []text.Text{diagnose.Quote("Scheduler", p.said)})
	if generated {
		finding.Subject, finding.Key = p.workload, "claim-not-created"
		finding.Summary = text.Sprintf("%s needs %s, which was made for its pod and has been deleted.", p.workload, claim)
		finding.Advice = []diagnose.Advice{{Text: "kube-controller-manager should make another. See what it says:", Command: facts.KubectlOn("describe", p.pod.Ref())}}
	}
	return finding
}

func (p *podClaims) claimDeleting(facts *diagnose.Facts, claim *resourcev1.ResourceClaim) diagnose.Finding {
	ref := state.ResourceClaims.RefTo(claim)
	return diagnose.Finding{
		Cause: Unavailable, Subject: ref, Details: &Details{Reason: ClaimMissing, Holders: holdersOf(claim)},
		Summary: text.Sprintf("%s is being deleted, so no new pod of %s may use it.", ref, p.workload),
		Advice: []diagnose.Advice{{
			Text: "It goes once the pods that it is reserved for have ended. Create it again then. See those pods:", Command: facts.KubectlOn("describe", ref),
		}},
	}
}

func (p *podClaims) checkClass(facts *diagnose.Facts, name string) {
	facts.Has(state.DeviceClasses)
	class := state.DeviceClasses.Ref("", name)
	switch {
	case facts.Cluster.DeviceClasses.Named(name) != nil:
	case name == "" || !isMissing(facts, state.DeviceClasses, message.MissingDeviceClass(p.said) == name, message.RefusesClaims(p.said)):
		p.incomplete = true
	case !slices.ContainsFunc(p.problems, func(problem diagnose.Finding) bool { return problem.Subject == class }):
		near := typo.NearestOfMany(name, facts.Cluster.DeviceClasses.NamesIn(""))
		p.problems = append(p.problems, diagnose.Finding{
			Cause: Unavailable, Subject: class, Details: &Details{Reason: ClassMissing, DeviceClass: name},
			Summary:  text.Sprintf("%s claims a device of %s, which does not exist.%s", p.workload, class, typo.Hint(near)),
			Evidence: []text.Text{diagnose.Quote("Scheduler", p.said)},
			Advice: []diagnose.Advice{
				{Text: "Install the DRA driver that brings the class. See the classes that exist:", Command: facts.Kubectl("get", "deviceclasses")},
				p.changeClaimAdvice(facts, "Or correct deviceClassName"),
			},
		})
	}
}

// changeClaimAdvice does not say to edit, since neither a claim nor a template can be changed.
func (p *podClaims) changeClaimAdvice(facts *diagnose.Facts, change text.Text) diagnose.Advice {
	var source state.Ref
	for _, wanted := range slices.Backward(p.pod.Suspect.Spec.ResourceClaims) {
		if wanted.ResourceClaimTemplateName != nil {
			source = state.ResourceClaimTemplates.Ref(p.pod.Namespace, *wanted.ResourceClaimTemplateName)
		} else if wanted.ResourceClaimName != nil {
			source = state.ResourceClaims.Ref(p.pod.Namespace, *wanted.ResourceClaimName)
		}
	}
	again := text.Text("create it again")
	if source.Is(state.ResourceClaimTemplates) {
		again += ", and then replace the waiting pods"
	}
	advice := diagnose.Advice{
		Text: text.Sprintf("%s. A %s cannot be edited, so %s:", change, source.Kind, again), Command: facts.KubectlOn("get", source, "-o", "yaml"),
	}
	if len(p.pod.Suspect.Spec.ResourceClaims) > 1 {
		advice.Command = facts.Kubectl("get", "resourceclaimtemplates,resourceclaims", "-n", p.pod.Namespace, "-o", "yaml").In(p.pod.Namespace)
	}
	return advice
}

// unallocated returns the claims that have no devices yet.
func (p *podClaims) unallocated() []*resourcev1.ResourceClaim {
	return slices.DeleteFunc(slices.Clone(p.claims), func(claim *resourcev1.ResourceClaim) bool { return claim.Status.Allocation != nil })
}

// requests returns those of the unallocated claims, with every alternative. One of a version that is not read has no class.
func (p *podClaims) requests() (all []resourcev1.DeviceSubRequest) {
	for _, claim := range p.unallocated() {
		for _, request := range claim.Spec.Devices.Requests {
			all = append(all, alternativesOf(request)...)
		}
	}
	return all
}

func alternativesOf(request resourcev1.DeviceRequest) []resourcev1.DeviceSubRequest {
	if len(request.FirstAvailable) > 0 {
		return request.FirstAvailable
	}
	exact := cmp.Or(request.Exactly, &resourcev1.ExactDeviceRequest{})
	return []resourcev1.DeviceSubRequest{{
		Name: request.Name, DeviceClassName: exact.DeviceClassName, Selectors: exact.Selectors,
		AllocationMode: exact.AllocationMode, Count: exact.Count, Tolerations: exact.Tolerations, Capacity: exact.Capacity,
	}}
}

// withClaims adds the pod's claims to each finding's Related, so that a diagnosis of a claim shows it.
func (p *podClaims) withClaims(findings ...diagnose.Finding) []diagnose.Finding {
	for i := range findings {
		for _, claim := range p.claims {
			if claim.Name != "" {
				findings[i].Related = append(findings[i].Related, state.ResourceClaims.RefTo(claim))
			}
		}
	}
	return findings
}

// holdersOf returns the pods that a claim is reserved for, or else the claim.
func holdersOf(claim *resourcev1.ResourceClaim) (holders []state.Ref) {
	for _, consumer := range claim.Status.ReservedFor {
		if consumer.Resource == state.Pods.Resource {
			holders = append(holders, state.Pods.Ref(claim.Namespace, consumer.Name))
		}
	}
	if len(holders) == 0 {
		return []state.Ref{state.ResourceClaims.RefTo(claim)}
	}
	return holders
}

// selectorsText gives the requests' expressions in brackets, after a space. It is "" if they have none.
func (p *podClaims) selectorsText(requests ...resourcev1.DeviceSubRequest) text.Text {
	var expressions []string
	for _, request := range requests {
		for _, selector := range request.Selectors {
			if selector.CEL != nil {
				expressions = append(expressions, selector.CEL.Expression)
			}
		}
	}
	if len(expressions) == 0 {
		return ""
	}
	const longest = 300
	return " (" + text.Shorten(text.Plain(strings.Join(expressions, "; ")).OneLine(), longest).In(p.pod.Namespace) + ")"
}
