package crawl_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/kept/kepttest"
)

// editable is a site whose pages a test changes. It gives its HTML an ETag.
type editable struct {
	url string

	mu    sync.Mutex
	pages pages
	// asked has the path of each request, and sent those of the pages that were sent whole.
	asked, sent []string
}

func serveEditable(t *testing.T, first pages) *editable {
	s := &editable{pages: first}
	s.url = serve(t, s).URL
	return s
}

func (s *editable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	now := maps.Clone(s.pages)
	html, isHTML := now[r.URL.Path].(string)
	tag := fmt.Sprintf(`"%d"`, crc32.ChecksumIEEE([]byte(html)))
	unchanged := isHTML && r.Header.Get("If-None-Match") == tag
	if s.asked = append(s.asked, r.URL.Path); isHTML && !unchanged {
		s.sent = append(s.sent, r.URL.Path)
		w.Header().Set("ETag", tag)
	}
	s.mu.Unlock()
	if unchanged {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	now.ServeHTTP(w, r)
}

// edit also forgets the requests so far. A nil page is a 404.
func (s *editable) edit(changes pages) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.pages, changes)
	s.asked, s.sent = nil, nil
}

func (s *editable) traffic() (asked, sent []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked), slices.Clone(s.sent)
}

// ended is a job that has run, with its kept pages.
type ended struct {
	result
	rig   *rig
	spec  crawl.Spec
	log   *memoryLog
	shelf kepttest.Shelf
	// crashy makes the next job lose every other checkpoint.
	crashy bool
}

func (r *rig) keeping(spec crawl.Spec) ended {
	r.t.Helper()
	return ended{rig: r}.then(spec)
}

// then runs a job that has e's pages from before.
func (e ended) then(spec crawl.Spec) ended {
	e.rig.t.Helper()
	r, log := *e.rig, &memoryLog{}
	r.env.Keeping, r.env.Before = func() bool { return true }, kept.NewReader(e.shelf)
	if e.crashy {
		r.env.Window = 1
		for err := errCrash; errors.Is(err, errCrash); {
			stored := 0
			log.before = func(crawl.Checkpoint) error {
				if stored++; stored > 1 {
					return errCrash
				}
				return nil
			}
			_, err = r.try(r.t.Context(), spec, log)
		}
		log.before = nil
	}
	res := r.resume(spec, log)
	return ended{result: res, rig: e.rig, spec: spec, log: log, shelf: kepttest.Shelf{Batches: log.pages, Earlier: slices.Concat(e.shelf.Earlier, e.shelf.Batches)}}
}

// next is the spec of a job that comes from e, as it is after being stored.
func (e ended) next() (spec crawl.Spec) {
	past, _, err := crawl.Record{Spec: e.spec, Head: e.Head, Segments: e.log.segments}.Past()
	require.NoError(e.rig.t, err)
	e.spec.Past, e.spec.FollowUnsafe = past, false
	stored, err := json.Marshal(e.spec)
	require.NoError(e.rig.t, err)
	require.NoError(e.rig.t, json.Unmarshal(stored, &spec))
	return spec
}

func (e ended) reextract(given crawl.PageOptions, keep ...string) ended {
	e.rig.t.Helper()
	spec := e.next()
	spec.Past = spec.Past.ForReplay()
	spec.Amend(given, keep)
	return e.then(spec)
}

func (e ended) refresh() ended {
	e.rig.t.Helper()
	return e.then(e.next())
}

func (e ended) refreshOnlyChanges() ended {
	e.rig.t.Helper()
	spec := e.next()
	spec.Past.OnlyChanges = true
	return e.then(spec)
}

func (e ended) withoutPages() ended {
	e.shelf = kepttest.Shelf{}
	return e
}

func (e ended) crashing() ended {
	e.crashy = true
	return e
}

func (e ended) kept() (pages int) {
	for _, batch := range e.shelf.Batches {
		pages += batch.Pages
	}
	return pages
}

// changes gives each row as its change, or else its error's code, and its path.
func (e ended) changes() (changes []string) {
	for i, path := range e.paths() {
		changes = append(changes, strings.TrimSpace(e.rows[i].Change+code(e.rows[i])+" "+path))
	}
	return changes
}

func withFields(fields string) (page crawl.PageOptions) {
	page.Fields = json.RawMessage(fields)
	return page
}
