package gitops

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose/manifest"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/state"
	"github.com/unstick-bot/unstick/k8s/state/managedby"
)

func TestWhatToCommitIsRenderedFromThePatches(t *testing.T) {
	pool, flux := state.NodePools.Ref("", "apps"), managedby.Manager{Kind: managedby.FluxKustomization}
	raise, widen := v1alpha1.Change{Before: "8", After: "10"}, v1alpha1.Change{Before: "a", After: "a,b"}
	limit := LiteralEdit(manifest.Field("spec.limits").Key("cpu"), raise)
	values := ListEdit(manifest.Field("spec.requirements").Item("key", "type").Field("values"), widen)
	maximum := LiteralEdit(manifest.Field("limits").Item("resource_type", "cpu").Field("maximum"), raise)
	argument := func(name string) manifest.Edit { return TextEdit(manifest.Field(name), v1alpha1.Change{After: "x"}) }
	inTerraform := func(patch manifest.Patch) manifest.Patch {
		patch.Resource = "some_resource"
		return MarkedBy(patch, cloud.OwnerMarkIn(map[string]string{"managed-by": "terraform"}), "it", NextApplyReverts)
	}

	for name, test := range map[string]struct {
		patches []manifest.Patch
		want    string
	}{
		"nothing manages the target": {patches: []manifest.Patch{{Target: pool, Edits: []manifest.Edit{limit}}}},
		"a map entry and a list element in a manifest": {
			[]manifest.Patch{{Target: pool, Manager: flux, Edits: []manifest.Edit{limit, values}}},
			`In the Kustomization's source for NodePool apps, set spec.limits["cpu"] to 10 ` +
				`and the values of type in spec.requirements to ["a", "b"].`,
		},
		"a repeated block in Terraform": {
			[]manifest.Patch{inTerraform(manifest.Patch{Edits: []manifest.Edit{maximum}})},
			`In its some_resource, set maximum = 10 in the limits block with resource_type = "cpu".`,
		},
		"a new Terraform resource": {
			[]manifest.Patch{inTerraform(manifest.Patch{Adds: "member", Edits: []manifest.Edit{argument("a"), argument("b"), argument("c")}})},
			`Add the member there, or else add a some_resource with a = "x", b = "x" and c = "x".`,
		},
		"only the managed one of two targets": {
			[]manifest.Patch{{Edits: []manifest.Edit{values}}, {Target: pool, Manager: flux, Edits: []manifest.Edit{limit}}},
			`In the Kustomization's source for NodePool apps, set spec.limits["cpu"] to 10.`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got string
			if owner := OwnerOf(test.patches); owner != nil {
				got = owner.Commit.String()
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
