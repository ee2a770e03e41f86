// Package replay keeps a bounded record of what a session's browser showed and
// did, in memory, and exports it for the owner.
package replay

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/render/live"
)

const (
	// maxBytes bounds a recording, at a few hundred frames. The oldest steps are dropped first.
	maxBytes = 24 << 20
	// stepOverheadBytes is charged for each step, so that tiny ones are bounded too.
	stepOverheadBytes = 256
	// maxActionBytes is enough to recognise an action.
	maxActionBytes = 2000
	// frameGap is the time within which a frame replaces the one before, unless an action lies between.
	frameGap = time.Second
)

// step is a picture or an action.
type step struct {
	at     time.Time
	jpeg   []byte
	action string
}

func (s step) size() int { return stepOverheadBytes + len(s.jpeg) + len(s.action) }

// Recorder is one session's recording, in the order of time. The zero value is ready, and safe for concurrent use.
type Recorder struct {
	mu      sync.Mutex
	steps   []step
	bytes   int
	dropped int
	pauses  int
	resumed time.Time
	// acted is when the latest action began.
	acted time.Time
}

// Record stores frames until the sequence ends. Pass it Screen.Frames of the active tab.
func (r *Recorder) Record(frames iter.Seq[live.Frame]) {
	for frame := range frames {
		r.addFrame(frame)
	}
}

func (r *Recorder) addFrame(frame live.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A frame taken during a pause can arrive after it.
	if r.pauses > 0 || frame.At.Before(r.resumed) {
		return
	}
	if n := r.countUpTo(frame.At); n > 0 && r.steps[n-1].jpeg != nil {
		last := &r.steps[n-1]
		if bytes.Equal(last.jpeg, frame.JPEG) {
			return
		}
		// An action that is still under way has no step yet.
		actedBetween := !r.acted.Before(last.at) && !r.acted.After(frame.At)
		if frame.At.Sub(last.at) < frameGap && !actedBetween {
			r.bytes += len(frame.JPEG) - len(last.jpeg)
			last.jpeg = frame.JPEG
			r.makeRoom()
			return
		}
	}
	r.add(step{at: frame.At, jpeg: frame.JPEG})
}

// Begin marks the start of an action. note keeps a line that says what was done, ahead of the pictures taken since.
// The caller leaves secrets out of it, and does not call it if nothing was done.
func (r *Recorder) Begin() (note func(action string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pauses > 0 {
		return func(string) {}
	}
	began := time.Now()
	r.acted = began
	return func(action string) {
		if len(action) > maxActionBytes {
			action = strings.ToValidUTF8(action[:maxActionBytes], "") + "…"
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.add(step{at: began, action: action})
	}
}

// Pause stops recording until resume is called, and notes the reason if a recording has begun. Pauses may overlap.
func (r *Recorder) Pause(reason string) (resume func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.steps) > 0 {
		r.add(step{at: time.Now(), action: "Recording paused: " + reason})
	}
	r.pauses++
	return sync.OnceFunc(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.pauses--
		r.resumed = time.Now()
	})
}

// Len counts the steps that an export would hold.
func (r *Recorder) Len() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.steps)
}

// countUpTo counts the steps that are no later than at.
func (r *Recorder) countUpTo(at time.Time) int {
	n := len(r.steps)
	for n > 0 && r.steps[n-1].at.After(at) {
		n--
	}
	return n
}

// add puts a step at its time, since pictures and the words for actions both arrive late.
func (r *Recorder) add(s step) {
	r.steps = slices.Insert(r.steps, r.countUpTo(s.at), s)
	r.bytes += s.size()
	r.makeRoom()
}

func (r *Recorder) makeRoom() {
	for r.bytes > maxBytes {
		r.bytes -= r.steps[0].size()
		r.steps[0] = step{}
		r.steps = r.steps[1:]
		r.dropped++
	}
}

func (r *Recorder) snapshot() (steps []step, dropped int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.steps), r.dropped
}
