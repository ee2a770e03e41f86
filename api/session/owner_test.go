package session

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/render/browse"
)

func TestAnAnswerWaitsForAnIdleAgentAndNotForOneThatHasMovedOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Session{Permits: policy.New(nil, nil).Enroll("agent", policy.Given{}), Browser: browse.New(browse.Config{})}
		answered := func() bool {
			question, err := s.AskOwner(t.Context(), "its browser", "Please log in.")
			require.NoError(t, err)
			return question.Answered
		}
		require.False(t, answered())
		s.HandBack(t.Context(), policy.Decision{Approve: true})
		s.NoteCall("site", "ok")
		time.Sleep(time.Hour)
		require.True(t, answered())
		s.NoteCall("site", "ok")
		require.False(t, answered())
	})
}
