package crawl_test

import (
	"net/http"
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
		r.env.Identity.Login = loginFor("127.0.0.1", "old")
		log := crashAfterOneRow(t, r, crawlOf(s.URL))
		r.env.Identity.Login = loginFor("127.0.0.1", login)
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
