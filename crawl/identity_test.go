package crawl_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

func echoHeader(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { file("text/plain", r.Header.Get(name))(w, r) }
}

func loginFor(host, value string) identity.Login {
	return identity.Login{Cookies: []identity.Cookie{{Name: "session", Value: value, Domain: host, Path: "/"}}}
}

func TestCookiesStayWithTheirJob(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": reply(http.StatusFound, "", "Location", "/home", "Set-Cookie", `seen={"é":1}`), "/home": links("/echo"), "/echo": echoHeader("Cookie")})
	r := newRig(t)
	assert.Equal(t, `seen={"é":1}`, r.run(crawlOf(s.URL)).row(t, "/echo").Text)
	assert.Empty(t, r.scrape(s.URL+"/echo", crawl.PageOptions{}).Text)
}

func TestCookiesSurviveAResumeButNotANewLogin(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{"/": reply(200, links("/echo"), "Content-Type", "text/html", "Set-Cookie", "session=given"), "/echo": echoHeader("Cookie")})
	for login, want := range map[string]string{"old": "session=given", "new": "session=new"} {
		r := newRig(t)
		r.env.Window, r.env.Identity.Login = 1, loginFor("127.0.0.1", "old")
		log := &memoryLog{before: func(c crawl.Checkpoint) error {
			if c.Head.Rows > 1 {
				return errCrash
			}
			return nil
		}}
		_, err := r.try(t.Context(), crawlOf(s.URL), log)
		assert.ErrorIs(t, err, errCrash)

		log.before, r.env.Identity.Login = nil, loginFor("127.0.0.1", login)
		assert.Equal(t, want, r.resume(crawlOf(s.URL), log).row(t, "/echo").Text)
	}
}

func TestAnIdentityGoesOnlyWhereItBelongs(t *testing.T) {
	t.Parallel()
	site := pages{"/Cookie": echoHeader("Cookie"), "/X-Key": echoHeader("X-Key"), "/User-Agent": echoHeader("User-Agent")}
	site["/away"] = func(w http.ResponseWriter, r *http.Request) { redirect(r.URL.Query().Get("to"))(w, r) }
	s, r := serve(t, site), newRig(t)
	r.env.Identity = identity.Identity{
		Login: loginFor("ours.localhost", `{"id":"a b"}`), UserAgent: "Custom/1",
		Headers: []identity.Header{{Name: "X-Key", Value: "secret", Hosts: []string{"ours.localhost"}}},
	}
	ours, theirs := s.named("ours.localhost"), s.named("theirs.localhost")
	for path, want := range map[string]string{"/Cookie": `session={"id":"a b"}`, "/X-Key": "secret"} {
		assert.Equal(t, want, r.scrape(theirs+"/away?to="+ours+path, crawl.PageOptions{}).Text)
		assert.Empty(t, r.scrape(ours+"/away?to="+theirs+path, crawl.PageOptions{}).Text)
	}
	assert.Equal(t, "Custom/1", r.scrape(ours+"/User-Agent", crawl.PageOptions{}).Text)
}

func TestALoginIsNotLoggedOut(t *testing.T) {
	t.Parallel()
	s := serve(t, pages{
		"/":    links("/logout", "/account?action=sign_out", "/exit", "/hop", "/blog/how-to-log-out-safely") + `<a href="/exit">Sign out</a>`,
		"/hop": redirect("/users/doLogout.php"),
	})
	r := newRig(t)
	assert.Len(t, r.run(crawlOf(s.URL)).rows, 6)

	r.env.Identity.Login = loginFor("127.0.0.1", "1")
	res := r.run(crawlOf(s.URL))
	assert.Equal(t, []string{"/", "/blog/how-to-log-out-safely"}, res.paths())
	assert.Equal(t, map[string]int{"logout": 3, "redirect": 1}, res.Skipped)
}

func TestTheCacheServesEveryFormatToOneIdentity(t *testing.T) {
	t.Parallel()
	s, r := serve(t, pages{"/": "<h1>Hello</h1>"}), newRig(t)
	r.env.CacheKey = "first"
	fresh := inFormat("text")
	fresh.MaxAge = 600

	assert.False(t, r.scrape(s.URL, crawl.PageOptions{}).Cached)
	row := r.scrape(s.URL, fresh)
	assert.Equal(t, []any{true, "Hello", 1}, []any{row.Cached, row.Text, s.count("/")})
	assert.False(t, r.scrape(s.URL, crawl.PageOptions{}).Cached, "max_age defaults to zero")

	r.env.CacheKey = "second"
	assert.False(t, r.scrape(s.URL, fresh).Cached)
	r.env.Identity.Login = loginFor("127.0.0.1", "1")
	assert.False(t, r.scrape(s.URL, fresh).Cached, "a new login sees other pages")

	r.grants.Loopback = false
	assert.Equal(t, "denied", code(r.scrape(s.URL, fresh)), "a cached page still needs its grant")
}

func TestTheCacheHoldsTwoHundredPages(t *testing.T) {
	t.Parallel()
	s, r := serve(t, file("text/plain", "page")), newRig(t)
	r.env.CacheKey = "only"
	cached := func(i int) bool { return r.scrape(fmt.Sprint(s.URL, "/", i), crawl.PageOptions{MaxAge: 600}).Cached }
	for i := range 201 {
		assert.False(t, cached(i))
	}
	assert.True(t, cached(1))
	assert.False(t, cached(0))
}

type mapReplies struct{ visits sync.Map }

func (m *mapReplies) Remember(url string, visit []byte) { m.visits.Store(url, visit) }

func (m *mapReplies) Recall(url string) ([]byte, bool) {
	value, _ := m.visits.Load(url)
	visit, ok := value.([]byte)
	return visit, ok
}

func TestA304GivesTheSameRowsAndLinks(t *testing.T) {
	t.Parallel()
	var bodies sync.Map
	conditional := func(validator, condition, value, html string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get(condition) == value {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			_, again := bodies.LoadOrStore(r.URL.Path, true)
			assert.False(t, again, "%s was sent twice", r.URL.Path)
			reply(http.StatusOK, html, "Content-Type", "text/html", validator, value)(w, r)
		}
	}
	s := serve(t, pages{
		"/":      conditional("ETag", "If-None-Match", `"v1"`, links("/moved")),
		"/moved": redirect("/dated"), "/dated": conditional("Last-Modified", "If-Modified-Since", "Sat, 17 Oct 2026 10:00:00 GMT", "dated"),
	})
	r := newRig(t)
	r.env.Replies = &mapReplies{}
	first := r.run(crawlOf(s.URL))
	assert.Len(t, first.rows, 2)
	assert.Equal(t, first, r.run(crawlOf(s.URL)))
}
