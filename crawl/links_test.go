package crawl_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl"
)

func TestStartRedirectToWWWCarriesOnThere(t *testing.T) {
	t.Parallel()
	content := pages{"/": links("/a", "//shop.localhost:1/other-port"), "/a": links("/b"), "/b": "b"}
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Host, "www.") {
			http.Redirect(w, r, "http://www."+r.Host+r.URL.Path, http.StatusMovedPermanently)
			return
		}
		content.ServeHTTP(w, r)
	}))
	res := newRig(t).run(crawlOf(s.named("shop.localhost")))
	assert.Equal(t, []string{"/", "/a", "/b"}, res.paths())
	assert.Equal(t, s.named("www.shop.localhost")+"/", res.rows[0].FinalURL)
	assert.Equal(t, s.named("www.shop.localhost")+"/b", res.rows[2].URL)
	assert.Equal(t, map[string]int{"scope": 1}, res.Skipped)
}

func TestStartRedirectToAnUnrelatedHostIsReportedAndNotCrawled(t *testing.T) {
	t.Parallel()
	other := serve(t, pages{"/landing": "Elsewhere " + links("/more"), "/more": "more"})
	res := newRig(t).run(crawlOf(serve(t, pages{"/": redirect(other.URL + "/landing")}).URL))
	assert.Equal(t, []string{"/"}, res.paths())
	assert.Equal(t, other.URL+"/landing", res.rows[0].FinalURL)
	assert.Contains(t, res.Note, other.URL)
	assert.Zero(t, other.count("/more")+other.count("/sitemap.xml"))
}

func TestRedirectsDoNotLeadOutOfTheCrawl(t *testing.T) {
	t.Parallel()
	other := serve(t, pages{})
	s := serve(t, pages{
		"/robots.txt": file("text/plain", "User-agent: *\nDisallow: /private"),
		"/":           links("/away", "/to-private", "/to-excluded"),
		"/away":       redirect(other.URL + "/x"), "/to-private": redirect("/private"), "/to-excluded": redirect("/excluded"),
	})
	spec := crawlOf(s.URL)
	spec.Exclude = []string{"^/excluded"}
	res := newRig(t).run(spec)
	assert.Equal(t, []string{"/"}, res.paths())
	assert.Equal(t, map[string]int{"redirect": 2, "robots": 1}, res.Skipped)
	assert.Zero(t, other.count("/x")+s.count("/private")+s.count("/excluded"))
}

func TestLinksResolveAsInABrowser(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		html string
		want []string
	}{
		"base href":       {`<base href="/docs/">` + links("x"), []string{"/docs/x"}},
		"fragments":       {links("/guide#a", "/guide#b", "#top", ""), []string{"/guide"}},
		"one page":        {links("/p?utm_source=x", "/p?", "/a/../p", "http://$HOST/./p", "HTTP://$HOST/%70", "/p?gclid=1#x"), []string{"/p"}},
		"parameter order": {links("/p?a=1&b=2", "/p?b=2&a=1&utm_medium=m", "/p?a=2"), []string{"/p?a=1&b=2", "/p?a=2"}},
		"odd spellings":   {links(" \n/with space\t ", `..\up`, "?page=2", "/caf%c3%a9", "/café"), []string{"/with%20space", "/up", "/a/b?page=2", "/caf%c3%a9"}},
		"other schemes":   {links("mailto:a@example.com", "javascript:void(0)", "tel:1", "data:text/html,x", "ftp://$HOST/f", "http://"), nil},
		"credentials":     {links("http://user:secret@$HOST/p"), []string{"/p"}},
		"other elements": {`<meta http-equiv="Refresh" content="5; URL='/later'"><link rel="stylesheet" href="/s.css"><link rel="next" href="/2">` +
			`<map><area href="/area"></map><iframe src="/frame"></iframe><template><a href="/unused">x</a></template><img src="/i.png">`,
			[]string{"/2", "/later", "/area", "/frame"}},
		"frameset": {`<frameset><frame src="left"><frame src="right"></frameset>`, []string{"/a/left", "/a/right"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, pages{"/a/b": c.html})
			assert.Equal(t, append([]string{"/a/b"}, c.want...), newRig(t).run(crawlOf(s.URL+"/a/b")).paths())
		})
	}
}

func TestTheSameReferenceMeansDifferentPagesInDifferentFolders(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": links("/a/1", "/a/2", "/b/1"), "/a/1": links("x", "?q"), "/a/2": links("x", "?q"), "/b/1": links("x")})
	assert.Equal(t, []string{"/", "/a/1", "/a/2", "/b/1", "/a/x", "/a/1?q", "/a/2?q", "/b/x"}, newRig(t).run(crawlOf(s.URL)).paths())
}

func TestTrapsDoNotCrowdOutRealPages(t *testing.T) {
	t.Parallel()
	real := pages{"/": links("/calendar/0", "/self", "/loop/", "/one"), "/one": links("/two"), "/two": links("/three"),
		"/three": links("/four"), "/four": links("/five"), "/five": "the end"}
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch month, isCalendar := strings.CutPrefix(r.URL.Path, "/calendar/"); {
		case isCalendar:
			n, _ := strconv.Atoi(month)
			writeHTML(w, fmt.Sprintf(`<a rel="next" href="/calendar/%d">next</a>`, n+1)+links(numbered(fmt.Sprintf("/calendar/%d?day=", n), 30)...))
		case r.URL.Path == "/self":
			writeHTML(w, links("?"+r.URL.RawQuery+"&a=1", "?"+r.URL.RawQuery+"&b=1"))
		case strings.HasPrefix(r.URL.Path, "/loop/"):
			writeHTML(w, links("left/", "right/"))
		default:
			real.ServeHTTP(w, r)
		}
	}))
	spec := crawlOf(s.URL)
	spec.Limit = 50
	res := newRig(t).run(spec)
	assert.Equal(t, crawl.StopLimit, res.stop)
	assert.Len(t, res.rows, 50)
	assert.Subset(t, res.paths(), []string{"/one", "/two", "/three", "/four", "/five"})
}

func TestFilteredLinksCostNoneOfTheLimit(t *testing.T) {
	t.Parallel()
	spec := crawlOf(serve(t, pages{"/": links("/a", "/b", "/c", "/p/1", "/p/2", "/p/3"), "/p/1": "1", "/p/2": "2"}).URL)
	spec.Include, spec.Limit = []string{"^/p/"}, 3
	res := newRig(t).run(spec)
	assert.Equal(t, []string{"/", "/p/1", "/p/2"}, res.paths())
	assert.Equal(t, crawl.StopLimit, res.stop)
	assert.Equal(t, map[string]int{"filter": 3, "limit": 1}, res.Skipped)
}

func TestFortyListingsChainedByRelNextAreWithinDepth(t *testing.T) {
	t.Parallel()
	site := pages{"/list/39": links("/item")}
	for i := range 39 {
		site[fmt.Sprint("/list/", i)] = fmt.Sprintf(`<a href="%d">more</a><a rel="nofollow NEXT" href="%[1]d">next</a>`, i+1)
	}
	site["/list/20"] = reply(http.StatusOK, "by header", "Content-Type", "text/html", "Link", `</list/19>; rel="prev", </list/21>; rel="next"`)
	res := newRig(t).run(crawlOf(serve(t, site).URL + "/list/0"))
	assert.Len(t, res.rows, 41)
	assert.Equal(t, 0, res.row(t, "/list/39").Depth)
	assert.Equal(t, 1, res.row(t, "/item").Depth)
}

func TestDepthScopeKeepAndIgnoreQuery(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/docs/":  links("a?v=1", "a?v=2", "/docs-old/x", "/blog", "gone"),
		"/docs/a": links("b"), "/docs/b": links("c"), "/docs/c": "c",
	})
	spec := crawlOf(s.URL + "/docs/")
	spec.Scope, spec.Depth, spec.IgnoreQuery, spec.Keep = "path", new(2), true, []string{"/[a-c]($|\\?)"}
	res := newRig(t).run(spec)
	assert.Equal(t, []string{"/docs/a?v=1", "/docs/b"}, res.paths())
	assert.Equal(t, 4, res.Visited)
	assert.Equal(t, map[string]int{"scope": 2, "depth": 1, "keep": 1, "keep_failed": 1}, res.Skipped)
	assert.Equal(t, crawl.StopExhausted, res.stop)
}

func TestPathScopeFollowsTheStartPagesRedirect(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/docs": redirect("/docs/intro"), "/docs/intro": links("usage", "/blog"), "/old/": redirect("/new/"), "/new/": links("a", "/blog")})
	for start, want := range map[string][]string{"/docs": {"/docs", "/docs/usage"}, "/old/": {"/old/", "/new/a"}} {
		spec := crawlOf(s.URL + start)
		spec.Scope = "path"
		assert.Equal(t, want, newRig(t).run(spec).paths())
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

func TestSitemapIndexWithOddFilesGivesEveryURLOnce(t *testing.T) {
	t.Parallel()
	urlset := func(locs ...string) string {
		return "<urlset><url><loc>" + strings.Join(locs, "</loc></url><url><loc>") + "</loc></url></urlset>"
	}
	s := serve(t, pages{
		"/":           links("/linked"),
		"/robots.txt": file("text/plain", "\ufeffSITEMAP: http://$HOST/index.xml\r\n"),
		"/index.xml": file("text/xml", "<sitemapindex><sitemap><loc>http://$HOST/a.xml.gz</loc></sitemap><sitemap><loc>http://$HOST/b.xml.gz</loc></sitemap>"+
			"<sitemap><loc><![CDATA[ http://$HOST/c.txt ]]></loc></sitemap><sitemap><loc>http://$HOST/index.xml</loc></sitemap>"+
			"<sitemap><loc>http://$HOST/missing.xml</loc></sitemap></sitemapindex>"),
		"/a.xml.gz": func(w http.ResponseWriter, r *http.Request) {
			file("application/gzip", gzipped(urlset("http://"+r.Host+"/1", "http://"+r.Host+"/2")))(w, r)
		},
		"/b.xml.gz": file("application/gzip", urlset("http://$HOST/2", "http://$HOST/3")),
		"/c.txt":    file("text/plain", "http://$HOST/4\r\n\r\nhttp://$HOST/\r\n"),
	})
	for mode, want := range map[string][]string{
		"include": {"/", "/linked", "/1", "/2", "/3", "/4"}, "only": {"/", "/1", "/2", "/3", "/4"}, "skip": {"/", "/linked"},
	} {
		spec := crawlOf(s.URL)
		spec.Sitemap = mode
		res := newRig(t).run(spec)
		assert.Equal(t, want, res.paths())
		assert.Equal(t, mode != "skip", strings.Contains(res.Note, "missing.xml"))
	}
	assert.Equal(t, 2, s.count("/index.xml"))
}
