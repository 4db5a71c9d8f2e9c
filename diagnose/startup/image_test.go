package startup_test

import (
	"fmt"
	"testing"

	"github.com/unstick-bot/unstick/test/scenario"
)

func TestAMissingPullSecretIsNamedOnlyWhileItMatters(t *testing.T) {
	objects := func(pullError, unread, warnedAt string) []string {
		event := func(reason, said, at string) string {
			return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s, namespace: shop}, type: Warning,
  involvedObject: {kind: Pod, namespace: shop, name: web}, reason: %[1]s, message: %q, lastTimestamp: "2026-06-01T%s:00Z"}`, reason, said, at)
		}
		return []string{
			scenario.ReadyNode("a", "", ""),
			`{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, creationTimestamp: "2026-06-01T11:00:00Z"},
  spec: {nodeName: a, imagePullSecrets: [{name: mirror}, {name: login}], containers: [{name: web, image: web}]},
  status: {phase: Pending, containerStatuses: [{name: web, state: {waiting: {reason: ImagePullBackOff}}}]}}`,
			event("Failed", `Failed to pull image "web": `+pullError, "11:59"),
			event("FailedToRetrieveImagePullSecret",
				"Unable to retrieve some image pull secrets ("+unread+"); attempting to pull the image may not succeed.", warnedAt),
		}
	}
	const want, blamed = "stuck image-pull", "cannot find the pull secret"
	scenario.RunAdviceCases(t, map[string]scenario.AdviceCase{
		"the second of two":         {Objects: objects("401 Unauthorized", "login", "11:59"), Want: want, Says: []string{blamed + " login"}},
		"it has been created since": {Objects: objects("401 Unauthorized", "login", "11:30"), Want: want, Never: []string{blamed}},
		"the tag does not exist":    {Objects: objects("web: not found", "mirror, login", "11:59"), Want: want, Never: []string{blamed}},
	})
}
