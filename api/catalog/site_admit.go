package catalog

import (
	"context"
	"time"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/egress"
)

// givenLookupTime bounds the look-ups of all the origins that the owner typed. They need no approval, so a look-up
// only brings forward a refusal that the guard gives again at each connection.
const givenLookupTime = time.Second

// prepare checks a job's arguments before it asks for the local origins that they name, so that the owner is never
// asked to approve invalid input.
func (c *Catalog) prepare(ctx context.Context, call *tool.Call, spec crawl.Spec) error {
	plan, err := crawl.CompileGiven(spec, c.Queue.Limits())
	if err != nil {
		return err
	}
	var given, named []string
	for _, url := range plan.URLs() {
		if origin, _ := egress.Origin(url); call.Session.Permits.Given(policy.Grant{Gate: policy.AllowLocal, Target: origin}) {
			given = append(given, url)
		} else {
			named = append(named, url)
		}
	}
	briefly, cancel := context.WithTimeout(ctx, givenLookupTime)
	defer cancel()
	for _, v := range c.Guard.JudgeAll(briefly, given) {
		if v.Err != nil {
			return v.Err
		}
	}
	for _, v := range c.Guard.JudgeAll(ctx, named) {
		if v.Err == nil && v.Local {
			v.Err = call.Gate(ctx, policy.AllowLocal, v.Origin)
		}
		if v.Err != nil {
			return v.Err
		}
	}
	return nil
}
