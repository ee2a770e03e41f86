package crawl_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
)

// crashAfterOneRow runs a job up to its second row, and leaves its log ready for a resume.
func crashAfterOneRow(t *testing.T, r *rig, spec crawl.Spec) *memoryLog {
	r.env.Window, r.env.NoLookAhead = 1, true
	log := &memoryLog{before: func(c crawl.Checkpoint) error {
		if c.Head.Rows > 1 {
			return errCrash
		}
		return nil
	}}
	_, err := r.try(t.Context(), spec, log)
	require.ErrorIs(t, err, errCrash)
	require.Len(t, log.rows, 1)
	log.before = nil
	return log
}

// rewrite changes the preambles in a log. The lengths must be equal, since the log records them.
func rewrite(t *testing.T, log *memoryLog, from, to string) {
	require.Len(t, to, len(from))
	require.Contains(t, string(bytes.Join(log.segments, nil)), from)
	for i, segment := range log.segments {
		log.segments[i] = bytes.ReplaceAll(segment, []byte(from), []byte(to))
	}
}

func TestAResumeSendsNoCookieToAnotherSite(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":     reply(http.StatusOK, links("/echo"), "Content-Type", "text/html", "Set-Cookie", "own=1; Domain=a.localhost", "Set-Cookie", "foreign=1; Domain=b.localhost"),
		"/echo": echoHeader("Cookie"),
	})
	a, b := s.named("www.a.localhost"), s.named("b.localhost")
	batch := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{a, b + "/echo", a + "/echo"}}
	asReleased := func(log *memoryLog) { rewrite(t, log, `"cookies_checked"`, `"not_in_that_log"`) }

	t.Run("the cookie is not saved", func(t *testing.T) {
		r := newRig(t)
		rows := r.resume(batch, crashAfterOneRow(t, r, batch)).rows
		assert.Equal(t, []string{"", "own=1"}, []string{rows[1].Text, rows[2].Text})
	})
	t.Run("an older release saved it", func(t *testing.T) {
		r := newRig(t)
		log := crashAfterOneRow(t, r, batch)
		asReleased(log)
		rewrite(t, log, `".a.localhost"`, `".b.localhost"`)
		assert.Empty(t, r.resume(batch, log).rows[1].Text)
	})
	t.Run("an older release saved the site's own", func(t *testing.T) {
		r := newRig(t)
		log := crashAfterOneRow(t, r, crawlOf(a))
		asReleased(log)
		assert.Equal(t, "own=1", r.resume(crawlOf(a), log).row(t, "/echo").Text)
	})
}
