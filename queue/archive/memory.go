package archive

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// MemoryBounds limit a Memory.
type MemoryBounds struct {
	// Agent and All bound the bytes of private jobs' pages.
	Agent, All int64
	// Scrapes and ScrapeBytes bound the pages of scrapes, which have room of their own.
	Scrapes     int
	ScrapeBytes int64
}

// DefaultMemoryBounds are those of a server.
var DefaultMemoryBounds = MemoryBounds{Agent: 64 << 20, All: 256 << 20, Scrapes: 200, ScrapeBytes: 32 << 20}

// Memory is the archive that never reaches a disk.
type Memory struct {
	bounds MemoryBounds

	mu      sync.Mutex
	lastID  int64
	shelves map[int64]*memoryShelf
	holders map[string][]*memoryShelf
	volumes map[int64]*memoryVolume
	// ended holds the shelves that may make room, and scrapes those of scrapes, both oldest first.
	ended, scrapes []*memoryShelf
	// The bytes that count against each bound.
	agents           map[string]int64
	all, scrapeBytes int64
}

type memoryShelf struct {
	Shelf
	Tally
	id       int64
	scrape   bool
	segments []memorySegment
	volumes  map[int64]bool
}

type memorySegment struct {
	records   []byte
	addresses []int64
	newest    time.Time
}

func (s memorySegment) size() int64 { return int64(len(s.records) + addressBytes*len(s.addresses)) }

type memoryVolume struct {
	pieces  [][]byte
	size    int64
	shelves int
}

// NewMemory returns an empty archive.
func NewMemory(bounds MemoryBounds) *Memory {
	return &Memory{
		bounds: bounds, shelves: map[int64]*memoryShelf{}, holders: map[string][]*memoryShelf{},
		volumes: map[int64]*memoryVolume{}, agents: map[string]int64{},
	}
}

func (m *Memory) find(shelf Shelf) *memoryShelf {
	for _, s := range m.holders[shelf.Holder] {
		if s.Shelf == shelf {
			return s
		}
	}
	return nil
}

func (m *Memory) add(shelf Shelf) *memoryShelf {
	m.lastID++
	s := &memoryShelf{Shelf: shelf, id: m.lastID, volumes: map[int64]bool{}}
	m.shelves[s.id], m.holders[s.Holder] = s, append(m.holders[s.Holder], s)
	return s
}

// Create makes a new job's shelf.
func (m *Memory) Create(shelf Shelf) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.find(shelf) == nil {
		m.add(shelf)
	}
}

// Inherit gives a new job a copy of the shelf that an earlier one filled, so that the pages outlast that job.
func (m *Memory) Inherit(heir Shelf) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if source := m.find(Shelf{heir.Owner, heir.Name, heir.Name}); source != nil && m.find(heir) == nil {
		s := m.add(heir)
		for _, segment := range source.segments { // they share their bytes, and are counted twice only until the job ends
			m.addSegment(s, segment)
		}
		for volume := range source.volumes {
			m.hold(s, volume)
		}
	}
}

// Open finds the shelf that Create made. Making it here could outlast a job that has just been deleted.
func (m *Memory) Open(_ context.Context, shelf Shelf, _ bool) (Gap, error) {
	return m.Tally(shelf).Gap, nil
}

// Tally counts a shelf's pages.
func (m *Memory) Tally(shelf Shelf) Tally {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.find(shelf); s != nil {
		return s.Tally
	}
	return Tally{}
}

// Put adds a batch to a shelf that is open. Only the agent's own ended jobs make room for it.
func (m *Memory) Put(shelf Shelf, batch kept.Batch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s, size := m.find(shelf), sizeOf(batch)
	if s == nil || s.Gap != "" || batch.Empty() {
		return
	}
	for m.agents[s.Owner]+size > m.bounds.Agent || m.all+size > m.bounds.All {
		oldest := slices.IndexFunc(m.ended, func(other *memoryShelf) bool { return other.Owner == s.Owner })
		if oldest < 0 || size > m.bounds.Agent {
			s.Gap = Full
			return
		}
		m.empty(m.ended[oldest], Evicted)
	}
	m.put(s, batch)
}

// PutScrape keeps a scrape's page for an owner, in place of the last one of that URL.
func (m *Memory) PutScrape(owner, url string, batches []kept.Batch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	shelf, size := Shelf{Owner: owner, Name: url}, sizeOf(batches...)
	if s := m.find(shelf); s != nil {
		m.remove(s)
	}
	if size > m.bounds.ScrapeBytes/4 {
		return
	}
	for len(m.scrapes) == m.bounds.Scrapes || m.scrapeBytes+size > m.bounds.ScrapeBytes {
		m.remove(m.scrapes[0])
	}
	s := m.add(shelf)
	s.scrape, m.scrapes = true, append(m.scrapes, s)
	for _, batch := range batches {
		m.put(s, batch)
	}
}

// ForgetScrapes frees the pages of an owner's scrapes.
func (m *Memory) ForgetScrapes(owner string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.removeWhere("", func(s *memoryShelf) bool { return s.Owner == owner })
}

func sizeOf(batches ...kept.Batch) (size int64) {
	for _, batch := range batches {
		size += int64(len(batch.Segment) + addressBytes*len(batch.Keys))
		for _, piece := range batch.Pieces {
			size += int64(len(piece.Packed))
		}
	}
	return size
}

func (m *Memory) put(s *memoryShelf, batch kept.Batch) {
	s.Pages += batch.Pages
	m.addSegment(s, memorySegment{bytes.Clone(batch.Segment), addressesOf(batch.Keys, memoryAddress), batch.Newest})
	for _, volume := range batch.Volumes {
		m.hold(s, volume)
	}
	for _, piece := range batch.Pieces {
		v := m.volumes[piece.Volume]
		v.pieces, v.size = append(v.pieces, bytes.Clone(piece.Packed)), v.size+int64(len(piece.Packed))
		m.charge(s, int64(len(piece.Packed)))
	}
}

func (m *Memory) addSegment(s *memoryShelf, segment memorySegment) {
	s.segments = append(s.segments, segment)
	m.charge(s, segment.size())
}

func (m *Memory) hold(s *memoryShelf, volume int64) {
	if s.volumes[volume] {
		return
	}
	s.volumes[volume], m.volumes[volume] = true, cmp.Or(m.volumes[volume], &memoryVolume{})
	m.volumes[volume].shelves++
}

func (m *Memory) charge(s *memoryShelf, size int64) {
	if s.scrape {
		m.scrapeBytes += size
		return
	}
	m.all += size
	if m.agents[s.Owner] += size; m.agents[s.Owner] == 0 {
		delete(m.agents, s.Owner)
	}
}

func (m *Memory) empty(s *memoryShelf, why Gap) {
	for _, segment := range s.segments {
		m.charge(s, -segment.size())
	}
	for id := range s.volumes {
		if m.volumes[id].shelves--; m.volumes[id].shelves == 0 {
			m.charge(s, -m.volumes[id].size)
			delete(m.volumes, id)
		}
	}
	s.segments, s.volumes, s.Tally = nil, nil, Tally{Gap: why}
	m.ended = without(m.ended, s)
}

func (m *Memory) remove(s *memoryShelf) {
	m.empty(s, Dropped)
	delete(m.shelves, s.id)
	if m.holders[s.Holder] = without(m.holders[s.Holder], s); len(m.holders[s.Holder]) == 0 {
		delete(m.holders, s.Holder)
	}
	m.scrapes = without(m.scrapes, s)
}

func (m *Memory) removeWhere(holder string, chosen func(*memoryShelf) bool) {
	for _, s := range slices.Clone(m.holders[holder]) {
		if chosen(s) {
			m.remove(s)
		}
	}
}

func without(shelves []*memoryShelf, s *memoryShelf) []*memoryShelf {
	return slices.DeleteFunc(shelves, func(other *memoryShelf) bool { return other == s })
}

// End frees the copy that an ended job held, and lets its own pages make room for others.
func (m *Memory) End(shelf Shelf) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.removeWhere(shelf.Holder, func(s *memoryShelf) bool { return s.Shelf != shelf })
	if s := m.find(shelf); s != nil && len(s.segments) > 0 && !slices.Contains(m.ended, s) {
		m.ended = append(m.ended, s)
	}
}

// Delete removes a job's shelves.
func (m *Memory) Delete(job string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.removeWhere(job, func(*memoryShelf) bool { return true })
}

func (m *Memory) Close(_ context.Context, shelf Shelf, why Gap) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.find(shelf); s != nil {
		s.Gap = cmp.Or(s.Gap, why)
	}
	return nil
}

// Drop frees the pages of a holder, or of all if that is empty, and closes their shelves. It counts the pages.
func (m *Memory) Drop(holder string) (pages int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.shelves {
		if holder == "" || s.Holder == holder {
			pages += s.Pages
			m.empty(s, Dropped)
		}
	}
	return pages
}

// Usage tells what private jobs' pages take in all, and for each job that has any.
func (m *Memory) Usage() (total int64, holders []Holding) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for holder, shelves := range m.holders {
		holding, counted := Holding{Holder: holder}, map[int64]bool{}
		for _, s := range shelves {
			holding.Pages += s.Pages
			for _, segment := range s.segments {
				holding.Bytes += segment.size()
			}
			for volume := range s.volumes {
				if !counted[volume] {
					counted[volume], holding.Bytes = true, holding.Bytes+m.volumes[volume].size
				}
			}
		}
		if holder != "" && holding.Bytes > 0 {
			holders = append(holders, holding)
		}
	}
	return m.all, holders
}
