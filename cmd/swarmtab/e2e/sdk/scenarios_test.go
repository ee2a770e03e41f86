package sdk

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

// scenarios is what every SDK has to do. One SDK's scenarios take turns on one
// server, and so may start 20 sessions between them.
var scenarios = []struct {
	name string
	run  func(world)
}{
	{"bad settings are refused by name", badSettings},
	{"calls made at once share one session", sharedSession},
	{"every tool has a method", everyTool},
	{"both error layers throw", bothErrorLayers},
	{"an ended session is not replaced silently", endedSession},
	{"close waits for the call that starts the session", closeWhileStarting},
	{"a failed close hides no earlier failure", failedClose},
	{"nothing is sent twice or elsewhere", nothingRetried},
	{"a certificate is checked", certificateChecked},
	{"a form is filled and pictured", formFilled},
	{"extractSchema asks the callback only when incomplete", extractSchema},
	{"a crawl is awaited and read", crawlRead},
	{"waiting has a deadline only when given one", waitDeadline},
	{"a pause throws and a cancel does not", pauseAndCancel},
	{"rows are released only when safe", retention},
	{"a slow reader keeps its session", slowReader},
	{"a job is reextracted, refreshed and monitored", keptPages},
	{"a job is queried, exported and downloaded", exported},
}

// onEachSDK runs test with the command of each driver.
func onEachSDK(t *testing.T, test func(t *testing.T, words []string)) {
	for name, words := range map[string][]string{
		"Go":           {os.Args[0], goDriverFlag},
		"Node on PATH": {"node", "testdata/driver.mjs"},
		"Node 22":      {inRepo(".tools/node22/bin/node"), "testdata/driver.mjs"},
		"Python":       {"python3", "-W", "error", "testdata/driver.py"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, words)
		})
	}
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	onEachSDK(t, func(t *testing.T, words []string) {
		server := rig.Serve(t, "--allow-local")
		cmd := command(server, words...)
		proxy := rig.Site(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			t.Errorf("%s went to the environment's proxy", r.URL)
		}))
		cmd.Env = append(cmd.Env, "HTTP_PROXY="+proxy, "http_proxy="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1")
		d, pages := startDriver(t, cmd), samplePages(t)
		for _, scenario := range scenarios {
			t.Run(scenario.name, func(t *testing.T) { scenario.run(world{t, server, pages, d}) })
		}
		requireNoAgents(t, server)
	})
}

// world is what a scenario plays in.
type world struct {
	t      *testing.T
	server *rig.Server
	pages  string
	driver *driver
}

func (w world) tryClient(settings options) (*client, outcome) {
	c := &client{w.t, w.driver, w.driver.lastID.Add(1)}
	return c, c.try("new", settings)
}

// client makes a client, which is closed when the scenario ends. What settings lacks comes from the environment.
func (w world) client(settings options) *client {
	c, made := w.tryClient(settings)
	made.value()
	w.t.Cleanup(func() { c.try("close") })
	return c
}

// relay stands before the server under a path of its own, as a reverse proxy may, and notes each request.
type relay struct {
	URL string

	mu       sync.Mutex
	requests []string
}

// relay passes requests to handle, which may pass them on to the server. A nil one passes them all.
func (w world) relay(handle func(w http.ResponseWriter, r *http.Request, server http.Handler)) *relay {
	target, err := url.Parse(w.server.URL)
	require.NoError(w.t, err)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, ErrorLog: log.New(io.Discard, "", 0)}
	front := new(relay)
	front.URL = rig.Site(w.t, http.StripPrefix("/swarmtab", http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		front.mu.Lock()
		front.requests = append(front.requests, r.Method+" "+r.URL.Path+" "+string(body))
		front.mu.Unlock()
		if handle == nil {
			server.ServeHTTP(reply, r)
		} else {
			handle(reply, r, server)
		}
	}))) + "/swarmtab/"
	return front
}

// count is how many requests held text in their method, path or body.
func (r *relay) count(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.requests), func(request string) bool { return !strings.Contains(request, text) }))
}
