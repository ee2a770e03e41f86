package shape

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/swarmtab/swarmtab/schema/pattern"
)

// patterns compiles the regular expressions of one schema within one budget.
type patterns struct {
	budget   pattern.Budget
	compiled map[string]jsonschema.Regexp // the validator asks for each twice; nil once closed
	spent    bool
}

func (p *patterns) compile(source string) (jsonschema.Regexp, error) {
	switch {
	case p.compiled == nil: // a page's value with "format": "regex", on any goroutine
		return compilePattern(source, new(pattern.Budget))
	case p.compiled[source] != nil:
		return p.compiled[source], nil
	case p.spent:
		return nil, pattern.ErrTooLarge
	}
	compiled, err := compilePattern(source, &p.budget)
	p.compiled[source], p.spent = compiled, errors.Is(err, pattern.ErrTooLarge)
	return compiled, err
}

// close marks the end of schema compilation. Later patterns are values from pages.
func (p *patterns) close() { p.compiled = nil }

// A conjunction is a pattern that may start with lookaheads, like Zod's for an e-mail address and Pydantic's for a
// decimal. RE2 has no lookaheads, but one at the start can be matched as a separate pattern.
type conjunction struct {
	source        string
	must, mustNot []*regexp.Regexp
}

func (c *conjunction) String() string { return c.source }

func (c *conjunction) MatchString(s string) bool {
	return !slices.ContainsFunc(c.must, func(re *regexp.Regexp) bool { return !re.MatchString(s) }) &&
		!slices.ContainsFunc(c.mustNot, func(re *regexp.Regexp) bool { return re.MatchString(s) })
}

func compilePattern(source string, budget *pattern.Budget) (jsonschema.Regexp, error) {
	c := &conjunction{source: source}
	rest, anchored := strings.CutPrefix(source, "^")
	anchored = anchored && indexOutsideGroups(rest, '|') < 0
	for anchored && (strings.HasPrefix(rest, "(?!") || strings.HasPrefix(rest, "(?=")) {
		inner := rest[len("(?!"):]
		end := indexOutsideGroups(inner, ')')
		if end < 0 || strings.IndexAny(inner[end+1:], "?*+{") == 0 {
			break
		}
		ahead, err := budget.Compile("^(?:" + inner[:end] + ")")
		if err != nil {
			return nil, err
		}
		if rest[len("(?")] == '!' {
			c.mustNot = append(c.mustNot, ahead)
		} else {
			c.must = append(c.must, ahead)
		}
		rest = inner[end+1:]
		source = "^" + rest
	}
	last, err := budget.Compile(source)
	if err != nil {
		return nil, err
	}
	c.must = append(c.must, last)
	return c, nil
}

// indexOutsideGroups returns the index of the first mark that is in no group, class or escape, or -1.
func indexOutsideGroups(source string, mark byte) int {
	depth, inClass := 0, false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == mark && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}
