package chaos

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
)

// chromium is on the command line of each of Chromium's processes.
const chromium = "--headless"

// siege keeps three crawls going while the processes under them are killed and replaced, and their sites go down.
type siege struct {
	t       *testing.T
	dice    dice
	flags   []string
	server  *rig.Server
	workers []*rig.Process
	agent   *rig.Agent
	jobs    []*job
	// finished counts the crawls that were checked to their end.
	finished int
}

func TestRandomKillsChangeNoRow(t *testing.T) {
	t.Parallel()
	t.Run("a server and two workers", func(t *testing.T) {
		t.Parallel()
		home, _ := rig.NewSharedHome(t)
		s := newSiege(t, home, "--workers", "0")
		s.workers = []*rig.Process{home.Worker("--workers", "2"), home.Worker("--workers", "2")}
		s.endure(byLength(10, 125), map[string]func() bool{
			"server": s.killServer, "worker": s.killWorker, "browser": s.killBrowser, "tab": s.killTab, "site": s.takeSiteDown,
		})
	})
	t.Run("a server with its own Postgres", func(t *testing.T) {
		t.Parallel()
		s := newSiege(t, rig.NewHome(t))
		s.endure(byLength(4, 40), map[string]func() bool{"server": s.killServer, "starting server": s.killStartingServer, "browser": s.killBrowser, "tab": s.killTab})
	})
}

func newSiege(t *testing.T, home *rig.Home, flags ...string) *siege {
	s := &siege{t: t, dice: newDice(t, 0), flags: append(flags, "--allow-local")}
	s.server = home.Serve(s.flags...)
	s.agent = s.server.Agent().UseSpace("shop")
	shops := []*shop{
		openShop(t, s.server, byLength(300, 2000), sitetest.JSONLD, nil).slowTo(100 * time.Millisecond),
		openShop(t, s.server, byLength(200, 500), sitetest.Labels, args{"format": "markdown"}).slowTo(200 * time.Millisecond),
		openShop(t, s.server, byLength(16, 60), sitetest.Script, args{"concurrency": 2}).slowTo(100 * time.Millisecond),
	}
	shops[0].crawl["detach"], shops[2].crawl["detach"] = true, true
	for _, shop := range shops {
		s.jobs = append(s.jobs, shop.start(s.agent, nil))
	}
	return s
}

// endure deals the kills out evenly, in a random order. A kill reports false when it finds no victim yet.
func (s *siege) endure(count int, kills map[string]func() bool) {
	victims := slices.Repeat(slices.Sorted(maps.Keys(kills)), count/len(kills))
	s.dice.Shuffle(len(victims), func(i, j int) { victims[i], victims[j] = victims[j], victims[i] })
	for i, victim := range victims {
		// Ten crashes at one place would rightly fail a job. Three only narrow its window.
		if i%3 == 0 {
			s.awaitProgress()
		}
		s.dice.dawdle(time.Second)
		eventually(s.t, "there is a "+victim+" to kill", func() bool {
			s.tend()
			return kills[victim]()
		})
	}
	s.awaitProgress()
	for _, job := range s.jobs {
		job.slowTo(0)
	}
	for _, job := range s.jobs {
		job.finish(s.agent)
	}
	s.t.Logf("%d faults; %d crawls gave the undisturbed rows", len(victims), s.finished+len(s.jobs))
}

// tend checks each job's new rows, resumes one that a restart paused, and replaces one that is done.
func (s *siege) tend() {
	for i, job := range s.jobs {
		status := job.look(s.agent)
		switch state := stateOf(status); {
		case state == "done exhausted":
			job.finish(s.agent)
			s.agent.Site("release", job.arg())
			s.jobs[i] = job.start(s.agent, nil)
			s.finished++
		case (state == "paused restart" || state == "paused network") && job.crawl["detach"] == nil:
			s.agent.Site("resume", job.arg())
		case state == "paused network":
			require.NotEmpty(s.t, status.Data("retry_at").Str, "a detached job tries again by itself")
		default:
			require.Contains(s.t, []string{"queued", "running"}, state, status.Data("note").Str)
		}
	}
}

func (s *siege) awaitProgress() {
	s.tend()
	for i, job := range slices.Clone(s.jobs) {
		before := job.read
		eventually(s.t, "each job gets on", func() bool {
			s.tend()
			return s.jobs[i] != job || job.read > before
		})
	}
}

// takeSiteDown has one shop answer every request with a 5xx, until its crawl has stopped.
func (s *siege) takeSiteDown() bool {
	job := s.jobs[s.dice.IntN(len(s.jobs))]
	if job.read == 0 {
		return false // a start URL that has never worked is a failed row
	}
	job.failWith([]int{http.StatusBadGateway, http.StatusServiceUnavailable, 521}[s.dice.IntN(3)])
	defer job.intercept.Store(nil)
	require.Contains(s.t, []string{"paused network", "paused restart", "done exhausted"}, stateOf(s.agent.Wait(job.id)))
	return true
}

func (s *siege) killServer() bool {
	s.server.Kill()
	s.server = s.server.Home.Serve(s.flags...)
	s.agent = s.server.Agent().UseSpace("shop")
	return true
}

func (s *siege) killStartingServer() bool {
	s.server.Kill()
	starting := s.server.Home.Start(append([]string{"serve"}, s.flags...)...)
	s.dice.dawdle(300 * time.Millisecond)
	starting.Kill()
	return s.killServer()
}

func (s *siege) killWorker() bool {
	i := s.dice.IntN(len(s.workers))
	s.workers[i].Kill()
	s.workers[i] = s.server.Home.Worker("--workers", "2")
	return true
}

func (s *siege) killBrowser() bool {
	return s.killChild(func(command string) bool { return !strings.Contains(command, "--type=") })
}

// killTab kills a renderer, as the kernel does first when memory runs out.
func (s *siege) killTab() bool {
	return s.killChild(func(command string) bool { return strings.Contains(command, "--type=renderer") })
}

// killChild kills those of Chromium's processes that match, under whoever runs the jobs.
func (s *siege) killChild(matches func(command string) bool) (killed bool) {
	runners := s.workers
	if runners == nil {
		runners = []*rig.Process{s.server.Process}
	}
	for _, runner := range runners {
		for _, child := range runner.Children(chromium) {
			if matches(child.Command) && syscall.Kill(child.PID, syscall.SIGKILL) == nil {
				killed = true
			}
		}
	}
	return killed
}
