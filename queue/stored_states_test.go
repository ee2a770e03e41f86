package queue

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema"
)

// stateSet has a job and a monitor in each state that dataSet lacks, a crawl with every option, and the artifacts' files.
type stateSet struct {
	database
	// Jobs and Monitors are IDs, by the state that each was left in.
	Jobs     map[string]string `json:"jobs"`
	Monitors map[string]string `json:"monitors"`
	// Artifacts are URIs, by the same names. That of "deleted" has outlived its job.
	Artifacts map[string]string `json:"artifacts"`
	Files     map[string]string `json:"files"`
	Shown     json.RawMessage   `json:"shown"`
}

// stateSite has pages that a monitor watches at the top, and pages for jobs under /shop/.
type stateSite struct {
	livingSite
	// first is true while the data set is made, when /shop/held does not answer.
	first bool
}

func (s *stateSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch name, inShop := strings.CutPrefix(r.URL.Path, "/shop/"); {
	case !inShop:
		s.livingSite.ServeHTTP(w, r)
	case name == "held" && s.first:
		<-r.Context().Done()
	case name == "heavy":
		fmt.Fprint(w, strings.Repeat("x", 2*mib))
	default:
		// Of the links past "held", each but "last" is ruled out by a different option.
		fmt.Fprintf(w, `<!doctype html><nav>Menu</nav><div id=part><nav>In %s</nav><p class=ad>Ad</p><ul><li><b>1</b><li><b>2</b></ul><p>%s</p></div>`, name, strings.Repeat("word ", 20))
		fmt.Fprint(w, linksTo("held", "held?again", "last", "unkept", "excluded", "NOT-INCLUDED", "/outside", name+"deeper"))
	}
}

var watchedPages = []string{"/", linksTo("/a", "/new", "/broken"), "/a", "<h1>Lamp</h1><p>Now 12</p>", "/new", "<h1>Cup</h1>", "/gone", ""}

func TestStoreStates(t *testing.T) {
	t.Parallel()
	in := install(t)
	site := &stateSite{first: true, livingSite: livingSite{pages: map[string]string{
		"/": linksTo("/a", "/gone", "/broken"), "/a": "<h1>Lamp</h1><p>Now 10</p>", "/gone": "<h1>Bowl</h1>", "/broken": "500",
	}}}
	p := in.serve(workers(0))
	a := p.agent("ada", "work")
	require.NoError(t, p.process.config.Spaces.Configure(t.Context(), "work", space.Config{Proxy: serveSite(t, site)}))
	set := stateSet{Jobs: map[string]string{}, Monitors: map[string]string{}, Artifacts: map[string]string{}, Files: map[string]string{}}
	batch := func(names ...string) crawl.Spec {
		spec := crawl.Spec{Kind: crawl.KindBatch}
		for _, name := range names {
			spec.URLs = append(spec.URLs, storedHome+"shop/"+name)
		}
		return spec
	}

	set.Jobs["crashed"] = p.submit(a, batch("held"))
	for range crashesToFail {
		worker := in.worker()
		eventually(t, "the worker takes the job", func() bool {
			job, err := p.Jobs.store.saved.Get(t.Context(), set.Jobs["crashed"])
			return err == nil && job.Runner == worker.process.member.ID
		})
		worker.kill(in)
	}
	p.await(a, set.Jobs["crashed"], ledger.Failed, "crashed")
	worker := in.worker()

	records := batch("one", "held")
	records.Page.Items, records.Page.Fields = "li", json.RawMessage(`{"n": "b"}`)
	for name, spec := range map[string]crawl.Spec{"options": crawlWithEveryOption(), "records": records, "cancelled": batch("one", "held")} {
		set.Jobs[name] = p.submit(a, spec)
		p.awaitRows(a, set.Jobs[name], 1)
		p.must(p.Jobs.Pause(t.Context(), a, set.Jobs[name]))
	}
	set.Artifacts["cancelled"] = p.must(p.Jobs.Cancel(t.Context(), a, set.Jobs["cancelled"])).Artifact.URI
	deleted := p.submit(a, batch("one"))
	set.Artifacts["deleted"] = p.await(a, deleted, ledger.Done, "exhausted").Artifact.URI
	require.NoError(t, p.Jobs.Delete(t.Context(), a, deleted))
	p.set(`{"job_retention_mib": 1}`)
	set.Jobs["retention"] = p.submit(a, batch("heavy"))
	p.await(a, set.Jobs["retention"], ledger.Paused, "retention")

	for _, name := range []string{"cancelled", "text"} {
		status, err := p.Monitors.Create(t.Context(), a, crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{storedHome}, Limit: 10}, 3600, nil)
		require.NoError(t, err)
		set.Monitors[name] = status.Monitor
		w := &watch{in: in, id: status.Monitor}
		w.next(p, a)
		if name == "cancelled" {
			_, err = p.Monitors.Cancel(t.Context(), a, w.id)
			require.NoError(t, err)
			continue
		}
		site.edit(watchedPages...)
		summary, _ := w.next(p, a)
		require.ElementsMatch(t, []string{"changed " + storedHome, "changed " + storedHome + "a", "new " + storedHome + "new", "removed " + storedHome + "gone"}, summary)
	}

	worker.kill(in)
	set.Shown = set.show(p, a)
	set.Jobs["queued"] = p.must(p.Jobs.Submit(t.Context(), a, batch("one"), Terms{Detach: true})).Job
	p.kill(in)
	set.database = in.dump()
	folder := os.DirFS(in.artifacts)
	paths, _ := fs.Glob(folder, "*/*")
	for _, path := range paths {
		content, err := fs.ReadFile(folder, path)
		require.NoError(t, err)
		set.Files[path] = string(content)
	}
	store(t, "testdata/stored/states", set, resumeStates)
}

func crawlWithEveryOption() crawl.Spec {
	return crawl.Spec{
		Kind: crawl.KindCrawl, URLs: []string{storedHome + "shop/"}, Limit: 20, Depth: new(1), Scope: "path", Sitemap: "skip", IgnoreQuery: true,
		Include: []string{"/[a-z]*$"}, Exclude: []string{"excluded", "^/shop/deeper"}, Keep: []string{"/(|held|last|.*deeper|.*ED|.*ed|outside)$"}, Concurrency: 1, DelayMS: 1,
		Page: crawl.PageOptions{
			Options:  schema.Options{Format: schema.FormatText, MainOnly: new(false), Selector: "#part", ExcludeSelector: ".ad, ul"},
			MaxChars: 12, Render: "never", MaxAge: 1,
		},
	}
}

// show gathers what must read the same after any upgrade.
func (set stateSet) show(p *instance, a Agent) json.RawMessage {
	shown := map[string]any{}
	for name, job := range set.Jobs {
		status := p.look(a, job)
		status.Artifact = nil // its path is this run's
		shown["job "+name], shown["rows "+name] = status, p.rows(a, job)
	}
	for name, id := range set.Monitors {
		history, err := p.Monitors.Changes(p.t.Context(), a, id, 0, 0)
		require.NoError(p.t, err)
		history.NextAt = nil // it is moved when the set is opened
		shown["monitor "+name] = history
	}
	for name, uri := range set.Artifacts {
		file, err := p.Artifacts.Open(p.t.Context(), a, uri)
		require.NoError(p.t, err)
		content, err := io.ReadAll(file)
		require.NoError(p.t, err)
		require.NoError(p.t, file.Close())
		shown["artifact "+name] = string(content)
	}
	encoded, err := json.Marshal(shown)
	require.NoError(p.t, err)
	return encoded
}

func TestEveryStoredStateOpensAndResumes(t *testing.T) {
	openEach(t, "testdata/stored/states", resumeStates)
}

func resumeStates(t *testing.T, encoded []byte) {
	var set stateSet
	require.NoError(t, json.Unmarshal(encoded, &set))
	in, site, files := set.upgrade(t), &stateSite{livingSite: livingSite{pages: map[string]string{"/broken": "<h1>Mended</h1>"}}}, fstest.MapFS{}
	site.edit(watchedPages...)
	for path, content := range set.Files {
		files[path] = &fstest.MapFile{Data: []byte(content)}
	}
	require.NoError(t, os.CopyFS(in.artifacts, files))
	require.NoError(t, space.NewStore(in.db, queuetest.Key(t, 1)).Configure(t.Context(), "work", space.Config{Proxy: serveSite(t, site)}))
	queuetest.Exec(t, in.db, `UPDATE monitors SET due_at = now() + interval '1 hour' WHERE due_at IS NOT NULL`)
	queuetest.Exec(t, in.db, `UPDATE artifacts SET expires_at = now() + interval '1 hour' WHERE expires_at IS NOT NULL`)

	p := in.serve()
	a := p.agent("ada", "work")
	requireStill(t, "shown", gjson.ParseBytes(set.Shown), gjson.ParseBytes(set.show(p, a)))
	p.set(`{"job_retention_mib": 3}`)
	finish := func(name, field string) (values []string) {
		if p.look(a, set.Jobs[name]).State == ledger.Paused {
			p.must(p.Jobs.Resume(t.Context(), a, set.Jobs[name]))
		}
		p.await(a, set.Jobs[name], ledger.Done, "exhausted")
		for _, row := range p.rows(a, set.Jobs[name]) {
			values = append(values, gjson.Get(row, field).String())
		}
		return values
	}
	assert.Equal(t, []string{"In held\n\nwor", "In last\n\nwor"}, finish("options", "text")[1:])
	assert.Equal(t, []string{`[{"n":"1"},{"n":"2"}]`, `[{"n":"1"},{"n":"2"}]`}, finish("records", "text.@fromstr.data"))
	assert.Equal(t, []string{"200"}, finish("retention", "status"))
	assert.Equal(t, []string{"200"}, finish("queued", "status"))

	// The first check renews a baseline that an older reader made, so the page is edited after it.
	m, err := p.Monitors.store.Get(t.Context(), set.Monitors["text"])
	require.NoError(t, err)
	outcome, err := p.Monitors.check(t.Context(), m)
	require.NoError(t, err)
	assert.Empty(t, outcome.Changes, "a page that had only failed so far is not new")
	m, err = p.Monitors.store.Commit(t.Context(), m, outcome)
	require.NoError(t, err)

	site.edit("/a", "<h1>Lamp</h1><p>Now 14</p>")
	outcome, err = p.Monitors.check(t.Context(), m)
	require.NoError(t, err)
	require.Len(t, outcome.Changes, 1)
	assert.Contains(t, outcome.Changes[0].Diff, "-Now 12\n+Now 14")
}
