// Package github reaches repositories on GitHub or GitHub Enterprise, with a token or as an App.
package github

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// NewClient opens no connection. address is that of a GitHub Enterprise server or its API, and is empty for github.com.
func NewClient(address string, signed *http.Client) (*github.Client, error) {
	// The caller does the waiting that a rate limit asks for.
	options := []github.ClientOptionsFunc{github.WithHTTPClient(signed), github.WithUserAgent("unstick"), github.WithDisableRateLimitCheck()}
	if address = strings.TrimSuffix(address, "/"); address != "" && address != "https://github.com" {
		options = append(options, github.WithEnterpriseURLs(address, address))
	}
	return github.NewClient(options...)
}

// Explain marks a call's error for package outcome. hint says what a person can do about a refusal with that status.
func Explain(response *github.Response, err error, hint func(status int) string) error {
	if err == nil || response == nil || response.StatusCode < http.StatusMultipleChoices {
		return err
	}
	if limit, is := errors.AsType[*github.RateLimitError](err); is {
		return restcall.RateLimited("the token's hourly limit at GitHub is used up", max(time.Until(limit.Rate.Reset.Time), time.Second))
	}
	failure := restcall.Failure{Response: response.Response, Hint: hint(response.StatusCode)}
	if body, is := errors.AsType[*github.ErrorResponse](err); is {
		failure.Message = body.Message
		for _, detail := range body.Errors {
			failure.Message += ": " + cmp.Or(detail.Message, detail.Field+" "+detail.Code)
		}
	}
	if _, secondary := errors.AsType[*github.AbuseRateLimitError](err); secondary || strings.Contains(failure.Message, "secondary rate limit") {
		return restcall.RateLimited("GitHub's secondary rate limit was reached", restcall.RetryAfter(response.Header))
	}
	return failure.Err("GitHub")
}
