package deploy

import (
	"slices"

	"github.com/unstick-bot/unstick/check"
	"github.com/unstick-bot/unstick/check/release"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/control"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// unknowns are what the outcome depends on, and no reading of the cluster would reveal.
type unknowns struct {
	mutators, validators, images, provisioners []string
	// config holds Secrets that may not exist, and ConfigMaps that may lack a key.
	config    []state.Ref
	placement check.Unsimulated
}

func (u *unknowns) addWrite(facts *diagnose.Facts, write control.Write) {
	u.mutators = append(u.mutators, control.MayReceive(facts, state.MutatingWebhooks, write)...)
	u.validators = append(u.validators, control.MayReceive(facts, state.ValidatingWebhooks, write)...)
}

func (u *unknowns) addPod(facts *diagnose.Facts, w *release.Workload) {
	u.addWrite(facts, control.CreatePod(w.Namespace, w.Pod.Labels))
	u.placement.Add(w.Ref, &w.Pod.Spec)
	for _, container := range slices.Concat(w.Pod.Spec.InitContainers, w.Pod.Spec.Containers) {
		u.images = append(u.images, container.Image)
	}
}

// webhooks gives "mutating webhooks a and b".
func webhooks(kind string, names []string) string { return named(kind+" webhook", names) }

// named gives "image a", or "images a and b".
func named(noun string, names []string) string {
	if names = diagnose.Distinct(names); len(names) > 1 {
		noun += "s"
	}
	return noun + " " + text.List(names)
}

func (c *checker) sayWhatIsUnknown() {
	say := func(format, noun string, names []string) {
		if len(names) > 0 {
			c.notKnowable = append(c.notKnowable, text.Sprintf(format, named(noun, names)))
		}
	}
	var secrets, configMaps, jobs []string
	for _, ref := range c.unknown.config {
		if ref.Is(state.ConfigMaps) {
			configMaps = append(configMaps, ref.Path())
		} else {
			secrets = append(secrets, ref.Path())
		}
	}
	for _, w := range c.Workloads {
		if w.Is(state.Jobs) && w.Live != nil {
			jobs = append(jobs, w.Path())
		}
	}
	c.notKnowable = c.unknown.placement.Say(c.Facts)
	say("What %s will add or change, such as a sidecar and its requests.", "mutating webhook", c.unknown.mutators)
	say("Whether %s will agree.", "validating webhook", c.unknown.validators)
	say("Whether the pods will find %s: Unstick reads no Secret.", "Secret", secrets)
	say("Whether the pods will find their keys in %s: Unstick reads no ConfigMap's data.", "ConfigMap", configMaps)
	say("Whether %s will make the volumes.", "provisioner", c.unknown.provisioners)
	say("Whether the template of the existing %s is unchanged. The API server refuses a change, and a Job does not run again.", "Job", jobs)
	say("Whether %s can be pulled, and will become ready.", "image", c.unknown.images)
	for _, object := range c.Objects {
		if object.StrayField != "" {
			c.notKnowable = append(c.notKnowable, text.Sprintf("What %.200s means in %s (%s). It was ignored, and kubectl refuses a field that does not exist.",
				object.StrayField, object.Ref(), object.Position.String()))
		}
	}
}
