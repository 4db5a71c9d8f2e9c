package errtext

import (
	"regexp"
	"sync"
)

// probeErrors holds the kubelet's and Go's own words for a failed probe. The rest of the message is a program's output, or a URL.
var probeErrors = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(HTTP probe failed with statuscode: \d{3}|connection refused|connection reset by peer|no route to host|` +
		`malformed HTTP response(?: "\\x(?:00\\x00|15\\x03))?|server gave HTTP response to HTTPS client|` +
		`first record does not look like a TLS handshake|tls: (?:bad certificate|certificate required)|stopped after 10 redirects|` +
		`does not implement the grpc health protocol|service unhealthy \(responded with "[A-Z_]{1,20}"\)|failed to connect service|` +
		`executable file not found|: EOF$|^ EOF$|context deadline exceeded|Client\.Timeout exceeded|i/o timeout|timed out|` +
		`did not complete within)`)
})

// ProbeError returns the phrase that says how a probe failed, or "". Given its own answer after a space, it returns the same.
func ProbeError(output string) string {
	phrase := FirstGroup(probeErrors(), output)
	if phrase == ": EOF" || phrase == " EOF" {
		return "EOF"
	}
	return phrase
}
