package chrome

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// Events of our own, which travel like the protocol's.
const (
	started = "started"
	ended   = "ended"
)

type listener struct {
	// tree asks for the events of the sessions below as well.
	tree   bool
	handle func(from *Session, params jsonv2.Value)
}

// On calls handle for each such event of s until stop is called.
//
// Every listener of a browser runs on one goroutine, in the order of the events
// and before any later reply is delivered. So a listener must return quickly and
// must not wait for a Call; it may use Send.
func On[E any](s *Session, event cdp.Event[E], handle func(E)) (stop func()) {
	return s.listen(event.Method, false, decoded(func(_ *Session, ev E) { handle(ev) }))
}

// OnTree is On for s and for all the frames and workers below it, present and future.
func OnTree[E any](s *Session, event cdp.Event[E], handle func(from *Session, ev E)) (stop func()) {
	return s.listen(event.Method, true, decoded(handle))
}

// OnStart is a listener for each new session below s. The target stays paused
// until handle returns, and runs what handle gave to Send before any script.
func (s *Session) OnStart(handle func(*Session)) (stop func()) {
	return s.listen(started, true, func(from *Session, _ jsonv2.Value) {
		if from != s {
			handle(from)
		}
	})
}

// OnEnd is a listener for the end of s and of each session below it.
func (s *Session) OnEnd(handle func(*Session)) (stop func()) {
	return s.listen(ended, true, func(from *Session, _ jsonv2.Value) { handle(from) })
}

// Subscribe queues the events of one method; use it through cdp.Events. The
// channel closes at cancel, and when the session ends.
func (s *Session) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	ctx, cancel := context.WithCancel(s.life)
	var mu sync.Mutex
	var queue []jsonv2.Value
	arrived := make(chan struct{}, 1)
	stop := s.listen(method, false, func(_ *Session, params jsonv2.Value) {
		mu.Lock()
		queue = append(queue, params)
		mu.Unlock()
		select {
		case arrived <- struct{}{}:
		default:
		}
	})
	out := make(chan jsonv2.Value)
	go func() {
		defer close(out)
		defer stop()
		for ctx.Err() == nil {
			select {
			case <-arrived:
			case <-ctx.Done():
			}
			mu.Lock()
			batch := queue
			queue = nil
			mu.Unlock()
			for _, params := range batch {
				select {
				case out <- params:
				case <-ctx.Done():
				}
			}
		}
	}()
	return out, cancel
}

// decoded skips an event whose shape this version of the protocol does not know.
func decoded[E any](handle func(*Session, E)) func(*Session, jsonv2.Value) {
	return func(from *Session, params jsonv2.Value) {
		var ev E
		if jsonv2.Unmarshal(params, &ev, chromedp.DefaultUnmarshalOptions) == nil {
			handle(from, ev)
		}
	}
}

// listen replaces the list and never edits it, so that dispatch can run it unlocked.
func (s *Session) listen(method string, tree bool, handle func(*Session, jsonv2.Value)) (stop func()) {
	added := &listener{tree, handle}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listeners[method] = append(slices.Clip(s.listeners[method]), added)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.listeners[method] = slices.DeleteFunc(slices.Clone(s.listeners[method]), func(l *listener) bool { return l == added })
	}
}

func (s *Session) dispatch(method string, params jsonv2.Value) {
	for at := s; at != nil; at = at.Parent {
		at.mu.Lock()
		listeners := at.listeners[method]
		at.mu.Unlock()
		for _, l := range listeners {
			if at == s || l.tree {
				l.handle(s, params)
			}
		}
	}
}
