package queue

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/queue/ledger"
)

func TestAJobThatLosesItsOriginPausesAndLaterLacksNoRow(t *testing.T) {
	inBothLedgers(t, func(t *testing.T, p *instance, a Agent) {
		want := len(p.undisturbed(openShop(t, 60, noBarrier).spec()))
		shop := openShop(t, 60, 10)
		p.set(`{"gates": {"allow_local": "allow"}}`)
		a.Grants = egress.Grants{AllLocal: true} // as an earlier release stored it
		job := p.submit(a, shop.spec())
		p.awaitRows(a, job, 5)
		p.set(`{"gates": {"allow_local": "ask"}}`)
		shop.Lift()
		assert.Less(t, p.await(a, job, ledger.Paused, "denied").RowCount, want)

		p.set(fmt.Sprintf(`{"local_origins": [%q]}`, shop.url))
		p.must(p.Jobs.Resume(t.Context(), a, job))
		done := p.await(a, job, ledger.Done, "exhausted")
		assert.Equal(t, []int{want, 0}, []int{done.RowCount, done.Failed})
	})
}

func TestAMonitorAsksNothingOfASiteThatWasTakenAway(t *testing.T) {
	t.Parallel()
	for gate, grants := range map[string]egress.Grants{"allow_local": {AllLocal: true}, "saved_login": {Loopback: true}} {
		t.Run(gate, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int64
			in := install(t)
			w := &watch{in: in, url: serveSite(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				fmt.Fprint(w, "<p>The same")
			}))}
			p := in.serve(workers(0))
			in.worker()
			setGate := func(mode string) { p.set(fmt.Sprintf(`{"gates": {%q: %q}}`, gate, mode)) }
			setGate("allow")
			a := p.agent("ada", "work")
			a.Grants = grants // as an earlier release stored them
			login := identity.Login{Cookies: []identity.Cookie{{Name: "sid", Value: "1", Domain: "127.0.0.1", Path: "/"}}}
			require.NoError(t, p.process.config.Spaces.SaveLogin(t.Context(), "work", login))
			created, err := p.Monitors.Create(t.Context(), a, crawl.Spec{URLs: []string{w.url}}, 3600, nil)
			require.NoError(t, err)
			w.id = created.Monitor
			check := func() (asked bool, note string) {
				before := requests.Load()
				changes, _ := w.next(p, a)
				assert.Empty(t, changes)
				page, err := p.Monitors.Changes(t.Context(), a, w.id, 0, 0)
				require.NoError(t, err)
				assert.Equal(t, 1, page.Pages)
				return requests.Load() > before, page.Note
			}
			check()

			setGate("deny")
			p.stop()
			p = in.serve(workers(0))
			asked, note := check()
			assert.False(t, asked)
			assert.Contains(t, note, gate)

			setGate("allow")
			asked, note = check()
			assert.True(t, asked)
			assert.Empty(t, note)
		})
	}
}

func TestAnAgentWhoseLeaveFailedCanStillSubmit(t *testing.T) {
	t.Parallel()
	p, spec := install(t).serve(), openShop(t, 3, noBarrier).spec()
	a := p.agent("ada", "work")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	require.Error(t, p.Agents.LeaveSpace(cancelled, a))
	p.await(a, p.submit(a, spec), ledger.Done, "exhausted")

	require.NoError(t, p.Agents.LeaveSpace(t.Context(), a))
	_, err := p.Jobs.Submit(t.Context(), a, spec, Terms{})
	require.ErrorContains(t, err, "left its space")
}
