package owner

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/identity"
)

// probeScript makes a request and opens a WebSocket, to its own host and to another, and reports each echo.
const probeScript = `
const probe = (who) => {
	for (const host of [location.host, 'other.localhost:' + location.port]) {
		fetch(location.protocol + '//' + host + '/seen/' + who, {mode: 'no-cors'});
		const socket = new WebSocket(location.protocol.replace('http', 'ws') + '//' + host + '/socket/' + who);
		socket.onmessage = (event) => socket.send(event.data);
	}
};`

// probeSite notes the X-Team header of each request.
type probeSite struct {
	*http.ServeMux
	mu   sync.Mutex
	seen map[string][]string // by host and path
}

func newProbeSite() *probeSite {
	s := &probeSite{ServeMux: http.NewServeMux(), seen: map[string][]string{}}
	s.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><p>Got (%s) (%s)</p>", r.Header.Get("X-Team"), r.Header.Get("Cookie"))
	})
	s.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.URL.Query()["cookie"]
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	s.HandleFunc("/app", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p>App</p><script>`+probeScript+`
			probe('page'); new Worker('/worker.js'); new SharedWorker('/shared.js');
			navigator.serviceWorker.register('/service.js');
			navigator.serviceWorker.ready.then((worker) => worker.update()).then(() => fetch('/updated'))</script>`)
	})
	for _, who := range []string{"worker", "shared", "service"} {
		s.script("/"+who+".js", fmt.Sprintf("importScripts('/import.js'); probe(%q)", who))
	}
	s.script("/import.js", probeScript)
	s.HandleFunc("/socket/{who}", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: []string{"*"}})
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		_ = socket.Write(r.Context(), websocket.MessageText, []byte("/echoed/"+r.PathValue("who")))
		if _, echo, err := socket.Read(r.Context()); err == nil {
			s.note(r, string(echo))
		}
	})
	return s
}

func (s *probeSite) script(path, source string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, source)
	})
}

func (s *probeSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.note(r, r.URL.Path)
	s.ServeMux.ServeHTTP(w, r)
}

func (s *probeSite) note(r *http.Request, path string) {
	host, _, _ := strings.Cut(r.Host, ":")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen[host+path] = append(s.seen[host+path], r.Header.Get("X-Team"))
}

// assertAppSendsHeader opens the app at origin, whose host must be 127.0.0.1 and have teamHeader.
func (s *probeSite) assertAppSendsHeader(t *testing.T, agent *rig.Agent, origin string) {
	t.Helper()
	agent.Call("open", args{"url": origin + "/app"})
	awaited := []string{"127.0.0.1/updated"}
	for _, who := range []string{"page", "worker", "shared", "service"} {
		awaited = append(awaited, "127.0.0.1/seen/"+who, "127.0.0.1/echoed/"+who, "other.localhost/seen/"+who, "other.localhost/echoed/"+who)
	}
	for _, request := range awaited {
		rig.Await(t, request, func() bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			return s.seen[request] != nil
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	assert.Greater(t, len(s.seen["127.0.0.1/service.js"]), 1, "the check for an update")
	for request, values := range s.seen {
		for _, value := range values {
			assert.Equal(t, map[bool]string{true: "blue"}[strings.HasPrefix(request, "127.0.0.1/")], value, "%s, from %s", request, origin)
		}
	}
}

// inEachScheme runs check with a new site over http, and then with one over https.
func inEachScheme(t *testing.T, authority *rig.Authority, check func(site *probeSite, origin string)) {
	plain, secure := newProbeSite(), newProbeSite()
	check(plain, rig.Site(t, plain))
	check(secure, authority.Site(secure, "other.localhost", "xn--bcher-kva.localhost", "xn--strae-oqa.xn--caf-dma.localhost", "xn--caf-dma.localhost"))
}

func TestASpacesHeaderGoesWithWorkersAndWebSockets(t *testing.T) {
	server, authority := serveTrusting(t)
	agent := agentIn(t, server, "team", args{"headers": teamHeader("127.0.0.1")})
	inEachScheme(t, authority, func(site *probeSite, origin string) { site.assertAppSendsHeader(t, agent, origin) })
}

func TestASpacesHeaderGoesToInternationalHosts(t *testing.T) {
	server, authority := serveTrusting(t)
	agent := agentIn(t, server, "team", args{"headers": teamHeader("BÜCHER.localhost.", "*.café.localhost")})
	inEachScheme(t, authority, func(_ *probeSite, origin string) {
		assertEveryWay(t, agent, onHost(origin, "bücher.localhost")+"/echo", "Got (blue)")
		assertEveryWay(t, agent, onHost(origin, "straße.xn--caf-dma.localhost")+"/echo", "Got (blue)")
		dotted := args{"url": onHost(origin, "bücher.localhost.") + "/echo"}
		assert.Contains(t, agent.Call("fetch", dotted).Text(), "Got (blue)")
		if opened := agent.Try("open", dotted); strings.HasPrefix(origin, "https") {
			assert.Contains(t, opened.Text(), "leave the dot out")
		} else {
			assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), "Got (blue)")
		}
		away := onHost(origin, "bücher.localhost") + "/go?to=" + onHost(origin, "xn--caf-dma.localhost") + "/echo"
		assert.Contains(t, agent.Call("fetch", args{"url": away}).Text(), "Got ()")
		agent.Call("open", args{"url": away})
		assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), "Got ()")
	})
}

func TestASpacesCookieHeaderJoinsTheLoginsCookies(t *testing.T) {
	server, authority := serveTrusting(t)
	header := []identity.Header{{Name: "cookie", Value: "beta=on;theme=space", Hosts: []string{"127.0.0.1"}}}
	inEachScheme(t, authority, func(_ *probeSite, origin string) {
		name, _, _ := strings.Cut(origin, ":")
		agent := agentIn(t, server, name, args{"headers": header})
		const joined = "(beta=on; theme=space; sid=1)"
		agent.Call("open", args{"url": origin + "/go?cookie=sid=1&cookie=theme=login&to=/echo"})
		assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), joined)
		agent.Close()

		agent = server.Agent().UseSpace(name)
		assertEveryWay(t, agent, origin+"/echo", joined)
		agent.Call("open", args{"url": origin + "/go?to=" + onHost(origin, "other.localhost") + "/echo"})
		assert.Contains(t, agent.Call("read", args{"format": "text"}).Text(), "Got () ()")
	})
}

func TestASiteWithAHeaderKeepsManyStreamsOpenOverHTTP2(t *testing.T) {
	server, authority := serveTrusting(t)
	pages := http.NewServeMux()
	pages.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p>Streams</p><script>
			const heard = [...Array(20).keys()].map((n) => new Promise((hear) => new EventSource('/events?' + n).onmessage = ({ data }) => hear(data)));
			Promise.all(heard).then((all) => fetch('/heard', { method: 'POST', duplex: 'half', body: new Blob(all).stream() }))</script>`)
	})
	pages.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", r.Header.Get("X-Team"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	heard := make(chan []byte, 1)
	pages.HandleFunc("/heard", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		heard <- body
	})
	agentIn(t, server, "team", args{"headers": teamHeader("127.0.0.1")}).Call("open", args{"url": authority.Site(pages)})
	rig.Await(t, "every stream's event", func() bool { return len(heard) > 0 })
	assert.Equal(t, strings.Repeat("blue", 20), string(<-heard))
}
