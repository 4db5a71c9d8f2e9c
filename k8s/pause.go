package k8s

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	pauseName = "unstick-pause"
	reasonKey = "reason"
	maxReason = 200
)

// Pause is a ConfigMap that stops every change for as long as it exists, whatever it holds.
type Pause struct{ ownConfigMap }

// Pause opens no connection.
func (c *Client) Pause(namespace string) (*Pause, error) {
	stored, err := c.ownConfigMap(namespace, pauseName)
	return &Pause{stored}, err
}

// Read asks the API server, and returns a clause that says that changes are paused, or "".
func (p *Pause) Read(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	stored, err := p.api.Get(ctx, pauseName, metav1.GetOptions{})
	switch {
	case IsGone(err):
		return "", nil
	case err != nil:
		return "", p.explain(err, "get")
	case stored.Data[reasonKey] != "":
		return fmt.Sprintf("all changes are paused (%.*s)", maxReason, stored.Data[reasonKey]), nil
	}
	return fmt.Sprintf("all changes are paused (ConfigMap %s/%s)", p.meta.Namespace, pauseName), nil
}

// Begin pauses changes. An earlier pause stays as it is.
func (p *Pause) Begin(ctx context.Context, reason string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	pause := &corev1.ConfigMap{ObjectMeta: p.meta, Data: map[string]string{reasonKey: reason}}
	if _, err := p.api.Create(ctx, pause, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return p.explain(err, "create")
	}
	return nil
}

// End lifts the pause, and reports whether there was one.
func (p *Pause) End(ctx context.Context) (ended bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err = p.api.Delete(ctx, pauseName, metav1.DeleteOptions{}); IsGone(err) {
		return false, nil
	}
	return err == nil, p.explain(err, "delete")
}
