package sendonce

import (
	"io"
	"net"
	"net/url"
	"syscall"
	"testing"
)

func TestOnlyAFailureToConnectMeansThatNothingWasSent(t *testing.T) {
	for name, test := range map[string]struct {
		cause error
		want  bool
	}{
		"the server refuses the connection":  {&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}, true},
		"the proxy refuses it":               {&net.OpError{Op: "proxyconnect", Err: syscall.ECONNREFUSED}, true},
		"it breaks while the request is out": {&net.OpError{Op: "write", Err: syscall.EPIPE}, false},
		"it breaks before the reply":         {&net.OpError{Op: "read", Err: syscall.ECONNRESET}, false},
		"it is closed with no reply":         {io.EOF, false},
	} {
		if got := NeverSent(&url.Error{Op: "Post", Err: test.cause}); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
