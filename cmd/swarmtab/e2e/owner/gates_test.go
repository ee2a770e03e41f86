package owner

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// gatedCall is something that an agent does behind one gate.
type gatedCall struct {
	gate, target string
	tool         string
	arguments    args
	// effects counts what the call has brought about, from outside its reply.
	effects func(*rig.Agent) int
	// after undoes a call that succeeded, so that it is gated again.
	after func(*rig.Agent)
}

// gateWorld is a server, and a page on which every gate can be met.
type gateWorld struct {
	t                            *testing.T
	server                       *rig.Server
	site, ungranted              *rendertest.Site
	outside                      string
	posts, marks, uploads, local atomic.Int64
}

func newGateWorld(t *testing.T) *gateWorld {
	w := &gateWorld{t: t, server: rig.Serve(t), site: rendertest.Serve(t, nil), ungranted: rendertest.Serve(t, nil)}
	counting := func(count *atomic.Int64) http.HandlerFunc {
		return func(http.ResponseWriter, *http.Request) { count.Add(1) }
	}
	w.site.Page("/", `<form method=post action=/order><button>Order</button></form>`)
	w.site.Page("/frame", "<p>A frame")
	w.site.HandleFunc("POST /order", func(reply http.ResponseWriter, _ *http.Request) {
		w.posts.Add(1)
		_, _ = reply.Write([]byte(`<!doctype html><input type=file onchange="fetch('/upload'); value = ''"><iframe src="` + w.site.CrossSiteURL + `/frame"></iframe>`))
	})
	w.site.Handle("/mark", counting(&w.marks))
	w.site.Handle("/upload", counting(&w.uploads))
	w.ungranted.Handle("/", counting(&w.local))
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	w.outside = filepath.Join(folder, "taxes.txt")
	require.NoError(t, os.WriteFile(w.outside, []byte("private"), 0o600))
	w.server.Configure(args{"local_origins": []string{w.site.URL}})

	w.site.HandleFunc("/login", func(reply http.ResponseWriter, _ *http.Request) {
		http.SetCookie(reply, &http.Cookie{Name: "sid", Value: "1"})
	})
	member := w.server.Agent().UseSpace("bank")
	member.Call("open", args{"url": w.site.URL + "/login"})
	member.Close()
	return w
}

// agent has a file, and a posted page with a foreign frame, in a browser where the owner has typed.
func (w *gateWorld) agent() *rig.Agent {
	agent := w.server.Agent()
	agent.Call("open", args{"url": w.site.URL})
	agent.Call("files", args{"action": "pdf"})
	route := newestAgent(w.t, w.server)
	ownerCalls(w.t, w.server, http.MethodPost, route+"/takeover", nil)
	ownerCalls(w.t, w.server, http.MethodPost, route+"/input", args{"events": keys("§")})
	ownerCalls(w.t, w.server, http.MethodDelete, route+"/takeover", nil)
	agent.Call("click", args{"ref": "button"})
	return agent
}

func (w *gateWorld) calls(file string) []gatedCall {
	counted := func(count *atomic.Int64) func(*rig.Agent) int {
		return func(*rig.Agent) int { return int(count.Load()) }
	}
	ownFiles := func(a *rig.Agent) int {
		return len(a.Call("files", args{"action": "downloads"}).Data("files").Array())
	}
	return []gatedCall{
		{"allow_local", w.ungranted.URL, "fetch", args{"url": w.ungranted.URL}, counted(&w.local), nil},
		{"cookies", "export from private browser", "space", args{"action": "export_cookies"}, ownFiles, nil},
		{"har", w.site.URL, "logs", args{"kind": "har"}, ownFiles, nil},
		{"outbox", file, "files", args{"action": "outbox", "name": file}, func(*rig.Agent) int {
			return len(ownerGets(w.t, w.server, "files/outbox").Get("files").Array())
		}, nil},
		{"upload", w.outside, "files", args{"action": "upload", "ref": "input", "path": w.outside}, counted(&w.uploads), nil},
		{"script", w.site.URL, "read", args{"format": "script", "expression": "fetch('/mark')"}, counted(&w.marks), nil},
		{"frames", w.site.CrossSiteURL, "files", args{"action": "pdf"}, ownFiles, nil},
		{"resubmit", w.site.URL + "/order", "nav", args{"action": "reload"}, counted(&w.posts), nil},
		// Last, since changing space closes the tabs.
		{"saved_login", "bank", "space", args{"action": "use", "name": "bank"}, func(*rig.Agent) int {
			return len(ownerGets(w.t, w.server, "spaces").Get("spaces.#.holder").Array())
		}, func(a *rig.Agent) { a.Call("space", args{"action": "leave"}) }},
	}
}

// expect makes the call while the owner does as told, and checks that it took effect only if it succeeded.
func (c gatedCall) expect(t *testing.T, code string, agent *rig.Agent, owner func()) rig.Reply {
	t.Helper()
	before := c.effects(agent)
	replied := inBackground(func() rig.Reply { return agent.Try(c.tool, c.arguments) })
	if owner != nil {
		owner()
	}
	reply := replied()
	requireCode(t, code, reply)
	if code != "" {
		require.Equal(t, before, c.effects(agent))
		return reply
	}
	rig.Await(t, "the call's effect", func() bool { return c.effects(agent) == before+1 })
	if c.after != nil {
		c.after(agent)
	}
	return reply
}

func TestEveryGateIsGrantedRefusedOrLeftUnanswered(t *testing.T) {
	t.Parallel()
	w := newGateWorld(t)
	server := w.server
	first, second, third := w.agent(), w.agent(), w.agent()
	calls := w.calls(first.Call("files", args{"action": "downloads"}).Data("files.0.name").Str)
	require.Len(t, calls, len(ownerGets(t, server, "settings").Get("gates").Map()), "every gate has a call")

	for _, call := range calls {
		t.Run(call.gate, func(t *testing.T) {
			deciding := func(decision args) func() { return func() { decide(t, server, call.gate, decision) } }
			setMode := func(mode string) { server.Configure(args{"gates": args{call.gate: mode}}) }

			server.Configure(args{"approval_seconds": 1})
			unanswered := call.expect(t, "approval_pending", first, nil)
			server.Configure(args{"approval_seconds": longWait})
			approval := awaitApproval(t, server, call.gate)
			assert.Equal(t, call.target, approval.Get("target").Str)
			command := "swarmtab approvals approve " + approval.Get("id").Str
			require.Contains(t, unanswered.Text(), command)
			server.Home.MustRun(strings.Fields(command)[1:]...)
			call.expect(t, "", first, nil)

			// That grant was the first agent's alone.
			call.expect(t, "denied", second, deciding(args{"approve": false}))
			setMode("allow")
			call.expect(t, "", second, nil)
			setMode("deny")
			call.expect(t, "denied", first, nil)
			setMode("ask")
			call.expect(t, "", second, deciding(args{"approve": true, "always": true}))
			call.expect(t, "", third, nil)
			assert.Empty(t, ownerGets(t, server, "approvals").Get("approvals").Array())

			// Revoke reaches the agent that asked, and the deny above has ended the first agent's grant.
			standing := ownerGets(t, server, "settings").Get("{local_origins,standing_grants}").Raw
			server.Configure(args{"local_origins": []string{w.site.URL}, "standing_grants": nil})
			call.expect(t, "denied", second, deciding(args{"approve": false}))
			call.expect(t, "denied", first, deciding(args{"approve": false}))
			server.Configure(standing)
		})
	}

	t.Run("always outlasts a restart, and covers only its target", func(t *testing.T) {
		server.Stop()
		server = server.Home.Serve()
		agent := server.Agent().UseSpace("bank")
		agent.Call("fetch", args{"url": w.ungranted.URL})
		other := inBackground(func() rig.Reply { return agent.Try("fetch", args{"url": rendertest.Serve(t, nil).URL}) })
		decide(t, server, "allow_local", args{"approve": false})
		requireCode(t, "denied", other())
	})
}
