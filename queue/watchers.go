package queue

import "sync"

// watchers are the calls that wait for a job to change.
type watchers struct {
	mu   sync.Mutex
	jobs map[chan struct{}]string
}

func (w *watchers) watch(id string) (changed <-chan struct{}, unwatch func()) {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs == nil {
		w.jobs = map[chan struct{}]string{}
	}
	w.jobs[signal] = id
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobs, signal)
	}
}

func (w *watchers) wakeAll() { w.wake("") }

func (w *watchers) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for signal, watched := range w.jobs {
		if id == "" || id == watched {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	}
}
