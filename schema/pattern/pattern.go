// Package pattern compiles a caller's regular expressions within a bound on memory. Limiting their length is not
// enough: \pL{1000} is nine bytes but a thousand steps.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
)

const (
	// maxSteps is what one Budget allows: a few megabytes, or 200,000 plain characters.
	maxSteps = 200_000
	// rangesPerStep charges a character class for its table.
	rangesPerStep = 8
)

// ErrTooLarge refuses the expression that uses up a Budget.
var ErrTooLarge = errors.New("the patterns are too large once their {n} repeats are written out; use + or * instead")

// Budget is shared by the expressions of one argument. The zero value has nothing spent.
type Budget struct{ spent int }

// Compile is regexp.Compile, unless the budget is used up.
func (b *Budget) Compile(source string) (*regexp.Regexp, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if b.spent += steps(tree); b.spent > maxSteps {
		return nil, ErrTooLarge
	}
	return regexp.Compile(source)
}

// steps cannot overflow: the parser refuses nested repeats that multiply past a thousand.
func steps(tree *syntax.Regexp) (count int) {
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune)
	case syntax.OpCharClass:
		return 1 + len(tree.Rune)/2/rangesPerStep
	}
	for _, part := range tree.Sub {
		count += steps(part)
	}
	if tree.Op == syntax.OpRepeat {
		count *= max(tree.Min, tree.Max, 1)
	}
	return count + 1
}
