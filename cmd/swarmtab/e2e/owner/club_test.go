package owner

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/swarmtab/swarmtab/render/rendertest"
)

const (
	username = "ada.lovelace"
	password = "Zq7w&mbat é+9"

	clubItems = 60
	// heldItem stops a crawl half-way, since rows are stored in order. Holding the later ones too
	// could fill the host's slots before an earlier item has been rendered.
	heldItem = 25
)

// loginPage gives the password away in every way that it can.
const loginPage = `<title>Sign in</title><form method=post action=/login>
<input name=user style="position:fixed;left:100px;top:40px;width:300px;height:40px">
<input name=pass type=password oninput="console.log('typed', value); fetch('/strength?value=' + encodeURIComponent(value))" style="margin-top:100px">
<button>Sign in</button></form>`

// scriptedItem needs both halves of the login: the cookie, and the key in local storage.
const scriptedItem = `<div id=root></div><script>
fetch('/api' + location.pathname, {headers: {'X-Key': localStorage.apiKey}}).then((r) => r.text()).then((html) => root.innerHTML = html)</script>`

// club is a members-only site. Every tenth item is built by a script, and every page links to logging out.
type club struct {
	*rendertest.Site
	// gate holds back heldItem until it is closed.
	gate chan struct{}
	// cookie and key are what a login gets.
	cookie, key string

	mu              sync.Mutex
	logins, logouts int
}

func newClub(t *testing.T) *club {
	c := &club{Site: rendertest.Serve(t, nil), gate: make(chan struct{}), cookie: rand.Text(), key: rand.Text()}
	c.Page("GET /login", loginPage)
	c.HandleFunc("POST /login", c.logIn)
	c.HandleFunc("/logout", func(http.ResponseWriter, *http.Request) { c.count(&c.logouts, 1) })
	c.members("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<h1>Members’ prices</h1>")
		for n := range clubItems {
			fmt.Fprintf(w, "<a href=/item/%d>Item</a>", n)
		}
	})
	c.members("/item/{n}", c.item)
	c.members("/api/item/{n}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == c.key {
			fmt.Fprint(w, itemMarkup(itemNumber(r)))
		}
	})
	return c
}

func (c *club) count(counter *int, more int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	*counter += more
	return *counter
}

func (c *club) logIn(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("user") != username || r.FormValue("pass") != password {
		http.Error(w, "wrong password", http.StatusForbidden)
		return
	}
	c.count(&c.logins, 1)
	http.SetCookie(w, &http.Cookie{Name: "member", Value: c.cookie, HttpOnly: true})
	fmt.Fprintf(w, "<!doctype html><title>Welcome</title><script>localStorage.apiKey = %q</script><p>Welcome back. Your password is %s.</p>", c.key, password)
}

func (c *club) members(pattern string, serve http.HandlerFunc) {
	c.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("member"); err != nil || cookie.Value != c.cookie || c.count(&c.logouts, 0) > 0 {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		serve(w, r)
	})
}

func (c *club) item(w http.ResponseWriter, r *http.Request) {
	n := itemNumber(r)
	if n == heldItem {
		select {
		case <-c.gate:
		case <-r.Context().Done():
			return
		}
	}
	if n%10 == 9 {
		fmt.Fprint(w, scriptedItem)
	} else {
		fmt.Fprint(w, itemMarkup(n))
	}
}

func itemNumber(r *http.Request) int {
	n, _ := strconv.Atoi(r.PathValue("n"))
	return n
}

func itemMarkup(n int) string {
	return fmt.Sprintf(`<nav><a href=/logout>Log out</a></nav><main><h1>Item %d</h1><dl><dt>Price</dt><dd>$%d.50</dd></dl></main>`, n, 100+n)
}

var itemSchema = args{
	"type":       "object",
	"properties": args{"title": args{"type": "string"}, "price": args{"type": "number"}},
	"required":   []string{"title", "price"},
}
