package saved

import (
	"fmt"
	"strings"
	"testing"
)

// brokenPod names a pod that cannot be decoded.
func brokenPod(name string) string {
	return fmt.Sprintf(`{%s"metadata":{"name":%q,"namespace":"shop"},"spec":1}`, podType, name)
}

func TestLargeObjectsAreNotReadFarAhead(t *testing.T) {
	const size = 1 << 20
	large := `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"dashboard","uid":"c"},"data":{"json":"` + strings.Repeat("x", size) + `"}}`
	for format, text := range map[string]string{
		"JSON": listOf(brokenPod("first") + strings.Repeat(","+large, 24)),
		"YAML": "apiVersion: v1\nitems:\n- " + brokenPod("first") + strings.Repeat("\n- "+large, 24) + "\nkind: List\n",
	} {
		// The broken pod stops the reading once its turn comes, so all that was read by then was held at once.
		source := strings.NewReader(text)
		_, err := Load([]string{"-"}, source, nil)
		wantError(t, err, "shop/first")
		if held := (len(text) - source.Len()) / size; held > 12 {
			t.Errorf("%s: %d large objects were held at once", format, held)
		}
	}
}

func TestTheFirstMistakeOfALongListIsReported(t *testing.T) {
	for _, before := range []int{0, batchSize - 1, batchSize, 10 * batchSize} {
		text := listOf(strings.Repeat(podJSON+",", before)+brokenPod("first"), brokenPod("second"), `{"apiVersion":"v1","kind":"Status"}`)
		for _, form := range []string{text, text[:len(text)-10], asYAML(t, text)} {
			_, err := loadText(form)
			wantError(t, err, "shop/first")
		}
	}
}
