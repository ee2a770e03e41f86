package webhook

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/queue/dispatch"
)

// MemoryBounds are bytes of waiting events: of one agent's jobs, and of all. Rows may fill only seven eighths of each,
// which leaves room to tell how their jobs ended.
type MemoryBounds struct{ Agent, All int }

// DefaultMemoryBounds hold more rows than an agent may retain by default.
var DefaultMemoryBounds = MemoryBounds{Agent: 64 << 20, All: 256 << 20}

// Memory is the outbox of private jobs. Their events outlive their sessions, but not the process.
type Memory struct {
	bounds MemoryBounds

	mu      sync.Mutex
	hooks   map[string]*memoryHook
	byAgent map[string]int
	bytes   int
}

type memoryHook struct {
	Target
	Progress
	agent  string
	events []Event
	epoch  int64
	// dueAt is zero while the hook has no ticket.
	dueAt, newestAt time.Time
	// refused counts the events that found no room.
	refused int
	// orphan says that the job is gone.
	orphan bool
}

// NewMemory returns an empty outbox.
func NewMemory(bounds MemoryBounds) *Memory {
	return &Memory{bounds: bounds, hooks: map[string]*memoryHook{}, byAgent: map[string]int{}}
}

// Create gives an agent's job its hook.
func (m *Memory) Create(id, agent string, target Target) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.hooks[id] = &memoryHook{Target: target, agent: agent}
}

// Add stores the events that there is room for, and counts the others. New events cut a long wait for the next attempt short.
func (m *Memory) Add(id string, events []Event) {
	if len(events) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	hook := m.hooks[id]
	for _, event := range events {
		room := m.bounds
		if event.Type == JobRows {
			room = MemoryBounds{Agent: room.Agent / 8 * 7, All: room.All / 8 * 7}
		}
		if size := event.size(); m.byAgent[hook.agent]+size > room.Agent || m.bytes+size > room.All {
			hook.refused++
			continue
		}
		m.charge(hook.agent, event.size())
		hook.events = append(hook.events, event)
	}
	if hook.newestAt = time.Now(); time.Until(hook.dueAt) > quickWait {
		hook.dueAt = time.Time{}
	}
}

func (m *Memory) charge(agent string, bytes int) {
	m.bytes += bytes
	if m.byAgent[agent] += bytes; m.byAgent[agent] == 0 {
		delete(m.byAgent, agent)
	}
}

// Forget says that a job is gone. Its hook, if it has one, goes with its last event.
func (m *Memory) Forget(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if hook := m.hooks[id]; hook != nil && len(hook.events) > 0 {
		hook.orphan = true
	} else {
		delete(m.hooks, id)
	}
}

func (m *Memory) Tally(_ context.Context, id string) (Tally, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	hook := m.hooks[id]
	if hook == nil {
		return Tally{}, errors.New("the job is gone")
	}
	tally := Tally{Delivered: hook.Delivered, Waiting: len(hook.events), Dropped: hook.Dropped + hook.refused, LastError: hook.LastError}
	if hook.refused > 0 {
		tally.LastError = strings.TrimSuffix("events were dropped, since too many waited in memory; a job in a space has no such bound; "+hook.LastError, "; ")
	}
	return tally, nil
}

func (m *Memory) Waiting(context.Context) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bytes > 0, nil
}

func (m *Memory) Wake(context.Context) (tickets []dispatch.Ticket, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, hook := range m.hooks {
		if hook.dueAt.IsZero() && len(hook.events) > 0 {
			hook.epoch, hook.dueAt = hook.epoch+1, time.Now()
			tickets = append(tickets, dispatch.Ticket{ID: id, Epoch: hook.epoch})
		}
	}
	return tickets, nil
}

func (m *Memory) Overdue(_ context.Context, slack time.Duration) (tickets []dispatch.Ticket, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, hook := range m.hooks {
		if !hook.dueAt.IsZero() && time.Since(hook.dueAt) > slack {
			tickets = append(tickets, dispatch.Ticket{ID: id, Epoch: hook.epoch})
		}
	}
	return tickets, nil
}

// holding runs do on the hook whose valid ticket that is.
func (m *Memory) holding(ticket dispatch.Ticket, do func(*memoryHook)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	hook := m.hooks[ticket.ID]
	if hook == nil || hook.epoch != ticket.Epoch || hook.dueAt.IsZero() {
		return ErrStale
	}
	do(hook)
	return nil
}

func (m *Memory) Postpone(_ context.Context, ticket dispatch.Ticket, delay time.Duration) (dispatch.Ticket, error) {
	err := m.holding(ticket, func(hook *memoryHook) { hook.epoch, hook.dueAt = hook.epoch+1, time.Now().Add(delay) })
	return dispatch.Ticket{ID: ticket.ID, Epoch: ticket.Epoch + 1}, err
}

func (m *Memory) Next(_ context.Context, ticket dispatch.Ticket) (next Pending, err error) {
	err = m.holding(ticket, func(hook *memoryHook) {
		next = Pending{Target: hook.Target, Event: hook.events[0], Progress: hook.Progress, NewestAt: hook.newestAt}
	})
	return next, err
}

func (m *Memory) Save(_ context.Context, ticket dispatch.Ticket, progress Progress) error {
	return m.holding(ticket, func(hook *memoryHook) {
		if progress.settled() > hook.settled() {
			m.charge(hook.agent, -hook.events[0].size())
			hook.events[0], hook.events = Event{}, hook.events[1:]
		}
		if hook.Progress = progress; len(hook.events) == 0 {
			if hook.events, hook.dueAt = nil, (time.Time{}); hook.orphan {
				delete(m.hooks, ticket.ID)
			}
		}
	})
}
