package queue

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/queue/webhook/webhooktest"
)

var everyJobEvent = []string{webhook.JobRows, webhook.JobPaused, webhook.JobEnded}

func hookTo(r *webhooktest.Receiver, events ...string) *webhook.Hook {
	return &webhook.Hook{URL: r.URL, Secret: webhooktest.Secret, Events: events}
}

func (p *instance) submitWith(a Agent, spec crawl.Spec, hook *webhook.Hook) string {
	p.t.Helper()
	return p.must(p.Jobs.Submit(p.t.Context(), a, spec, Terms{Webhook: hook, Detach: a.Space != ""})).Job
}

func (p *instance) awaitTally(a Agent, job string, reached func(webhook.Tally) bool) (tally webhook.Tally) {
	p.t.Helper()
	eventually(p.t, "the webhook's counts are as wanted", func() bool {
		tally = *p.look(a, job).Webhook
		return reached(tally)
	})
	return tally
}

func nothingWaits(tally webhook.Tally) bool { return tally.Waiting == 0 }

func hasFailed(tally webhook.Tally) bool { return tally.LastError != "" }

func TestAReceiverThatWasDownGetsEveryEventInOrderThoughTheRowsWereReleased(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop, receiver := openShop(t, 250, 30), webhooktest.Listen(t)
		receiver.Down.Store(true)
		job := p.submitWith(a, shop.spec(), hookTo(receiver, everyJobEvent...))
		p.awaitRows(a, job, 1)
		p.must(p.Jobs.Pause(t.Context(), a, job))
		p.must(p.Jobs.Pause(t.Context(), a, job))
		shop.Lift()
		p.must(p.Jobs.Resume(t.Context(), a, job))
		done := p.await(a, job, ledger.Done, "exhausted")
		rows := p.rows(a, job)
		p.must(p.Jobs.Release(t.Context(), a, job, len(rows)))
		waiting := p.awaitTally(a, job, hasFailed)
		assert.Equal(t, webhook.Tally{Waiting: waiting.Waiting, LastError: "the receiver answered 503"}, waiting)
		assert.True(t, p.Busy(t.Context()))

		receiver.Down.Store(false)
		events := receiver.Await(webhook.JobEnded)
		assert.Equal(t, rows, webhooktest.Rows(events))
		assert.Equal(t, []string{"job.rows", "job.paused", "job.rows", "job.ended"}, webhooktest.Types(events))
		for _, event := range events {
			switch event.Type {
			case webhook.JobRows:
				indexes := event.Data.Get("rows.#.index").Array()
				assert.LessOrEqual(t, len(indexes), 100)
				assert.Equal(t, indexes[len(indexes)-1].Int()+1, event.Data.Get("next_offset").Int())
			case webhook.JobPaused:
				assert.Equal(t, `["paused","requested"]`, event.Data.Get("[state,reason]").Raw)
			}
		}
		done.Webhook = &webhook.Tally{Delivered: len(events) - 1, Waiting: 1}
		want, err := json.Marshal(done)
		require.NoError(t, err)
		assert.JSONEq(t, string(want), events[len(events)-1].Data.Raw)
		assert.Equal(t, webhook.Tally{Delivered: waiting.Waiting}, p.awaitTally(a, job, nothingWaits))
		assert.Len(t, events, waiting.Waiting)
		assert.False(t, p.Busy(t.Context()))
	})
}

func TestRowsAreSentOnlyWhenNamedAndNoLaterJobInheritsTheWebhook(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		receiver := webhooktest.Listen(t)
		job := p.submitWith(a, openShop(t, 5, noBarrier).spec(), hookTo(receiver))
		assert.Len(t, receiver.Await(webhook.JobEnded), 1)
		assert.Nil(t, p.finish(a, p.reextraction(a, job)).Webhook)
		assert.Nil(t, p.finish(a, p.refreshment(a, job)).Webhook)
		assert.Len(t, receiver.Events(), 1)
	})
}

func TestAJobThatIsDeletedStillTellsOfItsEnd(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		receiver := webhooktest.Listen(t)
		receiver.Down.Store(true)
		job := p.submitWith(a, openShop(t, 50, 3).spec(), hookTo(receiver))
		reason := reasonRequested
		if a.Space == "" {
			reason = reasonSessionClosed
			require.NoError(t, p.Agents.Close(t.Context(), a))
		} else {
			require.NoError(t, p.Jobs.Delete(t.Context(), a, job))
		}
		require.NoError(t, p.tidy(t.Context()))
		receiver.Down.Store(false)
		events := receiver.Await(webhook.JobEnded)
		assert.Equal(t, fmt.Sprintf(`[%q,"cancelled",%q]`, job, reason), events[0].Data.Get("[job,state,reason]").Raw)
		eventually(t, "the hook is gone", func() bool {
			require.NoError(t, p.tidy(t.Context()))
			return tallyOf(t.Context(), p.store.private.Outbox(), job) == nil && tallyOf(t.Context(), p.store.saved.Outbox(), job) == nil
		})
	})
}

func TestAReceiverThatNeverAnswersHoldsUpNoJobAndNoOtherReceiver(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		asked, over := make(chan struct{}, 10), make(chan struct{})
		silent := serveSite(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			asked <- struct{}{}
			<-over
		}))
		t.Cleanup(func() { close(over) })
		shop, receiver := openShop(t, 60, 20), webhooktest.Listen(t)
		job := p.submitWith(a, shop.spec(), &webhook.Hook{URL: silent, Events: everyJobEvent})
		<-asked
		shop.Lift()
		assert.Zero(t, p.await(a, job, ledger.Done, "exhausted").Webhook.Delivered)
		p.submitWith(a, shop.spec(), hookTo(receiver))
		receiver.Await(webhook.JobEnded)
	})
}

func TestADeliveryFollowsNoRedirectAndCarriesNothingOfTheSpace(t *testing.T) {
	t.Parallel()
	p, receiver := install(t).serve(), webhooktest.Listen(t)
	a, headers := p.agent("ada", "work"), make(chan http.Header, 100)
	mover := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		headers <- r.Header
		http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
		http.Redirect(w, r, receiver.URL, http.StatusTemporaryRedirect)
	}))
	spaces := p.process.config.Spaces
	require.NoError(t, spaces.Configure(t.Context(), "work", space.Config{Headers: []identity.Header{{Name: "X-Member", Value: "yes", Hosts: []string{"127.0.0.1"}}}}))
	require.NoError(t, spaces.SaveLogin(t.Context(), "work", identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "member", Domain: "127.0.0.1", Path: "/"}}}))
	a.Grants.Login = egress.LoginGranted
	job := p.submitWith(a, openShop(t, 2, noBarrier).spec(), &webhook.Hook{URL: mover})
	for range 2 {
		assert.ElementsMatch(t, []string{"Content-Length", "Content-Type", "User-Agent", "Webhook-Id", "Webhook-Timestamp"}, slices.Collect(maps.Keys(<-headers)))
	}
	assert.Contains(t, p.awaitTally(a, job, hasFailed).LastError, "a redirect is not followed")
	assert.Empty(t, receiver.Events())
}

func TestALocalReceiverIsReachedOnlyWithAGrant(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		shop, receiver := openShop(t, 2, noBarrier), webhooktest.Listen(t)
		origin, err := egress.Origin(shop.url)
		require.NoError(t, err)
		a.Grants = egress.Grants{Origins: []string{origin}}
		job := p.submitWith(a, shop.spec(), hookTo(receiver))
		assert.Contains(t, p.awaitTally(a, job, hasFailed).LastError, "allow_local")
		assert.Empty(t, receiver.Events())
		p.set(fmt.Sprintf(`{"local_origins": [%q]}`, strings.TrimSuffix(receiver.URL, "/hook")))
		receiver.Await(webhook.JobEnded)
	})
}

func TestTheDatabaseHoldsNoPrivateEventAndNoReadableOne(t *testing.T) {
	t.Parallel()
	in, receiver := install(t), webhooktest.Listen(t)
	p := in.serve()
	receiver.Down.Store(true)
	for spaceName, stored := range map[string]int{"": 0, "work": 1} {
		a := p.agent("ada"+spaceName, spaceName)
		job := p.submitWith(a, openShop(t, 2, noBarrier).spec(), hookTo(receiver, everyJobEvent...))
		p.awaitTally(a, job, hasFailed)
		assert.Equal(t, stored, queuetest.Value[int](t, in.db, `SELECT count(*) FROM webhooks WHERE id = $1`, job))
	}
	dump := queuetest.Value[string](t, in.db, `
		SELECT concat((SELECT string_agg(encode(target || last_error, 'escape'), '') FROM webhooks),
			(SELECT string_agg(encode(sealed, 'escape'), '') FROM webhook_events), (SELECT string_agg(args::text, '') FROM river_job))`)
	for _, secret := range []string{"whsec_", "127.0.0.1", "job.rows", "answered"} {
		assert.NotContains(t, dump, secret)
	}
}

func TestAWorkerDeliversWhatADeadServerCouldNot(t *testing.T) {
	t.Parallel()
	in, shop, receiver := install(t), openShop(t, 120, 40), webhooktest.Listen(t)
	p := in.serve(quickly)
	a := p.agent("ada", "work")
	job := p.submitWith(a, shop.spec(), hookTo(receiver, everyJobEvent...))
	receiver.Await(webhook.JobRows)
	receiver.Down.Store(true)
	p.kill(in)
	shop.Lift()
	w := in.worker()
	eventually(t, "the worker has tried", func() bool { return receiver.Refused.Load() > 0 })
	receiver.Down.Store(false)
	events := receiver.Await(webhook.JobEnded)
	assert.Equal(t, []string{"job.rows", "job.ended"}, webhooktest.Types(events))
	assert.Len(t, webhooktest.Rows(events), 120)
	assert.Equal(t, w.rows(a, job), webhooktest.Rows(events))
}

func TestAnAlteredEventIsDroppedAloudAndTheRestGoOn(t *testing.T) {
	t.Parallel()
	in, receiver := install(t), webhooktest.Listen(t)
	p := in.serve()
	a := p.agent("ada", "work")
	receiver.Down.Store(true)
	job := p.submitWith(a, openShop(t, 2, noBarrier).spec(), hookTo(receiver, everyJobEvent...))
	p.await(a, job, ledger.Done, "exhausted")
	queuetest.Exec(t, in.db, `UPDATE webhook_events SET sealed = 'x' WHERE number = 0`)
	eventually(t, "it is dropped", func() bool { return p.look(a, job).Webhook.Dropped == 1 })
	receiver.Down.Store(false)
	events := receiver.Await(webhook.JobEnded)
	assert.EqualValues(t, 1, events[len(events)-1].Data.Get("webhook.dropped").Int())
	assert.Contains(t, p.awaitTally(a, job, nothingWaits).LastError, "earlier events were dropped")
}

func TestADialectsMessagesAreNotRepeatedWhenALaterOneFails(t *testing.T) {
	t.Parallel()
	p := install(t).serve(func(c *Config) {
		c.Dialects = map[string]webhook.Dialect{"lines": func(_ webhook.Hook, event webhook.Event) (messages []webhook.Message, _ error) {
			for _, row := range event.Rows {
				messages = append(messages, webhook.Message{Body: []byte(gjson.GetBytes(row, "index").Raw)})
			}
			if event.Type != webhook.JobRows {
				messages = append(messages, webhook.Message{Body: []byte(event.Type)})
			}
			return messages, nil
		}}
	})
	bodies, failed := make(chan string, 100), atomic.Bool{}
	receiver := serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bodies <- string(body); string(body) == "2" && !failed.Swap(true) {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	hook := &webhook.Hook{URL: receiver, Dialect: "lines", Events: []string{webhook.JobStarted, webhook.JobRows, webhook.JobEnded}}
	p.submitWith(p.agent("ada", "work"), openShop(t, 4, noBarrier).spec(), hook)
	for _, want := range []string{"job.started", "0", "1", "2", "2", "3", "job.ended"} {
		require.Equal(t, want, <-bodies)
	}
}

func TestAMonitorTellsOfChangesAndOfNothingElse(t *testing.T) {
	t.Parallel()
	p, receiver := install(t).serve(), webhooktest.Listen(t)
	a, price := p.agent("ada", "work"), atomic.Int64{}
	spec := crawl.Spec{URLs: []string{serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><p>Ours for <b>%d</b>", price.Load())
	}))}}
	spec.Page.Fields, spec.Page.Formats = json.RawMessage(`{"price": "b"}`), []string{"text"}
	created, err := p.Monitors.Create(t.Context(), a, spec, 3600, hookTo(receiver))
	require.NoError(t, err)
	check := func() Checked {
		checked, err := p.Monitors.Check(t.Context(), a, created.Monitor, ample)
		require.NoError(t, err)
		return checked
	}
	assert.Equal(t, &webhook.Tally{}, check().Webhook)
	price.Store(12)
	changes, err := json.Marshal(check().Changes)
	require.NoError(t, err)
	events := receiver.Await(webhook.MonitorChanged)
	assert.JSONEq(t, fmt.Sprintf(`{"monitor": %q, "offset": 0, "changes": %s}`, created.Monitor, changes), events[0].Data.Raw)
	assert.Equal(t, "12", events[0].Data.Get("changes.0.fields.price.new").Str)
	assert.Equal(t, "Ours for 12", events[0].Data.Get("changes.0.row.formats.text").Str)
	tally := check().Webhook
	assert.Equal(t, 1, tally.Delivered+tally.Waiting)
}
