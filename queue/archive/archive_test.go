package archive

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/kept/kepttest"
)

const pageBytes = 10_000

func batchOf(url string, seed byte) kept.Batch {
	packer := kept.NewPacker()
	defer packer.Stop()
	page := &kept.Page{URL: url, FinalURL: url, At: time.Now(), Replies: []kept.Reply{{Body: kepttest.Noise(seed, pageBytes)}}}
	return packer.Take([]*kept.Record{packer.Pack(page, nil)})
}

// fill keeps that many pages for a new job.
func fill(m *Memory, agent, job string, pages int) Shelf {
	shelf := Shelf{agent, job, job}
	m.Create(shelf)
	for i := range pages {
		m.Put(shelf, batchOf(fmt.Sprint(job, i), byte(i)))
	}
	return shelf
}

func TestAnAgentsOldestEndedJobMakesRoom(t *testing.T) {
	m := NewMemory(MemoryBounds{Agent: 5.5 * pageBytes, All: 7.8 * pageBytes})
	oldest, older := fill(m, "ada", "oldest", 2), fill(m, "ada", "older", 2)
	m.End(oldest)
	m.End(older)
	running := fill(m, "ada", "running", 2)
	assert.Equal(t, []Tally{{Gap: Evicted}, {Pages: 2}, {Pages: 2}}, []Tally{m.Tally(oldest), m.Tally(older), m.Tally(running)})

	assert.Equal(t, Tally{Pages: 3, Gap: Full}, m.Tally(fill(m, "bob", "other", 5)), "all agents share a bound")
	assert.Equal(t, Tally{Pages: 2}, m.Tally(older), "one agent cannot push out another's pages")
	assert.Equal(t, Tally{Pages: 2, Gap: Full}, m.Tally(fill(m, "ada", "late", 5)))
	assert.Equal(t, Tally{Pages: 2}, m.Tally(running))

	for _, job := range []string{"oldest", "older", "running", "other", "late"} {
		m.Delete(job)
	}
	assert.Zero(t, m.all)
	assert.Zero(t, len(m.shelves)+len(m.holders)+len(m.volumes)+len(m.agents)+len(m.ended))
}

func TestScrapesHaveRoomOfTheirOwn(t *testing.T) {
	m := NewMemory(DefaultMemoryBounds)
	has := func(owner, url string) bool {
		page, err := kept.NewReader(m.Recent(owner, time.Time{}, []string{url})).Find(t.Context(), url)
		require.NoError(t, err)
		return page != nil
	}
	for _, i := range append([]int{1, 1}, rangeTo(201)...) {
		m.PutScrape("ada", fmt.Sprint(i), []kept.Batch{batchOf(fmt.Sprint(i), 1)})
	}
	assert.Equal(t, []bool{false, true, true, false}, []bool{has("ada", "0"), has("ada", "1"), has("ada", "200"), has("bob", "200")})
	assert.Zero(t, m.all)
	m.ForgetScrapes("ada")
	assert.False(t, has("ada", "200"))
	assert.Zero(t, m.scrapeBytes)
}

func rangeTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}
