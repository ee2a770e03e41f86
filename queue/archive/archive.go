// Package archive stores kept pages. Memory holds those of private jobs and of scrapes, and Postgres those of saved
// jobs and monitors, sealed. Package kept gives the pages their form.
//
// Storing pages never fails for lack of room. The pages of ended jobs make way, oldest first, and if that is not enough
// the shelf is closed and says why.
package archive

import (
	"cmp"
	"context"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// Store is what a job's run needs of either archive. Adding pages is left to a ledger, which does it in the same step as a checkpoint.
type Store interface {
	// Open readies a shelf for a run; a job of the first release has none yet. login says that its pages will be fetched with a login.
	Open(ctx context.Context, shelf Shelf, login bool) (Gap, error)
	// Close ends the keeping of pages on a shelf. Those that it has stay.
	Close(ctx context.Context, shelf Shelf, why Gap) error
	// Source reads a shelf. One that does not exist has no pages.
	Source(shelf Shelf) kept.Source
}

// Shelf names the pages that one job, or one check of a monitor, kept.
type Shelf struct {
	// Owner is a space, or a private job's agent. Holder is the job or monitor whose deletion frees the shelf.
	Owner, Holder string
	// Name is a job's ID, or a monitor's with the number of the check. A holder may have a copy of another's shelf.
	Name string
}

// Tally is how much of a job its shelf has.
type Tally struct {
	Pages int
	Gap   Gap
}

// Gap is why a shelf lacks pages. It is empty while every page is kept.
type Gap string

// The reasons for a gap. After the first two, the pages kept until then stay.
const (
	Full           Gap = "full"
	DiskFull       Gap = "disk_full"
	Evicted        Gap = "evicted"
	Dropped        Gap = "dropped"
	LoginForgotten Gap = "login_forgotten"
)

// Explain tells of the gap in a sentence, or gives "".
func (g Gap) Explain(saved bool) string {
	bound := "the owner's archive_mib"
	if !saved {
		bound = "the memory for the pages of private jobs; a job in a space has more"
	}
	return map[Gap]string{
		Full:           "Pages are no longer being kept: the archive is full (" + bound + ").",
		DiskFull:       "Pages are no longer being kept: the database's disk is nearly full.",
		Evicted:        "Pages are no longer kept: they made room for newer ones (" + bound + ").",
		Dropped:        "Pages are no longer kept: the owner dropped them.",
		LoginForgotten: "Pages are no longer kept: they were dropped with the space's login.",
	}[g]
}

// Holding is what one job's or monitor's pages take. Bodies that several share count for each.
type Holding struct {
	Holder string `json:"id"`
	// Space is empty for a private job.
	Space string `json:"space,omitempty"`
	Pages int    `json:"pages"`
	Bytes int64  `json:"bytes"`
}

// addressBytes is what the address of one key takes.
const addressBytes = 8

func addressesOf(keys []string, address func(key string) int64) []int64 {
	addresses := make([]int64, len(keys))
	for i, key := range keys {
		addresses[i] = address(key)
	}
	return addresses
}

func keysOf(urls []string) (keys []string) {
	for _, url := range urls {
		keys = append(keys, kept.Keys(url)...)
	}
	return keys
}

// LargestFirst orders holdings.
func LargestFirst(a, b Holding) int {
	return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Holder, b.Holder))
}
