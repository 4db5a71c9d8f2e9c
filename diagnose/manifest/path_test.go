package manifest

import "testing"

func TestPathsBuiltFromOneDoNotShareTheirSteps(t *testing.T) {
	container := Field("spec.template.spec.containers").Item("name", "web")
	for want, path := range map[string]Path{
		"spec.template.spec.containers[name=web].image":                              container.Field("image"),
		"spec.template.spec.containers[name=web].env[name=MODE].value":               container.Field("env").Item("name", "MODE").Field("value"),
		`spec.template.spec.containers[name=web].resources.limits["nvidia.com/gpu"]`: container.Field("resources.limits").Key("nvidia.com/gpu"),
	} {
		if got := path.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
