package saved

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/unstick-bot/unstick/k8s/state"
)

// store fills the cluster with the newest copy of each object.
type store struct {
	Input
	kinds map[schema.GroupKind][]*state.Kind
	parts map[*state.Kind]string
	// saved holds the kinds that the input has, if only as an empty list.
	saved  map[*state.Kind]bool
	copies map[identity]revision
	// undecoded holds the reason for each custom kind that has an object which could not be read.
	undecoded map[*state.Kind]string
	// decoding must be flushed at the end of each file.
	decoding pipeline

	// fromServer is set once the current file shows that it came from an API server.
	fromServer bool
	// unstamped objects have no UID, creation time or status. They count only in a file that came from an API server.
	unstamped []unstampedObject
}

type identity struct {
	kind *state.Kind
	key  state.Key
}

type unstampedObject struct {
	kind   *state.Kind
	object state.Object
}

// revision tells which of two copies of an object is the later.
type revision struct {
	resourceVersion uint64
	created         int64
}

func (a revision) newerThan(other revision) bool {
	if a.resourceVersion != other.resourceVersion {
		return a.resourceVersion > other.resourceVersion
	}
	return a.created > other.created
}

func newStore() *store {
	s := &store{
		Input:     Input{Cluster: &state.Cluster{}},
		kinds:     map[schema.GroupKind][]*state.Kind{},
		parts:     partNames(),
		saved:     map[*state.Kind]bool{},
		copies:    map[identity]revision{},
		undecoded: map[*state.Kind]string{},
	}
	for _, kind := range state.Kinds {
		groupKind := kind.WithKind(kind.Name).GroupKind()
		s.kinds[groupKind] = append(s.kinds[groupKind], kind)
		// Before Kubernetes 1.16, kubectl saved workloads under this group.
		if groupKind.Group == "apps" {
			s.kinds[schema.GroupKind{Group: "extensions", Kind: kind.Name}] = s.kinds[groupKind]
		}
	}
	s.kinds[newEvents] = s.kinds[coreEvents]
	return s
}

// kindsFor returns the kinds that take objects of this type. A snapshot's list was scrubbed for one of them alone.
func (s *store) kindsFor(meta metav1.TypeMeta, from *part) []*state.Kind {
	kinds := s.kinds[meta.GroupVersionKind().GroupKind()]
	if from == nil {
		return kinds
	}
	return slices.DeleteFunc(slices.Clone(kinds), func(kind *state.Kind) bool { return s.parts[kind] != from.Name })
}

// noteList records that a kind was saved even if it has no objects.
func (s *store) noteList(meta metav1.TypeMeta, from *part) {
	s.fromServer = true
	if from != nil {
		s.sawTime(from.TakenAt)
	}
	for _, kind := range s.kindsFor(meta, from) {
		s.saved[kind] = true
	}
}

func (s *store) add(meta metav1.TypeMeta, raw jsontext.Value, from *part) error {
	kinds := s.kindsFor(meta, from)
	if len(kinds) == 0 && from == nil {
		return s.addUnused(meta, raw)
	}
	raw = raw.Clone()
	for _, kind := range kinds {
		err := s.decoding.add(len(raw), func() finish {
			object, err := decode(kind, meta, raw)
			return func() error {
				if err != nil {
					return s.reject(kind, describe(meta, raw), err)
				}
				return s.addDecoded(kind, object, from != nil, raw)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *store) reject(kind *state.Kind, what string, err error) error {
	if !kind.Custom {
		return fieldError(what, err)
	}
	// The API server stores whatever the definition allows. As in a live read, only this kind becomes unreadable.
	s.undecoded[kind] = oneLine(errors.New(describeDecodeError(what, err))).Error()
	return nil
}

func (s *store) addDecoded(kind *state.Kind, object state.Object, inSnapshot bool, raw jsontext.Value) error {
	applied := inSnapshot || wasApplied(object, raw)
	switch {
	case !applied && makesPods(kind):
		s.Unapplied++
	case object.GetName() == "":
		return unusable("it has a %s with no name, so it is cut off or was edited", kind.Name)
	case !inSnapshot && isTruncatedPod(object):
		return unusable("%.200s has no phase, so it is cut off or was edited", kind.RefTo(object))
	case !applied:
		s.unstamped = append(s.unstamped, unstampedObject{kind, object})
	default:
		s.fromServer = true
		s.put(kind, object)
	}
	if !inSnapshot {
		s.sawObject(object)
	}
	return nil
}

func (s *store) addUnused(meta metav1.TypeMeta, raw jsontext.Value) error {
	if meta.APIVersion == "v1" && !coreKindName.MatchString(meta.Kind) {
		return unusable("it has the kind %.60q, which Kubernetes does not have", meta.Kind)
	}
	var object metav1.PartialObjectMetadata
	if err := json.Unmarshal(raw, &object, withoutManagedFields); err != nil {
		return fieldError(describe(meta, raw), err)
	}
	s.sawObject(&object)
	if wasApplied(&object, raw) {
		s.fromServer = true
	} else {
		s.Unapplied++
	}
	return nil
}

// endFile keeps or drops the file's unstamped objects, and reports whether it held a cluster's state.
func (s *store) endFile() bool {
	served := s.fromServer
	if served {
		for _, held := range s.unstamped {
			s.put(held.kind, held.object)
		}
	} else {
		s.Unapplied += len(s.unstamped)
	}
	s.fromServer, s.unstamped = false, nil
	return served
}

func (s *store) put(kind *state.Kind, object state.Object) {
	s.saved[kind] = true
	id := identity{kind, state.KeyOf(object)}
	version, _ := strconv.ParseUint(object.GetResourceVersion(), 10, 64) // A copy with none counts as the oldest.
	next := revision{version, object.GetCreationTimestamp().Unix()}
	if held, ok := s.copies[id]; ok && held.newerThan(next) {
		return
	}
	s.copies[id] = next
	if !kind.Put(s.Cluster, object) {
		kind.Remove(s.Cluster, id.key)
	}
}

func (s *store) sawObject(object state.Object) {
	s.sawTime(object.GetCreationTimestamp().Time)
	if event, ok := object.(*corev1.Event); ok {
		s.sawTime(state.LastSeen(event))
	}
}

func (s *store) sawTime(t time.Time) {
	if t.After(s.Newest) {
		s.Newest = t.UTC()
	}
}

// makesPods reports whether a manifest of the kind would be mistaken for something stuck.
func makesPods(kind *state.Kind) bool {
	return kind == state.Pods || kind == state.CronJobs || slices.Contains(state.WorkloadKinds, kind)
}
