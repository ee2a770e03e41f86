package query

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema"
)

func TestDistinctComparesValuesNotTheirSpelling(t *testing.T) {
	for want, c := range map[string]struct{ fields, items string }{
		"14":   {"v", `{"n":1,"v":1},{"n":2,"v":1.0},{"n":3,"v":10e-1},{"n":4,"v":"1"}`},
		"13":   {"v", `{"n":1},{"n":2,"v":null},{"n":3,"v":""}`},
		"12":   {"v", `{"n":1,"v":9007199254740992},{"n":2,"v":9007199254740993}`},
		"134":  {"v", `{"n":1,"v":["\u0061",1]},{"n":2,"v":["a", 1.0]},{"n":3,"v":["A",1]},{"n":4,"v":["a,1"]}`},
		"1345": {"o", `{"n":1,"o":{"a":1,"b":2}},{"n":2,"o":{"b":2,"a":1}},{"n":3,"o":{"a":1}},{"n":4,"o":{"b":1}},{"n":5}`},
	} {
		found := run(t, Query{Distinct: []string{c.fields}}, row("["+c.items+"]", true))
		assert.Equal(t, want, values(found.Rows, "n"), c.items)
		assert.Equal(t, len(want), found.Total, c.items)
	}
	assert.Equal(t, []string{"colour"}, run(t, Query{Distinct: []string{"colour", "name"}}, lamps).Unknown)
}

func TestDistinctTakesTheFirstInOrderOnEveryPage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfN(rapid.IntRange(0, 39), 0, 60).Draw(t, "keys")
		var rows [][]byte
		var order []int
		for n, key := range keys {
			rows, order = append(rows, row(fmt.Sprintf(`{"n":%d,"kind":%d,"price":%d}`, n, key%8, key/8), true)), append(order, n)
		}
		q := Query{Distinct: []string{"kind"}, Limit: rapid.IntRange(1, 4).Draw(t, "limit")}
		if rapid.Bool().Draw(t, "sorted") {
			q.Sort = []string{"price"}
			slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a]/8, keys[b]/8) })
		}
		want, got, kinds := "", "", map[int]bool{}
		for _, n := range order {
			if !kinds[keys[n]%8] {
				want, kinds[keys[n]%8] = want+strconv.Itoa(n), true
			}
		}
		for next := new(0); next != nil; {
			q.Offset = *next
			page := run(t, q, rows...)
			require.Equal(t, len(kinds), page.Total)
			got, next = got+values(page.Rows, "n"), page.NextOffset
		}
		require.Equal(t, want, got)
	})
}

func TestLongIntegersAreComparedExactly(t *testing.T) {
	ids := row(`[{"n":1,"id":9007199254740993},{"n":2,"id":9007199254740992}]`, true)
	assert.Equal(t, "21", values(run(t, Query{Sort: []string{"id"}}, ids).Rows, "n"))
	assert.Equal(t, "1", values(run(t, Query{Where: []Condition{{"id", "eq", []byte("9007199254740993")}}}, ids).Rows, "n"))
}

func TestAScanHasTheSchemasColumns(t *testing.T) {
	layout, err := LayoutOf(schema.Options{Fields: []byte(`{"never":"b","name":"h1"}`)}, nil, "")
	require.NoError(t, err)
	scan, err := NewScan(Query{}, layout)
	require.NoError(t, err)
	require.NoError(t, scan.Add(row(`{"name":"Oak"}`, true)))
	assert.Equal(t, []string{"never", "name", URLField}, scan.Result().Columns)
}

func FuzzParseDecimal(f *testing.F) {
	for _, number := range []string{"0", "-0.0", "1200", "0.0012", "-1.50E+3", "9223372036854775808", "1e-99"} {
		f.Add(number)
	}
	short := regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,3})?$`)
	f.Fuzz(func(t *testing.T, number string) {
		parsed := ParseDecimal(number)
		n, fits := parsed.Int64()
		if !short.MatchString(number) {
			return
		}
		want, _ := new(big.Rat).SetString(number)
		got, _ := new(big.Rat).SetString(parsed.String())
		require.Zero(t, want.Cmp(got))
		require.Equal(t, want.IsInt() && want.Num().IsInt64(), fits)
		require.True(t, !fits || n == want.Num().Int64())
	})
}
