package ledger

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/archive"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

// Memory is the ledger of private jobs. Of all that it holds, only one number
// ever reaches the database: the bytes retained by an agent that holds a space.
type Memory struct {
	quota    *Quota
	pages    *archive.Memory
	outbox   *webhook.Memory
	announce Announce
	onChange func(Change)

	mu       sync.Mutex
	accounts map[string]*account // by agent
	byJob    map[string]*account
}

// account is one agent's jobs. Its lock covers them all, which makes the bound
// on the agent exact.
type account struct {
	mu    sync.Mutex
	jobs  map[string]*record
	bytes int64
	space string
	// logged holds the ended jobs that still have their spec and URLs, oldest first.
	logged []*record
}

type record struct {
	Job
	spec crawl.Spec
	urls [][]byte
	rows [][]byte // from FirstRow on
	// logBytes is the size of spec and urls, once the job has ended.
	logBytes int64
}

// endedLogBytes bounds the specs and URLs of an agent's ended jobs, which only a reextract or a refresh needs.
const endedLogBytes = 32 << 20

// keepLog makes room for the spec and URLs of a job that has just ended, at the cost of the oldest others'.
func (a *account) keepLog(ended *record) {
	spec, _ := json.Marshal(ended.spec) // it was compiled, so its JSON is valid
	ended.logBytes = int64(len(spec)) + size(ended.urls)
	a.logged = append(a.logged, ended)
	var total int64
	for _, r := range a.logged {
		total += r.logBytes
	}
	for total > endedLogBytes && len(a.logged) > 1 {
		oldest := a.logged[0]
		total -= oldest.logBytes
		oldest.spec, oldest.urls, a.logged = crawl.Spec{}, nil, slices.Delete(a.logged, 0, 1)
	}
}

// NewMemory returns an empty ledger that shares agents' bounds with their
// spaces through quota, and tells onChange of each Update and Delete.
func NewMemory(quota *Quota, pages *archive.Memory, announce Announce, onChange func(Change)) *Memory {
	return &Memory{
		quota: quota, pages: pages, outbox: webhook.NewMemory(webhook.DefaultMemoryBounds), announce: announce, onChange: onChange,
		accounts: map[string]*account{}, byJob: map[string]*account{},
	}
}

func (m *Memory) Archive() archive.Store { return m.pages }

func (m *Memory) Outbox() webhook.Outbox { return m.outbox }

// view returns the job with its kept pages counted.
func (m *Memory) view(r *record) Job {
	job := r.Job
	job.Kept = m.pages.Tally(job.Shelf())
	return job
}

func (m *Memory) account(agent string) *account {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.accounts[agent] == nil {
		m.accounts[agent] = &account{jobs: map[string]*record{}}
	}
	return m.accounts[agent]
}

// with runs do on a job, under its account's lock, and returns the job after.
func (m *Memory) with(id string, do func(*account, *record) error) (Job, error) {
	m.mu.Lock()
	a := m.byJob[id]
	m.mu.Unlock()
	if a == nil {
		return Job{}, ErrNotFound
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	r := a.jobs[id]
	if r == nil {
		return Job{}, ErrNotFound
	}
	err := do(a, r)
	return m.view(r), err
}

// Hold makes an agent's private rows and a space's rows count against one
// bound. An empty space ends that.
func (m *Memory) Hold(ctx context.Context, agent, space string) error {
	a := m.account(agent)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := m.quota.chargeHolder(ctx, a.space, 0, unbounded); err != nil {
		return err
	}
	a.space = space
	return m.quota.chargeHolder(ctx, space, a.bytes, unbounded)
}

// Forget deletes all of an agent's jobs.
func (m *Memory) Forget(agent string) {
	a := m.account(agent)
	a.mu.Lock()
	ids := slices.Collect(maps.Keys(a.jobs))
	clear(a.jobs)
	a.mu.Unlock()

	m.mu.Lock()
	delete(m.accounts, agent)
	for _, id := range ids {
		delete(m.byJob, id)
	}
	m.mu.Unlock()
	for _, id := range ids {
		m.pages.Delete(id)
		m.outbox.Forget(id)
		m.onChange(Deletion(id))
	}
	m.pages.ForgetScrapes(agent)
}

// charge changes the bytes that an account retains, unless they would pass bound.
func (m *Memory) charge(ctx context.Context, a *account, bytes, bound int64) error {
	if bytes == 0 {
		return nil
	}
	if a.bytes+bytes > bound {
		return ErrFull
	}
	if err := m.quota.chargeHolder(ctx, a.space, a.bytes+bytes, bound); err != nil {
		return err
	}
	a.bytes += bytes
	return nil
}

func (m *Memory) Create(_ context.Context, job Job, spec crawl.Spec) error {
	a := m.account(job.Owner)
	m.mu.Lock()
	m.byJob[job.ID] = a
	m.mu.Unlock()
	a.mu.Lock()
	defer a.mu.Unlock()
	if job.Webhook != nil {
		m.outbox.Create(job.ID, job.Owner, job.target())
		m.outbox.Add(job.ID, m.announce(Job{}, job, nil))
		job.Webhook = nil
	}
	a.jobs[job.ID] = &record{Job: job, spec: spec}
	if job.From != "" {
		m.pages.Inherit(job.EarlierShelf())
	}
	if !spec.NoArchive {
		m.pages.Create(job.Shelf())
	}
	return nil
}

func (m *Memory) Get(_ context.Context, id string) (Job, error) {
	return m.with(id, func(*account, *record) error { return nil })
}

func (m *Memory) Spec(_ context.Context, id string) (spec crawl.Spec, err error) {
	_, err = m.with(id, func(a *account, r *record) error {
		if spec = r.spec; r.State.Ended() && !slices.Contains(a.logged, r) {
			return ErrForgotten
		}
		return nil
	})
	return spec, err
}

func (m *Memory) List(_ context.Context, filter Filter) ([]Job, error) {
	var accounts []*account
	m.mu.Lock()
	for agent, a := range m.accounts {
		if filter.Owner == "" || filter.Owner == agent {
			accounts = append(accounts, a)
		}
	}
	m.mu.Unlock()

	var jobs []Job
	for _, a := range accounts {
		a.mu.Lock()
		for _, r := range a.jobs {
			if filter.admits(r.Job) {
				jobs = append(jobs, m.view(r))
			}
		}
		a.mu.Unlock()
	}
	slices.SortFunc(jobs, NewestFirst)
	if filter.Limit > 0 {
		jobs = jobs[:min(filter.Limit, len(jobs))]
	}
	return jobs, nil
}

func (m *Memory) Count(ctx context.Context, owner string) (map[State]int, error) {
	jobs, err := m.List(ctx, Filter{Owner: owner})
	counts := map[State]int{}
	for _, job := range jobs {
		counts[job.State]++
	}
	return counts, err
}

func (m *Memory) Update(_ context.Context, id string, change func(*Job) error) (Job, error) {
	job, err := m.with(id, func(a *account, r *record) error {
		draft := m.view(r)
		if err := change(&draft); err != nil {
			return err
		}
		m.outbox.Add(id, m.announce(r.Job, draft, nil))
		ends := draft.State.Ended() && !r.State.Ended()
		if r.Control = draft.Control; ends {
			m.pages.End(r.Shelf())
			a.keepLog(r)
		}
		return nil
	})
	if err == nil {
		m.onChange(job.change())
	}
	return job, err
}

func (m *Memory) Delete(ctx context.Context, id string) error {
	_, err := m.with(id, func(a *account, r *record) error {
		if err := m.charge(ctx, a, -r.Bytes(), unbounded); err != nil {
			return err
		}
		delete(a.jobs, id)
		a.logged = slices.DeleteFunc(a.logged, func(other *record) bool { return other == r })
		m.pages.Delete(id)
		m.outbox.Forget(id)
		return nil
	})
	if err != nil {
		return err
	}
	m.mu.Lock()
	delete(m.byJob, id)
	m.mu.Unlock()
	m.onChange(Deletion(id))
	return nil
}

func (m *Memory) Append(ctx context.Context, job Job, checkpoint crawl.Checkpoint, bounds Bounds) (Job, error) {
	next := job.after(checkpoint)
	bytes := next.RowBytes - job.RowBytes
	after, err := m.with(job.ID, func(a *account, r *record) error {
		switch {
		case r.Epoch == job.Epoch && r.Checkpoints == next.Checkpoints:
			return nil
		case r.Epoch != job.Epoch || r.Checkpoints != job.Checkpoints:
			return ErrFenced
		case bytes > 0 && r.Bytes()+bytes > bounds.Job:
			return ErrFull
		}
		if err := m.charge(ctx, a, bytes, bounds.Agent); err != nil {
			return err
		}
		if len(checkpoint.URLs) > 0 {
			r.urls = append(r.urls, slices.Clone(checkpoint.URLs))
		}
		r.rows = append(r.rows, checkpoint.Rows...)
		r.Progress = next
		m.pages.Put(r.Shelf(), checkpoint.Pages)
		m.outbox.Add(job.ID, m.announce(job, m.view(r), checkpoint.Rows))
		return nil
	})
	if err == nil {
		job.Progress, job.Kept = next, after.Kept
	}
	return job, err
}

func (m *Memory) Usage(ctx context.Context, id string) (used Bounds, err error) {
	_, err = m.with(id, func(a *account, r *record) error {
		inSpace, err := m.quota.savedBytes(ctx, a.space)
		used = Bounds{Job: r.Bytes(), Agent: a.bytes + inSpace}
		return err
	})
	return used, err
}

func (m *Memory) Restore(_ context.Context, id string) (urls [][]byte, err error) {
	_, err = m.with(id, func(_ *account, r *record) error {
		urls = slices.Clone(r.urls)
		return nil
	})
	return urls, err
}

func (m *Memory) Verify(ctx context.Context, id string) error {
	_, err := m.Get(ctx, id)
	return err
}

func (m *Memory) Rows(_ context.Context, id string, offset, limit int, yield func([]byte) bool) (Job, error) {
	var rows [][]byte
	job, err := m.with(id, func(_ *account, r *record) error {
		from, to, err := r.span(offset, limit)
		if err == nil {
			rows = r.rows[from-r.FirstRow : to-r.FirstRow]
		}
		return err
	})
	slices.Values(rows)(yield) // outside the lock: rows, once appended, never change
	return job, err
}

func (m *Memory) Release(ctx context.Context, id string, offset int) (Job, error) {
	return m.with(id, func(a *account, r *record) error {
		if offset > r.Rows {
			return ErrPastEnd
		}
		count := max(offset-r.FirstRow, 0)
		bytes := size(r.rows[:count])
		if err := m.charge(ctx, a, -bytes, unbounded); err != nil {
			return err
		}
		r.rows = slices.Clone(r.rows[count:])
		r.FirstRow += count
		r.ReleasedBytes += bytes
		return nil
	})
}
