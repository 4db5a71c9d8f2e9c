package message

import "testing"

func FuzzRuntime(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		if answer := ParseProbe(text); answer.Status < 0 || answer.Status > 999 || answer.Status != 0 && answer.Fault != ProbeStatus {
			t.Errorf("%+v is no answer", answer)
		}
		if SpecFault(text) == "" || StartFault(text) == "" {
			t.Error("the fault has no name")
		}
		eviction := ParseEviction(text)
		mustQuote(t, text, eviction.Resource, eviction.Condition, ForbiddenSysctl(text))
	})
}
