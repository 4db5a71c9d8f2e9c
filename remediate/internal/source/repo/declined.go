package repo

import (
	"errors"
	"fmt"
)

// Declined is the error for a change that has no one safe place in the repository. Trying again will not help.
type Declined struct {
	// Reason is one or two sentences for the person on call. It holds names from the repository.
	Reason string
	// WithValue, if it is set, says the same with the value that was found. It is only for the team whose files those are.
	WithValue string
	// Committed is set where the repository already has the new values.
	Committed bool
}

func (d *Declined) Error() string { return d.Reason }

// Decline returns a *Declined with the reason.
func Decline(format string, args ...any) error {
	return &Declined{Reason: fmt.Sprintf(format, args...)}
}

// IsDeclined tells a repository that is not understood from one that could not be read.
func IsDeclined(err error) bool {
	_, declined := errors.AsType[*Declined](err)
	return declined
}
