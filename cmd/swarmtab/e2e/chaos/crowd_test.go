package chaos

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

const (
	crowdSize = 50
	// restAgents stays below the cap on REST sessions started in a minute.
	restAgents   = 10
	pendingCalls = 8
)

// crowd is a full server's agents, and the sites that they all use.
type crowd struct {
	t             *testing.T
	server        *rig.Server
	plain, script *shop
	// full is held for writing to find every seat taken, and for reading to change seats.
	full sync.RWMutex
}

// member is one of them.
type member struct {
	*crowd
	*rig.Agent
	number int
	dice   dice
}

// chores are what each member does in turn, in an order of its own. In the short run it does
// three, and only a tenth of the members do one of the last, which need a browser.
var chores = []func(*member){
	(*member).crawlPrivately, (*member).crawlInASpace, (*member).abandonACrawl, (*member).read, (*member).passTheCaps,
	(*member).browse, (*member).render,
}

const browserChores = 2

// It is not parallel: it needs the machine.
func TestFiftyAgentsAllGetOnAndLeaveNothingBehind(t *testing.T) {
	home, databaseURL := rig.NewSharedHome(t)
	c := &crowd{t: t, server: home.Serve("--allow-local")}
	c.server.Configure(args{"max_agents": crowdSize, "page_seconds": 80})
	c.plain = openShop(t, c.server, 20, sitetest.JSONLD, nil)
	c.script = openShop(t, c.server, 3, sitetest.Script, nil)
	first := c.join(0)
	for _, chore := range chores { // what is made once, on first use, is no leak
		chore(first)
	}
	first.Close()
	db := openDatabase(t, databaseURL)
	before := c.settle(db, func(usage) bool { return true })

	members := make([]*member, crowdSize)
	for i := range members {
		members[i] = c.join(i)
	}
	done, longest := make([]int, crowdSize), make([]time.Duration, crowdSize)
	end := time.Now().Add(byLength(0, 10*time.Minute))
	var working sync.WaitGroup
	for i, m := range members {
		order := m.dice.Perm(len(chores))
		if !*long {
			order = m.dice.Perm(len(chores) - browserChores)[:3]
			if i%10 == 0 {
				order[2] = len(chores) - 1 - i/10%browserChores
			}
		}
		working.Go(func() {
			for ; !t.Failed() && (done[i] < len(order) || time.Now().Before(end)); done[i]++ {
				m.dice.dawdle(time.Second)
				began := time.Now()
				chores[order[done[i]%len(order)]](m)
				longest[i] = max(longest[i], time.Since(began))
			}
		})
	}
	working.Wait()
	peak := c.measure(db)
	for _, m := range members {
		m.Close()
	}
	require.False(t, t.Failed())
	slices.Sort(done)
	t.Logf("chores an agent: least %d, median %d, most %d; the longest took %s", done[0], done[crowdSize/2], done[crowdSize-1], slices.Max(longest))
	require.GreaterOrEqual(t, done[0], done[crowdSize/2]/2, "an agent starved")

	t.Logf("before: %+v\nat the end of the work: %+v", before, peak)
	t.Logf("after: %+v", c.settle(db, func(now usage) bool { return now.backTo(before) }))
}

func (c *crowd) join(number int) *member {
	m := &member{crowd: c, number: number, dice: newDice(c.t, number)}
	m.connect()
	return m
}

func (m *member) connect() {
	switch {
	case m.number < restAgents:
		m.Agent = m.server.Agent()
	case m.number%2 == 0:
		m.Agent = m.server.MCPAgent(rig.OldRevision)
	default:
		m.Agent = m.server.MCPAgent(rig.NewRevision)
	}
	m.Site("jobs", nil)
}

func (m *member) crawl(shop *shop) {
	job := shop.start(m.Agent, nil)
	job.finish(m.Agent)
	m.Site("rows", args{"job": job.id, "sort": []string{"-price"}, "format": "csv"})
	m.Site("release", job.arg())
}

func (m *member) crawlPrivately() { m.crawl(m.plain) }

func (m *member) render() { m.crawl(m.script) }

func (m *member) crawlInASpace() {
	m.UseSpace(fmt.Sprint("space ", m.number))
	m.crawl(m.plain)
	m.Call("space", args{"action": "leave"})
}

// abandonACrawl leaves in the middle of a job, with whatever tabs are open.
func (m *member) abandonACrawl() {
	job := m.plain.start(m.Agent, nil)
	if m.number < restAgents {
		m.Site("cancel", job.arg())
		m.Site("release", job.arg())
		return
	}
	m.full.RLock()
	defer m.full.RUnlock()
	m.Close()
	m.connect()
}

func (m *member) read() {
	product := m.plain.Product(m.dice.IntN(m.plain.Products()))
	require.Contains(m.t, m.Site("scrape", args{"url": m.plain.url + product.Path}).Text(), product.SKU)
	require.Contains(m.t, m.Call("fetch", args{"url": m.plain.url + product.Path}).Text(), product.SKU)
	require.EqualValues(m.t, m.plain.Pages, m.Site("map", args{"url": m.plain.url}).Data("total").Int())
}

func (m *member) browse() {
	product := m.plain.Product(m.dice.IntN(m.plain.Products()))
	m.Call("open", args{"url": m.plain.url + "/catalog/0"})
	m.Call("click", args{"ref": `a[href="` + product.Path + `"]`})
	require.Contains(m.t, m.Call("read", args{"format": "text"}).Text(), product.SKU)
	m.Call("screenshot", args{"scale": 0.2})
}

// passTheCaps asks for one session too many, and makes one call too many.
func (m *member) passTheCaps() {
	requireCapped := func(response rig.Response) {
		require.Equal(m.t, http.StatusTooManyRequests, response.Status, response.Body)
		require.NotEmpty(m.t, response.Header.Get("Retry-After"))
	}
	if m.server.Metrics()["swarmtab_sessions"] > 1 {
		m.full.Lock()
		extra := inSession(m.server, "", http.MethodPost, "/v1/site", args{"action": "jobs"})
		m.full.Unlock()
		requireCapped(extra)
	}

	answer := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-answer }))
	defer site.Close()
	replies := make(chan rig.Response, pendingCalls+1)
	for range cap(replies) {
		go func() {
			var reply rig.Response
			defer func() { replies <- reply }() // also if the request fails the test
			reply = inSession(m.server, m.Session, http.MethodPost, "/v1/fetch", args{"url": site.URL})
		}()
	}
	refusal := <-replies
	close(answer)
	requireCapped(refusal)
	for range pendingCalls {
		require.Equal(m.t, http.StatusOK, (<-replies).Status)
	}
}
