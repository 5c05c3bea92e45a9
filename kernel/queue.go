package kernel

import (
	"context"
	"sync"
	"time"
)

// A queue holds the shell requests that have arrived. It has no bound, so that
// everything a client has sent is here, and not in a socket, when a cell fails.
type queue struct {
	ready chan struct{} // holds a token if requests may have arrived

	mutex       sync.Mutex
	waiting     []request
	lastArrival time.Time
}

func newQueue() *queue { return &queue{ready: make(chan struct{}, 1)} }

func (q *queue) add(r request) {
	q.mutex.Lock()
	q.waiting = append(q.waiting, r)
	q.lastArrival = time.Now()
	q.mutex.Unlock()
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// next waits for the oldest request, and returns false when ctx has ended.
func (q *queue) next(ctx context.Context) (request, bool) {
	for ctx.Err() == nil {
		q.mutex.Lock()
		if len(q.waiting) > 0 {
			oldest := q.waiting[0]
			q.waiting[0] = request{}
			q.waiting = q.waiting[1:]
			q.mutex.Unlock()
			return oldest, true
		}
		q.mutex.Unlock()
		select {
		case <-q.ready:
		case <-ctx.Done():
		}
	}
	return request{}, false
}

// abort marks the requests that were sent without knowing of a failure. Call it
// before the failure's reply leaves, so that no answer to that reply is marked.
//
// Run All sends its cells in a burst, and a cell can fail sooner than the next
// one arrives. So abort first waits for a pause in the arrivals.
func (q *queue) abort() {
	const pause, longest = 100 * time.Millisecond, 2 * time.Second
	giveUp := time.Now().Add(longest)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for time.Since(q.lastArrival) < pause && time.Now().Before(giveUp) {
		rest := pause - time.Since(q.lastArrival)
		q.mutex.Unlock()
		time.Sleep(rest)
		q.mutex.Lock()
	}
	for index := range q.waiting {
		q.waiting[index].aborted = true
	}
}
