package catalog

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
)

const (
	lookupsAtOnce = 32
	// givenLookupTime bounds the look-ups of all the origins that the owner typed. They need no approval, so a look-up
	// only brings forward a refusal that the guard gives again at each connection.
	givenLookupTime = time.Second
)

// prepare checks a job's arguments before it asks for the local origins that they name, so that the owner is never
// asked to approve invalid input.
func (c *Catalog) prepare(ctx context.Context, call *tool.Call, spec crawl.Spec) error {
	plan, err := crawl.Compile(spec, c.Queue.Limits())
	if err != nil {
		return err
	}
	for _, v := range c.judgeOrigins(ctx, call, plan.URLs()) {
		if v.err == nil && v.local && !v.given {
			v.err = call.Gate(ctx, policy.AllowLocal, v.origin)
		}
		if v.err != nil {
			return v.err
		}
	}
	return nil
}

// originVerdict is what the guard says of an origin, and whether the owner typed it.
type originVerdict struct {
	origin       string
	given, local bool
	err          error
}

// judgeOrigins has a verdict for each origin, in the order of the URLs.
func (c *Catalog) judgeOrigins(ctx context.Context, call *tool.Call, urls []string) (verdicts []*originVerdict) {
	briefly, cancel := context.WithTimeout(ctx, givenLookupTime)
	defer cancel()
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	seen := map[string]bool{}
	for _, url := range urls {
		origin, _ := egress.Origin(url) // Judge gives the same error
		if seen[origin] {
			continue
		}
		v, within := &originVerdict{given: call.Session.Permits.Given(policy.Grant{Gate: policy.AllowLocal, Target: origin})}, ctx
		if v.given {
			within = briefly
		}
		seen[origin], verdicts = true, append(verdicts, v)
		lookups.Go(func() error {
			v.origin, v.local, v.err = c.Guard.Judge(within, url)
			return nil
		})
	}
	_ = lookups.Wait() // each verdict has its own error
	return verdicts
}
