package shape

import (
	"errors"
	"regexp"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/swarmtab/swarmtab/schema/pattern"
)

// patterns compiles the regular expressions of one schema within one budget.
type patterns struct {
	budget   pattern.Budget
	compiled map[string]*regexp.Regexp // the validator asks for each twice; nil once closed
	spent    bool
}

func (p *patterns) compile(source string) (jsonschema.Regexp, error) {
	switch {
	case p.compiled == nil: // a page's value with "format": "regex", on any goroutine
		return new(pattern.Budget).Compile(source)
	case p.compiled[source] != nil:
		return p.compiled[source], nil
	case p.spent:
		return nil, pattern.ErrTooLarge
	}
	compiled, err := p.budget.Compile(source)
	p.compiled[source], p.spent = compiled, errors.Is(err, pattern.ErrTooLarge)
	return compiled, err
}

// close ends the schema's own patterns.
func (p *patterns) close() { p.compiled = nil }
