package archive

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

var addressSeed = maphash.MakeSeed()

func memoryAddress(url string) int64 { return int64(maphash.String(addressSeed, url)) }

// memorySource is the kept.Source of the segments that list gives under the archive's lock.
type memorySource struct {
	*Memory
	list func() []kept.Listing
}

func (m *Memory) Source(shelf Shelf) kept.Source {
	return memorySource{m, func() (listings []kept.Listing) {
		if s := m.find(shelf); s != nil {
			for number := range s.segments {
				listings = append(listings, s.listing(number))
			}
		}
		return listings
	}}
}

// Recent reads what an owner has kept since a time. With urls, it may leave out all other pages.
func (m *Memory) Recent(owner string, since time.Time, urls []string) kept.Source {
	wanted := map[int64]bool{}
	for _, key := range keysOf(urls) {
		wanted[memoryAddress(key)] = true
	}
	isWanted := func(address int64) bool { return len(wanted) == 0 || wanted[address] }
	return memorySource{m, func() (listings []kept.Listing) {
		for _, s := range m.shelves {
			if s.Owner != owner {
				continue
			}
			for number, segment := range s.segments {
				if !segment.newest.Before(since) && slices.ContainsFunc(segment.addresses, isWanted) {
					listings = append(listings, s.listing(number))
				}
			}
		}
		newest := func(l kept.Listing) time.Time { return m.shelves[l.Shelf].segments[l.Number].newest }
		slices.SortFunc(listings, func(a, b kept.Listing) int {
			return cmp.Or(newest(a).Compare(newest(b)), cmp.Compare(a.Shelf, b.Shelf))
		})
		return listings
	}}
}

func (s *memoryShelf) listing(number int) kept.Listing {
	return kept.Listing{SegmentID: kept.SegmentID{Shelf: s.id, Number: number}, Addresses: s.segments[number].addresses}
}

func (memorySource) Address(url string) int64 { return memoryAddress(url) }

func (s memorySource) Segments(context.Context) ([]kept.Listing, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list(), nil
}

func (s memorySource) holds(id kept.SegmentID) bool {
	return s.shelves[id.Shelf] != nil && id.Number < len(s.shelves[id.Shelf].segments)
}

func (s memorySource) Segment(_ context.Context, id kept.SegmentID) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.holds(id) {
		return nil, kept.ErrDropped
	}
	return s.shelves[id.Shelf].segments[id.Number].records, nil
}

func (s memorySource) Volume(_ context.Context, id kept.SegmentID, volume int64) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.holds(id) || s.volumes[volume] == nil {
		return nil, kept.ErrDropped
	}
	return bytes.Join(s.volumes[volume].pieces, nil), nil
}
