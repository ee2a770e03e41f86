package crawl_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var forbidden = reply(http.StatusForbidden, "")

func namesOf(url string) crawl.Spec {
	spec := crawlOf(url)
	spec.Page = withFields(`{"name": "h1"}`)
	return spec
}

func TestAHashDependsOnTheValuesOrTheTextAlone(t *testing.T) {
	values := func(envelope string) string {
		return crawl.HashOf(crawl.Row{URL: envelope, Format: "json", Text: envelope})
	}
	assert.Equal(t, values(`{"data":{"a":1,"b":[{"c":2,"d":3}]},"sources":{"/a":1}}`), values(`{"data": {"b": [{"d": 3, "c": 2}], "a": 1}}`))
	assert.NotEqual(t, values(`{"data":[1,2]}`), values(`{"data":[2,1]}`))
	assert.Equal(t, "015abd7f5cc57a2dd94b7590f04ad808", values(`{"data":{"a":1}}`))
	assert.Equal(t, "ba7816bf8f01cfea414140de5dae2223", crawl.HashOf(crawl.Row{Format: "text", Title: "x", Text: "abc"}))
	assert.Empty(t, crawl.HashOf(crawl.Row{Format: "text", Error: &errcode.Error{}}))
}

func TestARefreshOfAnUnchangedSiteTransfersNoBody(t *testing.T) {
	t.Parallel()
	dated := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-Modified-Since") != "" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		reply(http.StatusOK, "12345", "Content-Type", "image/png", "Last-Modified", "Sat, 17 Oct 2026 10:00:00 GMT")(w, r)
	}
	s := serveEditable(t, pages{
		"/": links("/moved", "/photo", "/dead", "/index.html"), "/index.html": redirect("/"), "/moved": redirect("/lamp"), "/lamp": "Lamp", "/photo": dated, "/listed": "Listed",
		"/robots.txt": "User-agent: *\nDisallow: /private", "/sitemap.xml": `<urlset><url><loc>http://$HOST/listed</loc></url></urlset>`,
	})
	first := newRig(t).keeping(crawlOf(s.url))
	s.edit(nil)
	second := first.refresh()
	assert.Equal(t, []string{"same /", "same /moved", "same /photo", "not_found /dead", "same /listed"}, second.changes())
	for i, row := range second.rows {
		row.Change = ""
		assert.Equal(t, first.rows[i], row, "each row is whole")
	}
	third := second.refreshOnlyChanges()
	assert.Empty(t, third.rows)
	assert.Equal(t, crawl.Changes{Same: 4}, third.Changes)
	fourth := third.reextract(crawl.PageOptions{})
	assert.Equal(t, first.rows, fourth.rows)
	assert.Equal(t, third.Changes, fourth.refresh().Changes)
	_, sent := s.traffic()
	assert.Empty(t, sent)
	assert.Zero(t, second.shelf.PackedBytes()+third.shelf.PackedBytes())
}

func TestARefreshTellsEachKindOfChange(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{
		"/":     links("/gone", "/edited", "/restyled", "/unlinked", "/mended", "/withdrawn"),
		"/gone": "<h1>Gone</h1>", "/edited": "<h1>Old</h1>", "/restyled": "<h1>Same</h1>", "/unlinked": "<h1>Far</h1>",
		"/mended": forbidden, "/withdrawn": "<h1>Out</h1>",
	})
	first := newRig(t).keeping(namesOf(s.url))
	s.edit(pages{
		"/":     links("/gone", "/edited", "/restyled", "/mended", "/withdrawn", "/added", "/typo"),
		"/gone": nil, "/edited": "<h1>New</h1>", "/restyled": "<div><h1>Same</h1></div>", "/mended": "<h1>Back</h1>",
		"/withdrawn": reply(http.StatusGone, ""), "/added": "<h1>Added</h1>",
	})
	removed := []string{"removed /gone", "removed /withdrawn", "removed /unlinked"}
	second := first.refresh()
	assert.Equal(t, append([]string{"same /", "changed /edited", "same /restyled", "new /mended", "new /added", "not_found /typo"}, removed...), second.changes())
	assert.Equal(t, crawl.Changes{New: 2, Changed: 1, Same: 2, Removed: 3}, second.Changes)
	assert.Equal(t, crawl.Row{Index: 7, URL: s.url + "/withdrawn", Status: 410, Depth: 1, Format: "json", Change: "removed"}, second.rows[7])
	assert.Equal(t, 1, second.Failed)

	for _, other := range []ended{first.crashing().refresh(), first.withoutPages().refresh()} {
		assert.Equal(t, second.rows, other.rows)
		assert.Equal(t, second.Changes, other.Changes)
		assert.Empty(t, other.Remarks())
	}
	assert.Equal(t, append([]string{"changed /edited", "new /mended", "new /added", "not_found /typo"}, removed...), first.refreshOnlyChanges().changes())
	assert.Empty(t, second.refreshOnlyChanges().rows, "a page is removed once")
	s.edit(pages{"/gone": "<h1>Gone</h1>"})
	assert.Equal(t, []string{"new /gone"}, second.refreshOnlyChanges().changes())
}

func TestAFailureIsNoChangeAndLosesNoBaseline(t *testing.T) {
	t.Parallel()
	hub := links("/a", "/b", "/c")
	s := serveEditable(t, pages{"/": links("/hub"), "/hub": hub, "/a": "<h1>A</h1>", "/b": "<h1>B</h1>", "/c": "<h1>C</h1>"})
	first := newRig(t).keeping(namesOf(s.url))
	s.edit(pages{"/hub": forbidden, "/c": nil})
	second := first.crashing().refresh()
	assert.Equal(t, []string{"same /", "denied /hub", "removed /c"}, second.changes(), "only the site's own word removes a page then")
	s.edit(pages{"/hub": hub, "/b": "<h1>Other</h1>"})
	assert.Equal(t, []string{"same /", "same /hub", "same /a", "changed /b", "not_found /c"}, second.refresh().changes())
}

func TestASkippedPageIsNotRemoved(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": links("/hub", "/b", "/c", "/old"), "/hub": links("/a"), "/a": "A", "/b": "B", "/c": "C", "/old": redirect("/d"), "/d": "D"})
	spec := namesOf(s.url)
	spec.Keep, spec.Limit = []string{"^/.$"}, 6
	first := newRig(t).keeping(spec)

	s.edit(pages{"/": links("/hub", "/b", "/c", "/d"), "/robots.txt": "User-agent: *\nDisallow: /hub\nDisallow: /b", "/b": nil, "/c": redirect("/")})
	assert.Equal(t, []string{"same /d"}, first.refresh().changes())
	asked, _ := s.traffic()
	assert.NotContains(t, asked, "/b")

	s.edit(pages{"/": links("/1", "/2", "/3", "/4", "/5", "/b", "/c"), "/robots.txt": nil, "/c": "C"})
	limited := first.refresh()
	assert.Equal(t, []any{crawl.StopLimit, crawl.Changes{Removed: 1}}, []any{limited.stop, limited.Changes})
	assert.Equal(t, "removed", limited.row(t, "/b").Change)
}

func TestAPageThatOnlyReadsDifferentlyHasNotChanged(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": links("/a", "/b"), "/a": "<h1>A</h1>", "/b": "<h1>B</h1>"})
	first := newRig(t).keeping(namesOf(s.url))
	spec := first.next()
	for i := range spec.Past.Pages {
		spec.Past.Pages[i].Hash, spec.Past.Pages[i].Edition = "as another reader had it", "0123"
	}
	s.edit(pages{"/a": "<p>Sale</p><h1>A</h1>", "/b": "<h1>Other</h1>"})
	upgraded := first.then(spec)
	assert.Equal(t, []string{"same /", "same /a", "changed /b"}, upgraded.changes())
	assert.Empty(t, upgraded.Remarks())
	assert.Contains(t, first.withoutPages().then(spec).Remarks()[0], "3 of the changed pages may only read differently")
}

func TestARefreshOfABatchAsksForEachURL(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/a": "A", "/b": "B", "/c": "C"})
	first := newRig(t).keeping(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.url + "/x/../a", s.url + "/b", s.url + "/c", s.url + "/b"}})
	s.edit(pages{"/a": nil, "/c": "See"})
	assert.Equal(t, []string{"same /b", "changed /c", "same /b", "removed /x/../a"}, first.refresh().changes())
}

func TestARefreshRendersAfresh(t *testing.T) {
	t.Parallel()
	s, r := serveEditable(t, pages{"/": appShell}), newRig(t)
	price := "10"
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) { return shown(request, "<p>"+price) })
	first := r.keeping(crawlOf(s.url))
	assert.Equal(t, []string{"same /"}, first.refresh().changes())
	price = "12"
	assert.Equal(t, []string{"changed /"}, first.refresh().changes())
}

func TestARefreshStillGetsACookieThatComesOnlyWithTheWholePage(t *testing.T) {
	t.Parallel()
	var sent atomic.Int32
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, cookieless := r.Cookie("visit")
		switch {
		case r.URL.Path != "/" && (cookieless != nil || r.URL.Path != "/inner"):
			http.NotFound(w, r)
		case r.Header.Get("If-None-Match") != "":
			w.WriteHeader(http.StatusNotModified)
		default:
			sent.Add(1)
			reply(http.StatusOK, links("/inner"), "Content-Type", "text/html", "ETag", `"1"`, "Set-Cookie", "visit=1")(w, r)
		}
	}))
	assert.Equal(t, []string{"same /", "same /inner"}, newRig(t).keeping(crawlOf(s.URL)).refresh().refresh().changes())
	assert.EqualValues(t, 4, sent.Load(), "only the first page is sent again")
}

func TestAPageIsRemovedWhereverItsURLLeads(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": links("/p1", "/p2", "/go", "/old"), "/p1": "1", "/p2": "2", "/go": redirect("/p3"), "/p3": "3", "/old": redirect("/p4"), "/p4": "4"})
	spec := crawlOf(s.url)
	spec.Keep = []string{"^/p"}
	first := newRig(t).keeping(spec)
	s.edit(pages{"/": links("/p1", "/p2", "/go", "/p4", "/old"), "/p1": redirect("/sorry"), "/p2": redirect("/sorry"), "/go": nil, "/p4": nil})
	second := first.refresh()
	assert.Equal(t, []string{"removed /p1", "removed /p2", "removed /go", "removed /old"}, second.changes())
	assert.Zero(t, second.refresh().Changes)
}

func TestADateVouchesForAPageOnlyToTheSameVisitor(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/": func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "page.txt", time.Unix(1e9, 0), strings.NewReader(r.Header.Get("Cookie")))
	}}), newRig(t)
	r.env.Identity.Login = loginFor("127.0.0.1", "one")
	first := r.keeping(crawlOf(s.URL))
	r.env.Identity.Login = loginFor("127.0.0.1", "two")
	row := first.refresh().rows[0]
	assert.Equal(t, []string{"changed", "session=two"}, []string{row.Change, row.Text})
}
