package pattern

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestABudgetCountsRepeatsAndIsShared(t *testing.T) {
	var budget Budget
	for range 50 {
		compiled, err := budget.Compile(`^/\pL{2,30}/[0-9a-f]{8}(-[0-9a-f]{4}){3}$`)
		require.NoError(t, err)
		require.True(t, compiled.MatchString("/café/0123abcd-0000-1111-2222"))
	}
	_, err := budget.Compile(`\pL{1000}`)
	require.ErrorIs(t, err, ErrTooLarge)

	_, err = new(Budget).Compile("(" + strings.Repeat("a", 300) + "){1000}")
	require.ErrorIs(t, err, ErrTooLarge)
	_, err = new(Budget).Compile("(")
	require.ErrorContains(t, err, "missing closing )")
}

func TestExpressionsInSelectorsUseTheBudget(t *testing.T) {
	large := strings.Repeat(`\pL{1000}`, 3)
	for _, css := range []string{
		`p:matches(RE)`, `p:MatchesOwn(RE)`, `p:m\61tches(RE)`, `p:not(:matches( /* ) */ RE))`,
		`a[href#=RE]`, `[a="#=/*"]:matches(RE)[b="*/"]`,
	} {
		_, err := new(Budget).Selector(strings.Replace(css, "RE", `\d{4}`, 1))
		require.NoError(t, err, css)
		_, err = new(Budget).Selector(strings.Replace(css, "RE", large, 1))
		require.ErrorIs(t, err, ErrTooLarge, css)
	}
}
