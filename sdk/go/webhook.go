package swarmtab

import "time"

// Webhook is the "webhook" argument of a job or a monitor.
type Webhook struct {
	URL string `json:"url"`
	// Secret is whsec_ and base64. With it, events are signed as Standard Webhooks specifies.
	Secret string `json:"secret,omitempty"`
	// Events are among job.rows, job.paused, job.ended and monitor.changed. job.rows is sent only when named.
	Events []string `json:"events,omitempty"`
}

// WebhookStatus counts the events of a job or a monitor.
type WebhookStatus struct {
	Delivered int `json:"delivered"`
	Waiting   int `json:"waiting"`
	// Dropped counts those that were given up.
	Dropped   int    `json:"dropped,omitempty"`
	LastError string `json:"last_error,omitempty"`
}

// JobEvent is the body that a job's webhook gets.
type JobEvent struct {
	// Type is job.rows, job.paused or job.ended.
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Data has Rows in job.rows only.
	Data Status `json:"data"`
}

// MonitorEvent is the body that a monitor's webhook gets.
type MonitorEvent struct {
	// Type is monitor.changed.
	Type      string      `json:"type"`
	Timestamp time.Time   `json:"timestamp"`
	Data      ChangeBatch `json:"data"`
}

// ChangeBatch is some of the changes that one check found.
type ChangeBatch struct {
	Monitor string `json:"monitor"`
	// Offset is that of the first, among all the monitor's changes.
	Offset  int      `json:"offset"`
	Changes []Change `json:"changes"`
}
