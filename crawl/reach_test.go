package crawl_test

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

var longText = "<p>" + strings.Repeat("The mill stands by the weir. ", 60) + "</p>"

func warningCodes(row crawl.Row) (codes []string) {
	for _, warning := range row.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

func withSchema(text string) crawl.PageOptions {
	return crawl.PageOptions{Options: schema.Options{Schema: json.RawMessage(text)}}
}

func TestAPageThatOnlyForwardsIsFollowedWithNoBrowser(t *testing.T) {
	t.Parallel()
	for name, stub := range map[string]any{
		"meta":           `<meta http-equiv="REFRESH" content="0; URL='new'">` + longText,
		"a notice":       `<meta http-equiv="refresh" content="5;url=/new"><p>This page has moved.`,
		"header":         reply(200, "<p>Moved", "Refresh", "0;url=/new", "Content-Type", "text/html"),
		"base":           `<base href="/a/b/"><meta http-equiv=refresh content="0;../../new">`,
		"script":         "<script>\n// moved\nwindow.location.replace(\"\\/new\" + location.search + location.hash);\n</script>",
		"handler":        `<body onload="document.location.href = 'new'">Moved`,
		"timer":          `<script>window.onload = function () { setTimeout(() => { location.assign('/new') }, 3000) }</script>Moved`,
		"two in a row":   `<meta http-equiv=refresh content="0;url=/moved">`,
		"through a stub": `<script>location = "/stub"</script>`,
	} {
		s := serve(t, pages{"/": stub, "/new": "<h1>Arrived</h1>", "/moved": redirect("/new"), "/stub": `<meta http-equiv=refresh content="0;url=/new">`})
		r := newRig(t)
		batch, onePage := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL}}, crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{s.URL}, Limit: 1}
		for _, row := range []crawl.Row{r.scrape(s.URL, crawl.PageOptions{}), r.run(batch).rows[0], r.run(onePage).rows[0]} {
			assert.Equal(t, []string{s.URL + "/new", "# Arrived"}, []string{row.FinalURL, strings.TrimSpace(row.Text)}, name)
		}
		fetched, err := crawl.Fetch(t.Context(), r.env.Env, r.limits, s.URL, nil)
		require.NoError(t, err)
		assert.Equal(t, []any{s.URL + "/new", true}, []any{fetched.URL, fetched.Redirected}, name)
	}
}

func TestAPageThatMayStayIsNotAForward(t *testing.T) {
	t.Parallel()
	for _, page := range []string{
		`<meta http-equiv=refresh content="1800;url=/new">Account`,
		`<meta http-equiv=refresh content="10;url=/new">` + longText,
		`<meta http-equiv=refresh content="0;url=/#top">Itself`,
		`<meta http-equiv=refresh content="0;url=mailto:a@example.com">Write`,
		`<noscript><meta http-equiv=refresh content="0;url=/new"></noscript>Scripts`,
		`<script>if (innerWidth < 500) location = '/new'</script>Wide`,
		`<script>function leave() { location = '/new' }</script>Here`,
		`<script>location = '/new?to=' + code</script>Here`,
		`<script>document.cookie = 'seen=1'</script><script>location = '/new'</script>Here`,
	} {
		s := serve(t, pages{"/": page})
		row := newRig(t).scrape(s.URL, crawl.PageOptions{Render: "never"})
		assert.Equal(t, []any{"", 0, ""}, []any{row.FinalURL, s.count("/new"), code(row)}, page)
	}
}

func TestAPageThatForwardsToADownloadStays(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": `<meta http-equiv=refresh content="1;url=/tool"><h1>Thanks</h1>`, "/tool": file("application/x-msdownload", "MZ")})
	first := newRig(t).keeping(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.url}})
	assert.Equal(t, []string{"", "# Thanks"}, []string{first.rows[0].FinalURL, strings.TrimSpace(first.rows[0].Text)})
	assert.Equal(t, first.rows, first.reextract(crawl.PageOptions{}).rows)
}

func TestAFrameGivesValuesOnlyIfItIsThePagesContent(t *testing.T) {
	t.Parallel()
	product := func(name, price string) string { return "<h1>" + name + "</h1><dl><dt>Price<dd>$" + price + "</dl>" }
	s := serve(t, pages{
		"/advert": `<iframe srcdoc="` + product("Sofa", "999") + longText + `"></iframe>` + product("Lamp", "40"),
		"/shell":  `<p>Shop</p><iframe srcdoc="` + product("Lamp", "40") + longText + `"></iframe>`,
	})
	for _, path := range []string{"/advert", "/shell"} {
		row := newRig(t).scrape(s.URL+path, withSchema(`{"type": "object", "properties": {"name": {"type": "string"}, "price": {"type": "number"}}}`))
		assert.Contains(t, row.Text, `{"name":"Lamp","price":40}`, path)
	}
}

func TestForwardsInALoopFail(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": `<meta http-equiv=refresh content="0;url=/b">`, "/b": `<script>location = '/'</script>`})
	row := newRig(t).scrape(s.URL, crawl.PageOptions{})
	assert.Equal(t, "network", code(row))
	assert.Contains(t, row.Error.Message, "forwards in a loop")
}

func TestACrawlFollowsTheAddressesThatHandlersSpellOut(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": longText + `<button onclick="location.href='/button'">Next</button>
		<table><tr onclick='window.location = "/row"; return false'><td>One<tr data-href="/data"><td>Two</table>
		<a href="javascript:location.assign('/script')">3</a><i onclick="go('call.html')">0</i><span onclick="window.open('/window', '_blank')">4</span>
		<select onchange="go(this.value)" name=p><option value="">Go to<optgroup><option value="option.html">5</optgroup></select>
		<select name=back><option value="/field">Field</select><select><option value="1.5">Size<option value="N/A">None</select>
		<b onclick="location = '/part?id=' + id">6</b><b onclick="xhr.open('GET', '/api')">7</b><b onclick="item.location = '/shelf'">8</b>
		<button onclick="if (confirm('Sure?')) location = '/asked'">Go</button><button onclick="location = '/posts/3/delete'">x</button>
		<button onclick="location = '/both'">Delete</button><a href="/both">An article</a>`})
	res := newRig(t).run(crawlOf(s.URL))
	assert.Equal(t, []string{"/", "/button", "/row", "/data", "/script", "/call.html", "/window", "/option.html", "/both"}, res.paths())
	assert.Equal(t, 2, res.Skipped["unsafe"])
}

func TestAPageWhoseScriptWritesLinksIsRenderedForThemOrSaysSo(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":     longText + `<script>for (i = 2; i < 3; i++) document.write('<a href="/p' + i + '">' + i + '</a>')</script>`,
		"/p2":   longText + `<div id=pager></div><script>pager.innerHTML = '<a href="/mail">3</a>'</script>`,
		"/mail": longText + `<script>document.write('<a href="mailto:' + user + '">Write</a>')</script>`,
	})
	r := newRig(t)
	res := r.run(crawlOf(s.URL))
	assert.Equal(t, []string{"script_links"}, warningCodes(res.rows[0]))
	assert.Equal(t, map[string]int{"script_links": 1}, res.Warned)

	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		if strings.HasSuffix(request.URL, "/p2") {
			return shown(request, links("/mail"))
		}
		return shown(request, links("/p2"))
	})
	res = r.run(crawlOf(s.URL))
	assert.Equal(t, []string{"/", "/p2", "/mail"}, res.paths())
	assert.False(t, res.row(t, "/mail").Rendered)
	assert.Empty(t, res.Warned)
	assert.False(t, r.scrape(s.URL, crawl.PageOptions{}).Rendered, "its links are not wanted")
}

func TestASitemapsOtherLanguagesAreCrawled(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": "Home", "/sitemap.xml": file("application/xml", `<urlset>
		<url><x:link hreflang="fr" rel="alternate" href="/fr?a=1&amp;b=2"/><loc>/en</loc><x:link rel="alternate" hreflang="en" href="/en"></x:link>
		<x:link rel="alternate" media="handheld" href="/mobile"/></url><url><loc>/other</loc></url></urlset>`)})
	assert.Equal(t, []string{"/", "/en", "/other", "/fr?a=1&b=2"}, newRig(t).run(crawlOf(s.URL)).paths())
}

func TestAFrameIsReadOrNamed(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":       `<h1>Jobs</h1><iframe src="/list"></iframe>`,
		"/long":   longText + `<iframe src="/list"></iframe>`,
		"/inline": `<h1>Jobs</h1><iframe srcdoc="<main><p>Cook &amp;amp; baker</main>"></iframe><p>End`,
		"/video":  `<h1>Film</h1><iframe src="/embed/1" allowfullscreen></iframe><iframe src="/t" width=0></iframe><div hidden><iframe src="/t"></iframe></div>`,
	})
	r := newRig(t)
	row := r.scrape(s.URL, crawl.PageOptions{})
	require.Equal(t, []string{"frame"}, warningCodes(row))
	assert.Contains(t, row.Warnings[0].Message, s.URL+"/list")
	assert.Equal(t, "# Jobs\n\nCook & baker\n\nEnd", strings.TrimSpace(r.scrape(s.URL+"/inline", crawl.PageOptions{}).Text))
	assert.Empty(t, r.run(crawlOf(s.URL)).Warned, "a crawl gives the frame a row")

	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) { return shown(request, "Cook") })
	assert.True(t, r.scrape(s.URL, crawl.PageOptions{}).Rendered)
	assert.Equal(t, []string{"frame"}, warningCodes(r.scrape(s.URL+"/long", crawl.PageOptions{})))
	row = r.scrape(s.URL+"/video", crawl.PageOptions{})
	assert.Equal(t, []any{false, 0}, []any{row.Rendered, len(row.Warnings)})
}

func TestARowSaysThatItsPageShowsLoadMore(t *testing.T) {
	t.Parallel()
	for control, warns := range map[string]bool{
		`<button>LOAD MORE ↓</button>`:                          true,
		`<a href="#">Show 20 more comments</a>`:                 true,
		`<a href="?page=2">Load more (40 left)</a>`:             true,
		`<input type=button value="Mehr laden">`:                true,
		`<div class="js-load-more"><span>More</span></div>`:     true,
		`<button aria-label="もっと見る"><svg></svg></button>`:       true,
		`<div class=btn><i>expand_more</i> View more</div>`:     true,
		`<a href="/news?page=2">Show more results</a>`:          true,
		strings.Repeat(`<p>Lamp <button>View more</button>`, 3): false,
		`<button disabled>Load more</button>`:                   false,
		`<div hidden><button>Load more</button></div>`:          false,
		`<button>Read more</button><button>More</button>`:       false,
		`<button>Show more details</button>`:                    false,
		`<a href="/news">See more stories</a><p>Load more`:      false,
		`<aside><button>Show more brands</button></aside><p>`:   false,
	} {
		row := newRig(t).scrape(serve(t, pages{"/": longText + control}).URL, crawl.PageOptions{})
		assert.Equal(t, warns, len(row.Warnings) == 1 && row.Warnings[0].Code == "load_more", control)
	}
}

func TestAJobTakesItsStepsOnEachPageAndKeepsWhatTheyShowed(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/notes": file("text/csv", "a,b")})
	r := newRig(t)
	var renders atomic.Int32
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		if renders.Add(1); strings.HasSuffix(request.URL, "/notes") {
			return load.Rendered{}, load.ErrDownload
		}
		assert.Len(t, request.Actions, 1)
		rendered, err := shown(request, "<h1>List</h1><button>Load more</button>"+links("/next", "/notes"))
		rendered.Acted, rendered.Truncated, rendered.Unsettled = true, request.Expand, request.Expand
		return rendered, err
	})
	spec := crawlOf(s.url)
	spec.Page.Actions, spec.Page.Expand = []load.Action{{Type: "click", Selector: "#agree", Optional: true}}, new(true)
	first := r.keeping(spec)
	assert.Equal(t, "a,b", first.row(t, "/notes").Text)
	assert.Equal(t, map[string]int{"load_more": 2, "still_changing": 2}, first.Warned)

	renders.Store(0)
	again := first.reextract(withFields(`{"name": "h1"}`))
	assert.Zero(t, renders.Load())
	assert.Equal(t, first.Warned, again.Warned)
	assert.True(t, again.rows[1].Truncated)
	assert.Contains(t, again.rows[1].Text, `"complete":false`)

	assert.False(t, first.reextract(crawl.PageOptions{Expand: new(false)}).rows[1].Truncated, "other steps need the page again")
}

func TestAPageWhoseStateFillsTheSchemaNeedsNoBrowser(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": `<title>Copper rivet</title><div id="__next"></div><script src="/app.js"></script>
		<script id="__NEXT_DATA__" type="application/json">{"props": {"pageProps": {"product": {"name": "Copper rivet", "sku": "R-9", "price": 4.2}}}}</script>`})
	r, renders := rendering(t)
	spec := crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.url}}
	spec.Page = withSchema(`{"type": "object", "properties": {"sku": {"type": "string"}, "price": {"type": "number"}}}`)
	first := r.keeping(spec)
	assert.Contains(t, first.rows[0].Text, `{"sku":"R-9","price":4.2}`)
	assert.Equal(t, first.rows, first.reextract(crawl.PageOptions{}).rows)
	assert.Zero(t, renders.Load())

	assert.True(t, first.reextract(inFormat("markdown")).rows[0].Rendered)
	assert.True(t, r.scrape(s.url, withSchema(`{"type": "object", "properties": {"sku": {"type": "string"}, "colour": {"type": "string"}}}`)).Rendered)
	spec.Kind = crawl.KindCrawl
	assert.True(t, r.run(spec).rows[0].Rendered, "a crawl needs its links")
}

func TestOnlyTheListThatIsAskedForSparesTheBrowser(t *testing.T) {
	t.Parallel()
	r, _ := rendering(t)
	for name, rendered := range map[string]bool{"lamps": false, "products": false, "featured": true} {
		s := serve(t, pages{"/": `<div id="__next"></div><script src="/app.js"></script><script id="__NEXT_DATA__" type="application/json">
			{"props": {"` + name + `": [{"name": "Iron", "price": 1}, {"name": "Oak", "price": 2}, {"name": "Tin", "price": 3}]}}</script>`})
		row := r.scrape(s.URL, withSchema(`{"type": "object", "properties": {"lamps": {"type": "array", "items": {"type": "object",
			"properties": {"name": {"type": "string"}, "price": {"type": "number"}}}}}}`))
		assert.Equal(t, rendered, row.Rendered, name)
	}
}
