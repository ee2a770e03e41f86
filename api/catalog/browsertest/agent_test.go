// Package browsertest drives the browser tools as an agent does, in real
// Chromium. What happened is confirmed by asking the page, never by the tool's own word.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/catalog"
	"github.com/swarmtab/swarmtab/api/files"
	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/render/rendertest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// browsers is shared, since starting Chromium takes longer than most tests.
var browsers *render.Pool

func TestMain(m *testing.M) {
	browsers = render.NewPool(render.Config{})
	defer browsers.Close()
	pgtest.Main(m)
}

// server is everything behind the tools, with a database of its own.
type server struct {
	*catalog.Catalog
	t          testing.TB
	policy     *policy.Policy
	dispatcher *tool.Dispatcher
}

func newServer(t testing.TB) *server {
	t.Helper()
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	db, key := queuetest.Pool(t), queuetest.Key(t, 1)
	var err error
	c := &catalog.Catalog{Spaces: space.NewStore(db, key), Guard: egress.NewGuard()}
	c.Settings, err = settings.Open(t.Context(), db, key)
	require.NoError(t, err)
	t.Cleanup(c.Settings.Close)
	c.Files, err = files.Open(t.TempDir())
	require.NoError(t, err)

	log := slog.New(slog.DiscardHandler)
	c.Queue, err = queue.Start(t.Context(), queue.Config{
		Pool: db, Key: key, Settings: c.Settings, Spaces: c.Spaces, Guard: c.Guard, Browsers: browsers,
		Serve: true, Workers: 1, ArtifactDir: t.TempDir(), Logger: log,
	})
	require.NoError(t, err)
	t.Cleanup(func() { _ = c.Queue.Stop(context.Background()) })

	s := &server{Catalog: c, t: t, policy: policy.New(c.Settings, log)}
	c.Sessions = session.NewManager(session.Config{
		Settings: c.Settings, Spaces: c.Spaces, Policy: s.policy, Files: c.Files, Guard: c.Guard, Browsers: browsers, Queue: c.Queue, Log: log,
	})
	t.Cleanup(c.Sessions.Close)
	s.dispatcher = tool.NewDispatcher(c.Tools(), log, func(string, string, time.Duration) {})
	return s
}

func (s *server) set(patch string) {
	s.t.Helper()
	_, err := s.Settings.Patch(s.t.Context(), json.RawMessage(patch))
	require.NoError(s.t, err)
}

// agent is one session, with a loopback site to visit.
type agent struct {
	*server
	*rendertest.Site
	session *session.Session
}

func (s *server) agent(site *rendertest.Site, given policy.Given) *agent {
	s.t.Helper()
	started, err := s.Sessions.Start(session.Local, given)
	require.NoError(s.t, err)
	s.t.Cleanup(started.Close)
	return &agent{s, site, started}
}

// newAgent may reach every loopback origin. Its site has no pages yet.
func newAgent(t testing.TB) *agent {
	t.Helper()
	return newServer(t).agent(rendertest.Serve(t, nil), policy.Given{Loopback: true})
}

// visit gives an agent that has opened a page made of html.
func visit(t testing.TB, html string) *agent {
	t.Helper()
	a := newAgent(t)
	a.open("/", html)
	return a
}

// recorder gives every test page a list, seen, and a function that adds to it, note.
const recorder = `<meta charset=utf-8><script>var seen = []; function note(what) { seen.push(String(what)) }</script>`

func (a *agent) serve(path, html string) { a.Page(path, recorder+html) }

func (a *agent) open(path, html string) reply {
	a.t.Helper()
	a.serve(path, html)
	return a.do("open", args{"url": a.URL + path})
}

// slow serves body after a delay.
func (a *agent) slow(path string, delay time.Duration, body string) {
	a.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			_, _ = io.WriteString(w, body)
		case <-r.Context().Done():
		}
	})
}

type args map[string]any

// reply holds the fields of every tool's data that the tests look at.
type reply struct {
	tool.Reply `json:"-"`
	Said       string         `json:"-"`
	Error      *errcode.Error `json:"-"`

	URL, Title, Text, Tab, Name, Path, Base64, Job string
	Navigated                                      bool
	Status, Total, Width, Height                   int
	Value, Data, Complete                          any
	Target                                         *control.Target
	Controls, Appeared                             []control.Control
	Dialog                                         *browse.Dialog
	Download                                       *browse.Download
	Tabs                                           []browse.TabInfo
	Files                                          []files.Entry
	Entries, Links, Rows                           []map[string]any
	Artifact                                       struct{ URI string }
	Local, Session                                 map[string]string
	NextOffset                                     *int     `json:"next_offset"`
	Refused                                        []string `json:"refused"`
}

// whole is all that the agent receives.
func (r reply) whole() string { return r.Said + string(r.StructuredContent) }

func (a *agent) try(name string, arguments args) reply {
	raw, _ := json.Marshal(arguments)
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*time.Minute)
	defer cancel()
	answer := a.dispatcher.Dispatch(ctx, a.session, tool.Request{Tool: name, Arguments: raw})
	var structured struct {
		Data  reply
		Error *errcode.Error
	}
	if err := json.Unmarshal(answer.StructuredContent, &structured); err != nil {
		a.t.Errorf("%s gave %s: %v", name, answer.StructuredContent, err)
	}
	r := structured.Data
	r.Reply, r.Said, r.Error = answer, answer.Content[0].Text, structured.Error
	return r
}

func (a *agent) do(name string, arguments args) reply {
	a.t.Helper()
	r := a.try(name, arguments)
	require.False(a.t, r.IsError, "%s %v: %s", name, arguments, r.Said)
	return r
}

// refused requires a call to fail with code, and returns the message.
func (a *agent) refused(code, name string, arguments args) string {
	a.t.Helper()
	r := a.try(name, arguments)
	require.True(a.t, r.IsError, "%s %v succeeded: %s", name, arguments, r.Said)
	require.Equal(a.t, code, string(r.Error.Code), r.Said)
	return r.Error.Message
}

func (a *agent) click(ref any) reply {
	a.t.Helper()
	return a.do("click", args{"ref": ref})
}

// control reads the page and returns the only control of that name.
func (a *agent) control(name string) control.Control {
	a.t.Helper()
	read := a.do("read", nil)
	var found []control.Control
	for _, c := range read.Controls {
		if c.Name == name {
			found = append(found, c)
		}
	}
	require.Len(a.t, found, 1, "controls named %q in\n%s", name, read.Said)
	return found[0]
}

func (a *agent) ref(name string) int {
	a.t.Helper()
	return a.control(name).Ref
}

// ask evaluates an expression in the active tab, going round the tools.
func (a *agent) ask(expression string) any {
	a.t.Helper()
	tab, _ := a.session.Browser.ActiveTab()
	return rendertest.Eval[any](a.t, tab, expression)
}

// saw requires that the page noted exactly these things.
func (a *agent) saw(want ...string) {
	a.t.Helper()
	require.Equal(a.t, fmt.Sprintf("%q", want), fmt.Sprintf("%q", a.ask("seen")))
}

func names(controls []control.Control) (list []string) {
	for _, c := range controls {
		list = append(list, c.Name)
	}
	return list
}
