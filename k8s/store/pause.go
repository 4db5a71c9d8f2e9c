package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"

	"github.com/unstick-bot/unstick/k8s"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/k8s/internal/apiserver"
)

const (
	pauseName = "unstick-pause"
	reasonKey = "reason"
	maxReason = 200
	byKey     = "by"
	maxBy     = 100

	scopeKey   = "scope"
	scopeFixes = "fixes"
	scopeAll   = "all"
	maxScope   = 20
)

// Pause is a ConfigMap that stops fixes and undos for as long as it exists, whatever it holds. Its scope can stop holds too.
type Pause struct{ ownConfigMap }

// PauseState is what a pause stops. The zero value is no pause.
type PauseState struct {
	// Reason is a clause that says that changes are paused, and why.
	Reason     string
	StopsHolds bool
	// By is who asked the bot for the pause, if anyone did. Unsigned is then Reason without their name.
	By       v1alpha1.Principal
	Unsigned string
}

// NewPause opens no connection.
func NewPause(client *k8s.Client, namespace string) (*Pause, error) {
	stored, err := newOwnConfigMap(client.Conn(), namespace, pauseName)
	return &Pause{stored}, err
}

// Read asks the API server.
func (p *Pause) Read(ctx context.Context) (PauseState, error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	stored, err := p.api.Get(ctx, pauseName, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return PauseState{}, nil
	case err != nil:
		return PauseState{}, p.explain(err, "get")
	}
	by, why := authorOf(stored), fmt.Sprintf("%.*s", maxReason, stored.Data[reasonKey])
	if by.IsZero() {
		why = cmp.Or(why, "ConfigMap "+p.meta.Namespace+"/"+pauseName)
	}
	// Whoever sets a scope means something other than the default, so a mistyped one must not let writes through.
	scope := scopeOf(stored)
	if scope != scopeFixes && scope != scopeAll {
		why = joinClauses(why, fmt.Sprintf("its scope %.*q is neither %s nor %s, and counts as %[4]s", maxScope, scope, scopeFixes, scopeAll))
	}
	stopsHolds := scope != scopeFixes // guard: scope of a pause
	state := PauseState{Reason: pausedFor(joinClauses(signature(by), why)), StopsHolds: stopsHolds, By: by}
	if !by.IsZero() {
		state.Unsigned = pausedFor(why)
	}
	return state, nil
}

func pausedFor(why string) string {
	if why == "" {
		return "all changes are paused"
	}
	return "all changes are paused (" + why + ")"
}

func authorOf(pause *corev1.ConfigMap) (by v1alpha1.Principal) {
	// A string always encodes, and any string reads as a principal.
	encoded, _ := json.Marshal(fmt.Sprintf("%.*s", maxBy, pause.Data[byKey]))
	_ = by.UnmarshalJSON(encoded)
	return by
}

func signature(by v1alpha1.Principal) string {
	if by.IsZero() {
		return ""
	}
	return "by " + by.ID + " from " + string(by.Provider)
}

func joinClauses(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "; " + second
}

func scopeOf(pause *corev1.ConfigMap) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(pause.Data[scopeKey])), scopeFixes)
}

// Begin pauses all changes but holds. An earlier pause stays as it is, even one that stops holds.
func (p *Pause) Begin(ctx context.Context, by v1alpha1.Principal, reason string) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	pause := &corev1.ConfigMap{ObjectMeta: p.meta, Data: map[string]string{byKey: by.String(), reasonKey: reason}}
	if _, err := p.api.Create(ctx, pause, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return p.explain(err, "create")
	}
	return nil
}

// BeginAll pauses holds too. It updates an earlier pause in place, so that changes are never unpaused in between.
func (p *Pause) BeginAll(ctx context.Context, by v1alpha1.Principal, reason string) error {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	verb := "get"
	raced := func(err error) bool {
		deletedMeanwhile := verb == "update" && apierrors.IsNotFound(err)
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || deletedMeanwhile
	}
	err := retry.OnError(conflictBackoff, raced, func() error {
		verb = "get"
		stored, err := p.api.Get(ctx, pauseName, metav1.GetOptions{})
		data := map[string]string{byKey: by.String(), reasonKey: reason, scopeKey: scopeAll}
		switch {
		case apierrors.IsNotFound(err):
			verb = "create"
			_, err = p.api.Create(ctx, &corev1.ConfigMap{ObjectMeta: p.meta, Data: data}, metav1.CreateOptions{})
		case err == nil && scopeOf(stored) != scopeAll:
			earlier := stored.Data[reasonKey]
			if author := authorOf(stored); author != by {
				earlier = joinClauses(signature(author), earlier)
			}
			if earlier != "" && earlier != reason {
				data[reasonKey] = joinClauses(reason, "before that, "+earlier)
			}
			verb, stored.Data = "update", labels.Merge(stored.Data, data)
			_, err = p.api.Update(ctx, stored, metav1.UpdateOptions{})
		}
		return err
	})
	return p.explain(err, verb)
}

// End lifts the pause, and reports whether there was one.
func (p *Pause) End(ctx context.Context) (ended bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, apiserver.RequestTimeout)
	defer cancel()
	if err = p.api.Delete(ctx, pauseName, metav1.DeleteOptions{}); apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, p.explain(err, "delete")
}
