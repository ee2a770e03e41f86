package crawl_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestAFailedPageThatKeepLeavesOutIsNamed(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": links("/list/1", "/list/2"), "/list/1": links("/p/1"), "/p/1": "one", "/list/2": reply(http.StatusInternalServerError, "")})
	spec := crawlOf(s.URL)
	spec.Keep = []string{"^/p/"}
	res := newRig(t).run(spec)
	assert.Equal(t, map[string][]string{"keep": {s.URL + "/", s.URL + "/list/1"}, "keep_failed": {s.URL + "/list/2"}}, res.SkippedURLs)
	assert.Equal(t, []crawl.Failure{{
		URL: s.URL + "/list/2", Status: 500, Error: &errcode.Error{Code: errcode.HTTPStatus, Message: "the site answered 500 Internal Server Error"},
	}}, res.KeepFailures)
}

func TestTheFirstSkippedURLsOfEachReasonAreListed(t *testing.T) {
	t.Parallel()
	away := numbered("http://away.example/", 30)
	long := "/cart/" + strings.Repeat("x", 2000)
	s := serve(t, pages{"/": links(away...) + links(long, "/a", "/b", "/c"), "/a": "a"})
	spec := crawlOf(s.URL)
	spec.Limit, spec.Exclude = 2, []string{"^/cart"}
	res := newRig(t).run(spec)
	assert.Equal(t, map[string]int{"scope": 30, "filter": 1, "limit": 2}, res.Skipped)
	assert.Equal(t, map[string][]string{"scope": away[:20], "filter": {(s.URL + long)[:500] + "…"}, "limit": {s.URL + "/b", s.URL + "/c"}}, res.SkippedURLs)
}

func TestAMapThatCouldNotReadAllIsLimited(t *testing.T) {
	t.Parallel()
	for name, site := range map[string]pages{
		"sitemap":         {"/": "home", "/robots.txt": file("text/plain", "Sitemap: http://$HOST/gone.xml")},
		"default sitemap": {"/": "home", "/sitemap.xml": reply(http.StatusInternalServerError, "")},
		"entry":           {"/": "home", "/sitemap.xml": file("text/xml", "<urlset><url><loc>http://[bad</loc></url></urlset>")},
		"page":            {"/": links("/a"), "/a": reply(http.StatusBadGateway, "")},
	} {
		res := newRig(t).run(crawl.Spec{Kind: crawl.KindMap, URLs: []string{serve(t, site).URL}})
		assert.Equal(t, crawl.StopLimit, res.stop, name)
	}
}

func TestAPanicInExtractionIsReportedAndLosesNoLink(t *testing.T) {
	t.Parallel()
	s, r, log := serve(t, pages{"/": links("/a"), "/a": "a"}), newRig(t), &memoryLog{}
	var stacks []string
	r.env.OnPanic = func(stack []byte) { stacks = append(stacks, string(stack)) }
	plan, err := crawl.Compile(crawlOf(s.URL), r.limits)
	require.NoError(t, err)
	plan.BreakReader()
	_, err = crawl.Run(t.Context(), plan, r.env, log)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 2, 2}, []int{log.Head().Rows, log.Head().Failed, len(stacks)})
	assert.Contains(t, stacks[0], "schema.(*Reader).Read")
	assert.Contains(t, string(log.rows[0]), `"code":"internal"`)
}
