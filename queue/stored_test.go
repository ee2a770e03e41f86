package queue

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/space"
)

// The files in testdata/stored are databases as earlier releases wrote them.
// Every release must open and resume them all, so they are never rewritten. To
// add one: go test ./queue -run TestStoreDataSet -store NAME
var storeAs = flag.String("store", "", "write testdata/stored/NAME.json")

const (
	// storedHome has no port that could differ between runs: it is reached only
	// through the space's proxy, which is the test's own server.
	storedHome  = "http://stored.localhost/"
	storedPages = 8
)

// dataSet is a database, and the rows that its one job had shown.
type dataSet struct {
	Tables map[string]json.RawMessage `json:"tables"`
	Rows   []string                   `json:"rows"`
}

// storedTables is in an order that foreign keys allow.
var storedTables = []string{"settings", "spaces", "jobs", "segments", "monitors", "monitor_changes"}

// storedSite is for members only. Its pages from stallAt on do not answer.
type storedSite struct{ stallAt, price atomic.Int64 }

func (s *storedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var page int64
	_, _ = fmt.Sscanf(r.URL.Path, "/%d", &page)
	switch {
	case r.Header.Get("Cookie") != "sid=member" || page == 0 && r.URL.Path != "/":
		http.NotFound(w, r)
	case page >= s.stallAt.Load():
		<-r.Context().Done()
	default:
		fmt.Fprintf(w, `<!doctype html><h1>Page %d</h1><p>Ours for <b class="cost">%d</b></p>`, page, s.price.Load()+page)
		for next := range storedPages - 1 {
			fmt.Fprintf(w, `<a href="/%d">more</a>`, next+1)
		}
	}
}

func (p *process) visitStoredSite(stallAt, price int64) (*storedSite, Agent) {
	site, a := &storedSite{}, p.agent("ada", "work")
	site.stallAt.Store(stallAt)
	site.price.Store(price)
	require.NoError(p.t, p.config.Spaces.Configure(p.t.Context(), "work", space.Config{Proxy: serveSite(p.t, site)}))
	return site, a
}

func TestStoreDataSet(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve()
	p.set(`{"max_agents": 7, "search": {"provider": "brave", "key": "not a real key"}}`)
	site, a := p.visitStoredSite(5, 10)
	require.NoError(t, p.config.Spaces.SaveLogin(t.Context(), "work", identity.Login{
		Cookies: []identity.Cookie{{Name: "sid", Value: "member", Domain: "stored.localhost", Path: "/"}},
	}))

	watched := crawl.Spec{URLs: []string{storedHome}}
	watched.Page.Fields = json.RawMessage(`{"price": "b"}`)
	status, err := p.Monitor(t.Context(), a, watched, 3600)
	require.NoError(t, err)
	w := &watch{in: in, id: status.Monitor}
	w.next(p, a)
	site.price.Store(20)
	w.next(p, a)

	spec := crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{storedHome}}
	spec.Page.Schema = json.RawMessage(`{"type": "object", "properties": {"title": {"type": "string"}}}`)
	job := p.submit(a, spec)
	p.awaitRows(a, job, 5)
	p.must(p.Release(t.Context(), a, job, 2))
	set := dataSet{Tables: map[string]json.RawMessage{}, Rows: p.rows(a, job)}
	p.kill(in)
	for _, table := range storedTables {
		set.Tables[table] = queuetest.Value[[]byte](t, in.db, `SELECT json_agg(t) FROM `+table+` t`)
	}
	encoded, err := json.MarshalIndent(set, "", " ")
	require.NoError(t, err)
	resumeDataSet(t, encoded)
	if *storeAs != "" {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", "stored", *storeAs+".json"), append(encoded, '\n'), 0o644))
	}
}

func TestEveryStoredDataSetOpensAndResumes(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/stored/*.json")
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			encoded, err := os.ReadFile(file)
			require.NoError(t, err)
			resumeDataSet(t, encoded)
		})
	}
}

func resumeDataSet(t *testing.T, encoded []byte) {
	var set dataSet
	require.NoError(t, json.Unmarshal(encoded, &set))
	in := install(t)
	for _, table := range storedTables {
		// Only the columns that it had, so that later ones take their defaults.
		columns := queuetest.Value[string](t, in.db, `SELECT string_agg(name, ', ') FROM json_object_keys($1::json->0) name`, set.Tables[table])
		queuetest.Exec(t, in.db, fmt.Sprintf(`INSERT INTO %s (%s) SELECT %[2]s FROM json_populate_recordset(NULL::%[1]s, $1)`, table, columns), set.Tables[table])
	}
	queuetest.Exec(t, in.db, `UPDATE monitors SET due_at = now() + interval '1 hour'`) // not before the proxy is this run's
	p := in.serve()
	assert.Equal(t, 7, p.config.Settings.Get().MaxAgents)
	_, a := p.visitStoredSite(storedPages, 20)

	job := queuetest.Value[string](t, in.db, `SELECT id FROM jobs`)
	assert.Equal(t, "paused restart", stateOf(p.look(a, job)))
	p.must(p.Resume(t.Context(), a, job))
	p.await(a, job, ledger.Done, "exhausted")
	rows := p.rows(a, job)
	require.Len(t, rows, storedPages-2)
	assert.Equal(t, set.Rows, rows[:len(set.Rows)])
	for i, row := range rows {
		assert.Contains(t, strings.ReplaceAll(row, `\`, ""), fmt.Sprintf(`"data":{"title":"Page %d"}`, 2+i), "the login and the schema still hold")
	}

	m, err := p.monitors.Get(t.Context(), queuetest.Value[string](t, in.db, `SELECT id FROM monitors`))
	require.NoError(t, err)
	page, err := p.Changes(t.Context(), a, m.ID, 0, 0)
	require.NoError(t, err)
	require.Len(t, page.Changes, 1)
	assert.JSONEq(t, `"20"`, string(page.Changes[0].Fields["price"].New))
	p.visitStoredSite(storedPages, 30)
	outcome, err := p.check(t.Context(), m)
	require.NoError(t, err)
	require.Len(t, outcome.Changes, 1)
	assert.JSONEq(t, `"20"`, string(outcome.Changes[0].Fields["price"].Old))
}
