package gather

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unstick-bot/unstick/k8s/saved"
)

// cloudSeeds returns each distinct cloud document of the scenarios that is small enough to fuzz well.
func cloudSeeds(f *testing.F) map[string]bool {
	f.Helper()
	const maxSeed = 2 << 10
	paths, err := filepath.Glob(filepath.Join("..", "diagnose", "testdata", "*", "objects.yaml"))
	if err != nil || len(paths) == 0 {
		f.Fatalf("no scenarios: %v", err)
	}
	seeds := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			_, err = saved.Load([]string{"-"}, bytes.NewReader(text), func(document []byte) (bool, error) {
				if len(document) <= maxSeed {
					seeds[string(document)] = true
				}
				return true, nil
			})
		}
		if err != nil {
			f.Fatal(err)
		}
	}
	return seeds
}

func filesOf(t *testing.T, documents *Documents) []File {
	t.Helper()
	files, err := documents.Files()
	if err != nil {
		t.Fatalf("what was read cannot be saved: %v", err)
	}
	return files
}

func reread(t *testing.T, files []File) *Documents {
	t.Helper()
	documents := &Documents{}
	for _, file := range files {
		if recognised, err := documents.Add(file.JSON); !recognised || err != nil {
			t.Fatalf("a snapshot's file is not read back (%v):\n%s", err, file.JSON)
		}
	}
	return documents
}

// A cloud document is either turned down and leaves no trace, or survives a snapshot.
func FuzzCloudDocuments(f *testing.F) {
	for _, seed := range append(slices.Sorted(maps.Keys(cloudSeeds(f))),
		`{"kind":"compute#region","name":"r","quotas":[{"metric":"CPUS","limit":1e300,"usage":1e300}]}`,
		`{"kind":"storage#policy","resourceId":"projects/_/buckets/b","bindings":[null,{"role":"r","members":["m"],"condition":{}}]}`,
		`{"currentMasterVersion":"1.33","nodePools":[{"autoscaling":{"totalMaxNodeCount":-1}}]}`,
		`{"Activities":[{"AutoScalingGroupName":"g","ActivityId":"a","StartTime":1e18}]}`,
		`{"AutoScalingGroups":null}`, `{"LifecycleHooks":[]}`, `{"nodegroup":{}}`,
		`{"Subnets":[{"SubnetId":"s","CidrBlock":"10.0.0.0/24","AvailableIpAddressCount":0}]}`,
		`{"kind":"unstick#quotas","quotas":{"a":{"limit":8,"used":0},"b":{"limit":-1,"unread":"denied"}}}`,
		`{"kind":"compute#subnetwork","selfLink":"projects/p/regions/r/subnetworks/s","utilizationDetails":{"ipv4Utilizations":[{"totalFreeIp":"9"}]}}`,
	) {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		var documents Documents
		recognised, err := documents.Add(document)
		files := filesOf(t, &documents)
		if !recognised || err != nil {
			if len(files) > 0 || !recognised && err != nil {
				t.Fatalf("recognised is %t and the error %v, with %d files kept", recognised, err, len(files))
			}
			return
		}
		// The first snapshot may fill in defaults. After that nothing may change.
		files = filesOf(t, reread(t, files))
		asText := cmp.Transformer("text", func(text []byte) string { return string(text) })
		if diff := cmp.Diff(files, filesOf(t, reread(t, files)), asText); diff != "" {
			t.Errorf("a snapshot of a snapshot differs:\n%s", diff)
		}
	})
}
