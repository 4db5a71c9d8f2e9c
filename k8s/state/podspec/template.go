package podspec

import (
	"hash/maphash"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/unstick-bot/unstick/k8s/state/scrub"
	"github.com/unstick-bot/unstick/k8s/state/wellknown"
)

// Template is the pod template of one revision of a Deployment, apart from its images, which its Settings have.
// Most revisions differ in nothing else, so they share one.
type Template struct {
	// Packed is the scrubbed template, as protobuf.
	Packed string
	// Digests tell apart what Settings do not, without holding it. They are empty for a template that had been scrubbed already.
	Digests Settings
}

// Templates remembers the templates that were packed, for later revisions to share.
type Templates map[uint64]*Template

// Deployments come and go. Clearing the map when it is full costs one extra copy each.
const maxTemplates = 20_000

// Pack returns what is kept of a ReplicaSet's template.
func (known *Templates) Pack(template *corev1.PodTemplateSpec) *Template {
	common := withoutRevision(template)
	key := maphash.Bytes(digestSeed, marshal(common))
	if packed := (*known)[key]; packed != nil {
		return packed
	}
	if *known == nil || len(*known) >= maxTemplates {
		*known = Templates{}
	}
	(*known)[key] = &Template{Packed: string(marshal(new(scrub.PodTemplate(common)))), Digests: digestsOf(common)}
	return (*known)[key]
}

// withoutRevision returns a shallow copy without what changes from one revision to the next as a matter of course.
func withoutRevision(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	common := *template
	common.Labels, common.Annotations = maps.Clone(common.Labels), maps.Clone(common.Annotations)
	delete(common.Labels, appsv1.DefaultDeploymentUniqueLabelKey)
	delete(common.Annotations, wellknown.RestartedAnnotation)
	for _, containers := range []*[]corev1.Container{&common.Spec.Containers, &common.Spec.InitContainers} {
		*containers = slices.Clone(*containers)
		for i := range *containers {
			(*containers)[i].Image = ""
		}
	}
	return &common
}

// Unpack returns the scrubbed template of the revision that has these settings. It lacks the label pod-template-hash.
func (t *Template) Unpack(settings Settings) *corev1.PodTemplateSpec {
	template := &corev1.PodTemplateSpec{}
	_ = template.Unmarshal([]byte(t.Packed)) // Pack marshalled it.
	images := map[string]string{}
	for _, setting := range settings.List() {
		if setting.Field == ImageField {
			images[setting.Container] = setting.Value
		}
	}
	for _, containers := range [][]corev1.Container{template.Spec.Containers, template.Spec.InitContainers} {
		for i := range containers {
			containers[i].Image = images[containers[i].Name]
		}
	}
	return template
}

type marshaller interface{ Marshal() ([]byte, error) }

// marshal gives the same bytes for equal values, since generated types sort their maps.
func marshal(value marshaller) []byte {
	encoded, _ := value.Marshal() // Marshalling generated types cannot fail.
	return encoded
}
