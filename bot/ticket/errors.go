package ticket

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/internal/sendonce"
)

// Refusal is a call that did nothing, and will do nothing until a person mends something.
type Refusal struct {
	// Status is the HTTP status, or 0 if the refusal is not the tracker's own.
	Status int
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Refuse returns a Refusal, whose reason should end with how to mend it.
func Refuse(format string, arguments ...any) error {
	return &Refusal{Reason: fmt.Sprintf(format, arguments...)}
}

// StatusOf returns the HTTP status of a Refusal, or 0.
func StatusOf(err error) int {
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return refusal.Status
	}
	return 0
}

// Busy is a tracker's request to be left alone for a while.
type Busy struct {
	RetryAfter time.Duration
	Reason     string
	// MayHaveActed is set for a server's error, which can come after the work was done.
	MayHaveActed bool
}

func (b *Busy) Error() string { return b.Reason }

// DefaultRest is for a rate limit that names no time.
const DefaultRest = time.Minute

// Answer is a tracker's reply to a call that failed.
type Answer struct {
	Response *http.Response
	// Said is the tracker's own explanation, and Mend is what a person can do if it is a refusal.
	Said, Mend string
}

// Err sorts the answer into a Refusal, a Busy, or an error of unknown effect.
func (a Answer) Err(tracker string) error {
	status, wait := a.Response.StatusCode, RetryAfter(a.Response.Header)
	reason := fmt.Sprintf("%s answered %d", tracker, status)
	if said := oneLine(withoutCredentials(a.Said, a.Response.Request), 300); said != "" {
		reason += " (" + strings.TrimSuffix(said, ".") + ")"
	}
	switch {
	case wait > 0:
		return &Busy{RetryAfter: wait, Reason: reason, MayHaveActed: status >= http.StatusInternalServerError}
	case status == http.StatusTooManyRequests:
		return &Busy{RetryAfter: DefaultRest, Reason: reason}
	case status == http.StatusConflict:
		return &Busy{Reason: reason}
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return errors.New(reason)
	}
	return &Refusal{Status: status, Reason: reason + "; " + a.Mend}
}

// RetryAfter returns the wait that a reply asks for, or 0.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if moment, err := http.ParseTime(value); err == nil {
		return time.Until(moment)
	}
	seconds, _ := strconv.ParseInt(value, 10, 32)
	return time.Duration(seconds) * time.Second
}

// withoutCredentials guards against a server or proxy that quotes the request.
func withoutCredentials(said string, request *http.Request) string {
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	_, password, _ := request.BasicAuth()
	for _, secret := range []string{credential, password} {
		if secret != "" {
			said = strings.ReplaceAll(said, secret, "[token]")
		}
	}
	return said
}

// didNothing reports whether a write that failed is sure to have had no effect.
func didNothing(err error) bool {
	if busy, is := errors.AsType[*Busy](err); is {
		return !busy.MayHaveActed
	}
	return sendonce.NeverSent(err) || refused(err)
}

func refused(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}
