package webhook

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/egress"
)

func TestAHookIsCheckedAndGetsItsDefaults(t *testing.T) {
	const url, key = "https://example.com/hook", "c2VjcmV0IGtleSBvZiB0aGlzIHRlc3Q="
	for name, test := range map[string]struct {
		check  func(*Hook) (*Hook, error)
		hook   Hook
		events []string
		says   string
	}{
		"a job's default":       {check: ForJob, hook: Hook{URL: url, Events: []string{}}, events: []string{JobPaused, JobEnded}},
		"a monitor's default":   {check: ForMonitor, hook: Hook{URL: url, Secret: "whsec_" + key}, events: []string{MonitorChanged}},
		"a list for both":       {check: ForJob, hook: Hook{URL: url, Events: []string{MonitorChanged, JobRows, JobRows}}, events: []string{JobRows}},
		"nothing that happens":  {check: ForMonitor, hook: Hook{URL: url, Events: []string{JobEnded}}, says: "choose from monitor.changed"},
		"an unknown event":      {check: ForJob, hook: Hook{URL: url, Events: []string{JobStarted}}, says: `"job.started" is not one of`},
		"no URL":                {check: ForJob, says: "webhook.url"},
		"another scheme":        {check: ForJob, hook: Hook{URL: "ftp://example.com/"}, says: "http://"},
		"a secret's prefix":     {check: ForJob, hook: Hook{URL: url, Secret: key}, says: "webhook.secret"},
		"a secret in no base64": {check: ForJob, hook: Hook{URL: url, Secret: "whsec_" + key + "!"}, says: "webhook.secret"},
		"an empty key":          {check: ForJob, hook: Hook{URL: url, Secret: "whsec_"}, says: "webhook.secret"},
	} {
		t.Run(name, func(t *testing.T) {
			hook, err := test.check(&test.hook)
			if test.says != "" {
				require.ErrorContains(t, err, test.says)
				require.NotContains(t, err.Error(), key)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.events, hook.Events)
		})
	}
}

func TestBatchesAreBoundedAndLoseNothing(t *testing.T) {
	small, large := []byte("1"), make([]byte, batchBytes/2+1)
	items := slices.Concat(slices.Repeat([][]byte{small}, 130), [][]byte{large, large, make([]byte, 2*batchBytes), small})
	var got [][2]int
	for first, batch := range Batches(items) {
		got = append(got, [2]int{first, len(batch)})
	}
	require.Equal(t, [][2]int{{0, 100}, {100, 31}, {131, 1}, {132, 1}, {133, 1}}, got)
}

func TestRetriesAreQuickForFiveMinutesAndEndAfterADay(t *testing.T) {
	start := time.Now()
	p := Pending{Event: Event{At: start}, Progress: Progress{FailingSince: start}, NewestAt: start}
	now, attempts := start, 0
	for ; !p.hopeless(now); now = now.Add(p.wait(now)) {
		if attempts++; now.Sub(start) < 5*time.Minute {
			require.LessOrEqual(t, p.wait(now), 10*time.Second)
		}
	}
	assert.InDelta(t, 24.5, now.Sub(start).Hours(), 0.5)
	assert.Less(t, attempts, 150)

	p.NewestAt = now
	assert.Equal(t, quickWait, p.wait(now), "a new event is tried as quickly as the first was")
	p.FailingSince = now
	assert.False(t, p.hopeless(now), "the time in which no process ran does not count")
	p.FailingSince, p.Event.At = start, now
	assert.False(t, p.hopeless(now), "each event has its own day")
}

func TestAnEventIsGivenUpAloudAfterADay(t *testing.T) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	route, err := egress.NewGuard().Route(func() egress.Grants { return egress.Grants{Loopback: true} }, "")
	require.NoError(t, err)
	defer route.Close()
	courier := Courier{Log: slog.New(slog.DiscardHandler), Complete: func(_ context.Context, _ string, event Event) Event { return event }}
	p := Pending{Target: Target{Hook: Hook{URL: receiver.URL}}, Event: NewEvent(JobPaused, struct{}{})}
	p.Event.At = p.Event.At.Add(-patience)
	p.FailingSince = p.Event.At
	progress, retryAt := courier.attempt(t.Context(), route, "j", p, time.Now())
	assert.Zero(t, retryAt)
	assert.Equal(t, Progress{Dropped: 1, FailingSince: p.FailingSince, LastError: "a job.paused event was dropped after a day of failures, the last being that the receiver answered 404"}, progress)
}

func TestRowsThatFindNoRoomInMemoryAreCountedAndTheEndingStillFits(t *testing.T) {
	m := NewMemory(MemoryBounds{Agent: 8000, All: 12_000})
	rows := Event{Type: JobRows, Rows: []json.RawMessage{make([]byte, 1000)}}
	for _, test := range []struct {
		agent            string
		waiting, dropped int
	}{{"ada", 8, 3}, {"bob", 4, 7}} {
		m.Create(test.agent, test.agent, Target{})
		m.Add(test.agent, append(slices.Repeat([]Event{rows}, 10), NewEvent(JobEnded, struct{}{})))
		tally, err := m.Tally(t.Context(), test.agent)
		require.NoError(t, err)
		assert.Equal(t, []int{test.waiting, test.dropped}, []int{tally.Waiting, tally.Dropped})
		assert.Contains(t, tally.LastError, "dropped")
	}
}
