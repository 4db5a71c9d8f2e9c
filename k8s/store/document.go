package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/util/retry"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

const documentKey = "state.json"

// ownConfigMap is a handle on one of the ConfigMaps that Unstick keeps.
type ownConfigMap struct {
	conn *apiserver.Conn
	api  *gentype.Client[*corev1.ConfigMap]
	meta metav1.ObjectMeta
}

func newOwnConfigMap(conn *apiserver.Conn, namespace, name string) (ownConfigMap, error) {
	api, err := apiserver.Typed[corev1.ConfigMap](conn, corev1.SchemeGroupVersion.WithResource("configmaps"), namespace)
	return ownConfigMap{conn, api, metav1.ObjectMeta{Namespace: namespace, Name: name}}, err
}

func (m ownConfigMap) explain(err error, verb string) error {
	return m.conn.Explain(err, fmt.Sprintf("%s ConfigMap %s in namespace %s", verb, m.meta.Name, m.meta.Namespace))
}

// Document keeps one value as JSON in a ConfigMap, for state that belongs to no single Incident.
type Document[T any] struct{ ownConfigMap }

// NewDocument opens no connection.
func NewDocument[T any](client *k8s.Client, namespace, name string) (*Document[T], error) {
	stored, err := newOwnConfigMap(client.Conn(), namespace, name)
	return &Document[T]{stored}, err
}

// Read returns the stored value, or the zero value if nothing has been stored.
func (d *Document[T]) Read(ctx context.Context) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	_, value, err := d.get(ctx)
	return value, err
}

// Update changes the value by compare-and-swap and returns the result. If another write came first, change runs again.
func (d *Document[T]) Update(ctx context.Context, change func(*T) error) (value T, err error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	err = retry.OnError(conflictBackoff, raced, func() error {
		var stored *corev1.ConfigMap
		if stored, value, err = d.get(ctx); err != nil {
			return err
		}
		if err := change(&value); err != nil {
			return err
		}
		return d.put(ctx, stored, value)
	})
	return value, err
}

func (d *Document[T]) get(ctx context.Context) (stored *corev1.ConfigMap, value T, err error) {
	stored, err = d.api.Get(ctx, d.meta.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: d.meta}, value, nil
	}
	if err != nil {
		return nil, value, d.explain(err, "get")
	}
	if text, has := stored.Data[documentKey]; has {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return nil, value, fmt.Errorf("ConfigMap %s/%s is damaged: %w", d.meta.Namespace, d.meta.Name, err)
		}
	}
	return stored, value, nil
}

func (d *Document[T]) put(ctx context.Context, stored *corev1.ConfigMap, value T) error {
	encoded, err := json.Marshal(value)
	if err != nil || bytes.Equal(encoded, []byte(stored.Data[documentKey])) {
		return err
	}
	stored.Data = map[string]string{documentKey: string(encoded)}
	if stored.ResourceVersion == "" {
		_, err = d.api.Create(ctx, stored, metav1.CreateOptions{})
		return d.explain(err, "create")
	}
	_, err = d.api.Update(ctx, stored, metav1.UpdateOptions{})
	return d.explain(err, "update")
}
