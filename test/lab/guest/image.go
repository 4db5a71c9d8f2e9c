package guest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Image is an OCI image for one platform.
type Image struct {
	// Index lists the one Manifest, with its platform. Both are JSON.
	Index, Manifest []byte
	// Blobs holds the manifest, the configuration and the layer, by digest.
	Blobs map[string][]byte
}

// BusyboxImage returns the image that Busybox names. For another architecture than amd64,
// its programs say in their ELF header that they are for arm64, so the node cannot run them.
func BusyboxImage(t testing.TB, architecture string) Image {
	t.Helper()
	layer, err := os.ReadFile(filepath.Join(builtDir(t), "busybox.tar"))
	if err != nil {
		t.Fatal(err)
	}
	if architecture != "amd64" {
		const machineOffset, aarch64 = 18, 183
		layer[bytes.Index(layer, []byte("\x7fELF"))+machineOffset] = aarch64
	}
	image := Image{Blobs: map[string][]byte{}}
	platform := fmt.Sprintf(`"os": "linux", "architecture": %q`, architecture)
	config := fmt.Appendf(nil, `{%s, "rootfs": {"type": "layers", "diff_ids": [%q]},
		"config": {"Env": ["PATH=/bin"], "Cmd": ["sh", "-c", "trap 'exit 0' TERM; sleep 86400 & wait"]}}`, platform, Digest(layer))
	image.Manifest = fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "config": {%s}, "layers": [{%s}]}`,
		image.add("config.v1+json", config), image.add("layer.v1.tar", layer))
	image.Index = fmt.Appendf(nil, `{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.index.v1+json", "manifests": [{%s, "platform": {%s}}]}`,
		image.add("manifest.v1+json", image.Manifest), platform)
	return image
}

// add stores a blob, and returns the fields of its descriptor.
func (i Image) add(mediaType string, blob []byte) string {
	i.Blobs[Digest(blob)] = blob
	return fmt.Sprintf(`"mediaType": "application/vnd.oci.image.%s", "digest": %q, "size": %d`, mediaType, Digest(blob), len(blob))
}

// archive returns the image as an OCI archive.
func (i Image) archive(t testing.TB, name string) []byte {
	t.Helper()
	files := map[string][]byte{
		"oci-layout": []byte(`{"imageLayoutVersion": "1.0.0"}`),
		"index.json": fmt.Appendf(nil, `{"schemaVersion": 2, "manifests": [{%s, "annotations": {"io.containerd.image.name": %q}}]}`,
			i.add("index.v1+json", i.Index), name),
	}
	for digest, blob := range i.Blobs {
		files["blobs/"+strings.Replace(digest, ":", "/", 1)] = blob
	}
	return tarOf(t, files)
}

// Digest returns the name under which a registry or an archive holds a blob.
func Digest(blob []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(blob)) }
