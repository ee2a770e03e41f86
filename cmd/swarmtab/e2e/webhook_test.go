package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/queue/webhook/webhooktest"
)

func TestADetachedCrawlDeliversEveryRowAndOneEndingThroughAKillAndAnOutage(t *testing.T) {
	t.Parallel()
	shop := &sitetest.Shop{Pages: 1500, Delay: func(string) time.Duration { return 10 * time.Millisecond }}
	var barrier sitetest.Barrier
	barrier.HoldFrom(700)
	defer barrier.Lift()
	url := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if barrier.Pass(w, r) {
			shop.ServeHTTP(w, r)
		}
	}))
	home, receiver := rig.NewHome(t), webhooktest.Listen(t)
	server := home.Serve("--allow-local")
	hook := args{"url": receiver.URL, "secret": webhooktest.Secret, "events": []string{"job.rows", "job.paused", "job.ended"}}
	receipt := server.Agent().UseSpace("shop").Site("crawl", args{"url": url, "schema": shopSchema, "limit": 1500, "detach": true, "webhook": hook})
	job := receipt.Data("job").Str
	receiver.Await("job.rows")
	server.Kill()

	receiver.Down.Store(true)
	barrier.Lift()
	server = home.Serve() // the webhook keeps its own grant
	agent := server.Agent().UseSpace("shop")
	status := agent.Wait(job)
	require.Equal(t, "done", status.Data("state").Str)
	require.Eventually(t, func() bool {
		status = agent.Site("status", args{"job": job})
		return status.Data("webhook.last_error").Exists()
	}, rig.Patience, 50*time.Millisecond)
	assert.Regexp(t, `Webhook events: \d+ delivered, [1-9]\d* waiting; the receiver answered 503\.`, status.Text())
	rows := agent.Rows(job, 0)
	requireEveryProduct(t, shop, rows)
	shown := receipt.JSON + status.JSON + agent.Site("jobs", nil).JSON + server.Owner(http.MethodGet, "/owner/jobs/"+job, nil).Body + server.Log()
	assert.NotContains(t, shown, strings.TrimPrefix(webhooktest.Secret, "whsec_"))
	server.Kill()

	home.Serve()
	receiver.Down.Store(false)
	events := receiver.Await("job.ended")
	assert.Equal(t, rows, webhooktest.Rows(events))
	assert.Equal(t, []string{"job.rows", "job.ended"}, webhooktest.Types(events))
	assert.Equal(t, "job.rows", events[len(events)-2].Type)
	assert.JSONEq(t, status.Data("artifact").Raw, events[len(events)-1].Data.Get("artifact").Raw)
}

func TestALocalReceiverNeedsItsOwnGrantUnlessTheOwnerTypedIt(t *testing.T) {
	t.Parallel()
	url, receiver := rig.Site(t, &sitetest.Shop{Pages: 3}), webhooktest.Listen(t)
	server := rig.Serve(t)
	server.Configure(args{"local_origins": []string{url}, "approval_seconds": 1})
	agent := server.Agent().UseSpace("shop")
	for action, call := range map[string]args{"batch": {"urls": []string{url}}, "monitor": {"url": url, "every": 60}} {
		call["webhook"] = args{"url": receiver.URL, "secret": "hunter2"}
		assert.Equal(t, "invalid_arguments", agent.TrySite(action, call).Code())
		call["webhook"] = args{"url": server.URL + "/healthz"}
		assert.Equal(t, "denied", agent.TrySite(action, call).Code())
		call["webhook"] = args{"url": receiver.URL}
		assert.Equal(t, "approval_pending", agent.TrySite(action, call).Code())
	}
	assert.Empty(t, agent.Site("jobs", nil).Data("jobs").Array())

	file := filepath.Join(t.TempDir(), "hook.json")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, "\ufeff{\"url\": %q, \"secret\": %q}\r\n", receiver.URL, webhooktest.Secret), 0o600))
	server.Home.MustRun("batch", url, "--webhook", file)
	assert.Len(t, receiver.Await("job.ended"), 1, "it arrives though the command and its private job are gone")
	server.Home.MustRun("batch", url, "--webhook", receiver.URL, "--webhook-secret", webhooktest.Secret, "--webhook-events", "job.rows")
	assert.Len(t, webhooktest.Rows(receiver.Await("job.rows")), 1)
}

func TestACommandNeedNotWaitForItsJob(t *testing.T) {
	t.Parallel()
	var barrier sitetest.Barrier
	barrier.HoldFrom(0)
	defer barrier.Lift()
	shop := &sitetest.Shop{Pages: 5}
	url, receiver := rig.Site(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if barrier.Pass(w, r) {
			shop.ServeHTTP(w, r)
		}
	})), webhooktest.Listen(t)
	home := rig.Serve(t).Home
	command := []string{"crawl", url, "--no-wait", "--webhook", receiver.URL, "--webhook-secret", webhooktest.Secret}
	assert.Contains(t, home.Run(command...).Stderr, "add --space")
	job := strings.TrimSpace(home.MustRun(append(command, "--space", "shop")...))
	barrier.Lift()
	assert.Equal(t, fmt.Sprintf(`[%q,"done",5]`, job), receiver.Await("job.ended")[0].Data.Get("[job,state,row_count]").Raw)
}
