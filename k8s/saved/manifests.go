package saved

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unstick-bot/unstick/k8s/state/unapplied"
)

// The most that ReadManifests reads, over all its files.
const (
	MaxManifestBytes = 32 << 20
	MaxManifests     = 10_000
)

var errTooManyBytes = fmt.Errorf("the manifests are over the limit of %d MiB in all; check them in parts", MaxManifestBytes>>20)

// ReadManifests reads files, the YAML and JSON files in and below folders and, for the path "-", stdin.
func ReadManifests(paths []string, stdin io.Reader) (*unapplied.Set, error) {
	r := &manifestReader{set: unapplied.Set{Unknown: map[string]int{}}, kinds: newStore().kinds, allowance: MaxManifestBytes}
	files, err := (&finder{allowance: MaxManifestBytes, tooBig: errTooManyBytes, skip: isNoManifest, none: errNoManifestFiles}).find(paths)
	if err != nil {
		return nil, oneLine(err)
	}
	for _, path := range files {
		if err := r.readFile(path, stdin); err != nil {
			return nil, oneLine(err)
		}
	}
	return &r.set, nil
}

var errNoManifestFiles = errors.New("the folder holds no .yaml, .yml or .json file")

func isNoManifest(name string) bool {
	return !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func (r *manifestReader) readFile(path string, stdin io.Reader) error {
	switch strings.ToLower(filepath.Base(path)) {
	case "chart.yaml":
		return inFile(path, errors.New("this is a Helm chart; render it first: helm template NAME CHART | unstick check -f -"))
	case "kustomization.yaml", "kustomization.yml":
		return inFile(path, errKustomization)
	}
	source := stdin
	if r.file = "standard input"; path != stdinPath {
		file, err := os.Open(path)
		if err != nil {
			return inFile(path, err)
		}
		defer file.Close()
		r.file, source = path, file
	}
	text, err := io.ReadAll(transform.NewReader(&limitReader{source, &r.allowance}, unicode.BOMOverride(transform.Nop)))
	switch {
	case r.allowance < 0:
		return inFile(path, errTooManyBytes)
	case err != nil:
		return inFile(path, err)
	case bytes.IndexByte(text, 0) >= 0:
		return inFile(path, errors.New("it is binary or compressed, not YAML or JSON"))
	}
	// YAML ends a line at a lone carriage return too.
	return r.readText(bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), lineBreak), []byte("\r"), lineBreak))
}

var errKustomization = errors.New("this is a kustomization; build it first: kustomize build DIR | unstick check -f -")
