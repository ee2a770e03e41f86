package load

import (
	"runtime"

	"github.com/swarmtab/swarmtab/crawl/fair"
	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/pace"
	"github.com/swarmtab/swarmtab/crawl/pdf"
)

const (
	// parserBytes is the source that one parser slot stands for. A tree takes about
	// ten times its source, so a larger page takes more slots.
	parserBytes = 1 << 20
	// spareSlots is the most that a page takes if it is not large.
	spareSlots = fetch.LargeBytes / parserBytes
)

// SharedConfig sets up a Shared.
type SharedConfig struct {
	// CacheDir keeps the compiled PDF reader between starts. It may be empty.
	CacheDir string
	// Peers may be nil when no other process crawls.
	Peers pace.Peers
}

// Shared holds the resources that all the jobs of a process share.
type Shared struct {
	hosts *pace.Hosts
	// A large page keeps a parser for seconds, so large pages have their own, and no other page waits behind them.
	parsers, largeParsers *fair.Pool
	bulk                  *fetch.Bulk
	pdf                   *pdf.Reader
	pdfTurns              *fair.Pool
}

// NewShared starts nothing until a job needs it.
func NewShared(config SharedConfig) *Shared {
	// For one owner, more trees than cores would cost memory and gain nothing.
	cores := runtime.GOMAXPROCS(0)
	// Jobs read one PDF at a time, and so do calls.
	pdfLimits := fair.Limits{Anyone: 1, NewHost: 1, NewOwner: 1, NewKind: 2}
	return &Shared{
		hosts:        pace.NewHosts(config.Peers),
		parsers:      fair.NewPool(fair.Limits{Anyone: cores, NewHost: cores, NewOwner: cores + spareSlots, NewKind: cores + 2*spareSlots}),
		largeParsers: fair.NewPool(fair.Limits{Anyone: cores, NewHost: cores, NewOwner: cores, NewKind: cores}),
		bulk:         fetch.NewBulk(),
		pdf:          pdf.NewReader(config.CacheDir, pdfLimits.NewKind),
		pdfTurns:     fair.NewPool(pdfLimits),
	}
}

// Close frees what the jobs shared. They must have ended.
func (s *Shared) Close() {
	s.hosts.Close()
	s.pdf.Close()
}

// parsersFor returns where a page waits to be parsed, and the slots that its tree takes there.
func (s *Shared) parsersFor(sourceBytes int) (pool *fair.Pool, slots int) {
	slots = max(1, (sourceBytes+parserBytes-1)/parserBytes)
	if sourceBytes > fetch.LargeBytes {
		return s.largeParsers, slots
	}
	return s.parsers, slots
}
