package crawl_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/review"
)

const wareSchema = `{"type":"object","properties":{"name":{"type":"string"},"price":{"type":"number"}}}`

// ware is a page that reads wrongly alone: its title and headline are the site's.
func ware(i int, more string) string {
	return fmt.Sprintf(`<title>Acme Handbook</title><div class="top"><h1>Acme Handbook</h1></div>
		<div class="ware"><h2 class="t">Ware %d</h2><p class="a">It is the one with the number %[1]d.<p class="b">Price: $%d.50</div>%s`, i, 10+i, more)
}

// handbook has a front page, and that many listings before its wares.
func handbook(listings, wares int) pages {
	const banner = `<title>Acme Handbook</title><div class="top"><h1>Acme Handbook</h1></div>`
	site := pages{"/": banner + `<form class="hello"><h2>Welcome</h2></form>` + links(numbered("/list", listings)...)}
	for i := range listings {
		site[fmt.Sprint("/list", i)] = fmt.Sprintf(`%s<main class="list"><h2 class="shelf">Shelf %d</h2><ul class="all"><li>%s</ul></main>`, banner, i, links(numbered("/ware", wares)...))
	}
	for i := range wares {
		site[fmt.Sprint("/ware", i)] = ware(i, "")
	}
	return site
}

func wareSpec(url string) crawl.Spec {
	spec := crawlOf(url)
	spec.Limit, spec.Depth, spec.Page.Schema = 500, new(10), json.RawMessage(wareSchema)
	return spec
}

func nameIn(row crawl.Row) string { return gjson.Get(row.Text, "data.name").Str }

func TestTheFirstPageOfATemplateGetsItsEvidence(t *testing.T) {
	t.Parallel()
	s, r := serve(t, handbook(80, 20)), newRig(t)
	res := r.run(wareSpec(s.URL))
	for i := range 20 {
		path := fmt.Sprint("/ware", i)
		assert.Equal(t, fmt.Sprint("Ware ", i), nameIn(res.row(t, path)))
		assert.Equal(t, 1, s.count(path))
	}
	alone := wareSpec(s.URL)
	alone.Page.SiteEvidence = new(false)
	assert.Equal(t, "Acme Handbook", nameIn(r.run(alone).row(t, "/ware0")))
}

func TestTheStartPageWaitsForPagesThatOnlyItsLinksLeadTo(t *testing.T) {
	t.Parallel()
	site := pages{}
	for i := range 30 {
		site[fmt.Sprint("/ware", i)] = ware(i, fmt.Sprintf(`<nav><a rel="next" href="/ware%d">Next</a></nav>`, min(i+1, 29)))
	}
	res := newRig(t).run(wareSpec(serve(t, site).URL + "/ware0"))
	require.Len(t, res.rows, 30)
	for i, row := range res.rows {
		assert.Equal(t, fmt.Sprint("Ware ", i), nameIn(row))
	}
}

func TestAPageThatResemblesNoOtherLosesTheSitesBanner(t *testing.T) {
	t.Parallel()
	for _, row := range newRig(t).run(crawlOf(serve(t, handbook(1, 5)).URL)).rows {
		assert.True(t, strings.HasPrefix(row.Text, "## "), row.Text)
	}
}

func TestRowsComeWhileLaterPagesHang(t *testing.T) {
	t.Parallel()
	site, log := handbook(1, 40), &memoryLog{}
	site["/ware20"] = func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	log.before = func(c crawl.Checkpoint) error {
		if c.Head.Rows == 22 {
			cancel()
		}
		return nil
	}
	_, err := newRig(t).try(ctx, wareSpec(serve(t, site).URL), log)
	require.ErrorIs(t, err, context.Canceled)
	assert.Len(t, log.rows, 22)
}

func TestAPauseForTheSiteSavesTheRowsThatWaited(t *testing.T) {
	t.Parallel()
	site := handbook(1, 20)
	site["/ware4"] = reply(http.StatusTooManyRequests, "", "Retry-After", "3600")
	spec := wareSpec(serve(t, site).URL)
	spec.Concurrency = 1
	res := newRig(t).run(spec)
	require.Equal(t, crawl.StopNetwork, res.stop)
	require.GreaterOrEqual(t, len(res.rows), 2)
	assert.Equal(t, res.Position, len(res.rows))
}

func TestWhatIsLearntDependsOnTheLogAlone(t *testing.T) {
	t.Parallel()
	r, s := newRig(t), serveEditable(t, pages{})
	rapid.Check(t, func(rt *rapid.T) {
		site, paths := pages{}, numbered("/p", rapid.IntRange(1, 40).Draw(rt, "pages"))
		for i, path := range paths {
			onward := links(paths[i:min(len(paths), i+1+rapid.IntRange(1, 6).Draw(rt, "links"))]...)
			html := []string{
				ware(i, onward), ware(i, onward), ware(0, ""),
				fmt.Sprintf(`<table class="k%c"><tr class="r"><td><h1>Item: Thing %d</h1>%s</table>`, 'a'+i%5, i, onward),
			}[rapid.IntRange(0, 3).Draw(rt, "template")]
			site[path] = func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(rand.N(500 * time.Microsecond))
				writeHTML(w, html)
			}
		}
		s.edit(site)
		spec, calm, troubled := wareSpec(s.url+"/p0"), &memoryLog{}, &memoryLog{}
		if rapid.Bool().Draw(rt, "markdown") {
			spec.Page.Schema = nil
		}
		r.env.Window = 0
		_, err := r.try(t.Context(), spec, calm)
		require.NoError(rt, err)
		for crashes := rapid.IntRange(0, 3).Draw(rt, "crashes"); ; crashes-- {
			spec.Concurrency, r.env.Window = rapid.IntRange(1, 16).Draw(rt, "concurrency"), rapid.SampledFrom([]int{1, 3, 0}).Draw(rt, "window")
			left := rapid.IntRange(0, 6).Draw(rt, "checkpoints")
			troubled.before = func(crawl.Checkpoint) error {
				if left--; left < 0 && crashes > 0 {
					return errCrash
				}
				return nil
			}
			if _, err = r.try(t.Context(), spec, troubled); !errors.Is(err, errCrash) {
				break
			}
		}
		require.NoError(rt, err)
		require.Equal(rt, calm.rows, troubled.rows)
		require.Equal(rt, calm.Head(), troubled.Head())
	})
}

func TestAJobOfTheFirstReleaseGoesOnReadingPagesAlone(t *testing.T) {
	t.Parallel()
	r, spec := newRig(t), wareSpec(serve(t, handbook(1, 12)).URL)
	log := crashAfterOneRow(t, r, spec)
	rewrite(t, log, `"studies"`, `"unknown"`)
	r.env.Window, r.env.NoLookAhead = 0, false
	assert.Equal(t, "Acme Handbook", nameIn(r.resume(spec, log).row(t, "/ware11")))
}

func TestARefreshAndAReextractGiveUnchangedPagesTheSameRows(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, handbook(2, 15))
	first := newRig(t).keeping(wareSpec(s.url))
	assert.Equal(t, first.rows, first.reextract(crawl.PageOptions{}).rows)

	s.edit(pages{"/ware3": ware(33, ""), "/list1": handbook(2, 16)["/list1"], "/ware15": ware(15, ""), "/list2": handbook(3, 16)["/list2"], "/": handbook(3, 0)["/"]})
	second := first.refresh()
	assert.Equal(t, crawl.Changes{New: 2, Changed: 1, Same: 17}, second.Changes)
	assert.Equal(t, []string{"Ware 33", "Ware 15"}, []string{nameIn(second.row(t, "/ware3")), nameIn(second.row(t, "/ware15"))})
	for _, path := range []string{"/list0", "/ware0", "/ware14"} {
		assert.Equal(t, first.row(t, path).Text, second.row(t, path).Text, path)
	}
	assert.Empty(t, review.Drifts(second.Warnings(true)))
}

func TestARefreshSaysOnceThatTheSiteWasRedesigned(t *testing.T) {
	t.Parallel()
	redesigned := pages{}
	for i := range 15 {
		redesigned[fmt.Sprint("/ware", i)] = fmt.Sprintf(`<title>Ware %d</title><article class="new"><h1>Ware %[1]d</h1><ul class="z"><li>%d credits</ul></article>`, i, 10+i)
	}
	for format, want := range map[string][]string{"json": {"/name", "/price"}, "markdown": {""}} {
		s := serveEditable(t, handbook(1, 15))
		spec := wareSpec(s.url)
		if format == "markdown" {
			spec.Page.Schema = nil
		}
		first := newRig(t).keeping(spec)
		s.edit(redesigned)
		second := first.refresh()
		var fields []string
		for _, warning := range review.Drifts(second.Warnings(true)) {
			fields = append(fields, warning.Field)
		}
		assert.Equal(t, want, fields, format)

		third := second.refresh()
		assert.Equal(t, crawl.Changes{Same: 17}, third.Changes, format)
		assert.Empty(t, review.Drifts(third.Warnings(true)), format)
	}
}

func TestARefreshReadsAloneWhatCameBeforeAnyFrame(t *testing.T) {
	t.Parallel()
	spec := wareSpec(serveEditable(t, handbook(70, 5)).url)
	spec.Page.Schema, spec.Keep = nil, []string{"^/$", "^/ware"}
	first := newRig(t).keeping(spec)
	assert.Equal(t, crawl.Changes{Same: 6}, first.withoutPages().refresh().Changes)
}

func TestLargeRowsDoNotPileUpBehindAPageThatWaits(t *testing.T) {
	t.Parallel()
	site, largest := pages{"/": links(numbered("/text", 30)...)}, 0
	for _, path := range numbered("/text", 30) {
		site[path] = file("text/plain", strings.Repeat("word ", 400_000))
	}
	spec := crawlOf(serve(t, site).URL)
	spec.Concurrency = 1
	newRig(t).resume(spec, &memoryLog{before: func(c crawl.Checkpoint) error {
		largest = max(largest, len(c.Rows))
		return nil
	}})
	assert.Less(t, largest, 15)
}
