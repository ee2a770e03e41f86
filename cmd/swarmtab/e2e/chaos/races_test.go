package chaos

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/api/session"
	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// inSession is a call that may find its session closed, or at a cap.
func inSession(server *rig.Server, id, method, path string, body any) rig.Response {
	return server.Request(method, path, body, "Authorization", "Bearer "+server.Tokens.Agent, session.Header, id)
}

func TestCancelCloseResumeAndReleaseMayRace(t *testing.T) {
	t.Parallel()
	home, databaseURL := rig.NewSharedHome(t)
	server, db, dice := home.Serve("--allow-local", "--workers", "1"), openDatabase(t, databaseURL), newDice(t, 0)
	home.Worker("--workers", "1")
	shop := openShop(t, server, 60, sitetest.JSONLD, nil).slowTo(20 * time.Millisecond)
	for round := range byLength(10, 200) {
		agent := connect(server).UseSpace("shop")
		shop.HoldFrom(10)
		job := shop.start(agent, nil)
		job.reach(agent, 1)
		shop.HoldFrom(50)

		var racers sync.WaitGroup
		var cancelledAt, released atomic.Int64
		cancelledAt.Store(-1)
		moves := []args{{"action": "pause"}, {"action": "resume"}, {"action": "resume"}, {"action": "release", "offset": job.read}, {"action": "status", "offset": 0}}
		if dice.IntN(2) == 0 {
			moves = append(moves, args{"action": "cancel"})
		}
		spread := []time.Duration{time.Millisecond, 20 * time.Millisecond, 400 * time.Millisecond}[round%3]
		after := func(move func()) {
			delay := time.Duration(dice.Int64N(int64(spread)))
			racers.Go(func() { time.Sleep(delay); move() })
		}
		for _, move := range moves {
			move["job"] = job.id
			after(func() {
				reply := rig.Reply{JSON: inSession(server, agent.Session, http.MethodPost, "/v1/site", move).Body}
				assert.Contains(t, []string{"", "not_found", "invalid_arguments", "timeout"}, reply.Code(), "%v: %s", move, reply.JSON)
				switch {
				case !reply.Data("job").Exists():
				case move["action"] == "cancel":
					cancelledAt.Store(reply.Data("row_count").Int())
				case move["action"] == "release":
					released.Store(reply.Data("first_offset").Int())
				}
			})
		}
		after(func() { inSession(server, agent.Session, http.MethodDelete, "/v1/session", nil) })
		racers.Wait()
		agent.Close()

		agent = connect(server).UseSpace("shop")
		status := agent.Site("status", job.arg())
		require.Contains(t, []string{"cancelled requested", "paused requested", "paused session_closed"}, stateOf(status), "nothing runs behind a closed session")
		job.read = int(status.Data("first_offset").Int())
		require.GreaterOrEqual(t, int64(job.read), released.Load())
		if rows := cancelledAt.Load(); rows >= 0 {
			require.JSONEq(t, fmt.Sprintf(`["cancelled", %d]`, rows), status.Data("[state,row_count]").Raw)
		}
		job.look(agent)
		if status.Data("state").Str == "paused" {
			agent.Site("resume", job.arg())
			job.finish(agent)
		}
		agent.Site("release", job.arg())
		agent.Close()
	}
	require.Zero(t, db.count("segments")+db.count("spaces WHERE saved_bytes <> 0 OR holder_bytes <> 0"), "every byte was given back")
}

func TestOfAgentsRacingForASpaceOneHoldsIt(t *testing.T) {
	t.Parallel()
	server := rig.Serve(t, "--allow-local")
	shop := openShop(t, server, 50, sitetest.JSONLD, nil)
	shop.HoldFrom(0)
	agents := make([]*rig.Agent, 6)
	for i := range agents {
		agents[i] = connect(server)
	}
	job := shop.start(agents[0].UseSpace("prize"), nil)
	agents[0].Call("space", args{"action": "leave"})

	var holders, holds atomic.Int64
	var racers sync.WaitGroup
	for i, agent := range agents {
		dice := newDice(t, i)
		racers.Go(func() {
			for !t.Failed() && holds.Load() < byLength[int64](30, 1000) {
				if refusal := agent.Try("space", args{"action": "use", "name": "Prize"}).Code(); refusal != "" {
					assert.Equal(t, "space_busy", refusal)
					assert.Equal(t, "not_found", agent.TrySite("resume", job.arg()).Code())
					dice.dawdle(20 * time.Millisecond)
					continue
				}
				assert.EqualValues(t, 1, holders.Add(1))
				assert.Equal(t, "paused session_closed", stateOf(agent.Site("status", job.arg())))
				agent.Site("resume", job.arg())
				holds.Add(1)
				holders.Add(-1)
				if dice.IntN(2) == 0 {
					agent.Call("space", args{"action": "leave"})
				} else {
					agent.Close()
					agent = connect(server)
				}
			}
		})
	}
	racers.Wait()
	last := connect(server).UseSpace("prize")
	last.Site("resume", job.arg())
	job.finish(last)
}

func TestJobsRacingAtTheRetentionBoundsNeverPassThemOrStall(t *testing.T) {
	t.Parallel()
	const jobBound, agentBound = 1 << 20, 2 << 20
	server, dice := rig.Serve(t, "--allow-local", "--workers", "2"), newDice(t, 0)
	server.Home.Worker("--workers", "8")
	shop := openShop(t, server, 60, sitetest.JSONLD, args{"format": "html", "main_only": false})
	server.Configure(args{"job_retention_mib": jobBound >> 20, "agent_retention_mib": agentBound >> 20})
	agent := server.Agent()
	var jobs []*job
	for i := range byLength(4, 16) {
		if i == byLength(2, 6) {
			agent.UseSpace("shop") // private and saved jobs share the agent's bound
		}
		jobs = append(jobs, shop.start(agent, nil))
	}

	pauses := 0
	for len(jobs) > 0 {
		// Only this loop releases, so bytes do not fall while a list is being made.
		var listed rig.Reply
		eventually(t, "a job stops", func() bool {
			listed = agent.Site("jobs", nil)
			total := int64(0)
			for _, bytes := range listed.Data("jobs.#.bytes").Array() {
				require.LessOrEqual(t, bytes.Int(), int64(jobBound))
				total += bytes.Int()
			}
			require.LessOrEqual(t, total, int64(agentBound))
			stopped := listed.Data(`jobs.#(state=="paused")#.job`).Array()
			return len(stopped) > 0 || listed.Data(`jobs.#(state=="done")`).Exists()
		})
		holding := listed.Data("jobs.#(bytes>0)#.job").Array()
		if len(holding) == 0 {
			require.Regexp(t, "queued|running|done", listed.Data("jobs.#.state").Raw, "every job waits for a release, and there is nothing to release")
			holding = listed.Data("jobs.#.job").Array()
		}
		chosen := holding[dice.IntN(len(holding))].Str
		at := slices.IndexFunc(jobs, func(j *job) bool { return j.id == chosen })
		switch job := jobs[at]; stateOf(job.look(agent)) {
		case "done exhausted":
			job.finish(agent)
			agent.Site("release", job.arg())
			jobs = slices.Delete(jobs, at, at+1)
		case "paused retention":
			pauses++
			fallthrough
		default:
			agent.Site("release", args{"job": job.id, "offset": job.read})
		}
	}
	require.NotZero(t, pauses)
}
