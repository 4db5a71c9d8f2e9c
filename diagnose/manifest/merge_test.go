package manifest

import "testing"

func TestEditsAreWrittenAsOnePatchForKubectl(t *testing.T) {
	web := Field("spec.containers").Item("name", "web")
	got := StrategicMerge([]Edit{
		{Path: web.Field("readinessProbe.httpGet.port"), After: Number(int32(8080))},
		SetText(Field("spec.nodeSelector").Key("example.com/dsik"), "ssd", ""),
		{Path: web.Field("resources.limits").Key("memory"), After: Value{Literal: "128Mi"}},
		SetText(Field("spec.nodeSelector").Key("spot"), "", "true"),
		SetText(Field("spec.containers").Item("name", "proxy").Field("image"), "a", `b"`),
	})
	const want = `{"spec":{"containers":[{"name":"web","readinessProbe":{"httpGet":{"port":8080}},"resources":{"limits":{"memory":"128Mi"}}},` +
		`{"name":"proxy","image":"b\""}],"nodeSelector":{"example.com/dsik":null,"spot":"true"}}}`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
