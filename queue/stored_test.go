package queue

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/queue/webhook/webhooktest"
)

// The files in testdata/stored are databases as earlier releases wrote them.
// Every release must open and resume them all, so they are never rewritten. To
// add a release's: go test ./queue ./schema -run TestStore -store NAME
var storeAs = flag.String("store", "", "write the data sets of release NAME under testdata/stored")

const (
	// storedHome has no port that could differ between runs: it is reached only
	// through the space's proxy, which is the test's own server.
	storedHome  = "http://stored.localhost/"
	storedPages = 8
	// storedRows is how far the two crawls had got.
	storedRows = 5

	storedSettings = `{
		"max_agents": 7, "grace_seconds": 601, "max_life_seconds": 9000, "page_seconds": 300, "approval_seconds": 46,
		"max_crawl_pages": 900, "max_crawl_depth": 9, "job_retention_mib": 17, "agent_retention_mib": 51, "max_body_mib": 33,
		"gates": {"har": "deny", "script": "allow"}, "local_origins": ["http://localhost:3000"], "standing_grants": {"saved_login": ["work"]},
		"search": {"provider": "brave", "key": "not a real key", "base_url": "https://search.example"},
		"replay": true, "headed": true, "user_agent": "Stored/1"}`
)

// dataSet is the database of a server that was killed, and what that server had shown.
type dataSet struct {
	database
	// Taught and Detached are unfinished crawls, and Batch has ended.
	Taught   string `json:"taught"`
	Detached string `json:"detached"`
	Batch    string `json:"batch"`
	Monitor  string `json:"monitor"`

	Shown json.RawMessage `json:"shown"`
}

// database is the rows of our own tables. River's are left out, since a lost ticket is made again.
type database struct {
	Format int64                      `json:"format"`
	Tables map[string]json.RawMessage `json:"tables"`
}

func (in *installation) dump() database {
	db := database{queuetest.Value[int64](in.t, in.db, `SELECT max(version_id) FROM swarmtab_format`), map[string]json.RawMessage{}}
	for _, table := range storedTables {
		db.Tables[table] = queuetest.Value[[]byte](in.t, in.db, `SELECT coalesce(json_agg(t), '[]') FROM `+table+` t`)
	}
	return db
}

// store proves that a data set opens, and writes it to the folder if -store asks for that.
func store(t *testing.T, folder string, set any, open func(*testing.T, []byte)) {
	encoded, err := json.MarshalIndent(set, "", " ")
	require.NoError(t, err)
	open(t, encoded)
	if *storeAs != "" {
		require.NoError(t, os.WriteFile(filepath.Join(folder, *storeAs+".json"), append(encoded, '\n'), 0o644))
	}
}

// openEach opens every data set in the folder.
func openEach(t *testing.T, folder string, open func(*testing.T, []byte)) {
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			encoded, err := os.ReadFile(file)
			require.NoError(t, err)
			open(t, encoded)
		})
	}
}

// storedTables is in an order that foreign keys allow.
var storedTables = []string{"settings", "spaces", "jobs", "segments", "artifacts", "processes", "monitors", "monitor_changes", "shelves", "kept_segments", "kept_pieces", "kept_totals", "webhooks", "webhook_events"}

// storedSite wants the space's login and header, and past its home page the cookie that it sets there.
type storedSite struct {
	price, notModified atomic.Int64
	// first is true while the data set is made: the example page is up, and later pages do not answer.
	first bool
}

func (s *storedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var page int64
	_, _ = fmt.Sscanf(r.URL.Path, "/%d", &page)
	login, _ := r.Cookie("sid")
	visit, _ := r.Cookie("visit")
	tag := fmt.Sprintf(`"%d"`, s.price.Load())
	switch example := r.URL.Path == "/example" && s.first; {
	case login == nil || r.Header.Get("X-Member") != "yes" || page > 0 && visit == nil || page == 0 && r.URL.Path != "/" && !example:
		http.NotFound(w, r)
	case page >= storedRows && s.first:
		<-r.Context().Done()
	case r.Header.Get("If-None-Match") == tag:
		s.notModified.Add(1)
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("ETag", tag)
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "1"})
		fmt.Fprintf(w, `<!doctype html><h1>Page %d</h1><div><i class="q1">Blue</i><i class="q2">ZX-10%[1]d</i></div><p>Ours for <b>%d</b></p>`, page, s.price.Load()+page)
		for next := range storedPages - 1 {
			fmt.Fprintf(w, `<a href="/%d">more</a>`, next+1)
		}
	}
}

func TestStoreDataSet(t *testing.T) {
	t.Parallel()
	in, site := install(t), &storedSite{first: true}
	p := in.serve()
	p.set(storedSettings)
	a := p.agent("ada", "work")
	extension := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(extension, "manifest.json"), []byte("{}"), 0o600))
	require.NoError(t, p.process.config.Spaces.Configure(t.Context(), "work", space.Config{
		Proxy: serveSite(t, site), Headers: []identity.Header{{Name: "X-Member", Value: "yes", Hosts: []string{"stored.localhost"}}},
		Extensions: []string{extension},
	}))
	require.NoError(t, p.process.config.Spaces.SaveLogin(t.Context(), "work", identity.Login{
		Cookies: []identity.Cookie{{Name: "sid", Value: "member", Domain: "stored.localhost", Path: "/", HTTPOnly: true, SameSite: "Lax"}},
		Storage: map[string]identity.Storage{"http://stored.localhost": {Local: map[string]string{"theme": "dark"}, IndexedDB: json.RawMessage(`{"databases":[{"name":"cart","version":1,"stores":[]}],"rawLocal":[]}`)}},
	}))

	var set dataSet
	prices := crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{storedHome}}
	prices.Page.Fields = json.RawMessage(`{"price": "b"}`)
	site.price.Store(10)
	status, err := p.Monitors.Create(t.Context(), a, prices, 3600, nil)
	require.NoError(t, err)
	set.Monitor = status.Monitor
	w := &watch{in: in, id: set.Monitor}
	w.next(p, a)
	site.price.Store(20)
	w.next(p, a)

	// The batch has no grant for its receiver, so its events stay stored and nothing is ever sent.
	confined := a
	confined.Grants = egress.Grants{Origins: []string{"http://stored.localhost"}}
	set.Batch = p.submitWith(confined, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{storedHome, storedHome + "missing"}}, hookTo(webhooktest.Listen(t), everyJobEvent...))
	p.await(a, set.Batch, ledger.Done, "exhausted")
	p.awaitTally(a, set.Batch, hasFailed)
	prices.Exclude, prices.Limit = []string{"^/7"}, 50
	prices.Page.SiteEvidence = new(false) // or no row would come before the pages that do not answer
	set.Detached = p.must(p.Jobs.Submit(t.Context(), a, prices, Terms{Detach: true})).Job
	taught := crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{storedHome}}
	taught.Page.Schema = json.RawMessage(`{"type": "object", "properties": {"lot": {"type": "string"}}}`)
	taught.Page.Examples = []crawl.Example{{URL: storedHome + "example", Data: json.RawMessage(`{"lot": "ZX-100"}`)}}
	taught.Page.SiteEvidence = new(false)
	set.Taught = p.submit(a, taught)
	p.awaitRows(a, set.Detached, storedRows)
	p.awaitRows(a, set.Taught, storedRows)
	p.must(p.Jobs.Release(t.Context(), a, set.Taught, 2))

	set.Shown = p.show(a, set)
	p.kill(in)
	set.database = in.dump()
	store(t, "testdata/stored", set, resumeDataSet)
}

// show gathers what must read the same after any upgrade.
func (p *instance) show(a Agent, set dataSet) json.RawMessage {
	visitor, err := p.process.config.Spaces.Get(p.t.Context(), a.Space)
	require.NoError(p.t, err)
	visitor.Proxy, visitor.Extensions = "", nil // they were those of the run that stored them
	history, err := p.Monitors.Changes(p.t.Context(), a, set.Monitor, 0, 0)
	require.NoError(p.t, err)
	batch := p.look(a, set.Batch)
	batch.Artifact.Path = ""
	shown, err := json.Marshal(map[string]any{
		"settings": p.process.config.Settings.Get(), "space": visitor, "changes": history.Changes, "batch": batch,
		"learnt": p.look(a, set.Taught).Learnt,
		"rows":   [][]string{p.rows(a, set.Batch), p.rows(a, set.Taught), p.rows(a, set.Detached)[:storedRows]},
	})
	require.NoError(p.t, err)
	return shown
}

// requireStill allows an object to have gained fields, and nothing else to differ.
func requireStill(t *testing.T, path string, then, now gjson.Result) {
	switch {
	case then.IsObject():
		for name, value := range then.Map() {
			requireStill(t, path+"."+name, value, now.Map()[name])
		}
	case then.IsArray():
		require.Len(t, now.Array(), len(then.Array()), path)
		for i, item := range then.Array() {
			requireStill(t, fmt.Sprint(path, ".", i), item, now.Array()[i])
		}
	default:
		require.Equal(t, then.Value(), now.Value(), path)
	}
}

func TestEveryStoredDataSetOpensAndResumes(t *testing.T) {
	openEach(t, "testdata/stored", resumeDataSet)
}

// upgrade loads the tables in their own format, and migrates from there.
func (set database) upgrade(t *testing.T) *installation {
	db, err := pgxpool.New(t.Context(), pgtest.EmptyURL(t))
	require.NoError(t, err)
	t.Cleanup(db.Close)
	require.NoError(t, migrations.ApplyUpTo(t.Context(), db, set.Format))
	for _, table := range storedTables {
		if rows, stored := set.Tables[table]; stored {
			queuetest.Exec(t, db, fmt.Sprintf(`INSERT INTO %s SELECT * FROM json_populate_recordset(NULL::%[1]s, $1)`, table), rows)
		}
	}
	require.NoError(t, migrations.Apply(t.Context(), db))
	return &installation{t: t, db: db, artifacts: t.TempDir()}
}

func resumeDataSet(t *testing.T, encoded []byte) {
	var set dataSet
	require.NoError(t, json.Unmarshal(encoded, &set))
	in, site := set.upgrade(t), &storedSite{}
	site.price.Store(20)
	spaces := space.NewStore(in.db, queuetest.Key(t, 1))
	config, err := spaces.Config(t.Context(), "work")
	require.NoError(t, err)
	require.NotEmpty(t, config.Proxy)
	require.Len(t, config.Extensions, 1)
	config.Proxy, config.Extensions = serveSite(t, site), nil
	require.NoError(t, spaces.Configure(t.Context(), "work", config))
	queuetest.Exec(t, in.db, `UPDATE monitors SET due_at = now() + interval '1 hour'`) // its checks are run below

	p := in.serve()
	a := p.agent("ada", "work")
	requireStill(t, "shown", gjson.ParseBytes(set.Shown), gjson.ParseBytes(p.show(a, set)))
	values := func(job, field string) (found []string) {
		p.await(a, job, ledger.Done, "exhausted")
		for _, row := range p.rows(a, job) {
			found = append(found, gjson.Get(gjson.Get(row, "text").Str, "data."+field).Str)
		}
		return found
	}
	assert.Equal(t, []string{"20", "21", "22", "23", "24", "25", "26"}, values(set.Detached, "price"))
	assert.Equal(t, "paused restart", stateOf(p.look(a, set.Taught)))
	p.must(p.Jobs.Resume(t.Context(), a, set.Taught))
	assert.Equal(t, []string{"ZX-102", "ZX-103", "ZX-104", "ZX-105", "ZX-106", "ZX-107"}, values(set.Taught, "lot"))

	reread := p.finish(a, p.reextraction(a, set.Batch))
	assert.Equal(t, []int{2, 1, 2}, []int{reread.RowCount, reread.Failed, reread.Archived})
	for job, pages := range map[string]int{set.Batch: 1, set.Detached: 7} {
		assert.Equal(t, &crawl.Changes{Same: pages}, p.finish(a, p.refreshment(a, job)).Changes)
	}
	refreshed := p.finish(a, p.refreshment(a, set.Taught)) // the first release kept nothing of its released rows
	assert.Equal(t, 8, refreshed.Changes.Same+refreshed.Changes.Changed)
	assert.Equal(t, refreshed.Changes.Changed > 0, strings.Contains(refreshed.Note, "may only read differently"))
	site.notModified.Store(0)

	if stored := p.look(a, set.Batch).Webhook; stored != nil {
		queuetest.Exec(t, in.db, `UPDATE webhooks SET last_error = NULL, due_at = NULL`)
		assert.Equal(t, *stored, p.awaitTally(a, set.Batch, hasFailed), "its receiver and its first event were opened")
	}

	m, err := p.Monitors.store.Get(t.Context(), set.Monitor)
	require.NoError(t, err)
	outcome, err := p.Monitors.check(t.Context(), m)
	require.NoError(t, err)
	assert.Empty(t, outcome.Changes)
	assert.EqualValues(t, 1, site.notModified.Load(), "the page's validator was kept")
	m, err = p.Monitors.store.Commit(t.Context(), m, outcome)
	require.NoError(t, err)
	snapshot, err := p.Monitors.store.Snapshot(t.Context(), m)
	require.NoError(t, err)
	assert.Empty(t, snapshot.Visits, "its pages are in the archive now")
	assert.True(t, slices.ContainsFunc(p.usage().Holders, func(held archive.Holding) bool { return held.Holder == m.ID }))
	site.price.Store(30)
	outcome, err = p.Monitors.check(t.Context(), m)
	require.NoError(t, err)
	require.Len(t, outcome.Changes, 1)
	assert.JSONEq(t, `"20"`, string(outcome.Changes[0].Fields["price"].Old))
}
