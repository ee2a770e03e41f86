package kept

import (
	"bytes"
	"context"
	"hash/maphash"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	// volumeBytes is how much a volume takes before compression. Reading one body decompresses its whole volume.
	volumeBytes = 4 << 20
	// windowBytes is how far back the compressor looks. Each running job holds twice that in memory.
	windowBytes = 1 << 20
	// backlogBytes is how much compressed data may wait for a checkpoint before Pack waits too.
	backlogBytes = 8 << 20
	// rememberedBodies bounds the bodies that are recognised when they come again.
	rememberedBodies = 1 << 16
	// maxReuses is how often a body is pointed at before it is written afresh. A volume is freed only when none of its
	// bodies is in use, so a monitor would otherwise keep old volumes for the sake of a few pages.
	maxReuses = 16
)

// Batch is what one checkpoint adds to a job's kept pages.
type Batch struct {
	// Segment holds the records, and Pages counts those that are not asides.
	Segment []byte
	Pages   int
	// Keys are those by which the records can be found, and Newest is the latest of their times.
	Keys   []string
	Newest time.Time
	Pieces []Piece
	// Volumes must be kept for as long as the segment is.
	Volumes []int64
}

// Piece is a part of a volume. A volume's pieces are numbered from zero.
type Piece struct {
	Volume int64
	Number int
	Packed []byte
}

// Empty reports whether there is nothing to store.
func (b Batch) Empty() bool { return len(b.Segment) == 0 }

// Packer turns the pages of one run into batches, which must all be stored, in order. It is safe for concurrent use.
type Packer struct {
	mu      sync.Mutex
	stopped bool
	// encoder is nil between volumes. It writes to out, which becomes the piece numbered next.
	encoder *zstd.Encoder
	out     bytes.Buffer
	end     place // the volume, and its size so far as Offset
	next    int

	known  map[digest]place
	pieces []Piece
	asides []*Record
	// backlog counts the bytes of pieces. taken is closed when they have been taken.
	backlog int
	taken   chan struct{}
}

// digest identifies a body within a process. Its seeds are random, so no site can choose bodies that collide.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

var encoders = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(windowBytes), zstd.WithEncoderCRC(false)) // the options are valid
	return encoder
}}

// NewPacker returns a Packer, which must be stopped.
func NewPacker() *Packer { return &Packer{known: map[digest]place{}, taken: make(chan struct{})} }

// Pack writes a page's bodies, and returns its record for Take; an aside's goes into the next batch by itself. It
// shares each body that is the same in before, whose volumes the caller must be keeping. before may be nil.
func (p *Packer) Pack(page, before *Page) *Record {
	replies := page.everyReply()
	places := make([]place, len(replies))
	for i, reply := range replies {
		if places[i] = sharedPlace(reply.Body, before); places[i].Size == 0 && len(reply.Body) > 0 {
			places[i] = p.write(reply.Body)
		}
	}
	record := recordOf(page, places)
	if page.Aside {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.asides = append(p.asides, record)
	}
	return record
}

func sharedPlace(body []byte, before *Page) place {
	for _, old := range before.everyReply() {
		if shared := old.stored; shared.Size > 0 && shared.Reuses < maxReuses && bytes.Equal(old.Body, body) {
			shared.Reuses++
			return shared
		}
	}
	return place{}
}

func (p *Packer) write(body []byte) place {
	sum := digest{maphash.Bytes(seeds[0], body), maphash.Bytes(seeds[1], body)}
	p.mu.Lock()
	defer p.mu.Unlock()
	if at, repeated := p.known[sum]; repeated || p.stopped {
		return at
	}
	if p.end.Offset+len(body) > volumeBytes {
		p.closeVolume()
	}
	if p.encoder == nil {
		p.encoder, p.end, p.next = encoders.Get().(*zstd.Encoder), place{Volume: rand.Int64()}, 0
		p.encoder.Reset(&p.out)
	}
	_, _ = p.encoder.Write(body) // a Buffer takes every write
	at := place{Volume: p.end.Volume, Offset: p.end.Offset, Size: len(body)}
	p.end.Offset += len(body)
	if len(p.known) == rememberedBodies {
		clear(p.known)
	}
	p.known[sum] = at
	return at
}

// cutPiece makes a piece of all that was written since the last one.
func (p *Packer) cutPiece() {
	if p.encoder == nil {
		return
	}
	if _ = p.encoder.Flush(); p.out.Len() > 0 {
		p.pieces = append(p.pieces, Piece{p.end.Volume, p.next, p.out.Bytes()})
		p.backlog += p.out.Len()
		p.out = bytes.Buffer{}
		p.next++
	}
}

// closeVolume leaves the stream without its last block, as a crash would, so that all volumes are read in one way.
func (p *Packer) closeVolume() {
	if p.cutPiece(); p.encoder != nil {
		p.encoder.Reset(nil)
		encoders.Put(p.encoder)
		p.encoder = nil
	}
}

// Backlogged reports whether AwaitRoom is waiting for a Take.
func (p *Packer) Backlogged() bool { return p.untilRoom() != nil }

// AwaitRoom waits for the next Take, or until ctx ends, if too much has been packed and not taken. It waits only once,
// or the pages that are packed later could hold back for ever the one that is next to commit.
func (p *Packer) AwaitRoom(ctx context.Context) {
	if taken := p.untilRoom(); taken != nil {
		select {
		case <-taken:
		case <-ctx.Done():
		}
	}
}

func (p *Packer) untilRoom() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog+p.out.Len() < backlogBytes {
		return nil
	}
	return p.taken
}

// Take returns a batch of those records, with every body that was packed since the last one.
func (p *Packer) Take(records []*Record) Batch {
	p.mu.Lock()
	p.cutPiece()
	batch, stopped := Batch{Pieces: p.pieces, Pages: len(records)}, p.stopped
	records = append(p.asides, records...)
	p.clear()
	p.mu.Unlock()
	if stopped || len(records)+len(batch.Pieces) == 0 {
		return Batch{}
	}
	for _, piece := range batch.Pieces {
		batch.Volumes = append(batch.Volumes, piece.Volume)
	}
	for _, record := range records {
		batch.Keys = append(batch.Keys, record.keys()...)
		if at := time.UnixMilli(record.At); at.After(batch.Newest) {
			batch.Newest = at
		}
		for _, reply := range record.Replies {
			if reply.Body.Size > 0 {
				batch.Volumes = append(batch.Volumes, reply.Body.Volume)
			}
		}
	}
	slices.Sort(batch.Volumes)
	batch.Volumes, batch.Segment = slices.Clone(slices.Compact(batch.Volumes)), encodeSegment(records)
	return batch
}

func (p *Packer) clear() {
	close(p.taken)
	p.pieces, p.asides, p.backlog, p.taken = nil, nil, 0, make(chan struct{})
}

// Stop frees the packer's memory. It then packs nothing, and its batches are empty.
func (p *Packer) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeVolume()
	p.clear()
	p.stopped, p.known = true, nil
}
