package saved

// A goroutine for each item would cost a third as much as the item. The two numbers also bound what a pipeline holds.
const batchSize, maxBatches = 32, 3

// pipeline prepares the items of a file on several cores, and finishes them in their order on the caller's goroutine.
type pipeline struct {
	next    []prepare
	started []chan []finish
}

type (
	// prepare must share nothing with other items.
	prepare func() finish
	finish  func() error
)

// add returns the error of this item or of an earlier one.
func (p *pipeline) add(item prepare) error {
	if p.next = append(p.next, item); len(p.next) < batchSize {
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
	p.next, p.started = nil, append(p.started, done)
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
