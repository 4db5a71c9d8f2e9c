package gitops

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/unstick-bot/unstick/diagnose/manifest"
)

// Encode returns the patches as JSON, without their sentences.
func Encode(patches []manifest.Patch) string {
	patches = slices.Clone(patches)
	for i := range patches {
		patches[i].Warning = ""
	}
	encoded, _ := json.Marshal(patches) // They hold only strings.
	return string(encoded)
}

// Hash covers all that Encode does, and so the manager too. It is empty for no patches.
func Hash(patches []manifest.Patch) string {
	if len(patches) == 0 {
		return ""
	}
	sum := sha256.Sum256([]byte(Encode(patches)))
	return hex.EncodeToString(sum[:16])
}
