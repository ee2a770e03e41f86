package session

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/render/live"
	"github.com/swarmtab/swarmtab/render/replay"
)

// keptReplays bounds the recordings kept after their sessions end. Each may be as large as a full Recorder.
const keptReplays = 5

// PastReplay is the recording of a session that ended in a space. A private session leaves none.
type PastReplay struct {
	Agent string    `json:"agent"`
	Space string    `json:"space"`
	Ended time.Time `json:"ended_at"`
	Steps int       `json:"steps"`

	recorder *replay.Recorder
}

// PastReplays returns those that are kept, oldest first.
func (m *Manager) PastReplays() []PastReplay {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]PastReplay{}, m.replays...)
}

// Replay returns the recording of a live or a past agent, or nil.
func (m *Manager) Replay(agent string) *replay.Recorder {
	if s := m.Named(agent); s != nil {
		return s.Replay
	}
	past := m.PastReplays()
	if at := slices.IndexFunc(past, func(p PastReplay) bool { return p.Agent == agent }); at >= 0 {
		return past[at].recorder
	}
	return nil
}

// DropReplays forgets the past recordings of a space.
func (m *Manager) DropReplays(space string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replays = slices.DeleteFunc(m.replays, func(p PastReplay) bool { return p.Space == space })
}

func (m *Manager) keepReplay(s *Session) {
	past := PastReplay{s.Name, s.Space(), time.Now(), s.Replay.Len(), s.Replay}
	if past.Space == "" || past.Steps == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replays = append(m.replays, past)
	m.replays = slices.Delete(m.replays, 0, max(0, len(m.replays)-keptReplays))
}

// pageFrames leaves out the blank page with which every tab begins.
func (s *Session) pageFrames(ctx context.Context) iter.Seq[live.Frame] {
	return func(yield func(live.Frame) bool) {
		for frame := range s.Browser.Frames(ctx) {
			if active, _ := s.Browser.ActiveTab(); active != nil && active.Document().URL != "about:blank" && !yield(frame) {
				return
			}
		}
	}
}

func (s *Session) beginAction() (note func(description string)) {
	if !s.manager.config.Settings.Get().Replay {
		return func(string) {}
	}
	return s.Replay.Begin()
}

// Recording is "on", "off", or "paused" while the owner has the browser.
func (s *Session) Recording() string {
	switch {
	case !s.manager.config.Settings.Get().Replay:
		return "off"
	case s.Browser.Takeover() != nil:
		return "paused"
	}
	return "on"
}
