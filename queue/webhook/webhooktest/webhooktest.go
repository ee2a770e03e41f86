// Package webhooktest is a receiver of webhooks on loopback, which verifies them with the Standard Webhooks library.
package webhooktest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Secret is the one that a Receiver expects.
const Secret = "whsec_c3dhcm10YWIncyB0ZXN0cyBzaWduIHdpdGggdGhpcw=="

// Event is a request that a Receiver has taken.
type Event struct {
	ID, Type string
	Data     gjson.Result
	Header   http.Header
}

// Receiver takes each event once, as the specification asks of it.
type Receiver struct {
	URL string
	// Down makes it answer 503, and Refused counts those answers.
	Down    atomic.Bool
	Refused atomic.Int64

	t      testing.TB
	mu     sync.Mutex
	events []Event
	bodies map[string]string // by ID
}

// Listen starts a Receiver for the length of a test.
func Listen(t testing.TB) *Receiver {
	r := &Receiver{t: t, bodies: map[string]string{}}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.URL = server.URL + "/hook"
	return r
}

func (r *Receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil { // the sender was killed
		return
	}
	verifier, _ := standardwebhooks.NewWebhook(Secret)
	assert.NoError(r.t, verifier.Verify(body, request.Header))
	r.mu.Lock()
	defer r.mu.Unlock()
	id := request.Header.Get(standardwebhooks.HeaderWebhookID)
	if earlier, tried := r.bodies[id]; tried {
		assert.Equal(r.t, earlier, string(body), "an event is the same at each attempt")
	}
	r.bodies[id] = string(body)
	switch {
	case r.Down.Load():
		r.Refused.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	case !slices.ContainsFunc(r.events, func(e Event) bool { return e.ID == id }):
		r.events = append(r.events, Event{id, gjson.GetBytes(body, "type").Str, gjson.GetBytes(body, "data"), request.Header})
	}
}

// Events returns what has been taken, in order.
func (r *Receiver) Events() []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

// Await waits until the last event is of that type, and returns them all.
func (r *Receiver) Await(kind string) (events []Event) {
	r.t.Helper()
	require.Eventually(r.t, func() bool {
		events = r.Events()
		return len(events) > 0 && events[len(events)-1].Type == kind
	}, 90*time.Second, 10*time.Millisecond, "no %s arrived", kind)
	return events
}

// Rows returns the rows of events, as JSON.
func Rows(events []Event) (rows []string) {
	for _, event := range events {
		for _, row := range event.Data.Get("rows").Array() {
			rows = append(rows, row.Raw)
		}
	}
	return rows
}

// Types returns the types of events, with a run of one type given once.
func Types(events []Event) (types []string) {
	for _, event := range events {
		types = append(types, event.Type)
	}
	return slices.Compact(types)
}
