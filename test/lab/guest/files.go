package guest

import (
	"archive/tar"
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

//go:embed files
var fixedFiles embed.FS

// files returns the archive that the initramfs unpacks over the root image.
func (g *Guest) files(t testing.TB, options Options, kubeletPort string) []byte {
	t.Helper()
	// The administrator's certificate also serves, and the API server does not check a kubelet's.
	files := map[string][]byte{
		"lab/authority.crt":      g.Config.CAData,
		"lab/node.crt":           g.Config.CertData,
		"lab/node.key":           g.Config.KeyData,
		"lab/environment":        fmt.Appendf(nil, "NODE_NAME=%s\nNODE_IP=%s\nKUBELET_PORT=%s\n", NodeName, nodeIP, kubeletPort),
		"lab/images/busybox.tar": BusyboxImage(t, "amd64").archive(t, Busybox),
	}
	err := fs.WalkDir(fixedFiles, "files", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, "files/")], err = fixedFiles.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, path := range options.Images {
		if files[fmt.Sprintf("lab/images/%d.tar", i)], err = os.ReadFile(path); err != nil {
			t.Fatalf("reading an image for the real node: %v", err)
		}
	}
	for path, content := range options.Files {
		path = strings.TrimPrefix(path, "/")
		files[path] = append(files[path], content...)
	}
	return tarOf(t, files)
}

func tarOf(t testing.TB, files map[string][]byte) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := writer.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}); err != nil {
			t.Fatal(err)
		}
		if _, err := writer.Write(files[name]); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}
