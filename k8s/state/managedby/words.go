package managedby

import "github.com/unstick-bot/unstick/internal/text"

// toolWords are a tool's own terms.
type toolWords struct{ tool, run, source string }

var wordsOf = map[Kind]toolWords{
	ArgoApplication:   {"Argo CD", "Its next sync, which is at once if it self-heals,", "the Application's source"},
	FluxKustomization: {"Flux", "Its next reconciliation", "the Kustomization's source"},
	FluxHelmRelease:   {"Flux", "Its next upgrade, or its drift detection if that is on,", "the HelmRelease's values or chart"},
	HelmRelease:       {"Helm", "An upgrade or rollback that applies it again", "the release's values or chart"},
	TerraformResource: {"Terraform", "Its next apply", "the kubernetes_manifest or kubectl_manifest resource"},
}

// Tool is the name of the program, or "" if there is no manager.
func (m Manager) Tool() string { return wordsOf[m.Kind].tool }

// Source says where a lasting change is made.
func (m Manager) Source() string { return wordsOf[m.Kind].source }

// Warning says who manages an object of the namespace. effect completes "Its next sync …".
func (m Manager) Warning(object text.Text, namespace, effect string) text.Text {
	who := text.Plain(m.Tool())
	if m.Name != "" {
		who += text.Sprintf(" %s %s", m.Kind, text.Of(namespace, m.Name))
	}
	return text.Sprintf("%s manages %s. %s %s.", who, object, wordsOf[m.Kind].run, effect)
}
