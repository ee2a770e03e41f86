package frontier

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func linkTo(url string) *Link { return &Link{URL: url, Key: KeyOf(url)} }

func TestKeysNeverChange(t *testing.T) {
	assert.Equal(t, Key(0xef46db3751d8e999), KeyOf(""))
}

func TestReplayRebuildsTheSameFrontier(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 30).Draw(t, "limit")
		live, replayed := New(limit, 3), New(limit, 3)
		url := rapid.StringMatching(`http://h/[ab]/[0-9]{1,2}`)
		t.Repeat(map[string]func(*rapid.T){
			"offer": func(t *rapid.T) {
				link := linkTo(url.Draw(t, "url"))
				link.Skip = rapid.SampledFrom([]State{Unknown, Unknown, Unknown, Unknown, OutOfScope, Unsafe, UnsafeLink}).Draw(t, "skip")
				live.Offer(link, rapid.IntRange(0, 4).Draw(t, "depth"), url.Draw(t, "from"))
			},
			"commit": func(t *rapid.T) {
				if live.Refill(); len(live.Ahead()) > 0 {
					live.Commit(rapid.SampledFrom([]State{Visited, Unkept, Duplicate, Forbidden}).Draw(t, "state"))
				}
			},
			"checkpoint": func(t *rapid.T) {
				require.NoError(t, replayed.Replay(live.TakeSegment()))
				require.Equal(t, live, replayed)
				for reason, urls := range live.SkippedURLs() {
					require.LessOrEqual(t, len(urls), min(MaxListed, live.Skipped()[reason]), reason)
				}
			},
		})
	})
}

func TestALinkHeavySiteKeepsTheListBounded(t *testing.T) {
	f := New(100, 10)
	for i := range 2 * maxSkipped {
		f.Offer(linkTo(fmt.Sprint("http://h/p/", i)), 1, "http://h/")
	}
	assert.Len(t, f.queue, 2*100+spareEntries)
	assert.Len(t, f.states, len(f.queue)+maxSkipped)
	assert.Equal(t, 100, f.Pending())
}

func TestAPageTooDeepIsAdmittedWhenFoundHigherUp(t *testing.T) {
	f := New(100, 2)
	f.Offer(linkTo("http://h/a"), 3, "http://h/")
	assert.Equal(t, map[string]int{"depth": 1}, f.Skipped())
	f.Offer(linkTo("http://h/a"), 2, "http://h/")
	assert.Empty(t, f.Skipped())
	assert.Empty(t, f.SkippedURLs())
	assert.Len(t, f.Ahead(), 1)
}

func FuzzReplay(f *testing.F) {
	seed := New(10, 10)
	seed.Add(Entry{URL: "http://h/", Key: 1})
	seed.Commit(Visited)
	f.Add(AppendResult(AppendLesson(AppendPreamble(seed.TakeSegment(), []byte("{}")), []byte("{}")), Result{Status: 200, Hash: "ab", Reading: Alone}))
	f.Fuzz(func(t *testing.T, segment []byte) {
		if err := New(10, 10).Replay(segment); err != nil {
			require.ErrorIs(t, err, ErrCorrupt)
		}
	})
}
