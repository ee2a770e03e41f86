package pattern

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"
)

// opening matches what comes before an expression in a selector: "#=", ":matches(", or a
// pseudo-class that is spelt with escapes, and then any white space and comments.
var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)(?:#=|:(?:matches(?:own)?|[\w-]*\\[^(]*)\()(?:\s|/\*.*?\*/)*`)
})

// Selector is cascadia.ParseGroup, unless the expressions in css use up the budget.
func (b *Budget) Selector(css string) (cascadia.SelectorGroup, error) {
	for rest := css; strings.ContainsAny(rest, "(["); {
		at := opening().FindStringIndex(rest)
		if at == nil {
			break
		}
		source := untilUnmatchedBracket(rest[at[1]:])
		b.spent += len(source) + at[1] - at[0]
		if tree, err := syntax.Parse(source, syntax.Perl); err == nil {
			b.spent += steps(tree)
		}
		if b.spent > maxSteps {
			return nil, ErrTooLarge
		}
		rest = rest[at[0]+1:] // the match may be inside a string and overlap a real one
	}
	return cascadia.ParseGroup(css)
}

// untilUnmatchedBracket ends an expression where cascadia does.
func untilUnmatchedBracket(s string) string {
	open := 0
	for i := range len(s) {
		switch s[i] {
		case '(', '[':
			open++
		case ')', ']':
			if open--; open < 0 {
				return s[:i]
			}
		}
	}
	return ""
}
