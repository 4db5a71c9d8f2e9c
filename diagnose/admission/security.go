package admission

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// SecurityDetails are the details of admission-denied for Pod Security.
type SecurityDetails struct {
	diagnose.BaseDetails
	Level   api.Level `json:"level"`
	Version string    `json:"version"`
	// Fields are those at fault, and Violations say what is wrong with each.
	Fields     []string    `json:"fields"`
	Violations []text.Text `json:"violations,omitempty"`
	// Capabilities are those that a container adds and may not.
	Capabilities []string `json:"capabilities,omitempty"`
	// Injected are containers and volumes at fault that the template does not have.
	Injected []text.Text `json:"injected,omitempty"`
	// Needs is the strictest level that admits the pod as it is.
	Needs api.Level `json:"needs"`
}

var evaluator = sync.OnceValue(func() policy.Evaluator {
	made, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The library's own checks are valid.
	}
	return made
})

// recentVersions are what "latest" may mean, newest first: the API server's own version is not among the facts.
var recentVersions = sync.OnceValue(func() []api.Version {
	const oldest, newest = 25, 37
	versions := []api.Version{api.LatestVersion()}
	for minor := newest - 1; minor >= oldest; minor-- {
		versions = append(versions, api.MajorMinorVersion(1, minor))
	}
	return versions
})

// withPodDefaults returns a copy of the template with the pod defaults that affect the Pod Security checks.
func withPodDefaults(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	pod := template.DeepCopy()
	shared := cmp.Or(pod.Spec.SecurityContext, &corev1.PodSecurityContext{}).AppArmorProfile
	unconfined := corev1.AppArmorProfile{Type: corev1.AppArmorProfileTypeUnconfined}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			container := &containers[i]
			for i := 0; pod.Spec.HostNetwork && i < len(container.Ports); i++ {
				container.Ports[i].HostPort = container.Ports[i].ContainerPort
			}
			annotated := pod.Annotations[corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+container.Name]
			if annotated == corev1.DeprecatedAppArmorBetaProfileNameUnconfined && (shared == nil || *shared != unconfined) {
				container.SecurityContext = cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
				container.SecurityContext.AppArmorProfile = cmp.Or(container.SecurityContext.AppArmorProfile, &unconfined)
			}
		}
	}
	return pod
}

// violationsOf runs Kubernetes' own checks on the pod that the template makes.
func violationsOf(template *corev1.PodTemplateSpec, standard api.LevelVersion) (violations []message.SecurityViolation) {
	pod := withPodDefaults(template)
	for _, result := range evaluator().EvaluatePod(standard, &pod.ObjectMeta, &pod.Spec) {
		if !result.Allowed {
			violations = append(violations, message.SecurityViolation{Reason: result.ForbiddenReason, Detail: result.ForbiddenDetail})
		}
	}
	return violations
}

// verdict is how a pod fails a standard.
type verdict struct {
	standard api.LevelVersion
	// versions are those that the standard may mean, as far as the refusal tells. Advice has to work under each.
	versions   []api.Version
	violations []message.SecurityViolation
	// reported is set where the template does not account for the refusal, whose violations are then taken as they are.
	reported bool
}

// violationsAt returns the template's violations of a level, under the first of the verdict's versions that finds any.
func (v verdict) violationsAt(level api.Level, template *corev1.PodTemplateSpec) []message.SecurityViolation {
	for _, version := range v.versions {
		if violations := violationsOf(template, api.LevelVersion{Level: level, Version: version}); len(violations) > 0 {
			return violations
		}
	}
	return nil
}

// enforcedIn returns the standard on the namespace's labels. Without them, the cluster's default applies.
func enforcedIn(facts *diagnose.Facts, name string) (standard api.LevelVersion, labelled bool) {
	facts.HasIn(name, state.Namespaces)
	namespace := facts.Cluster.Namespaces.Named(name)
	if namespace == nil || namespace.Labels[api.EnforceLevelLabel] == "" {
		return standard, false
	}
	// As in the API server, a label that cannot be read means the strictest standard.
	enforced, _ := api.PolicyToEvaluate(namespace.Labels, api.Policy{Enforce: api.LevelVersion{Version: api.LatestVersion()}})
	return enforced.Enforce, true
}

func versionsOf(standard api.LevelVersion) []api.Version {
	if standard.Version.Latest() {
		return recentVersions()
	}
	return []api.Version{standard.Version}
}

// predict finds a violation only if every version that the standard may mean does.
func predict(template *corev1.PodTemplateSpec, standard api.LevelVersion) verdict {
	for _, version := range versionsOf(standard) {
		if len(violationsOf(template, api.LevelVersion{Level: standard.Level, Version: version})) == 0 {
			return verdict{}
		}
	}
	return verdict{standard: standard, versions: versionsOf(standard), violations: violationsOf(template, standard)}
}

// confirm looks for the versions under which the template gives the very violations that were reported.
func confirm(template *corev1.PodTemplateSpec, refusal message.SecurityRefusal) verdict {
	version, _ := api.ParseVersion(refusal.Version) // It is "latest" on an error.
	standard := api.LevelVersion{Level: api.Level(refusal.Level), Version: version}
	v := verdict{standard: standard, violations: refusal.Violations}
	if len(refusal.Violations) == 0 {
		if own := predict(template, standard); len(own.violations) > 0 {
			return own
		}
	} else {
		v.versions = slices.DeleteFunc(slices.Clone(versionsOf(standard)), func(version api.Version) bool {
			return !slices.Equal(violationsOf(template, api.LevelVersion{Level: standard.Level, Version: version}), refusal.Violations)
		})
	}
	if len(v.versions) == 0 {
		v.versions, v.reported = versionsOf(standard), true
	}
	return v
}

// securityViolated finds a pod that breaks its namespace's Pod Security level.
func securityViolated(facts *diagnose.Facts, r Request) []diagnose.Finding {
	refusal, refused := message.ParseSecurityRefusal(r.Refusal)
	if !refused && r.Refusal != "" {
		return nil
	}
	enforced, labelled := enforcedIn(facts, r.Object.Namespace)
	var v verdict
	if refused {
		v = confirm(r.Template, refusal)
	}
	stillNeedsMore := v.reported && enforced.Level != api.LevelPrivileged && v.levelNeeded(r.Template) == api.LevelPrivileged
	switch {
	case !refused && !labelled:
		return nil
	case labelled && enforced != v.standard && stillNeedsMore:
		v.standard = enforced
	case labelled && enforced != v.standard:
		if v = predict(r.Template, enforced); len(v.violations) == 0 && refused {
			return r.cleared(text.Sprintf("%s now enforces Pod Security level %s", state.NamespaceRef(r.Object.Namespace), enforced.Level))
		} else if len(v.violations) == 0 {
			return nil
		}
	}
	finding := v.explain(facts, r)
	if !labelled && facts.Cluster.Namespaces.Named(r.Object.Namespace) != nil {
		finding.Evidence = append(finding.Evidence, text.Sprintf(
			"The namespace has no label %s, so the level is the cluster's default, unless the label was just removed.", api.EnforceLevelLabel))
	}
	return []diagnose.Finding{finding}
}

func (v verdict) explain(facts *diagnose.Facts, r Request) diagnose.Finding {
	namespace := r.Object.Namespace
	details := &SecurityDetails{Level: v.standard.Level, Version: v.standard.Version.String(), Needs: v.levelNeeded(r.Template)}
	for _, violation := range v.violations {
		details.Fields = diagnose.Distinct(append(details.Fields, fieldsOf(violation)...))
		details.Capabilities = append(details.Capabilities, violation.Capabilities()...)
		if !v.reported {
			details.Violations = append(details.Violations, text.Of(namespace, violation.Reason+": "+violation.Detail))
		}
	}
	for _, name := range v.injected(r.Template) {
		details.Injected = append(details.Injected, text.Of(namespace, name))
	}
	finding := diagnose.Finding{Cause: Denied, Title: "Pod Security", Subject: r.Object, Key: "pod-security", Details: details}
	finding.Summary = text.Sprintf("%s: Pod Security level %s", r.Step(), details.Level)
	switch {
	case len(details.Fields) == 0:
		finding.Summary += " refuses its template."
	case len(details.Injected) > 0:
		finding.Summary += text.Sprintf(" refuses its %s, and a webhook injects %s.", text.List(details.Fields), text.List(details.Injected))
	default:
		finding.Summary += text.Sprintf(" refuses its %s.", text.List(details.Fields))
	}
	if facts.Manifests != nil {
		finding.Evidence = slices.Clone(details.Violations)
	} else if r.Refusal == "" {
		finding.Evidence = []text.Text{"No refusal is on record. This goes by the template and the namespace's label, and not by exemptions or webhooks."}
	}
	finding.Advice = []diagnose.Advice{v.remedy(facts, r, details), {
		Text: text.Sprintf("If the pod must run as it is, lower the level to %s. That holds for every pod in the namespace, "+
			"so prefer a namespace of its own:", details.Needs),
		Command: facts.Kubectl("label", "namespace", namespace, api.EnforceLevelLabel+"="+string(details.Needs), "--overwrite").In(namespace),
	}}
	if facts.Manifests != nil {
		finding.Advice[1].Command = facts.KubectlOn("label", state.NamespaceRef(namespace), api.EnforceLevelLabel+"="+string(details.Needs), "--overwrite")
	}
	return finding
}

// injected returns the violating containers and volumes that are not in the template, and so were added during admission.
func (v verdict) injected(template *corev1.PodTemplateSpec) (names []string) {
	own := map[string]bool{}
	for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		own[container.Name] = true
	}
	for _, volume := range template.Spec.Volumes {
		own[volume.Name] = true
	}
	for _, violation := range v.violations {
		names = append(names, slices.DeleteFunc(violation.Parts(), func(name string) bool { return own[name] })...)
	}
	return diagnose.Distinct(names)
}

func (v verdict) levelNeeded(template *corev1.PodTemplateSpec) api.Level {
	injectedBreaks := v.reported && slices.ContainsFunc(v.violations, mayBreakBaseline)
	if v.standard.Level == api.LevelBaseline || injectedBreaks || len(v.violationsAt(api.LevelBaseline, template)) > 0 {
		return api.LevelPrivileged
	}
	return api.LevelBaseline
}

// The library's names for the checks that only the restricted level has, or makes stricter.
const (
	escalationCheck   = "allowPrivilegeEscalation != false"
	capabilitiesCheck = "unrestricted capabilities"
	nonRootCheck      = "runAsNonRoot != true"
	rootUserCheck     = "runAsUser=0"
	seccompCheck      = "seccompProfile"
	volumesCheck      = "restricted volume types"
)

// mayBreakBaseline tells from its message whether a violation of the restricted level may violate baseline too.
// It is for a pod that admission has changed, so that the template cannot be checked instead.
func mayBreakBaseline(violation message.SecurityViolation) bool {
	switch violation.Reason {
	case escalationCheck, nonRootCheck, rootUserCheck:
		return false
	case capabilitiesCheck, seccompCheck:
		return strings.Contains(violation.Detail, "must not")
	case volumesCheck:
		return strings.Contains(violation.Detail, `"hostPath"`)
	}
	return true
}

var fieldByCheck = map[string]string{
	escalationCheck: "allowPrivilegeEscalation", nonRootCheck: "runAsNonRoot", rootUserCheck: "runAsUser",
	capabilitiesCheck: "capabilities", "non-default capabilities": "capabilities", "hostPath volumes": "hostPath",
	"forbidden sysctls": "sysctls", "forbidden AppArmor profile": "appArmorProfile", "forbidden AppArmor profiles": "appArmorProfile",
}

func fieldsOf(violation message.SecurityViolation) (fields []string) {
	switch violation.Reason {
	case "host namespaces":
		return slices.DeleteFunc([]string{"hostNetwork", "hostPID", "hostIPC"}, func(field string) bool {
			return !strings.Contains(violation.Detail, field)
		})
	case volumesCheck:
		if strings.Contains(violation.Detail, `"hostPath"`) {
			return []string{"hostPath"}
		}
		return []string{"volume types"}
	}
	return []string{cmp.Or(fieldByCheck[violation.Reason], violation.Reason)}
}
