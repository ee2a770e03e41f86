package chaos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// shop is a site, one way to crawl it, and the rows that this gives when nothing goes wrong.
type shop struct {
	sitetest.Shop
	sitetest.Barrier
	t     *testing.T
	url   string
	crawl args
	want  []string

	// latency is how long each reply takes.
	latency atomic.Int64
	// waiting counts the requests that have no reply yet.
	waiting atomic.Int64
	// intercept, if set, sees each request first, and reports whether it answered.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

// openShop crawls the shop once, undisturbed, with the sample schema unless options name a format.
func openShop(t *testing.T, server *rig.Server, pages int, style sitetest.Style, options args) *shop {
	t.Helper()
	s := &shop{Shop: sitetest.Shop{Pages: pages, Style: style}, t: t}
	s.url = rig.Site(t, s)
	t.Cleanup(s.Lift)
	s.crawl = args{"url": s.url, "limit": pages}
	if options["format"] == nil {
		s.crawl["schema"] = json.RawMessage(sitetest.Schema)
	}
	maps.Copy(s.crawl, options)

	agent := server.Agent()
	defer agent.Close()
	job := s.start(agent, args{"concurrency": 16})
	require.Equal(t, "done exhausted", stateOf(agent.Wait(job.id)))
	s.want = agent.Rows(job.id, 0)
	require.Len(t, s.want, pages)
	for _, row := range s.want {
		if product, isProduct := s.ProductAt(gjson.Get(row, "url").Str); isProduct {
			require.Contains(t, row, product.SKU)
		}
	}
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if intercept := s.intercept.Load(); intercept != nil && (*intercept)(w, r) {
		return
	}
	s.waiting.Add(1)
	time.Sleep(time.Duration(s.latency.Load()))
	passed := s.Pass(w, r)
	s.waiting.Add(-1)
	if passed {
		s.Shop.ServeHTTP(w, r)
	}
}

func (s *shop) slowTo(latency time.Duration) *shop {
	s.latency.Store(int64(latency))
	return s
}

func (s *shop) failWith(status int) {
	s.intercept.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(status)
		return true
	}))
}

func (s *shop) start(agent *rig.Agent, options args) *job {
	s.t.Helper()
	crawl := maps.Clone(s.crawl)
	maps.Copy(crawl, options)
	return &job{shop: s, id: agent.Site("crawl", crawl).Data("job").Str}
}

// job follows a crawl as an agent would, and checks all that it is shown.
type job struct {
	*shop
	id string
	// read counts the rows that were checked, and acknowledged the most that a status has counted.
	read, acknowledged int
}

func (j *job) arg() args { return args{"job": j.id} }

// look checks the rows that are new, and returns the job's status.
func (j *job) look(agent *rig.Agent) rig.Reply {
	j.t.Helper()
	for {
		status := agent.Site("status", args{"job": j.id, "offset": j.read, "limit": 1000})
		count := int(status.Data("row_count").Int())
		require.GreaterOrEqual(j.t, count, j.acknowledged, "rows that were acknowledged are gone")
		require.LessOrEqual(j.t, count, len(j.want), "there are more rows than pages")
		j.acknowledged = count
		for _, row := range status.Data("rows").Array() {
			require.Equal(j.t, asShownTo(agent, j.want[j.read]), row.Raw)
			j.read++
		}
		if j.read == count {
			return status
		}
	}
}

// asShownTo allows for the MCP client, which encodes a reply again with <, > and & escaped.
func asShownTo(agent *rig.Agent, row string) string {
	if agent.MCP == nil {
		return row
	}
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, []byte(row))
	return escaped.String()
}

// reach waits until the job, which must not stop, has that many rows.
func (j *job) reach(agent *rig.Agent, rows int) {
	j.t.Helper()
	eventually(j.t, fmt.Sprint("the job has ", rows, " rows"), func() bool {
		status := j.look(agent)
		if j.read < rows {
			require.Contains(j.t, []string{"queued", "running"}, stateOf(status), status.Data("note").Str)
		}
		return j.read >= rows
	})
}

// reachProduct moves the barrier, and waits until the job stands at it.
func (j *job) reachProduct(agent *rig.Agent, product int) {
	j.t.Helper()
	j.HoldFrom(product)
	j.reach(agent, 1+j.Listings()+product)
}

// finish waits for the end, and then checks every retained row again, and the artifact.
func (j *job) finish(agent *rig.Agent) {
	j.t.Helper()
	j.Lift()
	status := agent.Wait(j.id)
	require.Equal(j.t, "done exhausted", stateOf(status), status.Data("note").Str)
	j.read = int(status.Data("first_offset").Int())
	j.look(agent)
	require.Equal(j.t, len(j.want), j.read)
	require.JSONEq(j.t, fmt.Sprintf("[%d, 0, 0]", len(j.want)), status.Data("[visited,pending,failed]").Raw)
	if status.Data("space").Str != "" {
		file, err := os.ReadFile(status.Data("artifact.path").Str)
		require.NoError(j.t, err, status.Text())
		lines := strings.Split(string(file), "\n")
		require.Equal(j.t, j.want[status.Data("artifact.first_offset").Int():], lines[:len(lines)-1])
	}
}
