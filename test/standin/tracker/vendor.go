package tracker

import (
	"net/http"
	"strconv"
	"time"
)

// PlainVendor refuses with a bare status, and limits with a 429.
func PlainVendor(name string) Vendor {
	return Vendor{
		Name:    name,
		Failure: func(status int) Reply { return Reply{Status: status} },
		Limited: func(retryAfter time.Duration) Reply {
			reply := Reply{Status: http.StatusTooManyRequests}
			if retryAfter > 0 {
				reply.Header = map[string]string{"Retry-After": strconv.Itoa(int(retryAfter.Seconds()))}
			}
			return reply
		},
	}
}
