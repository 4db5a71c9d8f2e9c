package admission

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/diagnose/typo"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/state"
)

// MissingDetails are the details of admission-denied for a pod that names something which does not exist.
type MissingDetails struct {
	diagnose.BaseDetails
	Field string `json:"field"`
	// Nearest is the existing name that was probably meant.
	Nearest text.Text `json:"nearest,omitempty"`
}

const defaultAccount = "default"

// reference is a field of a pod that admission looks up.
type reference struct {
	kind  *state.Kind
	field string
	// in reads the field, and reported reads a refusal.
	in       func(*corev1.PodSpec) string
	reported func(refusal string) string
	// builtIn is an object that every cluster has. Saved files that include it are taken to hold the complete list.
	builtIn string
	create  func(*diagnose.Facts, state.Ref) diagnose.Advice
}

var references = []reference{
	{
		kind: state.ServiceAccounts, field: "serviceAccountName", builtIn: defaultAccount,
		in:       func(spec *corev1.PodSpec) string { return cmp.Or(spec.ServiceAccountName, defaultAccount) },
		reported: message.MissingServiceAccount, create: createAccount,
	},
	{
		kind: state.PriorityClasses, field: "priorityClassName", builtIn: "system-node-critical",
		in:       func(spec *corev1.PodSpec) string { return spec.PriorityClassName },
		reported: message.MissingPriorityClass, create: createPriorityClass,
	},
	{
		kind: state.RuntimeClasses, field: "runtimeClassName",
		in:       func(spec *corev1.PodSpec) string { return ptr.Deref(spec.RuntimeClassName, "") },
		reported: message.MissingRuntimeClass, create: createRuntimeClass,
	},
}

// referenceMissing finds a pod whose ServiceAccount, PriorityClass or RuntimeClass does not exist.
func referenceMissing(facts *diagnose.Facts, r Request) []diagnose.Finding {
	for _, ref := range references {
		name := ref.reported(r.Refusal)
		if r.Refusal == "" {
			name = ref.in(&r.Template.Spec)
		}
		if name == "" {
			continue
		}
		object := ref.kind.Ref("", name)
		if ref.kind.Scope != state.ClusterWide {
			object.Namespace = r.Object.Namespace
		}
		switch existing := existingNames(facts, ref.kind, object); {
		case r.Refusal != "" && slices.Contains(existing, name):
			return r.cleared(text.Sprintf("%s exists now", object))
		case r.Refusal != "", !slices.Contains(existing, name) && ref.isCompleteList(facts, existing):
			return []diagnose.Finding{ref.missing(facts, r, object, existing)}
		}
	}
	return nil
}

func existingNames(facts *diagnose.Facts, kind *state.Kind, object state.Ref) (names []string) {
	facts.Has(kind)
	type key struct {
		kind      *state.Kind
		namespace string
	}
	return diagnose.Memo(facts, key{kind, object.Namespace}, func() []string {
		for each := range kind.Keys(facts.Cluster) {
			if each.Namespace == object.Namespace {
				names = append(names, each.Name)
			}
		}
		slices.Sort(names)
		return names
	})
}

func (ref reference) isCompleteList(facts *diagnose.Facts, existing []string) bool {
	return slices.Contains(existing, ref.builtIn) || ref.builtIn == "" && facts.HasAll(ref.kind)
}

func (ref reference) missing(facts *diagnose.Facts, r Request, object state.Ref, existing []string) diagnose.Finding {
	nearest := typo.Nearest(object.Name, existing)
	finding := diagnose.Finding{
		Cause: Denied, Subject: object, Title: "Missing " + ref.kind.Name,
		Details: &MissingDetails{Field: ref.field, Nearest: text.Of(object.Namespace, nearest)},
		Summary: text.Sprintf("%s: %s does not exist.%s", r.Step(), object, typo.Hint(nearest)),
		Advice:  []diagnose.Advice{ref.create(facts, object)},
	}
	switch {
	case nearest != "":
		words := text.Sprintf("If %s was meant, correct %s", text.Of(object.Namespace, nearest), ref.field)
		correct := r.changeTemplate(facts, words, fmt.Sprintf(`{%q:%q}`, ref.field, nearest))
		live := facts.Cluster.Workload(r.Object)
		if live != nil && live.Template != nil && ref.in(&live.Template.Spec) == object.Name && typo.Certain(object.Name, existing) == nearest {
			correct.Patch = facts.WorkloadPatch(r.Object, manifest.SetText(manifest.Field("spec.template.spec."+ref.field), object.Name, nearest))
		}
		finding.Advice = slices.Insert(finding.Advice, 0, correct)
	case object.Name != defaultAccount:
		finding.Advice = append(finding.Advice, facts.EditAdvice(r.Object, text.Sprintf("Or correct %s", ref.field)))
	}
	return finding
}

func createAccount(facts *diagnose.Facts, account state.Ref) diagnose.Advice {
	words := text.Plain("Apply the account's manifest, or create it. A new one has no roles and no cloud identity:")
	if account.Name == defaultAccount {
		words = "The controller manager makes this account in every namespace, so check that it runs. Meanwhile, create it:"
	}
	return diagnose.Advice{Text: words, Command: facts.Kubectl("create", "serviceaccount", account.Name, "-n", account.Namespace).In(account.Namespace)}
}

func createPriorityClass(facts *diagnose.Facts, class state.Ref) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Apply the class's manifest, or create it with the priority of ordinary pods. Its value cannot be changed later:",
		Command: facts.Kubectl("create", "priorityclass", class.Name, "--value=0"),
	}
}

// createRuntimeClass gives no command that creates one, since its handler must match what the nodes have.
func createRuntimeClass(facts *diagnose.Facts, _ state.Ref) diagnose.Advice {
	return diagnose.Advice{
		Text:    "Install the runtime on the nodes, with its RuntimeClass. See the classes that exist:",
		Command: facts.Kubectl("get", "runtimeclasses"),
	}
}
