package grade

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
)

func TestEachTaskComparesInItsOwnWay(t *testing.T) {
	for _, c := range []struct {
		task, field, got, acceptable string
		f1                           float64
	}{
		{"docs", "name", `"Straße 1!"`, `["x", "STRASSE1"]`, 1},
		{"docs", "name", `"x"`, `[]`, 0},
		{"docs", "share", `35`, `[35.0]`, 1},
		{"docs", "share", `35`, `[3.5]`, 0},
		{"docs", "share", `35`, `[-35]`, 0},
		{"docs", "tags", `["a", "a", "b"]`, `[["a"]]`, 0.5},
		{"docs", "rows", `[{"a": "1", "b": ""}, {"a": "2", "b": "x"}]`, `[[{"a": "1"}, {"a": "2"}]]`, 0.5},
		{"product", "price", `502.2`, `["502.20 "]`, 1},
		{"product", "sku", `"a-1"`, `["A1"]`, 0},
		{"article-meta-more", "author", `"Bo Li and Al Ng"`, `["Al Ng; Bo Li"]`, 1},
		{"news", "published_date", `"2024-01-02T10:00:00Z"`, `["2024-01-02"]`, 1},
		{"news", "body", `"a b c d e"`, `["a b c d f"]`, 0.5},
		{"swde", "model", `"Hill Runner"`, `["2010 Hill Runner"]`, 1},
		{"swde", "model", `"Runner"`, `["Hill Runner"]`, 0},
		{"list-url", "x", `[{"url": "http://www.a.example/b%20c/#d"}, {"url": "/e"}]`, `[[{"url": "https://a.example/b c"}, {"url": "/f"}]]`, 0.5},
		{"markdown", "markdown", `"![logo](a.png) [One](https://a.example/b) two\\_3"`, `["one two_3"]`, 1},
	} {
		var got any
		var acceptable []any
		require.NoError(t, json.Unmarshal([]byte(c.got), &got))
		labels := json.NewDecoder(strings.NewReader(c.acceptable))
		labels.UseNumber()
		require.NoError(t, labels.Decode(&acceptable))
		mark := For(c.task).Mark(pack.Case{Expected: map[string][]any{c.field: acceptable}}, c.field, got)
		require.InDelta(t, c.f1, mark.F1, 1e-9, "%+v", c)
	}
}

func TestSitesWeighAlikeAndAnAnswerToAnAbsentFieldIsWrong(t *testing.T) {
	metric := For("docs")
	mark := func(id, site string, got any, want ...any) Mark {
		return metric.Mark(pack.Case{ID: id, Site: site, Expected: map[string][]any{"f": want}}, "f", got)
	}
	total := metric.Total([]Mark{mark("1", "a", "x", "x"), mark("2", "a", "x"), mark("3", "a", nil), mark("4", "b", nil, "y"), mark("5", "c", nil)})
	require.Equal(t, 5, total.Pages)
	require.InDelta(t, 1.0/3, total.F1, 1e-9)
	require.InDelta(t, 0.5, total.Wrong, 1e-9)
}
