package firecrawl

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestWebhooks(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--workers", "0"), newSite(t)
	server.Home.Worker()
	posts := make(chan rig.Response, 20)
	receiver := rig.Site(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- rig.Response{Header: r.Header, Body: string(body)}
	}))
	next := func() rig.Response {
		select {
		case post := <-posts:
			return post
		case <-time.After(rig.Patience):
			require.FailNow(t, "no event came")
			return rig.Response{}
		}
	}
	server.Configure(args{"local_origins": []string{site.url}, "approval_seconds": 1})
	batch := args{"urls": site.urls("/page/1", "/loop", "/status/404"), "webhook": args{"url": receiver, "headers": args{"X-Team": "blue"}, "metadata": args{"run": "7"}}}
	assertRefused(t, server.do(http.MethodPost, "/v2/batch/scrape", batch), 403, receiver, "swarmtab approvals approve")
	server.Home.MustRun("approvals", "approve", server.Owner(http.MethodGet, "/owner/approvals", nil).Get("approvals.0.id").Str)

	assert.Equal(t, "true\n", server.Home.MustRun("config", "firecrawl_webhook_secret", "20260101"))
	assert.NotContains(t, server.Home.MustRun("config"), "20260101")
	id := path.Base(server.start("/v2/batch/scrape", batch))
	for _, want := range []string{`"batch_scrape.started",[]`, `"batch_scrape.page",[200]`, `"batch_scrape.page",[404]`, `"batch_scrape.completed",[]`} {
		post := next()
		assert.Equal(t, fmt.Sprintf(`[true,%q,{"run":"7"},%s]`, id, want), post.Get("[success,id,metadata,type,data.#.metadata.statusCode]").Raw)
		mac := hmac.New(sha256.New, []byte("20260101"))
		mac.Write([]byte(post.Body))
		assert.Equal(t, []string{fmt.Sprintf("sha256=%x", mac.Sum(nil)), "blue"}, []string{post.Header.Get("X-Firecrawl-Signature"), post.Header.Get("X-Team")})
	}

	server.Configure(args{"firecrawl_webhook_secret": nil})
	failures := args{"url": receiver, "events": []string{"failed"}}
	server.awaitEnd(server.start("/v1/crawl", args{"url": site.url + "/article", "webhook": failures}))
	job := server.start("/v1/crawl", args{"url": site.url + "/held", "webhook": failures})
	server.ok(http.MethodDelete, job, nil)
	post := next()
	assert.JSONEq(t, `{"success": false, "type": "crawl.failed", "id": "`+path.Base(job)+`", "data": [], "metadata": {}, "error": "The job was cancelled."}`, post.Body)
	assert.Empty(t, post.Header.Get("X-Firecrawl-Signature"))
}

func TestTheWatcher(t *testing.T) {
	t.Parallel()
	server, site := serve(t, "--allow-local"), newSite(t)
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	watch := func(job string, options websocket.DialOptions) (next func(path string) string) {
		socket, _, err := websocket.Dial(ctx, server.URL+job, &options)
		require.NoError(t, err)
		t.Cleanup(func() { _ = socket.CloseNow() })
		return func(path string) string {
			_, message, err := socket.Read(ctx)
			if err != nil {
				return websocket.CloseStatus(err).String()
			}
			return gjson.GetBytes(message, path).Raw
		}
	}
	bearer := websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + server.Tokens.Agent}}}
	job := server.start("/v2/batch/scrape", args{"urls": site.urls("/page/1", "/held")})
	rig.Await(t, "the first document", func() bool { return server.get(job).Get("completed").Int() == 1 })

	_, refusal, _ := websocket.Dial(ctx, server.URL+job, &websocket.DialOptions{Subprotocols: []string{"wrong"}})
	assert.Equal(t, http.StatusUnauthorized, refusal.StatusCode)
	assert.Contains(t, watch("/v2/crawl/unknown", bearer)("[type,error]"), `["error","There is no such job`)

	stale := watch(job, bearer)
	assert.Equal(t, `"catchup"`, stale("type"))
	server.Tokens.Agent = server.Owner(http.MethodPost, "/owner/tokens/agent", nil).Get("agent_token").Str
	assert.Contains(t, stale("error"), "replaced")

	next := watch(job, websocket.DialOptions{Subprotocols: []string{server.Tokens.Agent}})
	assert.Equal(t, `["catchup","scraping",1]`, next("[type,data.status,data.data.#]"))
	site.release()
	assert.Equal(t, `["document","Page /held"]`, next("[type,data.metadata.title]"))
	assert.Equal(t, `["done",2]`, next("[type,data.completed]"))
	assert.Equal(t, "StatusNormalClosure", next(""))
}
