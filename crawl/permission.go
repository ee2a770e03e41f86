package crawl

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/frontier"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/robots"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// robotsLife is how long a robots.txt may be relied on (RFC 9309, 2.4).
const robotsLife = 24 * time.Hour

// robotsFiles holds the rules of each origin that a run has been to.
type robotsFiles struct {
	loading singleflight.Group
	files   sync.Map // origin → robotsFile
}

type robotsFile struct {
	rules *robots.Rules
	read  time.Time
}

// robotsError is a robots.txt that gave no answer or a server's error, which
// forbids the whole origin for now (RFC 9309, 2.3.1.4).
type robotsError struct {
	origin string
	cause  error
}

func (e *robotsError) Error() string {
	return e.origin + "/robots.txt could not be read (" + e.cause.Error() + "), so nothing there may be crawled for now"
}

func (e *robotsError) Unwrap() error { return e.cause }

// ErrorCode implements errcode.Coded.
func (*robotsError) ErrorCode() errcode.Code { return errcode.Network }

func (r *robotsFiles) known(u scope.URL) (robotsFile, bool) {
	value, _ := r.files.Load(u.Origin())
	file, ok := value.(robotsFile)
	return file, ok
}

func (r *robotsFiles) delay(u scope.URL) time.Duration {
	if file, ok := r.known(u); ok {
		return file.rules.Delay
	}
	return 0
}

func (j *job) askRobots(ctx context.Context, u scope.URL) error {
	rules, err := j.rulesFor(ctx, u)
	if err == nil && !rules.Allows(u.Target()) {
		return skipError(frontier.Forbidden)
	}
	return err
}

// homeForbids keeps links that robots.txt forbids out of the frontier. It checks only the home origin, whose rules
// every run has from its start. Other origins are checked when they are visited.
func (j *job) homeForbids(u scope.URL) bool {
	file, ok := j.robots.known(j.home)
	return ok && u.Scheme == j.home.Scheme && u.Host == j.home.Host && !file.rules.Allows(u.Target())
}

// rereadRobots gives a resumed run the home origin's rules before any visit.
func (j *job) rereadRobots(ctx context.Context) error {
	_, err := j.rulesFor(ctx, j.home)
	if halt := j.haltForProxy(err); halt != nil {
		return halt
	}
	if closed, ok := errors.AsType[*robotsError](err); ok {
		return pauseError{closed.Error() + ". Resume when the site is back.", fetch.ClosedUntil(closed)}
	}
	return err
}

func (j *job) rulesFor(ctx context.Context, u scope.URL) (*robots.Rules, error) {
	if file, ok := j.robots.known(u); ok && time.Since(file.read) < robotsLife {
		return file.rules, nil
	}
	rules, err, _ := j.robots.loading.Do(u.Origin(), func() (any, error) {
		rules, err := j.readRobots(ctx, u)
		if err == nil {
			j.robots.files.Store(u.Origin(), robotsFile{rules, time.Now()})
		}
		return rules, err
	})
	return rules.(*robots.Rules), err
}

func (j *job) readRobots(ctx context.Context, u scope.URL) (*robots.Rules, error) {
	file := scope.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"}
	p, err := j.downloadAside(ctx, load.Request{URL: file, Wants: load.AnyBody, MaxBytes: robots.MaxBytes + 1, Truncate: true})
	_, unanswered := errors.AsType[*fetch.Error](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case unanswered:
		return nil, &robotsError{u.Origin(), err}
	case p.Status >= http.StatusInternalServerError || p.Status == http.StatusTooManyRequests:
		return nil, &robotsError{u.Origin(), p.Refusal()}
	case err != nil || p.Status >= http.StatusMultipleChoices:
		return &robots.Rules{}, nil // there is no file to obey
	}
	return robots.Parse(robots.Decode(p.Body, p.ContentType), fetch.Agent), nil
}
