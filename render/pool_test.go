package render_test

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl/identity"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/rendertest"
)

// ownPool returns a pool with a profile folder by which its processes can be told from any other's.
func ownPool(t *testing.T, config render.Config) (pool *render.Pool, profileDir string) {
	config.ProfileDir = t.TempDir()
	pool = render.NewPool(config)
	t.Cleanup(pool.Close)
	return pool, config.ProfileDir
}

type process struct {
	pid, kib int
	command  string
}

// processes lists the live processes that were started for profileDir, with their helpers.
func processes(t require.TestingT, profileDir string) (found []process) {
	listing, err := exec.Command("ps", "-axww", "-o", "pgid=,pid=,rss=,command=").Output()
	require.NoError(t, err)
	groups := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		if strings.Contains(line, "--user-data-dir="+profileDir+"/") {
			groups[strings.Fields(line)[0]] = true
		}
	}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); groups[fields[0]] && !strings.Contains(line, "<defunct>") {
			pid, _ := strconv.Atoi(fields[1])
			kib, _ := strconv.Atoi(fields[2])
			found = append(found, process{pid, kib, line})
		}
	}
	return found
}

func kill(t *testing.T, profileDir, commandHas string) {
	for _, p := range processes(t, profileDir) {
		if strings.Contains(p.command, commandHas) {
			_ = syscall.Kill(p.pid, syscall.SIGKILL) // it may have gone with its parent
		}
	}
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, 30*time.Second, 50*time.Millisecond)
}

// hang serves a path that never answers, and signals each request to it.
func hang(site *rendertest.Site, path string) <-chan struct{} {
	asked := make(chan struct{}, 100)
	site.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	})
	return asked
}

func TestChromiumStartsOnNeedAndStopsWhenIdle(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	pool, dir := ownPool(t, render.Config{IdleTimeout: 50 * time.Millisecond})
	job := newJob(t, pool, identity.Identity{})
	assert.Zero(t, pool.Stats())
	for launches := 1; launches <= 2; launches++ {
		assert.Equal(t, "home", renderText(t, job, site.URL))
		assert.NotEmpty(t, processes(t, dir))
		job.Close()
		eventually(t, func(t *assert.CollectT) {
			assert.Equal(t, render.Stats{Launches: launches}, pool.Stats())
			assert.Empty(t, processes(t, dir))
			profiles, _ := os.ReadDir(dir)
			assert.Empty(t, profiles)
		})
	}
}

func TestContextsShareNothingAndWriteNothingToDisk(t *testing.T) {
	t.Parallel()
	const secret = "a-private-value"
	site := rendertest.Serve(t, map[string]string{"/" + secret: secret, "/": "home"})
	eachBrowserPath(t, func(t *testing.T, path string) {
		pool, dir := ownPool(t, render.Config{ExecPath: path})
		writer := rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{}), site.URL+"/"+secret)
		rendertest.Eval[any](t, writer, `await (async text => {
			document.cookie = 'c=' + text + '; max-age=999'; localStorage.k = text;
			await new Promise(done => indexedDB.open(text).onsuccess = done);
			await (await caches.open('c')).add(location.href);
		})(document.body.innerText)`)
		reader := rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{}), site.URL)
		assert.Equal(t, ",0,0,0", rendertest.Eval[string](t, reader, `[document.cookie, localStorage.length, (await indexedDB.databases()).length, (await caches.keys()).length].join()`))

		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				content, _ := os.ReadFile(path)
				assert.False(t, strings.Contains(string(content), secret), path)
			}
			return nil
		}))
	})
}

func TestAKilledBrowserIsNoPagesFault(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	asked := hang(site, "/hang")
	pool, dir := ownPool(t, render.Config{})
	agent, job := rendertest.Context(t, pool, render.ContextOptions{}), newJob(t, pool, identity.Identity{})
	tab := rendertest.Tab(t, agent, site.URL)
	failed := make(chan error)
	go func() {
		_, err := job.Render(t.Context(), load.RenderRequest{URL: site.URL + "/hang"})
		failed <- err
	}()
	receive(t, asked)
	renderText(t, job, site.URL) // leaves an idle tab
	kill(t, dir, "")

	require.ErrorIs(t, receive(t, failed), load.ErrBrowserLost)
	receive(t, agent.Done())
	require.Error(t, tab.Err())
	assert.Equal(t, "home", renderText(t, job, site.URL))
	assert.Equal(t, 2, pool.Stats().Launches)
}

func TestAFrozenBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	pool, dir := ownPool(t, render.Config{HangTimeout: 4 * time.Second})
	job := newJob(t, pool, identity.Identity{})
	renderText(t, job, site.URL)
	for _, p := range processes(t, dir) {
		_ = syscall.Kill(p.pid, syscall.SIGSTOP)
	}
	_, err := job.Render(t.Context(), load.RenderRequest{URL: site.URL})
	require.ErrorIs(t, err, load.ErrBrowserLost)
	assert.Equal(t, "home", renderText(t, job, site.URL))
	pool.Close()
	eventually(t, func(t *assert.CollectT) { assert.Empty(t, processes(t, dir)) })
}

func TestAKilledRendererFailsOnlyItsPage(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home", "/busy": `<script src="/hang"></script>`})
	asked := hang(site, "/hang")
	pool, dir := ownPool(t, render.Config{})
	job := newJob(t, pool, identity.Identity{})
	failed := make(chan error)
	go func() {
		_, err := job.Render(t.Context(), load.RenderRequest{URL: site.URL + "/busy"})
		failed <- err
	}()
	receive(t, asked)
	kill(t, dir, "--type=renderer")
	require.ErrorContains(t, receive(t, failed), "crashed")
	assert.Equal(t, "home", renderText(t, job, site.URL))
	assert.Equal(t, 1, pool.Stats().Launches)
}

func TestCancelledRendersLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": `<body><script>fetch('/text').then(r => r.text()).then(text => document.body.append(text))</script>`})
	site.HandleFunc("/text", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "built") })
	pool, dir := ownPool(t, render.Config{JobTabs: 4})
	job := newJob(t, pool, identity.Identity{})
	weigh := func(t require.TestingT) (renderers, kib int) {
		for _, p := range processes(t, dir) {
			renderers, kib = renderers+strings.Count(p.command, "--type=renderer"), kib+p.kib
		}
		return renderers, kib
	}
	renderText(t, job, site.URL)
	_, kibWithOneTab := weigh(t)

	var next atomic.Int64
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for i := next.Add(1); i <= 200; i = next.Add(1) {
				if i%3 == 0 { // at every stage of a render, in turn
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*time.Millisecond)
					_, _ = job.Render(ctx, load.RenderRequest{URL: site.URL})
					cancel()
					continue
				}
				rendered, err := job.Render(t.Context(), load.RenderRequest{URL: site.URL})
				assert.NoError(t, err)
				assert.Contains(t, rendered.HTML, "</script>built")
				assert.LessOrEqual(t, pool.Stats().Tabs, 4)
			}
		})
	}
	workers.Wait()
	job.Close()
	assert.Equal(t, render.Stats{Browsers: 1, Launches: 1}, pool.Stats())
	eventually(t, func(t *assert.CollectT) {
		renderers, kib := weigh(t)
		assert.Zero(t, renderers)
		assert.Less(t, kib, kibWithOneTab)
	})
}

func TestJobsShareTheTabBoundAndAgentsDoNotQueue(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	asked := hang(site, "/hang")
	pool, _ := ownPool(t, render.Config{JobTabs: 2})
	for range 4 {
		renderText(t, newJob(t, pool, identity.Identity{}), site.URL)
	}
	assert.Equal(t, 2, pool.Stats().Tabs)

	ctx, cancel := context.WithCancel(t.Context())
	var renders sync.WaitGroup
	for range 5 {
		job := newJob(t, pool, identity.Identity{})
		renders.Go(func() { _, _ = job.Render(ctx, load.RenderRequest{URL: site.URL + "/hang"}) })
	}
	receive(t, asked)
	receive(t, asked)
	rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{}), site.URL)
	assert.Equal(t, 3, pool.Stats().Tabs)
	cancel()
	renders.Wait()
}

func TestPopupsStopAtTheTabLimit(t *testing.T) {
	t.Parallel()
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	c := rendertest.Context(t, shared, render.ContextOptions{})
	rendertest.Eval[any](t, rendertest.Tab(t, c, site.URL), fmt.Sprintf(`void Array.from({length: %d}, () => open())`, render.MaxTabs+3))
	assert.Len(t, c.Tabs(), render.MaxTabs)
	_, err := c.NewTab(t.Context())
	var limit *render.TabLimitError
	assert.ErrorAs(t, err, &limit)
}

// holdABrowser is the process that TestKillLeavesNoOrphan kills.
func holdABrowser(t *testing.T, profileDir string) {
	pool := render.NewPool(render.Config{ProfileDir: profileDir})
	site := rendertest.Serve(t, map[string]string{"/": "home"})
	tab := rendertest.Tab(t, rendertest.Context(t, pool, render.ContextOptions{}), site.URL)
	rendertest.Eval[any](t, tab, `setTimeout(() => { for (;;); }, 20)`)
	fmt.Println("ready")
	time.Sleep(time.Minute)
}

func TestKillLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	if dir := os.Getenv("SWARMTAB_TEST_PROFILE_DIR"); dir != "" {
		holdABrowser(t, dir)
		return
	}
	pool, dir := ownPool(t, render.Config{})
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKillLeavesNoOrphan$")
	holder.Env = append(os.Environ(), "SWARMTAB_TEST_PROFILE_DIR="+dir)
	output, err := holder.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, holder.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	require.Equal(t, "ready\n", line)
	running := processes(t, dir)
	profiles, _ := filepath.Glob(dir + "/*")
	require.Len(t, profiles, 1)

	other := render.NewPool(render.Config{ProfileDir: dir})
	rendertest.Context(t, other, render.ContextOptions{})
	other.Close()
	require.DirExists(t, profiles[0], "a live profile was swept")

	require.NoError(t, holder.Process.Kill())
	require.Error(t, holder.Wait())
	eventually(t, func(t *assert.CollectT) {
		for _, p := range running {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(p.pid)).Output()
			assert.Regexp(t, `^\s*(Z|$)`, string(state), p.command)
		}
	})
	rendertest.Context(t, pool, render.ContextOptions{})
	assert.NoDirExists(t, profiles[0])
}

func TestAClosedPoolRefusesWork(t *testing.T) {
	t.Parallel()
	pool := rendertest.Pool(t)
	c := rendertest.Context(t, pool, render.ContextOptions{})
	pool.Close()
	require.ErrorIs(t, c.Err(), chrome.ErrBrowserLost)
	_, err := pool.Open(t.Context(), render.ContextOptions{Route: rendertest.Route(t)})
	assert.ErrorIs(t, err, render.ErrPoolClosed)
}
