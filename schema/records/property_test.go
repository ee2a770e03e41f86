package records_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
	"github.com/swarmtab/swarmtab/schema/records"
)

func TestAnyMarkupGivesColumnsInRecordOrder(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<table>", "</table>", "<thead>", "<tbody>", "<caption>", "<tr>", "<tr>", "<td>", "<td>", "<th>", "<td rowspan=0>", "<td rowspan=3 colspan=2>", "<th colspan=999>",
		"<dl>", "<dt>", "<dd>", "</dl>", "<ul>", "<li>", "</ul>", "<div class=head>", "<div hidden>", "<div>", "</div>", "<h2>", "</h2>", "<b>", "</b>", "<pre>", "<br>", "<svg>",
		`<a href="a.pdf">`, `<a href="/p/1">`, "</a>", "<img src=i.png>", "Name", "Price:", "4", "Lamp\nDesk", "\u200b",
	})
	rapid.Check(t, func(t *rapid.T) {
		doc, err := dom.ParseString(strings.Join(rapid.SliceOfN(pieces, 20, 120).Draw(t, "page"), ""), "https://shop.example/")
		require.NoError(t, err)
		for _, l := range records.NewPage(outline.Of(doc.Body())).Find() {
			require.LessOrEqual(t, len(l.Rows(doc)), len(l.Records))
			for _, c := range l.Columns(func(text string) bool { return text == "Name" }) {
				last := -1
				for _, cell := range c.Cells {
					require.Greater(t, cell.Record, last)
					require.Less(t, cell.Record, len(l.Records))
					last = cell.Record
				}
			}
		}
	})
}
