package load

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/pdf"
)

// parserBytes is the source that one parser slot stands for. A tree takes about
// ten times its source, so a larger page takes more slots, up to all of them.
const parserBytes = 1 << 20

// SharedConfig sets up a Shared.
type SharedConfig struct {
	// CacheDir keeps the compiled PDF reader between starts. It may be empty.
	CacheDir string
	// Peers may be nil when no other process crawls.
	Peers pace.Peers
}

// Shared holds the resources that all the jobs of a process share.
type Shared struct {
	hosts   *pace.Hosts
	cores   int64
	parsers *semaphore.Weighted
	bulk    *fetch.Bulk
	cache   *pageCache
	pdf     *pdf.Reader
}

// NewShared starts nothing until a job needs it.
func NewShared(config SharedConfig) *Shared {
	cores := int64(runtime.GOMAXPROCS(0))
	return &Shared{
		hosts:   pace.NewHosts(config.Peers),
		cores:   cores,
		parsers: semaphore.NewWeighted(cores),
		bulk:    fetch.NewBulk(),
		cache:   &pageCache{},
		pdf:     pdf.NewReader(config.CacheDir),
	}
}

// Close frees what the jobs shared. They must have ended.
func (s *Shared) Close() {
	s.hosts.Close()
	s.pdf.Close()
}

// parser waits for the slots needed to hold a tree. More trees than cores would cost memory and gain nothing.
func (s *Shared) parser(ctx context.Context, sourceBytes int) (release func(), err error) {
	slots := min(s.cores, 1+int64(sourceBytes/parserBytes))
	if err := s.parsers.Acquire(ctx, slots); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { s.parsers.Release(slots) }), nil
}
