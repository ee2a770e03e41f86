package queue

import (
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxMapBytes bounds the links of one map, which its cursor keeps in memory.
const maxMapBytes = 16 << 20

// SiteMap is what a map found.
type SiteMap struct {
	Links []crawl.Link
	// Limited says that the site may have more: discovery stopped early, or a page or a sitemap could not be read.
	Limited bool
	Head    crawl.Head
}

// Map lists a site's URLs, as a job that the caller waits for.
func (cs *Calls) Map(ctx context.Context, a Agent, spec crawl.Spec) (SiteMap, error) {
	spec.Kind = crawl.KindMap
	log := &scratchLog{room: maxMapBytes}
	stop, err := cs.collect(ctx, a, spec, log)
	if err != nil {
		return SiteMap{}, err
	}
	if stop == crawl.StopNetwork && len(log.rows) == 0 {
		return SiteMap{}, errcode.Errorf(errcode.Network, "the site cannot be mapped. %s", log.head.Note)
	}
	found := SiteMap{Links: make([]crawl.Link, len(log.rows)), Limited: stop != crawl.StopExhausted, Head: log.head}
	for i, row := range log.rows {
		if err := json.Unmarshal(row, &found.Links[i]); err != nil {
			return SiteMap{}, err
		}
	}
	return found, nil
}
