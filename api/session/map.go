package session

import (
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/crawl"
)

const cursorLife = 5 * time.Minute

// Map is a site's URLs, kept so that an agent can page through them.
type Map struct {
	URL, Query, Space string
	// PageSize is how many links the first reply was allowed.
	PageSize int
	Links    []crawl.Link
	Limited  bool

	id string
}

// Cursor names a place in the map.
func (m *Map) Cursor(offset int) string { return m.id + "." + strconv.Itoa(offset) }

// KeepMap makes m the agent's one map, for five minutes.
func (s *Session) KeepMap(m *Map) {
	m.id = "c_" + strings.ToLower(rand.Text())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropMap()
	s.siteMap = m
	s.mapExpiry = time.AfterFunc(cursorLife, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.siteMap == m {
			s.dropMap()
		}
	})
}

// dropMap expires the cursors. The caller holds s.mu.
func (s *Session) dropMap() {
	if s.siteMap != nil {
		s.mapExpiry.Stop()
		s.siteMap = nil
	}
}

// ContinueMap returns the map and the offset that a cursor names, if it is still good.
func (s *Session) ContinueMap(cursor string) (m *Map, offset int, found bool) {
	id, place, _ := strings.Cut(cursor, ".")
	offset, err := strconv.Atoi(place)
	s.mu.Lock()
	defer s.mu.Unlock()
	m = s.siteMap
	if err != nil || m == nil || m.id != id || m.Space != s.space || offset < 0 || offset > len(m.Links) {
		return nil, 0, false
	}
	return m, offset, true
}
