package session

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestACursorLastsFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, site := new(Session), &Map{Links: make([]crawl.Link, 3)}
		s.KeepMap(site)
		time.Sleep(5*time.Minute - time.Second)
		_, offset, found := s.ContinueMap(site.Cursor(2))
		require.True(t, found)
		require.Equal(t, 2, offset)

		time.Sleep(2 * time.Second)
		_, _, found = s.ContinueMap(site.Cursor(2))
		require.False(t, found)
	})
}

func TestTheRESTCapsHoldWhateverMaxAgentsIs(t *testing.T) {
	const maxAgents = 50
	m, start := &Manager{sessions: map[string]*Session{}}, time.Now()
	admit := func(transport Transport, after time.Duration) error {
		err := m.admit(transport, maxAgents, start.Add(after))
		if err == nil {
			m.sessions[string(rune(len(m.sessions)))] = &Session{Transport: transport}
		}
		return err
	}
	for range 20 {
		require.NoError(t, admit(REST, 0))
	}
	var full *CapError
	require.ErrorAs(t, admit(REST, 45*time.Second), &full)
	require.Equal(t, 15*time.Second, full.RetryAfter)

	for range 12 {
		require.NoError(t, admit(REST, time.Minute))
	}
	require.ErrorContains(t, admit(REST, time.Hour), "32 REST sessions")

	for range 18 {
		require.NoError(t, admit(MCP, time.Hour))
	}
	require.ErrorContains(t, admit(Local, time.Hour), "max_agents")
}
