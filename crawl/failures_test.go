package crawl_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
)

func TestTenTroublesomeLinks(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":  links("/1", "/2", "/3", "/500", "/reset", "/silent", "/endless", "/left", "/right", "/loop"),
		"/1": "one", "/2": "two", "/3": links("/shared"), "/shared": "shared",
		"/500":    reply(http.StatusInternalServerError, "oops"),
		"/reset":  hangUp,
		"/silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"/endless": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("<p>more", 1000))
			}
		},
		"/left": redirect("/shared"), "/right": redirect("/shared"), "/loop": redirect("/loop"),
	})
	r := newRig(t)
	r.limits = crawl.Limits{PageTimeout: 3 * time.Second, MaxBodyBytes: 1 << 20}
	res := r.run(crawlOf(s.URL))

	assert.Equal(t, []string{"/", "/1", "/2", "/3", "/500", "/reset", "/silent", "/endless", "/left", "/loop"}, res.paths())
	for path, want := range map[string]string{"/500": "http_status", "/reset": "network", "/silent": "timeout", "/endless": "too_large", "/loop": "network"} {
		assert.Equal(t, want, code(res.row(t, path)), path)
		assert.Empty(t, res.row(t, path).Text)
	}
	assert.Equal(t, []int{10, 10, 5, 5, 0}, []int{res.Visited, res.Rows, res.Complete, res.Failed, res.Pending})
	assert.Equal(t, map[string]int{"duplicate": 2}, res.Skipped)
	assert.Equal(t, []int{2, 2, 1}, []int{s.count("/500"), s.count("/reset"), s.count("/silent")}, "at most one retry")
}

func TestAFailedRequestIsRetriedOnce(t *testing.T) {
	t.Parallel()
	for _, fail := range []http.HandlerFunc{hangUp, reply(http.StatusBadGateway, ""), reply(http.StatusServiceUnavailable, "")} {
		var tried atomic.Bool
		s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if tried.Swap(true) {
				writeHTML(w, "fine")
			} else {
				fail(w, r)
			}
		}))
		assert.Contains(t, newRig(t).scrape(s.URL, crawl.PageOptions{}).Text, "fine")
	}
}

func TestARedirectThatEndsBadlyIsAFailure(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/to-429": redirect("/429"), "/429": reply(http.StatusTooManyRequests, "slow down", "Retry-After", "0"),
		"/to-404": redirect("/404"), "/to-file": redirect("file:///nowhere"),
		"/to-wall": redirect("/wall"), "/wall": "<title>Just a moment...</title><p>One more step",
		"/to-403": redirect("/403"), "/403": reply(http.StatusForbidden, "", "cf-mitigated", "challenge"),
	})
	for path, want := range map[string]struct {
		status int
		code   string
	}{"/to-429": {429, "http_status"}, "/to-404": {404, "not_found"}, "/to-wall": {200, "blocked"}, "/to-403": {403, "blocked"}, "/to-file": {302, "denied"}} {
		row := newRig(t).scrape(s.URL+path, crawl.PageOptions{})
		assert.Equal(t, []any{want.status, want.code, ""}, []any{row.Status, code(row), row.Text}, path)
	}
}

func TestAnOriginWithoutAGrantSeesNoRequest(t *testing.T) {
	t.Parallel()
	b := serve(t, pages{"/": "secret"})
	a := serve(t, pages{
		"/robots.txt": file("text/plain", "Sitemap: "+b.URL+"/sitemap.xml"),
		"/":           links("/go", b.URL) + `<iframe src="` + b.URL + `"></iframe>`, "/go": redirect(b.URL),
	})
	r := newRig(t)
	r.grants = egress.Grants{Origins: []string{a.URL}}

	res := r.run(crawlOf(a.URL))
	assert.Equal(t, "denied", code(res.row(t, "/go")))
	assert.Equal(t, []string{b.URL}, res.Refused)

	row := r.scrape(a.URL+"/go", crawl.PageOptions{})
	assert.Contains(t, row.Error.Message, b.URL)
	assert.Equal(t, []string{b.URL}, row.Refused)

	_, err := crawl.Fetch(t.Context(), r.env.Env, r.limits, a.URL+"/go", nil)
	assert.ErrorContains(t, err, b.URL)
	assert.Empty(t, b.hits)
}

func TestRobotsRulesApplyToCrawlsAndNotToNamedURLs(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/robots.txt": file("text/plain", "User-agent: *\nDisallow: /\n\nUser-agent: swarmtab\nDisallow: /private\nAllow: /private/open"),
		"/":           links("/private/a", "/private/open", "/private/a"), "/private/a": "a", "/private/open": "open",
	})
	r := newRig(t)
	res := r.run(crawlOf(s.URL))
	assert.Equal(t, []string{"/", "/private/open"}, res.paths())
	assert.Equal(t, map[string]int{"robots": 1}, res.Skipped)

	res = r.run(crawlOf(s.URL + "/private/a"))
	assert.Empty(t, res.rows)
	assert.Contains(t, res.Note, "robots.txt")
	assert.Zero(t, s.count("/private/a"))

	assert.Nil(t, r.scrape(s.URL+"/private/a", crawl.PageOptions{}).Error)
}

func TestRobotsThatCannotBeRead(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		robots http.HandlerFunc
		allows bool
	}{
		"403": {reply(http.StatusForbidden, "User-agent: *\nDisallow: /"), true}, "loop": {redirect("/robots.txt"), true},
		"500": {reply(http.StatusInternalServerError, ""), false}, "429": {reply(http.StatusTooManyRequests, ""), false}, "reset": {hangUp, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, pages{"/robots.txt": c.robots, "/": "home"})
			res := newRig(t).run(crawlOf(s.URL))
			require.Len(t, res.rows, 1)
			assert.Equal(t, c.allows, res.rows[0].Error == nil)
			assert.Equal(t, !c.allows, strings.Contains(res.Note, "robots.txt could not be read"))
			assert.Equal(t, c.allows, s.count("/")+s.count("/sitemap.xml") > 0)
		})
	}
}

func TestAStartURLThatNobodyServesIsARowAndFailsOnlyAMap(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{}), newRig(t)
	s.Close()
	res := r.run(crawlOf(s.URL))
	assert.Equal(t, crawl.StopExhausted, res.stop)
	assert.Equal(t, "network", code(res.row(t, "/")))

	_, err := r.try(t.Context(), crawl.Spec{Kind: crawl.KindMap, URLs: []string{s.URL}}, &memoryLog{})
	assert.ErrorContains(t, err, "cannot be mapped")
}
