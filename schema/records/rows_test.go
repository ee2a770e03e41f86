package records_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/records"
)

const menu = `<nav><ul><li><a href="/a">All about us</a><li><a href="/b">Our many shops</a><li><a href="/c">Contact</a><li><a href="/d">Jobs</a></ul></nav>`

func rowsOf(t testing.TB, page, selector string) ([]records.Row, error) {
	t.Helper()
	doc, err := dom.ParseString(page, "https://shop.example/list/")
	require.NoError(t, err)
	return records.Rows(doc, selector)
}

func TestRows(t *testing.T) {
	tests := []struct{ name, page, selector, want string }{
		{name: "a table under its headers",
			page: `<table><tr><th>Name<th>Price<tr><td><a href="lamp">Lamp</a><td>4<tr><td>Desk<td>9</table>`,
			want: `[{"url":"https://shop.example/list/lamp","Name":"Lamp","Price":"4"},{"Name":"Desk","Price":"9"}]`},
		{name: "row and column spans",
			page: `<table><tr><th rowspan=2>Room<th colspan=2>Size<tr><th>W<th>H<tr><td rowspan=2>Hall<td>1<td>2<tr><td>3<td>4</table>`,
			want: `[{"Room":"Hall","Size W":"1","Size H":"2"},{"Room":"Hall","Size W":"3","Size H":"4"}]`},
		{name: "headers down the side",
			page: `<table><tr><th>Name<td>Lamp<td>Desk<tr><th>Price<td>4<td>9<tr><th>Wood<td>Oak<td>Ash</table>`,
			want: `[{"Name":"Lamp","Price":"4","Wood":"Oak"},{"Name":"Desk","Price":"9","Wood":"Ash"}]`},
		{name: "records that span two sibling rows",
			page: `<table><tr><td class=rank>1<td class=title>Lamp<tr><td colspan=2 class=note>Bright<tr><td class=rank>2<td class=title>Desk<tr><td colspan=2 class=note>Flat</table>`,
			want: `[{"rank":"1","title":"Lamp","note":"Bright"},{"rank":"2","title":"Desk","note":"Flat"}]`},
		{name: "stacked headers over stacked rows",
			page: `<table><tr><th>Name<th>Price<tr><th>Maker<th>Stock<tr><td>Lamp<td>4<tr><td>Lux<td>7<tr><td>Desk<td>9<tr><td>Oaken<td>0</table>`,
			want: `[{"Name":"Lamp","Price":"4","Maker":"Lux","Stock":"7"},{"Name":"Desk","Price":"9","Maker":"Oaken","Stock":"0"}]`},
		{name: "one list in two tables, with a dividing row",
			page: `<table><tr><th>Name<th>Price<tr><th colspan=2>Lights<tr><td>Lamp<td>4</table><h2>More</h2><table><tr><th>Name<th>Price<tr><td>Desk<td>9</table>`,
			want: `[{"Name":"Lamp","Price":"4"},{"Name":"Desk","Price":"9"}]`},
		{name: "cards in the rows of a grid, without the advert",
			page: `<div class=row><div class=card><h3>Lamp</h3><p class=price>$4</p></div><div class="card sponsored"><h3>Buy</h3><p class=price>$1</p></div><div class=card><h3>Desk</h3><p class=price>$9</p></div></div>
				<div class=row><div class=card><h3>Sofa</h3><p class=price>$7</p></div></div>`,
			want: `[{"title":"Lamp","price":"$4"},{"title":"Desk","price":"$9"},{"title":"Sofa","price":"$7"}]`},
		{name: "labels name values wherever they stand",
			page: `<ul><li><h3>Dune: Two</h3><p>Year: 2024</p><p><b>Genre:</b> Epic</p><li><h3>Alien</h3><p><b>Genre:</b> Horror</p><p>Year: 1979</p></ul>`,
			want: `[{"title":"Dune: Two","Year":"2024","Genre":"Epic"},{"title":"Alien","Year":"1979","Genre":"Horror"}]`},
		{name: "headings with the paragraphs that follow",
			page: `<h3>Lamp</h3><p>A bright one</p><h3>Desk</h3><p>A flat one</p>`,
			want: `[{"title":"Lamp","text":"A bright one"},{"title":"Desk","text":"A flat one"}]`},
		{name: "a selector for the records", selector: ".b",
			page: `<p class=a>One</p><p class=a>Two</p><p class=a>Three</p><p class=b>Four</p><p class=b>Five</p>`,
			want: `[{"b":"Four"},{"b":"Five"}]`},
		{name: "a selector for some rows keeps the headers", selector: "tr.new",
			page: `<table><tr><th>Name<th>Price<tr><td>Lamp<td>4<tr class=new><td>Desk<td>9</table>`,
			want: `[{"Name":"Desk","Price":"9"}]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			rows, err := rowsOf(t, menu+test.page, test.selector)
			require.NoError(t, err)
			got, err := json.Marshal(rows)
			require.NoError(t, err)
			assert.Equal(t, test.want, string(got))
		})
	}
}

func TestRowsNamesABadSelector(t *testing.T) {
	for selector, code := range map[string]errcode.Code{"p[": "invalid_arguments", "#absent": "not_found"} {
		_, err := rowsOf(t, menu, selector)
		assert.Equal(t, code, errcode.Of(err))
	}
}

func BenchmarkRows(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		page := "<table><tr><th>Name<th>Price" + strings.Repeat(`<tr><td><a href="/lamp">Lamp</a><td>4`, size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, _ = rowsOf(b, page, "")
			}
		})
	}
}
