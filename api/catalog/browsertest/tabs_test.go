package browsertest

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestPopupThatPostsToItsOpenerAndCloses(t *testing.T) {
	a := newAgent(t)
	a.serve("/popup", `<script>opener.postMessage('signed in', '*'); close()</script>`)
	a.open("/", `<button onclick="window.open('/popup')">Sign in</button><script>onmessage = e => note(e.data)</script>`)
	assert.Equal(t, "t2", a.click(0).Tab)
	a.saw("signed in")
}

func TestPopupClosedByItsOwnButtonReturnsToItsOpener(t *testing.T) {
	a := newAgent(t)
	a.serve("/popup", `<button onclick="opener.postMessage('allowed', '*'); window.close()">Allow</button>`)
	a.open("/", `<button onclick="window.open('`+a.CrossSiteURL+`/popup', '', 'width=400,height=300')">Sign in</button>
		<script>onmessage = e => document.body.append(e.data)</script>`)
	a.do("tabs", args{"action": "switch", "id": a.click(0).Tab})
	a.click(a.ref("Allow"))
	a.do("wait", args{"text": "allowed"})
	assert.Len(t, a.do("tabs", nil).Tabs, 1)
	assert.NotContains(t, a.do("logs", nil).whole(), "Uncaught", "our own scripts throw nothing in a popup")
}

func TestTabs(t *testing.T) {
	a := newAgent(t)
	a.serve("/two", `<title>Two</title><button onclick="note('two')">In two</button>`)
	a.open("/", `<title>One</title><a href=/two target=_blank>New</a>`)
	receipt := a.click(0)
	assert.False(t, receipt.Navigated)
	assert.Equal(t, "t2", receipt.Tab)
	assert.Equal(t, []browse.TabInfo{{ID: "t1", URL: a.URL + "/", Title: "One", Active: true}, {ID: "t2", URL: a.URL + "/two", Title: "Two"}},
		a.do("tabs", args{"action": "list"}).Tabs)

	opened := a.do("tabs", args{"action": "new", "url": a.URL + "/two"})
	assert.Equal(t, "t3", opened.Tab)
	a.click(opened.Controls[0].Ref)
	a.saw("two")
	a.do("tabs", args{"action": "switch", "id": "t2"})
	a.saw()
	a.refused("not_found", "tabs", args{"action": "switch", "id": "t9"})
	a.do("tabs", args{"action": "close", "id": "t3"})
	a.do("tabs", args{"action": "close"})
	a.refused("invalid_arguments", "tabs", args{"action": "close", "id": "t1"})
	assert.Equal(t, "One", a.ask("document.title"))
	assert.Equal(t, "about:blank", a.do("tabs", args{"action": "new"}).URL)
}

func TestOneTabInAnEndlessLoopHoldsUpNothingElse(t *testing.T) {
	a := newAgent(t)
	a.serve("/fine", `<button onclick="note('fine')">Fine</button>`)
	hanging := make(chan struct{})
	a.HandleFunc("/hanging", func(http.ResponseWriter, *http.Request) { close(hanging) })
	a.open("/", `<button onclick="const tell = new XMLHttpRequest; tell.open('GET', '/hanging', false); tell.send(); for (;;);">Hang</button>`)
	other := a.agent(a.Site, policy.Given{Loopback: true})
	a.set(`{"page_seconds": 8}`)
	hung := make(chan reply)
	go func() { hung <- a.try("click", args{"ref": 0}) }()
	select {
	case <-hanging:
	case early := <-hung:
		t.Fatalf("the click never reached the page: %s", early.Said)
	}

	for _, who := range []*agent{other, a} {
		who.do("tabs", args{"action": "new", "url": a.URL + "/fine"})
		who.click(0)
		who.saw("fine")
	}
	assert.Equal(t, errcode.Timeout, (<-hung).Error.Code)
	a.do("tabs", args{"action": "switch", "id": "t1"})
	assert.Equal(t, "t1", a.do("open", args{"url": a.URL + "/fine"}).Tab, "open gets a stuck tab going again")
}

func TestNavigationsInReceipts(t *testing.T) {
	a := newAgent(t)
	a.slow("/slow", 700*time.Millisecond, `<html><title>Slow</title><button>Arrived</button>`)
	a.open("/", `<button onclick="history.pushState(0, '', '/cart'); document.body.innerHTML = '<a href=/slow>Pay</a>'">Cart</button>`)
	routed := a.click(0)
	require.True(t, routed.Navigated)
	assert.Equal(t, a.URL+"/cart", routed.URL)
	assert.Equal(t, 1, routed.Controls[0].Ref, "it is still the same document")
	assert.Equal(t, []string{"Arrived"}, names(a.click(1).Controls))
	a.refused("stale_ref", "click", args{"ref": 1})
}

func TestBackForwardReload(t *testing.T) {
	a := visit(t, `<title>One</title>`)
	a.refused("not_found", "nav", args{"action": "back"})
	a.open("/two", `<title>Two</title><a href=#part>Part</a>`)
	a.click(0)
	assert.Equal(t, a.URL+"/two", a.do("nav", args{"action": "back"}).URL)
	assert.Equal(t, "One", a.do("nav", args{"action": "back"}).Title)
	assert.Equal(t, "Two", a.do("nav", args{"action": "forward"}).Title)
	a.ask("note('before')")
	a.do("nav", args{"action": "reload"})
	a.saw()
}

func TestPostingAFormAgainIsGated(t *testing.T) {
	a := newAgent(t)
	var orders atomic.Int32
	a.HandleFunc("POST /order", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprintf(w, "<html><title>Order %d</title><a href=/>Home</a>", orders.Add(1))
	})
	a.Handle("POST /redirected", http.RedirectHandler("/", http.StatusSeeOther))
	a.open("/", `<form method=post action=/order><button>Order</button><button formaction=/redirected>Save</button></form>`)
	a.set(`{"gates": {"resubmit": "deny"}}`)
	a.click(a.ref("Save"))
	a.do("nav", args{"action": "reload"})

	a.click(a.ref("Order"))
	a.refused("denied", "nav", args{"action": "reload"})
	a.click(a.ref("Home"))
	a.refused("denied", "nav", args{"action": "back"})
	assert.EqualValues(t, 1, orders.Load())

	a.set(`{"gates": {"resubmit": "allow"}}`)
	assert.Equal(t, "Order 2", a.do("nav", args{"action": "back"}).Title)
	assert.Equal(t, "Order 3", a.do("nav", args{"action": "reload"}).Title)
}

func TestOpenReportsFailures(t *testing.T) {
	a := newAgent(t)
	a.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.slow("/never", time.Hour, "")
	assert.Equal(t, 404, a.do("open", args{"url": a.URL + "/missing"}).Status)
	a.refused("network", "open", args{"url": a.URL + "/reset"})
	a.set(`{"page_seconds": 2}`)
	a.refused("timeout", "open", args{"url": a.URL + "/never"})
	a.set(`{"page_seconds": 30}`)
	assert.Equal(t, "Fine", a.open("/", `<title>Fine</title>`).Title)
}

func TestWait(t *testing.T) {
	a := visit(t, `<ul id=list><li hidden>a</ul><p id=spinner>Busy</p>`)
	a.do("wait", args{"selector": "li", "count": 1, "timeout_ms": 0})
	assert.Contains(t, a.refused("timeout", "wait", args{"selector": "li", "visible": true, "timeout_ms": 200}), "0 of them visible")
	a.refused("timeout", "wait", args{"text": "Later", "seconds": 1})
	for change, condition := range map[string]args{
		`list.innerHTML += '<li>b<li>c'`:    {"selector": "li", "count": 3},
		`spinner.hidden = true`:             {"selector": "#spinner", "visible": false},
		`document.body.append('All  done')`: {"text": "all done", "seconds": 30},
		`history.pushState(0, '', '/done')`: {"url": "**/done"},
	} {
		a.ask(`(seen = [], setTimeout(() => { note('changed'); ` + change + ` }, 300))`)
		a.do("wait", condition)
		a.saw("changed")
	}
	a.do("wait", args{"seconds": 1})
	a.refused("invalid_arguments", "wait", args{})
	a.refused("invalid_arguments", "wait", args{"seconds": 61})
}
