package sdk

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/session"
)

func badSettings(w world) {
	for naming, settings := range map[string]options{
		"http://":      {"baseUrl": "localhost:7464"},
		"SWARMTAB_URL": {"token": " "},
		"positive":     {"timeout": -1000},
	} {
		_, made := w.tryClient(settings)
		made.fails("", 0, naming)
	}
}

func sharedSession(w world) {
	front := w.relay(nil)
	// A variable that was saved with Windows line ends keeps its \r.
	c := w.client(options{"baseUrl": front.URL + "\r", "token": w.server.Tokens.Agent + "\r"})
	c.do("close")
	require.Zero(w.t, front.count(""), "the session starts with the first call")

	var calls []func() outcome
	for range 6 {
		calls = append(calls, c.start("site", "jobs", args{}))
	}
	for _, finish := range calls {
		finish().value()
	}
	require.Len(w.t, w.server.Owner(http.MethodGet, "/owner/agents", nil).Get("agents").Array(), 1)
	require.NotEmpty(w.t, c.do("session").Str)

	c.do("close")
	c.do("close")
	requireNoAgents(w.t, w.server)
	require.Equal(w.t, 1, front.count("DELETE /v1/session"))
	require.Empty(w.t, c.do("session").Str)
}

func everyTool(w world) {
	front := w.relay(nil)
	c := w.client(options{"baseUrl": front.URL})
	tools := w.server.Request(http.MethodGet, "/v1/tools", nil, "Authorization", "Bearer "+w.server.Tokens.Agent).Get("tools.#.name").Array()
	require.NotEmpty(w.t, tools)
	for _, tool := range tools {
		arguments := []any{args{"marker": tool.Str}}
		switch tool.Str {
		case "open":
			arguments = []any{"marker"}
		case "site":
			arguments = append([]any{"jobs"}, arguments...)
		}
		require.NotEmpty(w.t, c.try(strings.Replace(tool.Str, "_h", "H", 1), arguments...).Get("error.code").Str)
		require.Equal(w.t, 1, front.count("POST /v1/"+tool.Str+" "), tool.Str)
	}
	require.Equal(w.t, len(tools), front.count("marker"))
}

func bothErrorLayers(w world) {
	c := w.client(options{})
	c.try("call", "no/such tool", args{}).fails("not_found", http.StatusNotFound, "")
	// A first call that fails has still started the session, which has to be kept and closed.
	c.try("site", "jobs", args{"colour": "red"}).fails("invalid_arguments", http.StatusOK, "colour")
	require.NotEmpty(w.t, c.do("session").Str)
	c.try("call", "fetch", args{"url": strings.Repeat("é", 2<<20)}).fails("too_large", 0, "4 MiB")
	w.client(options{"token": "wrong"}).try("site", "jobs", args{}).fails("unauthorized", http.StatusUnauthorized, "token")

	w.server.Configure(args{"max_agents": 1})
	defer w.server.Configure(args{"max_agents": 10})
	refusal := w.client(options{}).try("site", "jobs", args{}).fails("too_many", http.StatusTooManyRequests, "max_agents")
	require.EqualValues(w.t, 5000, refusal.Get("retryAfter").Int())
}

func endedSession(w world) {
	c := w.client(options{})
	c.do("site", "jobs", args{})
	first := c.do("session").Str
	w.client(options{"session": first}).do("close")
	for range 2 {
		c.try("site", "jobs", args{}).fails("not_found", http.StatusNotFound, "has ended")
	}
	c.do("close")
	c.do("site", "jobs", args{})
	require.NotEqual(w.t, first, c.do("session").Str)
}

func closeWhileStarting(w world) {
	arrived := make(chan struct{})
	linger := sync.OnceFunc(func() {
		close(arrived)
		time.Sleep(300 * time.Millisecond) // for close to overtake the call, if it would
	})
	c := w.client(options{"baseUrl": w.relay(func(reply http.ResponseWriter, r *http.Request, server http.Handler) {
		linger()
		server.ServeHTTP(reply, r)
	}).URL})
	call := c.start("site", "jobs", args{})
	<-arrived
	c.do("close")
	call().value()
	requireNoAgents(w.t, w.server)
}

func failedClose(w world) {
	front := w.relay(func(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) })
	c := w.client(options{"baseUrl": front.URL, "session": "s_any"})
	c.try("failThenClose").fails("", 0, "the first failure")
	require.NotZero(w.t, front.count("DELETE"))

	// Alone, it is told: Node gives false and the others an error.
	alone := c.try("close")
	require.True(w.t, alone.Get("value").Raw == "false" || alone.Get("error.code").Str == "connection", alone.Raw)
	require.Equal(w.t, "s_any", c.do("session").Str, "so that it can be tried again")
}

func nothingRetried(w world) {
	front := w.relay(func(reply http.ResponseWriter, r *http.Request, _ http.Handler) {
		reply.Header().Set(session.Header, "s_any")
		switch strings.TrimPrefix(r.URL.Path, "/v1/") {
		case "dropped":
			panic(http.ErrAbortHandler)
		case "cut":
			reply.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(reply, "{}")
		case "silent":
			<-r.Context().Done()
		case "trickle":
			for ; r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
				_, _ = io.WriteString(reply, " ")
				reply.(http.Flusher).Flush()
			}
		case "moved":
			http.Redirect(reply, r, "/swarmtab/v1/elsewhere", http.StatusTemporaryRedirect)
		case "gateway":
			http.Error(reply, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
		case "portal":
			_, _ = io.WriteString(reply, "<h1>Please log in</h1>")
		default:
			_, _ = io.WriteString(reply, `{"content": []}`)
		}
	})
	patient, hasty := w.client(options{"baseUrl": front.URL}), w.client(options{"baseUrl": front.URL, "timeout": 300})
	for _, fault := range []struct {
		client     *client
		tool, code string
		status     int
		naming     string
	}{
		{patient, "dropped", "connection", 0, "may have taken effect"},
		{patient, "cut", "connection", 0, "may have taken effect"},
		{patient, "moved", "http_error", 307, "307"},
		{patient, "gateway", "http_error", 502, "Bad Gateway"},
		{patient, "portal", "http_error", 200, "Please log in"},
		{hasty, "silent", "timeout", 0, "may still take effect"},
		{hasty, "trickle", "timeout", 0, "may still take effect"},
	} {
		patient.do("call", "sound", args{}) // HTTP clients retry most readily on a connection that has worked
		fault.client.try("call", fault.tool, args{}).fails(fault.code, fault.status, fault.naming)
		require.LessOrEqual(w.t, front.count("/v1/"+fault.tool), 1, fault.tool)
	}
	require.Zero(w.t, front.count("elsewhere"))
}

func certificateChecked(w world) {
	stranger := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		w.t.Error("the token went to a server with an unknown certificate")
	}))
	stranger.Config.ErrorLog = log.New(io.Discard, "", 0)
	stranger.StartTLS()
	defer stranger.Close()
	w.client(options{"baseUrl": stranger.URL}).try("site", "jobs", args{}).fails("connection", 0, "certificate")
}
