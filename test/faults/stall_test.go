package faults

import (
	"context"
	"io"
	"sync"
)

// stall holds back what a watch brings, with its connection left open. The zero value holds nothing back.
type stall struct {
	mutex sync.Mutex
	// over is closed when the latest stall ends.
	over chan struct{}
}

func (s *stall) begin() (end func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	over := make(chan struct{})
	s.over = over
	return sync.OnceFunc(func() { close(over) })
}

// of returns the body of a request with that context, as it arrives through the stall.
func (s *stall) of(ctx context.Context, body io.ReadCloser) io.ReadCloser {
	return stalledBody{body, func() error {
		s.mutex.Lock()
		over := s.over
		s.mutex.Unlock()
		if over != nil {
			select {
			case <-over:
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	}}
}

type stalledBody struct {
	io.ReadCloser
	wait func() error
}

func (b stalledBody) Read(into []byte) (int, error) {
	count, err := b.ReadCloser.Read(into)
	if cut := b.wait(); cut != nil {
		return 0, cut
	}
	return count, err
}
