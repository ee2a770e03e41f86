package queue

import (
	"context"
	"encoding/json"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxMapBytes bounds the links of one map, which its cursor keeps in memory.
const maxMapBytes = 16 << 20

// Map lists a site's URLs, as a job that the caller waits for. Limited says that
// discovery stopped early.
func (cs *Calls) Map(ctx context.Context, a Agent, spec crawl.Spec) (links []crawl.Link, limited bool, err error) {
	spec.Kind = crawl.KindMap
	log := &scratchLog{room: maxMapBytes}
	stop, err := cs.collect(ctx, a, spec, log)
	if err != nil {
		return nil, false, err
	}
	if stop == crawl.StopNetwork && len(log.rows) == 0 {
		return nil, false, errcode.Errorf(errcode.Network, "the site cannot be mapped. %s", log.head.Note)
	}
	links = make([]crawl.Link, len(log.rows))
	for i, row := range log.rows {
		if err := json.Unmarshal(row, &links[i]); err != nil {
			return nil, false, err
		}
	}
	return links, stop != crawl.StopExhausted, nil
}
