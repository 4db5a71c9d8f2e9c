// Package ticket keeps one ticket in step with each incident that should have one, in any tracker.
package ticket

import (
	"context"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Tracker is one project or repository. Its errors are marked for package outcome, by package restcall.
type Tracker interface {
	// Check reads whatever shows that tickets can be opened and closed. Its error says how to fix what is wrong.
	Check(ctx context.Context) error
	// Reach confirms that the project is there and may be used, so that a missing ticket is not just a bad token.
	Reach(ctx context.Context) error

	Create(ctx context.Context, title string, body Text) (Ref, error)
	// Find returns the ticket that a Create of age ago made, or nil. It must not depend on a search index.
	Find(ctx context.Context, marker string, age time.Duration) (*Ref, error)
	Get(ctx context.Context, ticket Ref) (Issue, error)

	Comment(ctx context.Context, ticket Ref, comment Text) error
	HasComment(ctx context.Context, ticket Ref, marker string) (bool, error)

	Close(ctx context.Context, ticket Ref, ending v1alpha1.Phase) error
	Reopen(ctx context.Context, ticket Ref) error
}

// Ref names a ticket, as its delivery record does.
type Ref struct{ ID, Key, URL string }

// Issue is a ticket as its tracker has it now.
type Issue struct {
	// Ref differs from the one that was looked for if the ticket has a new address.
	Ref
	Status Status
}

// Status is a ticket's status, in the terms that all trackers share.
type Status int

// The statuses.
const (
	Open Status = iota
	Closed
	// Gone means deleted, hidden, or moved to another project.
	Gone
)

// ClockSkew is how far a tracker's clock may be from the bot's.
const ClockSkew = 15 * time.Minute
