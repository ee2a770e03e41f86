package kept

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	// A reader holds this many bytes of the volumes, and of the segments, that it used last.
	volumeCacheBytes, segmentCacheBytes = 3 * volumeBytes, 2 << 20
	// lastBlock ends a zstd frame: an empty raw block with the Last_Block bit (RFC 8878, 3.1.1.2).
	lastBlock = "\x01\x00\x00"
)

// Source is a set of stored batches. Its methods fail with ErrDropped, ErrDamaged or an error of the store.
type Source interface {
	// Segments lists the batches, oldest first.
	Segments(ctx context.Context) ([]Listing, error)
	// Address is what a Listing has in place of a key.
	Address(key string) int64
	Segment(ctx context.Context, id SegmentID) ([]byte, error)
	// Volume returns, joined, the pieces of a volume that the segment uses. The caller may change them.
	Volume(ctx context.Context, id SegmentID, volume int64) ([]byte, error)
}

// SegmentID tells a Source's segments apart.
type SegmentID struct {
	Shelf  int64
	Number int
}

// Listing is a segment with the addresses of its Batch.Keys.
type Listing struct {
	SegmentID
	Addresses []int64
}

// Finder gives the page that was kept last for a URL, or nil if there is none. It is safe for concurrent use.
type Finder interface {
	Find(ctx context.Context, url string) (*Page, error)
}

// Reader is the Finder of a Source. It is fastest when pages are read in about the order in which they were kept.
type Reader struct {
	source Source

	mu         sync.Mutex
	segments   []SegmentID
	withAsides []SegmentID
	index      map[int64]int32 // address → place in segments; nil until the first Find
	records    recent[SegmentID, []*Record]
	volumes    recent[int64, []byte]
}

// NewReader reads nothing until a page is asked for.
func NewReader(source Source) *Reader {
	r := &Reader{source: source}
	r.records.bound, r.volumes.bound = segmentCacheBytes, volumeCacheBytes
	return r
}

// Find prefers a page that was asked for by that URL to one that ended there. A dropped page is no error.
func (r *Reader) Find(ctx context.Context, url string) (*Page, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	page, err := r.find(ctx, url)
	if page == nil && err == nil {
		page, err = r.find(ctx, finalPrefix+url)
	}
	if errors.Is(err, ErrDropped) {
		return nil, nil
	}
	return page, err
}

func (r *Reader) find(ctx context.Context, key string) (*Page, error) {
	if err := r.readIndex(ctx); err != nil {
		return nil, err
	}
	at, listed := r.index[r.source.Address(key)]
	if !listed {
		return nil, nil
	}
	records, err := r.segment(ctx, r.segments[at])
	for _, record := range slices.Backward(records) {
		if record.hasKey(key) {
			return r.page(ctx, r.segments[at], record)
		}
	}
	return nil, err
}

// Asides lists the URLs of the asides that can be read.
func (r *Reader) Asides(ctx context.Context) (urls []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.readIndex(ctx) // a failure leaves none to list
	for _, id := range r.withAsides {
		records, _ := r.segment(ctx, id)
		for _, record := range records {
			if record.Aside {
				urls = append(urls, record.URL)
			}
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

func (r *Reader) readIndex(ctx context.Context) error {
	if r.index != nil {
		return nil
	}
	listings, err := r.source.Segments(ctx)
	if err != nil && !errors.Is(err, ErrDropped) {
		return err
	}
	r.index = map[int64]int32{}
	aside := r.source.Address(Aside(""))
	for i, listing := range listings {
		if slices.Contains(listing.Addresses, aside) {
			r.withAsides = append(r.withAsides, listing.SegmentID)
		}
		r.segments = append(r.segments, listing.SegmentID)
		for _, address := range listing.Addresses {
			r.index[address] = int32(i)
		}
	}
	return nil
}

// Pages yields a source's pages in the order in which they were committed, without the asides. An error is the last item.
func Pages(ctx context.Context, source Source) iter.Seq2[*Page, error] {
	return func(yield func(*Page, error) bool) {
		r := NewReader(source)
		listings, err := source.Segments(ctx)
		for i := 0; i < len(listings) && err == nil; i++ {
			var records []*Record
			records, err = r.segment(ctx, listings[i].SegmentID)
			for _, record := range records {
				if record.Aside {
					continue
				}
				if page, err := r.page(ctx, listings[i].SegmentID, record); !yield(page, err) || err != nil {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (r *Reader) segment(ctx context.Context, id SegmentID) ([]*Record, error) {
	return r.records.get(id, func() ([]*Record, int, error) {
		segment, err := r.source.Segment(ctx, id)
		if err != nil {
			return nil, 0, err
		}
		records, err := decodeSegment(segment)
		return records, len(segment), err
	})
}

var decoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2)) // the option is valid
	return decoder
})

func (r *Reader) page(ctx context.Context, id SegmentID, record *Record) (*Page, error) {
	return record.page(func(at place) ([]byte, error) {
		end := at.Offset + at.Size
		volume, err := r.volumes.get(at.Volume, func() ([]byte, int, error) {
			packed, err := r.source.Volume(ctx, id, at.Volume)
			if err != nil {
				return nil, 0, err
			}
			// A frame does not state its size. Growing the result step by step would cost more than decoding it.
			const likelyRatio = 48
			volume, err := decoder().DecodeAll(append(packed, lastBlock...), make([]byte, 0, max(end, min(volumeBytes, likelyRatio*len(packed)))))
			if err != nil {
				return nil, 0, ErrDamaged
			}
			return volume, cap(volume), nil
		})
		if err != nil {
			return nil, err
		}
		if end > len(volume) {
			return nil, ErrDamaged
		}
		return volume[at.Offset:end:end], nil
	})
}
