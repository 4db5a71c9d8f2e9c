package admission

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
)

// specPatch is a strategic merge patch of a pod's spec.
type specPatch struct {
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	InitContainers  []containerPatch           `json:"initContainers,omitempty"`
	Containers      []containerPatch           `json:"containers,omitempty"`
}

type containerPatch struct {
	Name            string                 `json:"name"`
	SecurityContext corev1.SecurityContext `json:"securityContext"`
}

// remedy gives a patch only where the patched template passes the same checks.
func (v verdict) remedy(facts *diagnose.Facts, r Request, details *SecurityDetails) diagnose.Advice {
	if len(details.Injected) > 0 {
		return diagnose.Advice{
			Text: text.Sprintf("The template does not have %s, so no change to it helps there. "+
				"Have the injector meet the level, as a mesh does with its CNI plugin, or leave the pod out of it. See the injectors:",
				text.List(details.Injected)),
			Command: facts.Kubectl("get", "mutatingwebhookconfigurations"),
		}
	}
	if v.reported {
		return facts.EditAdvice(r.Object, "Make the changes that the refusal asks for. If the template has them, a webhook undoes them")
	}
	if os := r.Template.Spec.OS; os != nil && os.Name == corev1.Windows && v.fails(escalationCheck) {
		return diagnose.Advice{
			Text: "A Windows pod may not set these Linux fields. The standard exempts it from them since v1.25, so move the namespace to that:",
			Command: facts.Kubectl("label", "namespace", r.Object.Namespace, api.EnforceVersionLabel+"=v1.25", "--overwrite").
				In(r.Object.Namespace),
		}
	}
	hardened, patch := v.harden(r.Template)
	if remaining := v.violationsAt(v.standard.Level, hardened); len(remaining) > 0 {
		var fields []string
		for _, violation := range remaining {
			fields = append(fields, fieldsOf(violation)...)
		}
		words := text.Sprintf("The template asks for %s itself. If the pod can do without, remove that", text.List(diagnose.Distinct(fields)))
		if len(patch.Containers)+len(patch.InitContainers) > 0 || patch.SecurityContext != nil {
			words += ", and set what the other violations ask for"
		}
		return facts.EditAdvice(r.Object, words)
	}
	words := text.Sprintf("Set %s as the level requires", text.List(details.Fields))
	if patch.SecurityContext != nil && patch.SecurityContext.RunAsNonRoot != nil {
		words += ". An image that runs as root also needs a runAsUser that it works with"
	}
	encoded, _ := json.Marshal(patch) // These types always marshal.
	return r.changeTemplate(facts, words, string(encoded))
}

// harden sets what the level requires and the template leaves unset. It overrides nothing, since the pod may need what it states.
func (v verdict) harden(template *corev1.PodTemplateSpec) (*corev1.PodTemplateSpec, specPatch) {
	hardened := template.DeepCopy()
	own := cmp.Or(hardened.Spec.SecurityContext, &corev1.PodSecurityContext{})
	var added corev1.PodSecurityContext
	if v.fails(nonRootCheck) && own.RunAsNonRoot == nil {
		own.RunAsNonRoot = new(true)
		added.RunAsNonRoot = own.RunAsNonRoot
	}
	if v.fails(seccompCheck) && own.SeccompProfile == nil {
		own.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
		added.SeccompProfile = own.SeccompProfile
	}
	hardened.Spec.SecurityContext = own
	patch := specPatch{InitContainers: v.hardenContainers(hardened.Spec.InitContainers), Containers: v.hardenContainers(hardened.Spec.Containers)}
	if added.RunAsNonRoot != nil || added.SeccompProfile != nil {
		patch.SecurityContext = &added
	}
	return hardened, patch
}

// hardenContainers changes the containers in place.
func (v verdict) hardenContainers(containers []corev1.Container) (patches []containerPatch) {
	for i := range containers {
		own := cmp.Or(containers[i].SecurityContext, &corev1.SecurityContext{})
		own.Capabilities = cmp.Or(own.Capabilities, &corev1.Capabilities{})
		var added corev1.SecurityContext
		if v.fails(escalationCheck) && own.AllowPrivilegeEscalation == nil {
			own.AllowPrivilegeEscalation = new(false)
			added.AllowPrivilegeEscalation = own.AllowPrivilegeEscalation
		}
		if v.fails(capabilitiesCheck) && !slices.Contains(own.Capabilities.Drop, "ALL") {
			own.Capabilities.Drop = []corev1.Capability{"ALL"}
			added.Capabilities = &corev1.Capabilities{Drop: own.Capabilities.Drop}
		}
		containers[i].SecurityContext = own
		if added != (corev1.SecurityContext{}) {
			patches = append(patches, containerPatch{containers[i].Name, added})
		}
	}
	return patches
}

func (v verdict) fails(check string) bool {
	return slices.ContainsFunc(v.violations, func(violation message.SecurityViolation) bool { return violation.Reason == check })
}
