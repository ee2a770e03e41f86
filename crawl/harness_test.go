package crawl_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
)

// memoryLog is a crawl.Log that can run out of room, or fail at a chosen checkpoint.
type memoryLog struct {
	mu       sync.Mutex
	head     []byte
	segments [][]byte
	rows     [][]byte
	pages    []kept.Batch
	bytes    int64
	bound    int64                        // zero is no bound
	before   func(crawl.Checkpoint) error // may refuse an Append
}

func (l *memoryLog) Restore(context.Context) (head crawl.Head, segments [][]byte, err error) {
	return l.Head(), l.segments, nil
}

func (l *memoryLog) Append(_ context.Context, c crawl.Checkpoint) (err error) {
	if l.before != nil {
		if err := l.before(c); err != nil {
			return err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.segments, l.rows = append(l.segments, c.URLs), append(l.rows, c.Rows...)
	if !c.Pages.Empty() {
		l.pages = append(l.pages, c.Pages)
	}
	for _, row := range c.Rows {
		l.bytes += int64(len(row))
	}
	l.head, err = json.Marshal(c.Head)
	return err
}

func (l *memoryLog) Room(context.Context) (int64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bound == 0 {
		return 1 << 40, nil
	}
	return l.bound - l.bytes, nil
}

func (l *memoryLog) Head() (head crawl.Head) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = json.Unmarshal(l.head, &head)
	return head
}

// site is a loopback server that counts its requests.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	hits map[string]int
}

// pages maps a path to its HTML, or to a handler. Other paths are 404.
type pages map[string]any

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch page := p[r.URL.Path].(type) {
	case string:
		writeHTML(w, strings.ReplaceAll(page, "$HOST", r.Host))
	case http.Handler:
		page.ServeHTTP(w, r)
	case func(http.ResponseWriter, *http.Request):
		page(w, r)
	default:
		http.NotFound(w, r)
	}
}

func serve(t testing.TB, handler http.Handler) *site {
	s := &site{hits: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.hits[r.URL.Path]++
		s.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path]
}

// named is the server's URL under another name for loopback.
func (s *site) named(host string) string { return strings.Replace(s.URL, "127.0.0.1", host, 1) }

func writeHTML(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html")
	_, _ = io.WriteString(w, html)
}

func links(refs ...string) string {
	var html strings.Builder
	for _, ref := range refs {
		fmt.Fprintf(&html, `<a href="%s">link</a> `, ref)
	}
	return html.String()
}

func numbered(prefix string, count int) (paths []string) {
	for i := range count {
		paths = append(paths, fmt.Sprint(prefix, i))
	}
	return paths
}

// reply answers with a status, a body and header names and values.
func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Add(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "$HOST", r.Host))
	}
}

func file(contentType, body string) http.HandlerFunc {
	return reply(http.StatusOK, body, "Content-Type", contentType)
}

func redirect(to string) http.HandlerFunc { return reply(http.StatusFound, "", "Location", to) }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// rig is a process's worth of crawling machinery.
type rig struct {
	t      testing.TB
	env    crawl.Env
	limits crawl.Limits
	grants egress.Grants
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, grants: egress.Grants{Loopback: true}}
	route, err := egress.NewGuard().Route(func() egress.Grants { return r.grants }, "")
	require.NoError(t, err)
	r.env = crawl.Env{Env: load.Env{Route: route, Shared: load.NewShared(load.SharedConfig{})}}
	t.Cleanup(route.Close)
	t.Cleanup(r.env.Shared.Close)
	return r
}

func (r *rig) try(ctx context.Context, spec crawl.Spec, log *memoryLog) (crawl.Stop, error) {
	plan, err := crawl.Compile(spec, r.limits)
	if err != nil {
		return "", err
	}
	return crawl.Run(ctx, plan, r.env, log)
}

type result struct {
	crawl.Head
	stop crawl.Stop
	rows []crawl.Row
}

func (r *rig) resume(spec crawl.Spec, log *memoryLog) result {
	r.t.Helper()
	stop, err := r.try(r.t.Context(), spec, log)
	require.NoError(r.t, err)
	res := result{Head: log.Head(), stop: stop, rows: make([]crawl.Row, len(log.rows))}
	for i, row := range log.rows {
		require.NoError(r.t, json.Unmarshal(row, &res.rows[i]))
	}
	return res
}

func (r *rig) run(spec crawl.Spec) result {
	r.t.Helper()
	return r.resume(spec, &memoryLog{})
}

func (r *rig) scrape(url string, page crawl.PageOptions) crawl.Row {
	r.t.Helper()
	res := r.run(crawl.Spec{Kind: crawl.KindScrape, URLs: []string{url}, Page: page})
	require.Len(r.t, res.rows, 1)
	return res.rows[0]
}

func crawlOf(url string) crawl.Spec { return crawl.Spec{Kind: crawl.KindCrawl, URLs: []string{url}} }

// paths lists the rows' URLs without their origins.
func (r result) paths() (paths []string) {
	for _, row := range r.rows {
		paths = append(paths, "/"+strings.SplitN(row.URL, "/", 4)[3])
	}
	return paths
}

func (r result) row(t testing.TB, path string) crawl.Row {
	t.Helper()
	for i, found := range r.paths() {
		if found == path {
			return r.rows[i]
		}
	}
	require.Failf(t, "no such row", "%s is not among %v", path, r.paths())
	return crawl.Row{}
}

func code(row crawl.Row) string {
	if row.Error == nil {
		return ""
	}
	return string(row.Error.Code)
}
