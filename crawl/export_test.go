package crawl

import "github.com/swarmtab/swarmtab/schema"

// BreakReader makes extraction panic.
func (p *Plan) BreakReader() { p.reader = &schema.Reader{} }
