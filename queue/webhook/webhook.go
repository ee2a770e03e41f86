// Package webhook stores the events of jobs and monitors, and posts them to their receivers in order, at least once.
package webhook

import (
	"encoding/json"
	"net/http"
	"time"
)

// The types of event.
const (
	JobRows        = "job.rows"
	JobPaused      = "job.paused"
	JobEnded       = "job.ended"
	MonitorChanged = "monitor.changed"
	// JobStarted is sent only in a Dialect.
	JobStarted = "job.started"
)

// Hook says where the events of a job or a monitor go.
type Hook struct {
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"`
	// Events are the types that are wanted.
	Events []string `json:"events"`
	// Dialect, unless empty, names the Dialect that words the events, and Options are its own.
	Dialect string          `json:"dialect,omitempty"`
	Options json.RawMessage `json:"options,omitempty"`
}

// Event is something that happened to a job or a monitor.
type Event struct {
	ID   string    `json:"id"`
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	// Data is a job's status at that moment, or a monitor's changes.
	Data json.RawMessage `json:"data"`
	// Rows are the new rows of a JobRows.
	Rows []json.RawMessage `json:"rows,omitempty"`
}

// Message is one POST of JSON.
type Message struct {
	Header http.Header
	Body   []byte
}

// A Dialect turns an event into any number of messages. It is called for each attempt, in whichever process delivers,
// and must give the same messages in the same order each time.
type Dialect func(hook Hook, event Event) ([]Message, error)
