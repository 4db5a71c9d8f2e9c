package lab

import (
	"testing"

	"github.com/unstick-bot/unstick/test/lab/manifest"
)

// ApplyOrRefusal is Apply for objects that the API server may refuse. It stops at the first that it does.
func (l *Lab) ApplyOrRefusal(t testing.TB, yaml string) error {
	t.Helper()
	objects, err := manifest.Parse(yaml)
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range objects {
		if err := l.apply(t, object); err != nil {
			return err
		}
	}
	return nil
}
