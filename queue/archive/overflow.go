package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/queue/seal"
)

// Overflow takes a job's batches once its shelf is full, so that a command can still write every page. They go, sealed,
// into a file that has no name, and so cannot outlast the process. It is a kept.Source that lists no addresses.
type Overflow struct {
	folder string
	key    *seal.Key
	// diskLow may be nil.
	diskLow func() bool

	mu       sync.Mutex
	file     *os.File // nil until the first batch
	size     int64
	pages    int
	segments []extent
	volumes  map[int64][]extent
	// err ends the taking of batches.
	err error
}

type extent struct{ offset, size int64 }

// NewOverflow returns an empty Overflow, which must be closed.
func NewOverflow(folder string, key *seal.Key, diskLow func() bool) *Overflow {
	return &Overflow{folder: folder, key: key, diskLow: diskLow, volumes: map[int64][]extent{}}
}

// Tally counts the pages. The error says why no more are taken.
func (o *Overflow) Tally() (pages int, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.pages, o.err
}

// Put adds the next batch. A volume that it uses and that began earlier is copied from the first of shelves that has it.
func (o *Overflow) Put(ctx context.Context, batch kept.Batch, shelves ...kept.Source) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil && !batch.Empty() {
		o.err = o.put(ctx, batch, shelves)
	}
}

func (o *Overflow) put(ctx context.Context, batch kept.Batch, shelves []kept.Source) error {
	if o.diskLow != nil && o.diskLow() {
		return errors.New("the data folder's disk is nearly full")
	}
	begins := map[int64]bool{}
	for _, piece := range batch.Pieces {
		begins[piece.Volume] = begins[piece.Volume] || piece.Number == 0
	}
	for _, volume := range batch.Volumes {
		if o.volumes[volume] != nil || begins[volume] {
			continue
		}
		packed, err := findVolume(ctx, volume, shelves)
		if err == nil {
			o.volumes[volume], err = o.write(nil, packed)
		}
		if err != nil {
			return err
		}
	}
	var err error
	for _, piece := range batch.Pieces {
		if o.volumes[piece.Volume], err = o.write(o.volumes[piece.Volume], piece.Packed); err != nil {
			return err
		}
	}
	if o.segments, err = o.write(o.segments, batch.Segment); err == nil {
		o.pages += batch.Pages
	}
	return err
}

// findVolume relies on the archives, which find a volume by any segment of a shelf that holds it.
func findVolume(ctx context.Context, volume int64, shelves []kept.Source) ([]byte, error) {
	for _, shelf := range shelves {
		listings, err := shelf.Segments(ctx)
		if err != nil {
			return nil, err
		}
		if len(listings) > 0 {
			return shelf.Volume(ctx, listings[0].SegmentID, volume)
		}
	}
	return nil, kept.ErrDropped
}

// write stores data, and adds its place to extents.
func (o *Overflow) write(extents []extent, data []byte) (_ []extent, err error) {
	if o.file == nil {
		if err := os.MkdirAll(o.folder, 0o700); err != nil {
			return extents, err
		}
		if o.file, err = os.CreateTemp(o.folder, "overflow"); err != nil {
			return extents, err
		}
		if err := os.Remove(o.file.Name()); err != nil {
			return extents, err
		}
	}
	at := o.size
	written, err := o.file.WriteAt(o.key.Seal(overflowLabel(at), data), at)
	if err != nil {
		return extents, err
	}
	o.size += int64(written)
	return append(extents, extent{at, int64(written)}), nil
}

func overflowLabel(offset int64) string { return fmt.Sprint("kept/overflow/", offset) }

func (o *Overflow) read(extents ...extent) (data []byte, err error) {
	for _, e := range extents {
		sealed := make([]byte, e.size)
		if _, err := o.file.ReadAt(sealed, e.offset); err != nil {
			return nil, err
		}
		plain, err := o.key.Open(overflowLabel(e.offset), sealed)
		if err != nil {
			return nil, kept.ErrDamaged
		}
		data = append(data, plain...)
	}
	return data, nil
}

// Close frees the disk space.
func (o *Overflow) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err = kept.ErrDropped; o.file != nil {
		o.file.Close()
	}
}

func (*Overflow) Address(string) int64 { return 0 }

func (o *Overflow) Segments(context.Context) ([]kept.Listing, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	listings := make([]kept.Listing, len(o.segments))
	for i := range listings {
		listings[i].Number = i
	}
	return listings, nil
}

func (o *Overflow) Segment(_ context.Context, id kept.SegmentID) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.read(o.segments[id.Number])
}

func (o *Overflow) Volume(_ context.Context, _ kept.SegmentID, volume int64) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.read(o.volumes[volume]...)
}
