package crawl_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

// application has an ordinary page under each path in ordinaryPaths. A request for any other path would act.
func application() pages {
	site := pages{
		"/": `<a href="/posts/1" data-method="delete" data-confirm="Sure?">Destroy</a> <a href="/posts/1">Show</a>
			<a href="/posts/2" data-method="delete">Destroy</a>
			<a href="/issues/3">Remove old API</a> <a href="/issues/3">#3</a>
			<a href="/help/how-to-delete-a-post" rel="nofollow">How to delete a post</a> <a href="/later">Later</a>
			<a href="/token?sectok=4f2a">Go</a> <a href="/files/9/delete">Go</a> <a href="/asks" onclick="return confirm('Sure?')">Go</a>
			<a href="/word">Go</a> <a href="/word">Löschen</a> <a href="/phrase"><img src="x.png"></a> <a href="/phrase">Delete this file</a>
			<a href="/hop">Go</a> <iframe src="/framed?action=purge"></iframe> <a href="/logout?sectok=4f2a">Go</a>`,
		"/later":       links("/posts/2", "/word"),
		"/hop":         redirect("/files/8/delete"),
		"/sitemap.xml": file("text/plain", "http://$HOST/files/7/delete"),
	}
	for _, path := range ordinaryPaths {
		if site[path] == nil {
			site[path] = "page"
		}
	}
	return site
}

var ordinaryPaths = []string{"/", "/posts/1", "/issues/3", "/help/how-to-delete-a-post", "/later", "/posts/2"}

func TestACrawlWithALoginFollowsNoLinkThatMayAct(t *testing.T) {
	t.Parallel()
	for name, id := range map[string]identity.Identity{
		"cookie":  {Login: loginFor("127.0.0.1", "1")},
		"header":  {Headers: []identity.Header{{Name: "Authorization", Value: "Bearer x", Hosts: []string{"127.0.0.1"}}}},
		"storage": {Login: identity.Login{Storage: map[string]identity.Storage{"http://127.0.0.1:1": {Local: map[string]string{"jwt": "x"}}}}},
	} {
		for _, kind := range []string{crawl.KindCrawl, crawl.KindMap} {
			t.Run(name+" "+kind, func(t *testing.T) {
				t.Parallel()
				s, r := serve(t, application()), newRig(t)
				r.env.Identity = id
				res := r.run(crawl.Spec{Kind: kind, URLs: []string{s.URL}})

				assert.Equal(t, ordinaryPaths, res.paths())
				assert.ElementsMatch(t, append([]string{"/robots.txt", "/sitemap.xml", "/hop"}, ordinaryPaths...), slices.Collect(maps.Keys(s.hits)))
				assert.True(t, res.Login)
				assert.Equal(t, map[string]int{"unsafe": 8, "logout": 1}, res.Skipped)
				var unsafe []string
				for _, path := range []string{"/token?sectok=4f2a", "/files/9/delete", "/asks", "/word", "/phrase", "/hop", "/framed?action=purge", "/files/7/delete"} {
					unsafe = append(unsafe, s.URL+path)
				}
				assert.ElementsMatch(t, unsafe, res.SkippedURLs["unsafe"])
			})
		}
	}
}

func TestFollowUnsafeFollowsAllButALogOut(t *testing.T) {
	t.Parallel()
	s, r := serve(t, application()), newRig(t)
	r.env.Identity.Login = loginFor("127.0.0.1", "1")
	spec := crawlOf(s.URL)
	spec.FollowUnsafe = true
	res := r.run(spec)
	assert.Equal(t, map[string]int{"logout": 1}, res.Skipped)
	assert.Equal(t, []any{true, 1, 0}, []any{res.Login, s.count("/files/9/delete"), s.count("/logout")})
}

func TestALoginForAnotherSiteIsNotCarried(t *testing.T) {
	t.Parallel()
	s, r := serve(t, application()), newRig(t)
	r.env.Identity.Login = loginFor("other.example", "1")
	res := r.run(crawlOf(s.URL))
	assert.False(t, res.Login)
	assert.Empty(t, res.Skipped)
}

func TestALoginCountsWhenTheStartPassesThroughItsSite(t *testing.T) {
	t.Parallel()
	app := application()
	s, r := serve(t, app), newRig(t)
	app["/enter"], app["/sso"] = redirect(s.named("sso.localhost")+"/sso"), redirect(s.URL+"/")
	r.env.Identity.Login = loginFor("sso.localhost", "1")
	res := r.run(crawlOf(s.URL + "/enter"))
	assert.Equal(t, []any{true, 8}, []any{res.Login, res.Skipped["unsafe"]})
}

func TestAURLListedBeforeTheLoginIsJudgedAgain(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/": links("/a", "/files/9/delete"), "/a": strings.Repeat("a", 1000)}), newRig(t)
	spec, log := crawlOf(s.URL), &memoryLog{}
	log.bound = 1000 // the start page's row fits, and the next does not
	require.Equal(t, []string{"/"}, r.resume(spec, log).paths())

	before := s.count("/files/9/delete")
	r.env.Identity.Login, log.bound = loginFor("127.0.0.1", "1"), 0
	res := r.resume(spec, log)
	assert.Equal(t, []string{"/", "/a"}, res.paths())
	assert.Equal(t, []any{before, 1}, []any{s.count("/files/9/delete"), res.Skipped["unsafe"]})
}

func TestWithIgnoreQueryOnlyTheActingQueryIsSkipped(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/": `<a href="/p?n=1"><img></a> <a href="/p?n=1">Delete</a> <a href="/p?n=2"><img></a> <a href="/p?n=2">Log out</a>
		<a href="/p?n=3"><img></a> <a href="/p?n=3">Delete this file</a> <a href="/p?do=revert">Go</a> <a href="/p">Page</a>`, "/p": "page"}), newRig(t)
	r.env.Identity.Login = loginFor("127.0.0.1", "1")
	spec := crawlOf(s.URL)
	spec.IgnoreQuery = true
	assert.Equal(t, []string{"/", "/p"}, r.run(spec).paths())
}
