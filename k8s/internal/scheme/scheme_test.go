package scheme

import (
	"testing"

	"github.com/unstick-bot/unstick/k8s/state"
)

func TestEveryBuiltInKindCanBeDecoded(t *testing.T) {
	for _, kind := range state.Kinds {
		if !kind.Custom && !types.Recognizes(kind.GroupVersion.WithKind(kind.Name+"List")) {
			t.Errorf("add %s to the scheme, for %s", kind.GroupVersion, kind.Name)
		}
	}
}
