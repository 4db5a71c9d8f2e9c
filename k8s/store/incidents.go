// Package store keeps the bot's own state in its home cluster: Incidents and their Events, requests for approval,
// JSON documents in ConfigMaps, and the pause.
package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apiequality "k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

// Incidents stores the Incidents of one namespace and keeps a copy that holds its own writes at once.
// What it returns must not be changed.
type Incidents struct {
	// Fit, if set, trims each incident to a size that can be stored, before it is written.
	Trim func(*v1alpha1.Incident)

	conn      *apiserver.Conn
	namespace string
	api       *gentype.ClientWithList[*v1alpha1.Incident, *v1alpha1.IncidentList]
	// changed is told the name of each incident that is added or changes.
	changed func(name string)

	// writing keeps a list from overwriting the result of a write that it overlapped.
	writing sync.RWMutex
	mutex   sync.Mutex
	// cached is sorted by name, since it is gone through far more often than it grows.
	cached []*v1alpha1.Incident
}

// NewIncidents returns a store, which holds nothing until Load.
func NewIncidents(home *k8s.Client, namespace string, changed func(name string)) (*Incidents, error) {
	client, parameters, err := ownGroup(home)
	if err != nil {
		return nil, err
	}
	api := gentype.NewClientWithList("incidents", client, parameters, namespace,
		func() *v1alpha1.Incident { return &v1alpha1.Incident{} }, func() *v1alpha1.IncidentList { return &v1alpha1.IncidentList{} })
	return &Incidents{conn: home.Conn(), namespace: namespace, api: api, changed: changed}, nil
}

// ownGroup returns a client for Unstick's own resources.
func ownGroup(home *k8s.Client) (*rest.RESTClient, runtime.ParameterCodec, error) {
	scheme := runtime.NewScheme()
	v1alpha1.AddToScheme(scheme)
	client, err := home.Conn().Custom(v1alpha1.GroupVersion, serializer.NewCodecFactory(scheme).WithoutConversion())
	return client, runtime.NewParameterCodec(scheme), err
}

// Load reads every incident, and returns the resource version for Follow.
func (s *Incidents) Load(ctx context.Context) (version string, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	list, err := s.api.List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return "", errors.New("the Incident resource is not installed in the cluster; run: kubectl apply -f deploy/crd")
	}
	if err != nil {
		return "", s.explain(err, "list")
	}
	var listed []*v1alpha1.Incident
	for i := range list.Items {
		unpack(&list.Items[i])
		listed = append(listed, &list.Items[i])
	}
	slices.SortFunc(listed, func(a, b *v1alpha1.Incident) int { return strings.Compare(a.Name, b.Name) })
	s.mutex.Lock()
	s.cached = listed
	s.mutex.Unlock()
	for _, incident := range s.All() {
		s.changed(incident.Name)
	}
	return list.ResourceVersion, nil
}

// Watch applies changes made by others, and writes whose reply was lost, until the context ends.
func (s *Incidents) Watch(ctx context.Context, version string) {
	delay := apiserver.RelistBackoff()
	for ctx.Err() == nil {
		if version != "" {
			// Whatever ended the watch, list again. A lasting failure is reported by the writes.
			_ = apiserver.KeepWatching(ctx, s.api.Watch, "", version, s.observe)
		}
		apiserver.Sleep(ctx, delay())
		version, _ = s.Load(ctx)
	}
}

func (s *Incidents) observe(event watch.Event) error {
	incident, ok := event.Object.(*v1alpha1.Incident)
	switch {
	case !ok:
		return fmt.Errorf("the server sent a %T among incidents", event.Object)
	case event.Type == watch.Deleted:
		s.evict(incident)
	default:
		s.cache(incident)
	}
	return nil
}

// All returns every incident, by name.
func (s *Incidents) All() []*v1alpha1.Incident {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.cached)
}

// find returns where the name is in cached, or would be. The mutex must be held.
func (s *Incidents) find(name string) (index int, found bool) {
	return slices.BinarySearchFunc(s.cached, name, func(incident *v1alpha1.Incident, name string) int { return strings.Compare(incident.Name, name) })
}

// Get returns the named incident, or nil.
func (s *Incidents) Get(name string) *v1alpha1.Incident {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i, found := s.find(name); found {
		return s.cached[i]
	}
	return nil
}

// Create stores a new incident.
func (s *Incidents) Create(ctx context.Context, incident *v1alpha1.Incident) error {
	s.trim(incident)
	return s.write(ctx, "create", func(ctx context.Context) error {
		created, err := s.api.Create(ctx, packed(incident), metav1.CreateOptions{})
		if err == nil {
			s.cache(created)
		}
		return err
	})
}

func (s *Incidents) trim(incident *v1alpha1.Incident) {
	if s.Trim != nil {
		s.Trim(incident)
	}
}

// packed returns a shallow copy in the stored form.
func packed(incident *v1alpha1.Incident) *v1alpha1.Incident {
	stored := *incident
	stored.PackSpans()
	stored.Status.PackDeliveries()
	stored.Status.PackAlerts()
	stored.Status.StoredNamespaces = incident.NamespacesColumn()
	return &stored
}

// unpack turns the stored form into the one that is kept in memory.
func unpack(incident *v1alpha1.Incident) {
	incident.Migrate()
	incident.UnpackSpans()
	incident.Status.StoredNamespaces = ""
}

// errDeliveriesPruned keeps a notifier from sending what it could not record, which it would then send again and again.
var errDeliveriesPruned = errors.New("the Incident CRD is out of date and drops status.deliveries; run: kubectl apply -f deploy/crd")

// ErrNoIncident means that the incident has been deleted.
var ErrNoIncident = errors.New("the incident no longer exists")

// Update changes an incident by compare-and-swap. If another write came first, change runs again on the result.
func (s *Incidents) Update(ctx context.Context, name string, change func(*v1alpha1.Incident) error) error {
	current := s.Get(name)
	if current == nil {
		return ErrNoIncident
	}
	err := s.write(ctx, "update", func(ctx context.Context) error {
		return retry.RetryOnConflict(conflictBackoff, func() error {
			next := current.DeepCopy()
			if err := change(next); err != nil || apiequality.Semantic.DeepEqual(current, next) {
				return err
			}
			// Trimming may have removed all that the change added.
			if s.trim(next); apiequality.Semantic.DeepEqual(current, next) {
				return nil
			}
			sent := packed(next)
			stored, err := s.api.Update(ctx, sent, metav1.UpdateOptions{})
			if err == nil {
				if len(stored.Status.Deliveries) < len(sent.Status.Deliveries) {
					err = errDeliveriesPruned
				}
				s.cache(stored)
			} else if apierrors.IsConflict(err) {
				if stored, readErr := s.api.Get(ctx, name, metav1.GetOptions{}); readErr == nil {
					current = stored
					s.cache(stored)
				}
			}
			return err
		})
	})
	if apierrors.IsNotFound(err) {
		s.evict(current)
		return ErrNoIncident
	}
	return err
}

// The bot's own workers race for an incident, so conflicts are common and brief.
var conflictBackoff = wait.Backoff{Steps: 12, Duration: 5 * time.Millisecond, Factor: 1.5, Jitter: 0.5}

// Delete removes an incident, unless it has changed since it was read.
func (s *Incidents) Delete(ctx context.Context, incident *v1alpha1.Incident) error {
	return s.write(ctx, "delete", func(ctx context.Context) error {
		err := s.api.Delete(ctx, incident.Name, *metav1.NewRVDeletionPrecondition(incident.ResourceVersion))
		if err == nil {
			s.evict(incident)
		}
		return err
	})
}

func (s *Incidents) write(ctx context.Context, verb string, call func(context.Context) error) error {
	s.writing.RLock()
	defer s.writing.RUnlock()
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	return s.explain(call(ctx), verb)
}

func (s *Incidents) explain(err error, verb string) error {
	return s.conn.Explain(err, verb+" incidents in namespace "+s.namespace)
}

// cache keeps the incident unless a later copy is known.
func (s *Incidents) cache(incident *v1alpha1.Incident) {
	unpack(incident)
	s.mutex.Lock()
	i, found := s.find(incident.Name)
	news := !found || s.cached[i].UID != incident.UID || isOlder(s.cached[i], incident)
	if !found {
		s.cached = slices.Insert(s.cached, i, incident)
	} else if news {
		s.cached[i] = incident
	}
	s.mutex.Unlock()
	if news {
		s.changed(incident.Name)
	}
}

// isOlder goes by resource version, since a label that another tool adds leaves the generation as it was.
func isOlder(known, other *v1alpha1.Incident) bool {
	order, err := resourceversion.CompareResourceVersion(known.ResourceVersion, other.ResourceVersion)
	return err != nil || order < 0
}

func (s *Incidents) evict(incident *v1alpha1.Incident) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i, found := s.find(incident.Name); found && s.cached[i].UID == incident.UID {
		s.cached = slices.Delete(s.cached, i, i+1)
	}
}
