package crawl_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/kept/kepttest"
	"github.com/swarmtab/swarmtab/crawl/load"
)

func variedPages() pages {
	return pages{
		"/":      "<h1>Home</h1>" + links("/moved", "/latin", "/notes", "/photo", "/gone", "/broken", "/cut", "/app", "/again"),
		"/moved": redirect("/lamp"), "/again": redirect("/lamp"), "/lamp": "<h1>Lamp</h1><b>41.50</b>",
		"/latin": file("text/html; charset=iso-8859-1", "<h1>Caf\xe9</h1>"), "/notes": file("text/plain", "one\ntwo"),
		"/photo": file("image/png", "12345"), "/broken": reply(http.StatusInternalServerError, "oops"), "/cut": hangUp, "/app": appShell,
	}
}

func rendering(t *testing.T) (*rig, *atomic.Int32) {
	r, renders := newRig(t), new(atomic.Int32)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		renders.Add(1)
		return shown(request, "<h1>Built</h1>")
	})
	return r, renders
}

func TestAReextractGivesWhatANewJobWouldWithNoRequest(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, variedPages())
	r, renders := rendering(t)
	batch := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.url + "/moved#top", s.url + "/cut", s.url, s.url + "/app", s.url + "/moved"}}
	for _, spec := range []crawl.Spec{crawlOf(s.url), batch} {
		first := r.keeping(spec)
		assert.Equal(t, first.Visited, first.kept())
		spec.Page = withFields(`{"name": "h1"}`)
		fresh := r.run(spec)
		s.edit(nil)
		renders.Store(0)

		second := first.reextract(spec.Page)
		assert.Equal(t, fresh.rows, second.rows)
		assert.Equal(t, fresh.rows, second.crashing().reextract(crawl.PageOptions{}).rows, "what is not given stays")
		assert.Equal(t, first.rows, second.reextract(inFormat("markdown")).rows)
		asked, _ := s.traffic()
		assert.Empty(t, asked)
		assert.Zero(t, renders.Load())
		assert.Equal(t, []int{first.Visited, 0, 0}, []int{second.kept(), second.shelf.PackedBytes(), second.Refetched}, "it shares the bodies")
	}
}

func TestAReextractFetchesWhatIsNotKeptAndSaysSo(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": links("/a", "/b", "/notes"), "/a": "A", "/b": "B", "/notes": file("text/plain", "notes")})
	spec := crawlOf(s.url)
	spec.Keep = []string{"^/a"}
	first := newRig(t).keeping(spec)
	s.edit(pages{"/": links("/new"), "/new": "New"})

	wider := first.reextract(crawl.PageOptions{}, "^/.")
	assert.Equal(t, []string{"/a", "/b", "/notes"}, wider.paths())
	assert.Equal(t, "notes", wider.rows[2].Text)
	asked, _ := s.traffic()
	assert.Equal(t, []string{"/robots.txt", "/notes"}, asked, "only its body had not been wanted")
	assert.Equal(t, []string{"1 pages were no longer kept, or not in the form needed, and were fetched."}, wider.Remarks())

	s.edit(pages{"/robots.txt": file("text/plain", "User-agent: *\nDisallow: /b")})
	fetched := wider.withoutPages().reextract(crawl.PageOptions{})
	assert.Equal(t, []string{"/a", "/notes"}, fetched.paths(), "no link is followed")
	assert.Equal(t, []int{3, 3, 1}, []int{fetched.Refetched, fetched.kept(), fetched.Skipped["robots"]})
}

func TestAReextractThatMustFetchWaitsOutAnOutage(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": links("/a"), "/a": "A"})
	first := newRig(t).keeping(crawlOf(s.url))
	s.edit(pages{"/robots.txt": hangUp, "/": hangUp, "/a": hangUp})
	paused := first.withoutPages().reextract(crawl.PageOptions{})
	assert.Equal(t, []any{crawl.StopNetwork, 0}, []any{paused.stop, paused.Rows})
}

func TestAReextractRendersOnlyWhatWasNotRenderedBefore(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": "<h1>Home</h1>" + links("/app"), "/app": appShell})
	r, renders := rendering(t)
	first := r.keeping(crawlOf(s.url))

	unrendered := first.reextract(crawl.PageOptions{Render: "never"})
	assert.False(t, unrendered.row(t, "/app").Rendered)
	assert.Equal(t, first.rows, unrendered.reextract(crawl.PageOptions{Render: "auto"}).rows)
	assert.EqualValues(t, 1, renders.Load())
	assert.Equal(t, 1, first.reextract(crawl.PageOptions{Render: "always"}).Refetched)
	assert.EqualValues(t, 2, renders.Load())
}

func TestExamplesComeFromTheKeptPages(t *testing.T) {
	t.Parallel()
	part := func(n int) string {
		return fmt.Sprintf(`<h1>Part</h1><div class="box"><span class="q1">Tone %d</span><span class="q2">ZX-10%[1]d</span></div>`, n)
	}
	s := serveEditable(t, pages{"/": links("/1?a=1&b=2", "/2"), "/apart": part(0), "/1": part(1), "/2": part(2)})
	spec := crawlOf(s.url)
	spec.Page.Schema = json.RawMessage(`{"type": "object", "properties": {"batch": {"type": "string"}}}`)
	spec.Page.Examples = []crawl.Example{{URL: s.url + "/apart", Data: json.RawMessage(`{"batch": "ZX-100"}`)}}
	first := newRig(t).keeping(spec)
	s.edit(nil)

	var wider, corrected crawl.PageOptions
	wider.Schema = json.RawMessage(`{"type": "object", "properties": {"batch": {"type": "string"}, "finish": {"type": "string"}}}`)
	second := first.reextract(inFormat("json")).reextract(wider)
	assert.Contains(t, second.row(t, "/2").Text, `"data":{"batch":"ZX-102"}`)
	corrected.Examples = []crawl.Example{{URL: s.url + "/1?b=2&a=1#top", Data: json.RawMessage(`{"batch": "ZX-101", "finish": "Tone 1"}`)}}
	third := second.reextract(corrected)
	assert.Contains(t, third.row(t, "/2").Text, `"data":{"batch":"ZX-102","finish":"Tone 2"}`)
	asked, _ := s.traffic()
	assert.Empty(t, asked)

	s.edit(pages{"/1": part(7)})
	refreshed := third.refreshOnlyChanges()
	assert.Equal(t, []string{"changed /1?a=1&b=2"}, refreshed.changes(), "a refresh keeps what was learnt")
	s.edit(pages{"/1": nil})
	refreshed = refreshed.refresh()
	s.edit(nil)
	corrected.Schema = wider.Schema
	for _, given := range []crawl.PageOptions{wider, corrected} {
		assert.Equal(t, third.row(t, "/2"), refreshed.reextract(given).row(t, "/2"), "an example is read as it was when it was given")
	}
	asked, _ = s.traffic()
	assert.Empty(t, asked)
	var narrower crawl.PageOptions
	narrower.Schema = json.RawMessage(`{"type": "object", "properties": {"finish": {"type": "string"}}}`)
	assert.Contains(t, third.reextract(narrower).row(t, "/2").Text, `"data":{"finish":"Tone 2"}`)
}

func TestFollowUnsafeIsNotPassedOn(t *testing.T) {
	t.Parallel()
	s, r := serveEditable(t, pages{"/": `<a href="/17" data-method="delete">x</a>`, "/17": "Deleted"}), newRig(t)
	r.env.Identity.Login = loginFor("127.0.0.1", "1")
	spec := crawlOf(s.url)
	spec.FollowUnsafe = true
	first := r.keeping(spec)
	s.edit(nil)

	second := first.reextract(crawl.PageOptions{})
	assert.Equal(t, first.rows, second.rows)
	assert.Equal(t, 1, second.withoutPages().reextract(crawl.PageOptions{}).Skipped["unsafe"])
	assert.Equal(t, []string{"same /"}, first.refresh().changes())
	asked, _ := s.traffic()
	assert.NotContains(t, asked, "/17")
}

func TestKeptPagesHoldNoCredentials(t *testing.T) {
	t.Parallel()
	s, r := serve(t, reply(http.StatusOK, "Hello", "Set-Cookie", "a=1", "Authorization", "b", "Cookie", "c", "X-Member", "d", "X-Plain", "e")), newRig(t)
	r.env.Identity.Headers = []identity.Header{{Name: "x-member", Value: "d", Hosts: []string{"127.0.0.1"}}}
	page, err := kept.NewReader(r.keeping(crawlOf(s.URL)).shelf).Find(t.Context(), s.URL+"/")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"Content-Length", "Content-Type", "Date", "X-Plain"}, slices.Collect(maps.Keys(page.Last().Header)))
}

func TestLargePagesAreCheckpointedWhileAnEarlierOneIsSlow(t *testing.T) {
	t.Parallel()
	stored := make(chan struct{})
	s, r := serve(t, pages{
		"/slow":  func(http.ResponseWriter, *http.Request) { <-stored },
		"/large": file("text/plain", base64.StdEncoding.EncodeToString(kepttest.Noise(1, 9<<20))),
	}), newRig(t)
	r.env.Keeping = func() bool { return true }
	once := sync.OnceFunc(func() { close(stored) })
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL + "/slow", s.URL + "/large"}, Page: crawl.PageOptions{MaxChars: 5}}
	res := r.resume(spec, &memoryLog{before: func(c crawl.Checkpoint) error {
		if len(c.Pages.Pieces) > 0 {
			once()
		}
		return nil
	}})
	assert.Equal(t, []int{2, 0}, []int{res.Rows, res.Failed})
}

func TestAPageThatEndedAtAURLDoesNotStandForTheOneAskedThere(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/page": echoHeader("Cookie"), "/de": reply(http.StatusFound, "", "Location", "/page", "Set-Cookie", "lang=de")})
	r := newRig(t)
	r.env.Window = 1
	first := r.keeping(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL + "/page", s.URL + "/de"}})
	assert.Equal(t, []string{"", "lang=de"}, []string{first.rows[0].Text, first.rows[1].Text})
	assert.Equal(t, first.rows, first.reextract(crawl.PageOptions{}).rows)
}
