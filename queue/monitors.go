package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/dbretry"
	"github.com/swarmtab/swarmtab/queue/dispatch"
	"github.com/swarmtab/swarmtab/queue/ledger"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/queue/webhook"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/review"
)

const (
	// A monitor's period, in seconds, is from a minute to a year.
	minEvery, maxEvery = 60, 365 * 24 * 3600

	defaultMonitorsLimit = 50
	// maxChangesBytes leaves room for a reply that holds the changes twice.
	maxChangesBytes = 1 << 20
)

// Monitors repeats crawls on a schedule, and reports what changed between them.
type Monitors struct {
	process *process
	crawler *crawler
	agents  *Agents
	jobs    *jobStore
	store   *monitor.Store
	lane    dispatch.Lane
}

// MonitorStatus is a monitor as its agent sees it.
type MonitorStatus struct {
	Monitor   string    `json:"monitor"`
	URL       string    `json:"url"`
	Space     string    `json:"space"`
	CreatedAt time.Time `json:"created_at"`
	Every     int       `json:"every"`
	// State is active, cancelled or failed.
	State  string     `json:"state"`
	NextAt *time.Time `json:"next_at"`

	Checks      int        `json:"checks"`
	CheckedAt   *time.Time `json:"checked_at"`
	Pages       int        `json:"pages"`
	ChangeCount int        `json:"change_count"`
	// FailedChecks and FailedPages are as in monitor.Tally.
	FailedChecks int `json:"failed_checks,omitempty"`
	FailedPages  int `json:"failed_pages,omitempty"`
	// FirstOffset is that of the oldest change that is still kept.
	FirstOffset int    `json:"first_offset"`
	Note        string `json:"note,omitempty"`
	// Warnings are the reasons to doubt what the last check extracted.
	Warnings []review.Warning `json:"warnings,omitempty"`
	// Webhook counts the events of a monitor that has one.
	Webhook *webhook.Tally `json:"webhook,omitempty"`
}

func (ms *Monitors) status(ctx context.Context, m monitor.Monitor) MonitorStatus {
	s := MonitorStatus{
		Monitor: m.ID, Space: m.Space, CreatedAt: m.CreatedAt.UTC(), Every: m.EverySeconds, State: "active", NextAt: m.DueAt,
		Checks: m.Checks, CheckedAt: m.CheckedAt, Pages: m.Pages, ChangeCount: m.Changes, FirstOffset: m.FirstChange(), Note: m.Note,
		Warnings: m.Warnings, FailedChecks: m.FailedChecks, FailedPages: m.FailedPages,
	}
	if m.Damage != nil {
		s.State, s.Note = "failed", m.Damage.Error()
	} else {
		s.URL = m.Spec.URLs[0]
	}
	if m.DueAt == nil {
		s.State = "cancelled"
	}
	if s.State == "active" && ms.process.lacksWorkers() {
		s.Note = noteNoWorker
	}
	if m.Hooked {
		s.Webhook = tallyOf(ctx, ms.jobs.saved.Outbox(), m.ID)
	}
	return s
}

// Create starts a monitor that runs spec as a crawl (of one page, unless it has a limit), at once and then every
// everySeconds. The first check sets the baseline. A spec from Baseline has one already, so it waits for a period.
func (ms *Monitors) Create(ctx context.Context, a Agent, spec crawl.Spec, everySeconds int, hook *webhook.Hook) (MonitorStatus, error) {
	if a.Space == "" {
		return MonitorStatus{}, errcode.Errorf(errcode.InvalidArguments, "a monitor outlasts its session, so it needs a saved space: call `space use` first")
	}
	if everySeconds < minEvery || everySeconds > maxEvery {
		return MonitorStatus{}, errcode.Errorf(errcode.InvalidArguments, "every: must be from %d to %d seconds", minEvery, maxEvery)
	}
	hook, err := webhook.ForMonitor(hook)
	if err != nil {
		return MonitorStatus{}, err
	}
	var baseline monitor.Baseline
	if spec.Past == nil {
		spec.Kind, spec.Limit = crawl.KindCrawl, cmp.Or(spec.Limit, 1)
	} else if err := ms.observe(ctx, a, &spec, &baseline); err != nil {
		return MonitorStatus{}, err
	}
	if _, err := crawl.Compile(spec, ms.process.rules.limits()); err != nil {
		return MonitorStatus{}, err
	}
	unlock, err := ms.agents.lock(a)
	if err != nil {
		return MonitorStatus{}, err
	}
	defer unlock()
	if a.Grants, err = ms.process.lastingGrants(ctx, a.Grants, a.Space); err != nil {
		return MonitorStatus{}, err
	}
	id, terms := ledger.NewID('m'), monitor.Terms{Spec: spec, EverySeconds: everySeconds, Grants: a.Grants, Limits: ms.process.rules.limits(), Webhook: hook}
	m, err := dbretry.Briefly(ctx, func() (monitor.Monitor, error) { return ms.store.Create(ctx, id, a.Space, terms, baseline) })
	if errors.Is(err, monitor.ErrTooMany) {
		return MonitorStatus{}, errcode.Errorf(errcode.TooLarge, "this space already has %d monitors: cancel one first", monitor.MaxActive)
	} else if err != nil {
		return MonitorStatus{}, fmt.Errorf("store the monitor: %w", ms.process.explain(id, err))
	}
	ms.schedule(context.WithoutCancel(ctx), m)
	return ms.status(ctx, m), nil
}

// Baseline returns the spec of a monitor that starts from a stopped job of the agent's space, for Create.
func (ms *Monitors) Baseline(ctx context.Context, a Agent, id string) (crawl.Spec, error) {
	job, spec, err := ms.jobs.recall(ctx, a, id)
	if err == nil && !job.Saved {
		err = errcode.Errorf(errcode.InvalidArguments, "job: %s is private, and a monitor can start only from a job of its space; run the job there", id)
	}
	return spec, err
}

// observe moves a spec's Past into a baseline, with the rows that its job retains.
func (ms *Monitors) observe(ctx context.Context, a Agent, spec *crawl.Spec, baseline *monitor.Baseline) error {
	job, err := ms.jobs.find(ctx, a, spec.Past.Job)
	if err != nil {
		return err
	}
	*baseline = monitor.BaselineOf(spec.Past, job.ChangedAt)
	spec.Past, spec.URLs = nil, namedURLs(*spec) // a batch's rows then have the URLs that the Past has
	return ms.process.explain(job.ID, dbretry.BrieflyDo(ctx, func() error { return ms.jobs.eachRow(ctx, job, baseline.Add) }))
}

func (ms *Monitors) find(ctx context.Context, a Agent, id string) (monitor.Monitor, error) {
	m, err := dbretry.Briefly(ctx, func() (monitor.Monitor, error) { return ms.store.Get(ctx, id) })
	if errors.Is(err, monitor.ErrNotFound) || err == nil && !a.holds(m.Space) {
		return m, errcode.Errorf(errcode.NotFound, "monitor %.60q is not in this session's space; `monitors` lists those, after `space use`", id)
	}
	return m, ms.process.explain(id, err)
}

// Cancel stops a monitor for good. Its changes stay readable.
func (ms *Monitors) Cancel(ctx context.Context, a Agent, id string) (MonitorStatus, error) {
	m, err := ms.find(ctx, a, id)
	if err == nil {
		err = ms.process.explain(id, dbretry.BrieflyDo(ctx, func() error { return ms.store.Cancel(ctx, id) }))
	}
	if err != nil {
		return MonitorStatus{}, err
	}
	m.DueAt = nil
	return ms.status(ctx, m), nil
}

// MonitorList is a page of monitors, newest first.
type MonitorList struct {
	Monitors   []MonitorStatus `json:"monitors"`
	NextOffset *int            `json:"next_offset"`
}

// List returns the monitors of the agent's space. A limit of zero is 50.
func (ms *Monitors) List(ctx context.Context, a Agent, offset, limit int) (MonitorList, error) {
	list := MonitorList{Monitors: []MonitorStatus{}}
	if err := checkPaging(offset, limit); err != nil || !a.owner && a.Space == "" {
		return list, err
	}
	limit = cmp.Or(limit, defaultMonitorsLimit)
	found, err := dbretry.Briefly(ctx, func() ([]monitor.Monitor, error) { return ms.store.List(ctx, a.Space, offset, limit+1) })
	for _, m := range found[:min(limit, len(found))] {
		list.Monitors = append(list.Monitors, ms.status(ctx, m))
	}
	if next := offset + limit; len(found) > limit {
		list.NextOffset = &next
	}
	return list, err
}

// ChangePage is a monitor's status with some of its changes, oldest first.
type ChangePage struct {
	MonitorStatus
	Changes []monitor.Change `json:"changes"`
	// NextOffset is nil when no later change is known yet; ChangeCount is then
	// the offset at which to look next time.
	NextOffset *int `json:"next_offset"`
}

// Changes returns up to limit changes (zero is 50) from offset, or from
// FirstOffset if that is later. A change's offset never moves.
func (ms *Monitors) Changes(ctx context.Context, a Agent, id string, offset, limit int) (ChangePage, error) {
	if err := checkPaging(offset, limit); err != nil {
		return ChangePage{}, err
	}
	m, err := ms.find(ctx, a, id)
	if err := cmp.Or(err, m.Damage); err != nil {
		return ChangePage{}, err
	}
	from := max(offset, m.FirstChange())
	to := min(from+cmp.Or(limit, defaultMonitorsLimit), m.Changes)
	changes, err := dbretry.Briefly(ctx, func() ([]monitor.Change, error) { return ms.store.Changes(ctx, m, from, to, maxChangesBytes) })
	page := ChangePage{MonitorStatus: ms.status(ctx, m), Changes: changes}
	if next := from + len(changes); next < m.Changes {
		page.NextOffset = &next
	}
	return page, err
}
