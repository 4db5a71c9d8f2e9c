package aws

import (
	"fmt"
	"net/http"
)

// Failure is a way for a call to go wrong on demand.
type Failure int

// The failures. Only LostReply lets the call take effect.
const (
	Throttled Failure = iota + 1
	ExpiredCredentials
	Denied
	ServerError
	// LostReply carries the call out, then drops the connection.
	LostReply
	// Hang does not answer until the caller gives up.
	Hang
	// SkewedClock refuses the signature as ten minutes old.
	SkewedClock
	// NoServiceRole is how Service Quotas refuses an account's first request.
	NoServiceRole
)

// AnyAction stands for every IAM action that has no failure of its own.
const AnyAction = "*"

type plannedFailure struct {
	failure Failure
	// remaining is negative for a failure that lasts.
	remaining int
}

// Fail makes calls that need the IAM action fail until Heal.
func (s *Server) Fail(action string, failure Failure) { s.FailNext(-1, action, failure) }

// FailNext makes the next count calls that need the IAM action fail.
func (s *Server) FailNext(count int, action string, failure Failure) {
	s.update(func() {
		if _, known := operations[action]; !known && action != AnyAction {
			s.fault("cannot fail unknown action %s", action)
		}
		s.failures[action] = &plannedFailure{failure: failure, remaining: count}
	})
}

// ExpireKey refuses every later call that the access key signs.
func (s *Server) ExpireKey(key string) {
	s.update(func() { s.expiredKeys = append(s.expiredKeys, key) })
}

// Heal ends every planned failure.
func (s *Server) Heal() { s.update(func() { clear(s.failures) }) }

func (s *Server) takeFailure(action string) Failure {
	for _, key := range []string{action, AnyAction} {
		if planned := s.failures[key]; planned != nil && planned.remaining != 0 {
			planned.remaining--
			return planned.failure
		}
	}
	return 0
}

type apiError struct {
	status  int
	code    string
	message string
}

func badRequest(code, format string, args ...any) *apiError {
	return &apiError{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func (r *request) invalid(format string, args ...any) *apiError {
	return badRequest(services[r.service].invalidCode, format, args...)
}

// errorFor words a failure as the request's service does, or is nil if the call goes ahead.
func (r *request) errorFor(failure Failure) *apiError {
	service := services[r.service]
	switch failure {
	case Throttled:
		return &apiError{service.throttledStatus, service.throttledCode, "Rate exceeded"}
	case ExpiredCredentials:
		return &apiError{service.expiredStatus, service.expiredCode, "The security token included in the request is expired"}
	case Denied:
		message := fmt.Sprintf("User: %s is not authorized to perform: %s", CallerARN, r.action)
		return &apiError{http.StatusForbidden, service.deniedCode, message}
	case SkewedClock:
		return &apiError{
			http.StatusForbidden, "SignatureDoesNotMatch",
			"Signature expired: 20260601T115000Z is now earlier than 20260601T115500Z (20260601T120000Z - 5 min.)",
		}
	case NoServiceRole:
		return badRequest("DependencyAccessDeniedException", "Service-linked role creation access denied.")
	case ServerError, Hang:
		return &apiError{http.StatusInternalServerError, "InternalFailure", "The request failed because of an unknown error"}
	default:
		return nil
	}
}

// service is how one API words the errors that all have.
type service struct {
	throttledStatus, expiredStatus                      int
	throttledCode, expiredCode, deniedCode, invalidCode string
}

var queryService = service{
	throttledStatus: http.StatusBadRequest, throttledCode: "Throttling",
	expiredStatus: http.StatusForbidden, expiredCode: "ExpiredToken",
	deniedCode: "AccessDenied", invalidCode: "ValidationError",
}

var services = map[string]service{
	autoScalingService: queryService,
	iamService:         queryService,
	metricsService:     queryService,
	stsService:         queryService,
	ec2Service: {
		throttledStatus: http.StatusServiceUnavailable, throttledCode: "RequestLimitExceeded",
		expiredStatus: http.StatusBadRequest, expiredCode: "RequestExpired",
		deniedCode: "UnauthorizedOperation", invalidCode: "InvalidParameterValue",
	},
	eksService: {
		throttledStatus: http.StatusTooManyRequests, throttledCode: "TooManyRequestsException",
		expiredStatus: http.StatusForbidden, expiredCode: "ExpiredTokenException",
		deniedCode: "AccessDeniedException", invalidCode: "InvalidParameterException",
	},
	quotasService: {
		throttledStatus: http.StatusBadRequest, throttledCode: "TooManyRequestsException",
		expiredStatus: http.StatusBadRequest, expiredCode: "ExpiredTokenException",
		deniedCode: "AccessDeniedException", invalidCode: "IllegalArgumentException",
	},
}
