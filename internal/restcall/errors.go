package restcall

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/unstick-bot/unstick/internal/outcome"
	"github.com/unstick-bot/unstick/internal/text"
)

// Refusal is a call that did nothing, and will do nothing until a person fixes something. Its reason is shown on the card.
type Refusal struct {
	// status is the HTTP status, or 0 if the refusal is not the service's own.
	status int
	reason string
}

func (r *Refusal) Error() string { return r.reason }

// Refuse returns a permanent refusal, whose reason should end with how to fix it.
func Refuse(format string, arguments ...any) error {
	return outcome.Permanent(&Refusal{reason: fmt.Sprintf(format, arguments...)})
}

// StatusOf returns the HTTP status of a permanent refusal, or 0.
func StatusOf(err error) int {
	if r, refused := errors.AsType[*Refusal](err); refused {
		return r.status
	}
	return 0
}

// RateLimited returns a refusal that asks for a wait. Zero, for a limit that names no time, means a minute.
func RateLimited(reason string, wait time.Duration) error {
	return outcome.WithRetryAfter(outcome.Refused(errors.New(reason)), cmp.Or(wait, time.Minute))
}

// Failure is a service's response to a call that failed.
type Failure struct {
	Response *http.Response
	// Message is the service's own explanation, and Hint is what a person can do if it is a refusal.
	Message, Hint string
}

// Err returns an error that is marked with the call's outcome.
func (f Failure) Err(service string) error {
	status, wait := f.Response.StatusCode, RetryAfter(f.Response.Header)
	reason := fmt.Sprintf("%s answered %d", service, status)
	if message := Printable(text.Shorten(withoutCredentials(f.Message, f.Response.Request), 300)); message != "" {
		reason += " (" + strings.TrimSuffix(message, ".") + ")"
	}
	// No redirect is followed, so one did nothing.
	refused := status < http.StatusBadRequest || outcome.IsRefusalStatus(status)
	switch {
	case !refused && wait > 0:
		return outcome.WithRetryAfter(errors.New(reason), wait)
	case !refused:
		return errors.New(reason)
	case wait > 0 || status == http.StatusTooManyRequests:
		return RateLimited(reason, max(wait, 0))
	case status == http.StatusConflict:
		return outcome.Conflict(errors.New(reason))
	}
	return outcome.Permanent(&Refusal{status: status, reason: reason + "; " + f.Hint})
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
func withoutCredentials(message string, request *http.Request) string {
	_, credential, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	_, password, _ := request.BasicAuth()
	for _, secret := range []string{credential, password} {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[token]")
		}
	}
	return message
}

// Printable replaces what would move a cursor or reorder text.
func Printable(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, words)
}
