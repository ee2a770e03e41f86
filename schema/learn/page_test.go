package learn

import (
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/dom"
)

func anyPage(t *rapid.T) *page {
	pieces := rapid.SampledFrom([]string{
		"<table>", "</table>", "<tr>", "<td>", "<th>", "<ul>", "<li>", "<li class=k>", "<div class=k>", "<div id=top>", "</div>", "<h2>", "</h2>",
		`<p name="a > b:nth-of-type(2)">`, "<x:y>", "<svg><g></g><g>", "</svg>", "<br>", "Maker:", " Lux ", "<b>4</b>", strings.Repeat("<i>a</i> ", shortTexts),
	})
	doc, err := dom.ParseString(strings.Join(rapid.SliceOfN(pieces, 10, 40).Draw(t, "page"), ""), "https://shop.example/")
	require.NoError(t, err)
	return newPage(doc, func() bool { return false })
}

func TestAMatcherAgreesWithCascadia(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPage(t)
		for _, sel := range selectorsFor(p.elements[rapid.IntRange(0, len(p.elements)-1).Draw(t, "element")], nil) {
			for _, css := range []string{sel.css, sel.css + ":has(td)", sel.css + ":has(td):has(b)"} {
				ours, err := parseCSS(css)
				require.NoError(t, err, css)
				theirs, err := cascadia.Parse(css)
				require.NoError(t, err, css)
				for _, n := range p.elements {
					if theirs.Match(n) != p.matches(ours, n) {
						t.Fatalf("%s differs at <%s>", css, n.Data)
					}
				}
			}
		}
	})
}

func TestALongStretchIsTheSameAsItsTextsOneByOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPage(t)
		limit := rapid.IntRange(0, len(p.texts)).Draw(t, "limit")
		extent, lines := rapid.SampledFrom([]string{oneLine, oneRun}).Draw(t, "extent"), rapid.Bool().Draw(t, "lines")
		for first := range limit {
			var want strings.Builder
			for i := first; i == first || i < limit && !p.opensNext(i, extent); i++ {
				p.write(&want, i, i == first, lines)
			}
			require.Equal(t, want.String(), p.join(p.extend(first, limit, extent), lines))
		}
	})
}
