// Package webhook stores the events of jobs and monitors, and posts them to their receivers in order, at least once.
package webhook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/schema"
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

const maxSecretChars = 500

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

// Target is a hook with the grants of the work that it belongs to.
type Target struct {
	Hook
	Grants egress.Grants `json:"grants"`
}

// ForJob checks a job's hook, and fills in its defaults. A nil hook stays nil.
func ForJob(hook *Hook) (*Hook, error) {
	return checked(hook, []string{JobPaused, JobEnded}, JobRows, JobPaused, JobEnded)
}

// ForMonitor is ForJob for a monitor.
func ForMonitor(hook *Hook) (*Hook, error) {
	return checked(hook, []string{MonitorChanged}, MonitorChanged)
}

// checked lets one list of events serve jobs and monitors alike, as long as some of them can happen.
func checked(given *Hook, usual []string, possible ...string) (_ *Hook, err error) {
	if given == nil {
		return nil, nil
	}
	hook := *given
	if hook.URL, err = crawl.GivenURL("webhook.url", hook.URL); err != nil {
		return nil, err
	}
	if hook.Dialect != "" {
		return &hook, nil
	}
	if hook.Secret != "" {
		_, err := standardwebhooks.NewWebhook(hook.Secret)
		if err != nil || !strings.HasPrefix(hook.Secret, "whsec_") || len(hook.Secret) > maxSecretChars {
			return nil, invalid("secret", "must be whsec_ and then a key in base64, %d characters at most; `openssl rand -base64 32` makes a key", maxSecretChars)
		}
	}
	known := []string{JobRows, JobPaused, JobEnded, MonitorChanged}
	for _, name := range hook.Events {
		if !slices.Contains(known, name) {
			return nil, invalid("events", "%.60q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	if hook.Events = usual; len(given.Events) > 0 {
		hook.Events = slices.DeleteFunc(slices.Clone(possible), func(name string) bool { return !slices.Contains(given.Events, name) })
	}
	if len(hook.Events) == 0 {
		return nil, invalid("events", "none of those happens here; choose from %s", strings.Join(possible, ", "))
	}
	return &hook, nil
}

func invalid(field, format string, values ...any) error {
	return &schema.ArgError{Arg: "webhook." + field, Problem: fmt.Sprintf(format, values...)}
}
