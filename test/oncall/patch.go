package oncall

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/test/scenario"
)

// Merge does what merging a pull request would: it makes the edits of the finding's patch to the kind, and applies the result on the server.
// Each edit must start from the live value.
func (c *Case) Merge(finding diagnose.Finding, kind string) {
	c.t.Helper()
	for _, advice := range finding.PatchedAdvice() {
		target := advice.Patch.Target
		if target.Kind != kind {
			continue
		}
		object := &unstructured.Unstructured{}
		get := shellescape.QuoteCommand([]string{"kubectl", "get", "-o", "json", "-n", target.Namespace, strings.ToLower(kind), target.Name})
		if err := object.UnmarshalJSON([]byte(c.Shell(get))); err != nil {
			c.t.Fatal(err)
		}
		if err := scenario.ApplyPatch(object, advice.Patch, false); err != nil {
			c.t.Fatal(err)
		}
		object.SetResourceVersion("")
		delete(object.Object, "status")
		manifest, err := object.MarshalJSON()
		if err != nil {
			c.t.Fatal(err)
		}
		c.Apply(c.t, string(manifest))
		return
	}
	c.t.Fatalf("no advice has a patch to a %s:\n%s", kind, scenario.Render(c.t, []diagnose.Finding{finding}))
}
