package chrome

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
)

// Swarmtab's own events, which are dispatched like the protocol's.
const (
	started = "started"
	ended   = "ended"
)

type listener struct {
	// tree asks for the events of the targets below as well.
	tree   bool
	handle func(from *Target, params jsonv2.Value)
}

// On calls handle for each such event of t until stop is called.
//
// Every listener of a browser runs on one goroutine, in the order of the events
// and before any later reply is delivered. So a listener must return quickly and
// must not wait for a Call; it may use Send.
func On[E any](t *Target, event cdp.Event[E], handle func(E)) (stop func()) {
	return t.listen(event.Method, false, decoded(func(_ *Target, ev E) { handle(ev) }))
}

// OnTree is On for t and for all the frames and workers below it, present and future.
func OnTree[E any](t *Target, event cdp.Event[E], handle func(from *Target, ev E)) (stop func()) {
	return t.listen(event.Method, true, decoded(handle))
}

// OnStart is a listener for each new target below t. The target stays paused
// until handle returns, and runs what handle gave to Send before any script.
func (t *Target) OnStart(handle func(*Target)) (stop func()) {
	return t.listen(started, true, func(from *Target, _ jsonv2.Value) {
		if from != t {
			handle(from)
		}
	})
}

// OnEnd is a listener for the end of t and of each target below it.
func (t *Target) OnEnd(handle func(*Target)) (stop func()) {
	return t.listen(ended, true, func(from *Target, _ jsonv2.Value) { handle(from) })
}

// Subscribe queues the events of one method; use it through cdp.Events. The
// channel closes at cancel, and when the target ends.
func (t *Target) Subscribe(method string) (events <-chan jsonv2.Value, cancel func()) {
	ctx, cancel := context.WithCancel(t.life)
	var mu sync.Mutex
	var queue []jsonv2.Value
	arrived := make(chan struct{}, 1)
	stop := t.listen(method, false, func(_ *Target, params jsonv2.Value) {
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
func decoded[E any](handle func(*Target, E)) func(*Target, jsonv2.Value) {
	return func(from *Target, params jsonv2.Value) {
		var ev E
		if jsonv2.Unmarshal(params, &ev, chromedp.DefaultUnmarshalOptions) == nil {
			handle(from, ev)
		}
	}
}

// listen replaces the list and never edits it, so that dispatch can run it unlocked.
func (t *Target) listen(method string, tree bool, handle func(*Target, jsonv2.Value)) (stop func()) {
	added := &listener{tree, handle}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listeners[method] = append(slices.Clip(t.listeners[method]), added)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.listeners[method] = slices.DeleteFunc(slices.Clone(t.listeners[method]), func(l *listener) bool { return l == added })
	}
}

func (t *Target) dispatch(method string, params jsonv2.Value) {
	for at := t; at != nil; at = at.Parent {
		at.mu.Lock()
		listeners := at.listeners[method]
		at.mu.Unlock()
		for _, l := range listeners {
			if at == t || l.tree {
				l.handle(t, params)
			}
		}
	}
}
