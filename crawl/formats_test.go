package crawl_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

func formatIn(t *testing.T, row crawl.Row, format string) (text string) {
	t.Helper()
	require.Contains(t, row.Formats, format, row.URL)
	if json.Unmarshal(row.Formats[format], &text) != nil {
		return string(row.Formats[format])
	}
	return text
}

func withFormats(page crawl.PageOptions, formats ...string) crawl.PageOptions {
	page.Formats = formats
	return page
}

// manual has pages whose template shows, beside their own text, a line that only a job can tell from it.
func manual() pages {
	site := variedPages()
	site["/sheet"] = file("text/csv", "name,price\nLamp,4\nDesk,9\n")
	site["/"] = site["/"].(string) + links("/sheet") + links(numbered("/ware", 12)...)
	for i := range 12 {
		site[fmt.Sprint("/ware", i)] = fmt.Sprintf(`<title>Ware %d</title><div class="x"><p>Every order that reaches us by noon leaves the house on the same day.</div>
			<div class="ware"><h1>Ware %[1]d</h1><p>It is the <a href="/">one</a> with the number %[1]d, %s<p>Price: $%d.50</div>`, i, strings.Repeat("and it is good, ", 20), 10+i)
	}
	return site
}

func TestEachFormatIsWhatItWouldBeAlone(t *testing.T) {
	t.Parallel()
	s := serve(t, manual())
	r, _ := rendering(t)
	run := func(page crawl.PageOptions) result {
		spec := crawlOf(s.URL)
		spec.Page = page
		return r.run(spec)
	}
	alone := map[string]result{}
	for _, format := range schema.OtherFormats() {
		alone[format] = run(inFormat(format))
	}
	require.NotContains(t, alone["markdown"].row(t, "/ware0").Text, "Every order")
	require.Contains(t, r.scrape(s.URL+"/ware0", crawl.PageOptions{}).Text, "Every order")

	for _, main := range []crawl.PageOptions{{}, inFormat("links"), withFields(`{"name": "h1"}`), wareSpec("").Page} {
		plain, before := run(main), s.count("/ware0")
		for i, row := range run(withFormats(main, "seo", "HTML", "links", "text", "markdown", "html")).rows {
			if row.Error != nil {
				assert.Empty(t, row.Formats)
			} else {
				assert.Len(t, row.Formats, len(alone))
				for format, want := range alone {
					assert.Equal(t, want.rows[i].Text, formatIn(t, row, format), "%s of %s beside %s", format, row.URL, row.Format)
				}
			}
			row.Formats = nil
			assert.Equal(t, plain.rows[i], row)
		}
		assert.Equal(t, before+1, s.count("/ware0"))
	}
}

func TestMaxCharsCutsTextsAndNoJSON(t *testing.T) {
	t.Parallel()
	page := withFormats(withFields(`{"name": "h1"}`), "text", "links")
	page.MaxChars = 3
	row := newRig(t).scrape(serve(t, pages{"/": "<h1>Éclair</h1>" + links("https://a.test/")}).URL, page)
	assert.Equal(t, "Écl", formatIn(t, row, "text"))
	assert.JSONEq(t, `[{"url":"https://a.test/","text":"link"}]`, formatIn(t, row, "links"))
	assert.Contains(t, row.Text, "Éclair")
	assert.True(t, row.Truncated)
}

func TestARowCutsItsLargestTextsToFit(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{
		"/markup": "<p>short</p><script>" + strings.Repeat(`"é"`, 1<<20) + "</script>",
		"/words":  "<p>" + strings.Repeat("wörd ", 300_000),
		"/links":  "<p>short</p>" + links(numbered("/"+strings.Repeat("a", 1000), 3300)...),
	}), newRig(t)
	scrape := func(path string, formats ...string) crawl.Row {
		log := &memoryLog{}
		row := r.resume(crawl.Spec{Kind: crawl.KindScrape, URLs: []string{s.URL + path}, Page: withFormats(inFormat("text"), formats...)}, log).rows[0]
		assert.LessOrEqual(t, len(log.rows[0]), crawl.MaxRowBytes)
		assert.Equal(t, r.scrape(s.URL+path, inFormat("text")).Hash, row.Hash)
		assert.True(t, row.Truncated)
		require.Len(t, row.Warnings, 1)
		return row
	}
	row := scrape("/markup", crawl.FormatRawHTML, "markdown")
	assert.Equal(t, []string{"short", "short"}, []string{row.Text, formatIn(t, row, "markdown")})
	assert.Greater(t, len(row.Formats[crawl.FormatRawHTML]), crawl.MaxRowBytes*9/10)
	assert.Contains(t, row.Warnings[0].Message, "so raw_html was cut;")

	row = scrape("/words", "markdown", "seo")
	assert.InDelta(t, len(row.Text), len(formatIn(t, row, "markdown")), 100)
	assert.Contains(t, row.Formats, "seo")

	row = scrape("/links", "links", "seo")
	assert.NotContains(t, row.Formats, "links")
	assert.Contains(t, row.Formats, "seo")
	assert.Contains(t, row.Warnings[0].Message, "so links was left out;")
}

func TestAFormatThatCannotBeReadIsNamed(t *testing.T) {
	t.Parallel()
	page := withFormats(inFormat("seo"), "markdown")
	page.Selector = "#none"
	row := newRig(t).scrape(serve(t, pages{"/": "text"}).URL, page)
	require.Len(t, row.Warnings, 1)
	assert.Contains(t, row.Warnings[0].Message, `formats has no markdown: selector "#none" matches nothing`)
	assert.Nil(t, row.Error)
}

func TestStateSparesNoPageWhoseTextIsWanted(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": appShell + `<script id="__NEXT_DATA__" type="application/json">{"props":{"pageProps":{"product":{"name":"Built","price":4.5}}}}</script>`})
	r, _ := rendering(t)
	values := wareSpec("").Page
	assert.False(t, r.scrape(s.URL, withFormats(values, crawl.FormatMetadata)).Rendered)
	assert.Equal(t, "# Built", formatIn(t, r.scrape(s.URL, withFormats(values, "markdown")), "markdown"))

	spared := r.keeping(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL}, Page: values})
	assert.Equal(t, "# Built", formatIn(t, spared.reextract(withFormats(crawl.PageOptions{}, "markdown")).rows[0], "markdown"))
}

func TestLaterJobsInheritFormatsAndLinkTargets(t *testing.T) {
	t.Parallel()
	s := serveEditable(t, pages{"/": "<h1>Home</h1>" + links("/")})
	spec := crawlOf(s.url)
	spec.Page = withFormats(withFields(`{"name": "h1"}`), "markdown")
	spec.Page.LinkTargets = new(false)
	first := newRig(t).keeping(spec)
	assert.Equal(t, "# Home\n\nlink", formatIn(t, first.rows[0], "markdown"))

	assert.Equal(t, first.rows, first.reextract(crawl.PageOptions{}).rows)
	assert.Equal(t, map[string]json.RawMessage{"text": []byte(`"Home\n\nlink"`)}, first.reextract(withFormats(crawl.PageOptions{}, "text")).rows[0].Formats)
	assert.Nil(t, first.reextract(crawl.PageOptions{Formats: []string{}}).rows[0].Formats)
	assert.Contains(t, formatIn(t, first.reextract(crawl.PageOptions{Options: schema.Options{LinkTargets: new(true)}}).rows[0], "markdown"), "[link](")

	same := first.refresh().rows[0]
	assert.Equal(t, []any{crawl.Same, first.rows[0].Formats}, []any{same.Change, same.Formats})
	s.edit(pages{"/": "<h1>Home</h1>More"})
	same = first.refresh().rows[0]
	assert.Equal(t, []string{crawl.Same, "# Home\n\nMore"}, []string{same.Change, formatIn(t, same, "markdown")})
}

func TestFormatsOfTheWholePage(t *testing.T) {
	t.Parallel()
	const source = `<html lang=fr><title>T</title><meta name=description content=D><meta property="og:image" content="/o.png">
		<nav><a href="/a" data-ID="1">a</a><a href="/a" data-id="">b</a><a href="#top">c</a><img src="i.png"><img src="data:,"></nav><main>Caf`
	s := serve(t, pages{
		"/": file("text/html; charset=iso-8859-1", source+"\xe9"), "/notes": file("text/plain", "<b>"), "/cut": hangUp,
		"/gone": reply(http.StatusNotFound, `<html lang=de><title>Weg</title>`, "Content-Type", "text/html"),
	})
	page := withFormats(crawl.PageOptions{}, crawl.FormatRawHTML, crawl.FormatAllLinks, crawl.FormatImages, crawl.FormatAttributes, crawl.FormatMetadata)
	page.Attributes, page.Selector = []crawl.Attribute{{Selector: "a", Attribute: "data-id"}, {Selector: "q", Attribute: "cite"}}, "main"
	rows := newRig(t).run(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL, s.URL + "/notes", s.URL + "/gone", s.URL + "/cut"}, Page: page}).rows

	assert.Equal(t, source+"é", formatIn(t, rows[0], crawl.FormatRawHTML))
	for format, want := range map[string]string{
		crawl.FormatAllLinks:   `["$/a"]`,
		crawl.FormatImages:     `["$/i.png"]`,
		crawl.FormatAttributes: `[{"selector":"a","attribute":"data-id","values":["1",""]},{"selector":"q","attribute":"cite","values":[]}]`,
		crawl.FormatMetadata:   `{"content_type":"text/html; charset=iso-8859-1","description":"D","language":"fr","og_image":"$/o.png"}`,
	} {
		assert.JSONEq(t, strings.ReplaceAll(want, "$", s.URL), formatIn(t, rows[0], format))
	}
	assert.Equal(t, []string{"<b>", "[]"}, []string{formatIn(t, rows[1], crawl.FormatRawHTML), formatIn(t, rows[1], crawl.FormatImages)})
	assert.Equal(t, map[string]json.RawMessage{crawl.FormatMetadata: []byte(`{"content_type":"text/html","language":"de"}`)}, rows[2].Formats)
	assert.Equal(t, []string{"not_found", "Weg"}, []string{code(rows[2]), rows[2].Title})
	assert.Nil(t, rows[3].Formats)
}

func TestAJobsRowsHavePictures(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/notes": file("text/plain", "notes")}), newRig(t)
	r.env.Renderer = renderFunc(func(request load.RenderRequest) (load.Rendered, error) {
		if strings.HasSuffix(request.URL, "/notes") {
			return load.Rendered{}, load.ErrDownload
		}
		return load.Rendered{FinalURL: request.URL, HTML: "<p>shown", Screenshot: []byte("\xff\xd8\xff")}, nil
	})
	rows := r.run(crawl.Spec{Kind: crawl.KindBatch, URLs: []string{s.URL, s.URL + "/notes"}, Page: withFormats(crawl.PageOptions{}, crawl.FormatPicture)}).rows
	assert.Equal(t, "data:image/jpeg;base64,/9j/", formatIn(t, rows[0], crawl.FormatPicture))
	assert.Nil(t, rows[0].Screenshot)
	assert.Equal(t, []string{"notes", "format_missing"}, []string{rows[1].Text, rows[1].Warnings[0].Code})

	shot := r.scrape(s.URL, withFormats(inFormat("screenshot"), "text"))
	assert.Equal(t, []string{"\xff\xd8\xff", "shown"}, []string{string(shot.Screenshot), formatIn(t, shot, "text")})
}

func TestMatchOnAndMaxSegmentsChoosePages(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": links("/a?x=b", "/a/b/", "/a/b/c", "/hop"), "/a": "a", "/a/b/": "b", "/a/b/c": "c", "/hop": redirect("/x/y/z")})
	for want, set := range map[string]func(*crawl.Spec){
		"/ /a?x=b":       func(spec *crawl.Spec) { spec.MatchOn, spec.Include = crawl.MatchPath, []string{"^/a$"} },
		"/ /a/b/c":       func(spec *crawl.Spec) { spec.MatchOn, spec.Include = crawl.MatchURL, []string{"^http://.*/c$"} },
		"/ /a?x=b /hop":  func(spec *crawl.Spec) { spec.MatchOn, spec.Exclude = crawl.MatchPath, []string{"b"} },
		"/ /a?x=b /a/b/": func(spec *crawl.Spec) { spec.MaxSegments = new(2) },
		"/":              func(spec *crawl.Spec) { spec.MaxSegments = new(0) },
	} {
		spec := crawlOf(s.URL + "/")
		set(&spec)
		assert.Equal(t, want, strings.Join(newRig(t).run(spec).paths(), " "))
	}
}

func TestEveryForbiddenURLIsRecorded(t *testing.T) {
	t.Parallel()
	hidden := numbered("/private/", 3*frontier.MaxListed)
	s := serve(t, pages{"/robots.txt": file("text/plain", "User-agent: *\nDisallow: /private"), "/": links(hidden...) + links("/a"), "/a": links(hidden...)})
	log := &memoryLog{}
	res := newRig(t).resume(crawlOf(s.URL), log)
	urls, err := frontier.ForbiddenURLs(log.segments)
	require.NoError(t, err)
	assert.Equal(t, numbered(s.URL+"/private/", len(hidden)), urls)
	assert.Equal(t, urls[:frontier.MaxListed], res.SkippedURLs["robots"])
}
