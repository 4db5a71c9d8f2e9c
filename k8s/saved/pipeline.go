package saved

const (
	// A goroutine for each item would cost a third as much as the item.
	batchSize = 32
	// These bound what a pipeline holds. A ConfigMap or a Secret can be a hundred times the size of a pod.
	batchBytes, maxBatches = 256 << 10, 3
)

// pipeline prepares the items of a file on several cores, and finishes them in their order on the caller's goroutine.
type pipeline struct {
	next      []prepare
	nextBytes int
	started   []chan []finish
}

type (
	// prepare must share nothing with other items.
	prepare func() finish
	finish  func() error
)

// add takes an item of that many bytes. It returns the error of this item or of an earlier one.
func (p *pipeline) add(size int, item prepare) error {
	p.next, p.nextBytes = append(p.next, item), p.nextBytes+size
	if len(p.next) < batchSize && p.nextBytes < batchBytes {
		return nil
	}
	p.start()
	return p.finishAllBut(maxBatches)
}

func (p *pipeline) flush() error {
	p.start()
	return p.finishAllBut(0)
}

func (p *pipeline) start() {
	batch, done := p.next, make(chan []finish, 1)
	p.next, p.nextBytes, p.started = nil, 0, append(p.started, done)
	go func() {
		prepared := make([]finish, len(batch))
		for i, item := range batch {
			prepared[i] = item()
		}
		done <- prepared
	}()
}

// finishAllBut drops the items that follow one that fails.
func (p *pipeline) finishAllBut(batches int) error {
	for ; len(p.started) > batches; p.started = p.started[1:] {
		for _, item := range <-p.started[0] {
			if err := item(); err != nil {
				p.started = nil
				return err
			}
		}
	}
	return nil
}
