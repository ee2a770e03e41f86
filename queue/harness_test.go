package queue

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/sitetest"
	"github.com/swarmtab/swarmtab/deploy/postgres/pgtest"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/queuetest"
	"github.com/swarmtab/swarmtab/queue/settings"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/schema/site"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	// ample is how long a test waits for what should happen in a moment.
	ample = 60 * time.Second
	// shortLease makes takeovers quick.
	shortLease = 2 * time.Second
)

// installation is a database with the folder that its server keeps artifacts in.
type installation struct {
	t         testing.TB
	db        *pgxpool.Pool
	artifacts string
}

func install(t testing.TB) *installation {
	return &installation{t: t, db: queuetest.Pool(t), artifacts: t.TempDir()}
}

// instance is an Engine with connections of its own, which a test can cut or stall.
type instance struct {
	*Engine
	t    testing.TB
	link *link
}

func (in *installation) serve(options ...func(*Config)) *instance {
	t := in.t
	t.Helper()
	p := &instance{t: t, link: &link{}}
	poolConfig := in.db.Config()
	poolConfig.ConnConfig.DialFunc = p.link.dial
	pool, err := pgxpool.NewWithConfig(t.Context(), poolConfig)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	key := queuetest.Key(t, 1)
	store, err := settings.Open(t.Context(), pool, key)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	config := Config{
		Pool: pool, Key: key, Settings: store, Spaces: space.NewStore(pool, key), Guard: egress.NewGuard(),
		Serve: true, Workers: DefaultWorkers, ArtifactDir: in.artifacts,
	}
	for _, option := range options {
		option(&config)
	}
	p.Engine, err = Start(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(p.stop)
	return p
}

func (p *instance) stop() {
	ctx, cancel := context.WithTimeout(context.Background(), ample)
	defer cancel()
	require.NoError(p.t, p.Stop(ctx))
}

func (in *installation) worker() *instance {
	return in.serve(quickly, func(c *Config) { c.Serve = false })
}

func quickly(c *Config) { c.Lease = shortLease }

func workers(n int) func(*Config) { return func(c *Config) { c.Workers = n } }

// kill ends a process as kill -9 does, as far as the database can tell.
func (p *instance) kill(in *installation) {
	p.link.sever()
	gone, cancel := context.WithCancel(context.Background())
	cancel()
	_ = p.Stop(gone) // it can reach nothing; this only frees its goroutines
	eventually(p.t, "the database notices", func() bool {
		return queuetest.Value[bool](p.t, in.db, `SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))`, p.process.member.ID)
	})
}

// link carries one process's connections to the database.
type link struct {
	frozen sync.RWMutex // held while the process is stopped

	mu      sync.Mutex
	conns   []net.Conn
	severed bool
}

type linkConn struct {
	net.Conn
	link *link
}

func (l *link) dial(ctx context.Context, network, address string) (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.severed {
		return nil, errors.New("the process is dead")
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	l.conns = append(l.conns, conn)
	return linkConn{conn, l}, nil
}

func (l *link) sever() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.severed = true
	for _, conn := range l.conns {
		_ = conn.Close()
	}
}

func (l *link) freeze() (thaw func()) {
	l.frozen.Lock()
	return sync.OnceFunc(l.frozen.Unlock)
}

func (l *link) awaitThaw() {
	l.frozen.RLock()
	defer l.frozen.RUnlock()
}

func (c linkConn) Write(data []byte) (int, error) {
	c.link.awaitThaw()
	return c.Conn.Write(data)
}

func (c linkConn) Read(data []byte) (int, error) {
	defer c.link.awaitThaw()
	return c.Conn.Read(data)
}

// agent may reach the tests' own servers. An empty space makes it private.
func (p *instance) agent(id, spaceName string) Agent {
	p.t.Helper()
	a := Agent{ID: id, Space: spaceName, Grants: egress.Grants{Loopback: true}}
	if spaceName != "" {
		_, err := p.process.config.Spaces.Ensure(p.t.Context(), spaceName)
		require.NoError(p.t, err)
		require.NoError(p.t, p.Agents.EnterSpace(p.t.Context(), a))
	}
	return a
}

func (p *instance) set(patch string) {
	p.t.Helper()
	_, err := p.process.config.Settings.Patch(p.t.Context(), json.RawMessage(patch))
	require.NoError(p.t, err)
}

func (p *instance) submit(a Agent, spec crawl.Spec) string {
	p.t.Helper()
	return p.must(p.Jobs.Submit(p.t.Context(), a, spec, Terms{})).Job
}

func (p *instance) must(status Status, err error) Status {
	p.t.Helper()
	require.NoError(p.t, err)
	return status
}

func (p *instance) look(a Agent, job string) Status {
	p.t.Helper()
	return p.must(p.Jobs.Status(p.t.Context(), a, job))
}

// await waits for a job to stop, as it must, in that state and for that reason.
func (p *instance) await(a Agent, job string, state ledger.State, reason string) Status {
	p.t.Helper()
	status := p.must(p.Jobs.Wait(p.t.Context(), a, job, ample))
	require.Equal(p.t, string(state)+" "+reason, stateOf(status), status.Note)
	return status
}

func stateOf(s Status) string {
	if s.Reason == nil {
		return string(s.State)
	}
	return string(s.State) + " " + *s.Reason
}

func (p *instance) awaitRows(a Agent, job string, count int) {
	p.t.Helper()
	eventually(p.t, "rows arrive", func() bool {
		status := p.look(a, job)
		require.True(p.t, status.RowCount >= count || status.State.Active(), "%s. %s", stateOf(status), status.Note)
		return status.RowCount >= count
	})
}

// rows returns all that a job retains now.
func (p *instance) rows(a Agent, job string) []string {
	p.t.Helper()
	page, err := p.Jobs.Rows(p.t.Context(), a, job, FirstRetained, maxOffset, 0)
	require.NoError(p.t, err)
	rows := make([]string, len(page.Rows))
	for i, row := range page.Rows {
		rows[i] = string(row)
	}
	return rows
}

// undisturbed returns the rows that spec gives when nothing goes wrong.
func (p *instance) undisturbed(spec crawl.Spec) []string {
	p.t.Helper()
	a := p.agent("reference", "")
	spec.Concurrency = 3
	job := p.submit(a, spec)
	p.await(a, job, ledger.Done, "exhausted")
	rows := p.rows(a, job)
	require.NotEmpty(p.t, rows)
	require.NoError(p.t, p.Jobs.Delete(p.t.Context(), a, job))
	return rows
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(ample); !happened(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited in vain until %s", what)
	}
}

func serveSite(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// shop is the sample shop behind a barrier.
type shop struct {
	sitetest.Shop
	sitetest.Barrier
	// studied is false if the barrier comes so early that site evidence would hold back the rows before it.
	studied bool
	url     string
}

const noBarrier = math.MaxInt

func openShop(t testing.TB, pages, barrier int) *shop {
	s := &shop{Shop: sitetest.Shop{Pages: pages}}
	s.HoldFrom(barrier)
	s.studied = barrier >= site.MaxSamples
	s.url = serveSite(t, s)
	t.Cleanup(s.Lift)
	return s
}

func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Pass(w, r) {
		s.Shop.ServeHTTP(w, r)
	}
}

func (s *shop) spec() crawl.Spec {
	spec := crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{s.url}, Limit: s.Pages}
	spec.Page.Schema, spec.Page.SiteEvidence = json.RawMessage(sitetest.Schema), &s.studied
	return spec
}

// inBothLedgers runs a test for a private agent and for one in a space.
func inBothLedgers(t *testing.T, test func(t *testing.T, p *instance, a Agent)) {
	t.Parallel()
	for name, spaceName := range map[string]string{"private": "", "saved": "work"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := install(t).serve()
			test(t, p, p.agent("ada", spaceName))
		})
	}
}
