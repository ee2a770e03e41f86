package queue

import (
	"net/url"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/deploy/postgres"
	"github.com/swarmtab/swarmtab/migrations"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestAfterARestartJobsArePausedAtOnceAndDetachedOnesGoOn(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*instance, *installation){
		"killed":  (*instance).kill,
		"stopped": func(p *instance, _ *installation) { p.stop() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, shop, other := install(t), openShop(t, 60, 20), openShop(t, 60, 20)
			forever := func(c *Config) { c.Lease = time.Hour } // nothing here may wait for a lease
			old := in.serve(forever)
			a := old.agent("ada", "work")
			job, detached := old.submit(a, shop.spec()), old.must(old.Jobs.Submit(t.Context(), a, other.spec(), Terms{Detach: true})).Job
			old.awaitRows(a, job, 20)
			old.awaitRows(a, detached, 20)
			shown := old.rows(a, job)
			end(old, in)

			p := in.serve(forever)
			a = p.agent("bob", "work")
			assert.Equal(t, "paused restart", stateOf(p.look(a, job)))
			assert.Equal(t, shown, p.rows(a, job)[:len(shown)])
			shop.Lift()
			other.Lift()
			p.must(p.Jobs.Resume(t.Context(), a, job))
			p.await(a, job, ledger.Done, "exhausted")
			p.await(a, detached, ledger.Done, "exhausted")
			assert.Equal(t, 1, shop.Hits()["/product/0"], "what was checkpointed is not fetched again")
			assert.Equal(t, p.undisturbed(shop.spec()), p.rows(a, job))
			assert.Equal(t, p.undisturbed(other.spec()), p.rows(a, detached))
		})
	}
}

func TestAnotherWorkerTakesOver(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"killed", "frozen", "stopped"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			in, shop := install(t), openShop(t, 60, 20)
			p := in.serve(workers(0))
			a := p.agent("ada", "work")
			job := p.submit(a, shop.spec())
			assert.Contains(t, p.look(a, job).Note, "no `swarmtab worker` is connected")
			first := in.worker()
			p.awaitRows(a, job, 20)
			in.worker()

			thaw := func() {}
			switch fault {
			case "killed":
				first.kill(in)
			case "frozen":
				thaw = first.link.freeze()
				defer thaw()
			case "stopped":
				first.stop()
			}
			shop.HoldFrom(40)
			p.awaitRows(a, job, 40)
			thaw() // it has pages of its own to append, and must not
			shop.Lift()
			p.await(a, job, ledger.Done, "exhausted")
			eventually(t, "the old run ends", func() bool { return len(first.process.runs.list()) == 0 })
			assert.Equal(t, p.undisturbed(shop.spec()), p.rows(a, job))
		})
	}
}

func TestWorkersPauseTheJobsOfADeadServer(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 30, 10)
	p, w := in.serve(workers(0), quickly), in.worker()
	a := p.agent("ada", "work")
	job := p.submit(a, shop.spec())
	p.awaitRows(a, job, 10)
	p.kill(in)
	w.await(Owner(), job, ledger.Paused, "restart")
	eventually(t, "the run ends", func() bool { return len(w.process.runs.list()) == 0 })
}

func TestTheServersPortsAreForbiddenOnWorkers(t *testing.T) {
	t.Parallel()
	in, standIn := install(t), openShop(t, 3, noBarrier)
	address, _ := url.Parse(standIn.url)
	port, _ := strconv.Atoi(address.Port())
	in.worker()
	p := in.serve(workers(0), func(c *Config) { c.OwnPorts = []int{port} })
	a := p.agent("ada", "work")
	job := p.submit(a, crawl.Spec{Kind: crawl.KindBatch, URLs: []string{standIn.url}})
	p.await(a, job, ledger.Done, "exhausted")
	assert.Contains(t, p.rows(a, job)[0], "own ports")
	assert.Empty(t, standIn.Hits())
}

func TestCrashesWithoutProgressEndInAClearFailure(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 30, 10)
	p := in.serve()
	a := p.agent("ada", "work")
	job := p.must(p.Jobs.Submit(t.Context(), a, shop.spec(), Terms{Detach: true})).Job
	p.awaitRows(a, job, 10+1+shop.Listings())
	for range crashesToFail {
		eventually(t, "it runs", func() bool { return p.look(a, job).State == ledger.Running })
		p.kill(in)
		p = in.serve()
	}
	status := p.await(a, job, ledger.Failed, "crashed")
	assert.Contains(t, status.Note, "died 10 times")
	assert.Len(t, p.rows(a, job), status.RowCount)
}

func TestCrashesNarrowTheWindowAndProgressWidensIt(t *testing.T) {
	job := ledger.Job{}
	crashAt := func(visited int) int {
		job.Head.Visited = visited
		require.NoError(t, afterCrash(queueing)(&job))
		return windowAfterCrashes(job)
	}
	for visited := 1; visited < 50; visited++ {
		require.Zero(t, crashAt(visited), "crashes with progress between them are not the job's fault")
	}
	assert.Equal(t, []int{0, 0, 8, 8, 1, 1}, []int{crashAt(100), crashAt(100), crashAt(100), crashAt(104), crashAt(104), crashAt(105)})
	job.Head.Visited += pagesToWiden
	assert.Zero(t, windowAfterCrashes(job))
}

func TestARestartOfPostgresIsRiddenOut(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "restart-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	cluster, err := postgres.Start(t.Context(), dir, postgres.Options{Disposable: true})
	require.NoError(t, err)
	t.Cleanup(cluster.Stop)
	in := &installation{t: t, db: queuetest.PoolAt(t, cluster.URL()), artifacts: t.TempDir()}
	require.NoError(t, migrations.Apply(t.Context(), in.db))
	p, shop, other := in.serve(workers(0)), openShop(t, 90, 20), openShop(t, 90, 20)
	in.worker()
	private := p.submit(p.agent("ada", ""), other.spec())
	a := p.agent("ada", "work")
	saved := p.submit(a, shop.spec())
	for i, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT} { // a clean stop, then a crash
		p.awaitRows(a, saved, 20*(i+1))
		pid := cluster.PID()
		require.Positive(t, pid)
		require.NoError(t, syscall.Kill(pid, signal))
		shop.HoldFrom(20 * (i + 2))
		other.HoldFrom(20 * (i + 2))
		eventually(t, "Postgres is back", func() bool { return cluster.PID() != pid && in.db.Ping(t.Context()) == nil })
	}
	shop.Lift()
	other.Lift()
	p.await(a, saved, ledger.Done, "exhausted")
	p.await(a, private, ledger.Done, "exhausted")
	assert.Equal(t, p.undisturbed(shop.spec()), p.rows(a, saved))
	assert.Equal(t, p.undisturbed(other.spec()), p.rows(a, private))
}

func TestAFullDiskPausesTheJob(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 60, 20)
	p := in.serve()
	a := p.agent("ada", "work")
	job := p.submit(a, shop.spec())
	p.awaitRows(a, job, 20)
	queuetest.Exec(t, in.db, `
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_room BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION no_room()`)
	shop.Lift()
	eventually(t, "status says so before even the pause can be written", func() bool { return p.look(a, job).Note == noteDiskFull })
	queuetest.Exec(t, in.db, `DROP TRIGGER no_room ON jobs`)
	assert.Equal(t, noteDiskFull, p.await(a, job, ledger.Paused, "disk_full").Note)
	p.must(p.Jobs.Resume(t.Context(), a, job))
	p.await(a, job, ledger.Done, "exhausted")
	assert.Equal(t, p.undisturbed(shop.spec()), p.rows(a, job))
}

func TestALostTicketIsIssuedAgain(t *testing.T) {
	t.Parallel()
	in := install(t)
	p := in.serve(workers(0))
	a := p.agent("ada", "work")
	job := p.submit(a, openShop(t, 5, noBarrier).spec())
	river := queuetest.RiverOf(t, in.db)
	require.Len(t, river.Jobs(), 1)
	river.Delete(river.Jobs()[0])
	in.worker()
	p.await(a, job, ledger.Done, "exhausted")
}

func TestADamagedJobIsRefusedAndHarmsNoOther(t *testing.T) {
	t.Parallel()
	in, shop := install(t), openShop(t, 30, 10)
	p := in.serve()
	a := p.agent("ada", "work")
	var jobs []string
	for range 3 {
		job := p.submit(a, shop.spec())
		p.awaitRows(a, job, 10)
		p.must(p.Jobs.Pause(t.Context(), a, job))
		jobs = append(jobs, job)
	}
	queuetest.Exec(t, in.db, `UPDATE jobs SET head = set_byte(head, 20, get_byte(head, 20) # 1) WHERE id = $1`, jobs[0])
	queuetest.Exec(t, in.db, `DELETE FROM segments WHERE job = $1 AND stream = 'rows' AND number = 0`, jobs[1])
	list, err := p.Jobs.List(t.Context(), a, 0, 0)
	require.NoError(t, err)
	require.Len(t, list.Jobs, 3)
	assert.Equal(t, "failed checkpoint_invalid", stateOf(list.Jobs[2]))
	for _, job := range jobs[:2] {
		_, err := p.Jobs.Resume(t.Context(), a, job)
		queuetest.RequireCode(t, errcode.CheckpointInvalid, err)
		_, err = p.Jobs.Rows(t.Context(), a, job, 0, 10, 0)
		queuetest.RequireCode(t, errcode.CheckpointInvalid, err)
		_, err = p.Jobs.Resume(t.Context(), p.agent("eve", "other"), job)
		queuetest.RequireCode(t, errcode.NotFound, err)
		require.NoError(t, p.Jobs.Delete(t.Context(), a, job))
	}
	shop.Lift()
	p.must(p.Jobs.Resume(t.Context(), a, jobs[2]))
	p.await(a, jobs[2], ledger.Done, "exhausted")
}
