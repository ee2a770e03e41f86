package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func sitePage(t testing.TB, body string) *dom.Document {
	t.Helper()
	doc, err := dom.ParseString(`<html lang=en-US><nav><a href="/">Home</a> <a href="/about">About</a></nav>`+body, "https://shop.example/p/")
	require.NoError(t, err)
	return doc
}

func readerOf(t testing.TB, properties string) *schema.Reader {
	t.Helper()
	reader, err := schema.Compile(schema.Options{Schema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)})
	require.NoError(t, err)
	return reader
}

func dataOf(t testing.TB, reader *schema.Reader, body string) string {
	t.Helper()
	out, err := reader.Read(sitePage(t, body), 0)
	require.NoError(t, err)
	return string(out.Envelope.Data)
}

// The names of these fields mean nothing, so only the example can tell where their values are.
const (
	textA    = `"a":{"type":"string"}`
	numberB  = `"b":{"type":"number"}`
	recordsC = `"c":{"type":"array","items":{"type":"object","properties":{` + textA + `,` + numberB + `}}}`
	textsD   = `"d":{"type":"array","items":{"type":"string"}}`
)

const specs = `<h1>Lamp</h1><table><tr><td>Colour<td>Red<tr><td>Maker<td>Lux<tr><td>Size<td>S</table>`

// lessons each give an example with its data, and what another page must then yield.
var lessons = []struct{ name, properties, example, data, page, want string }{
	{"two spec tables with the maker in row 2 of one and row 4 of the other", textA, specs, `{"a":"Lux"}`,
		`<h1>Desk</h1><table><tr><td>Colour<td>Tan<tr><td>Size<td>L<tr><td>Wood<td>Oak<tr><td>Maker<td>Oaken</table>`, `{"a":"Oaken"}`},
	{"a missing row is not replaced by its neighbour", textA, specs, `{"a":"Lux"}`,
		`<h1>Desk</h1><table><tr><td>Colour<td>Tan<tr><td>Size<td>L</table>`, `{}`},
	{"a blank value is not replaced by the next label", textA, specs, `{"a":"Lux"}`,
		`<h1>Desk</h1><table><tr><td>Maker<td><tr><td>Size<td>L</table>`, `{}`},
	{"a page of another kind gives nothing", textA, specs, `{"a":"Lamp"}`, `<h1>About us</h1><p>We sell lamps.</p>`, `{}`},
	{"a listing does not give its first card", numberB, `<h1>Lamp</h1><p class=cost>$4</p>`, `{"b":4}`,
		`<h1>All</h1><div><p class=cost>$5</p></div><div><p class=cost>$6</p></div>`, `{}`},
	{"typed values in their written forms", numberB + `,"e":{"type":"string","format":"date"}`,
		`<p class=x>$1,299.00</p><p class=y>Oct 17, 2026</p>`, `{"b":1299,"e":"2026-10-17"}`,
		`<p>Sale</p><p class=x>$5.50</p><p class=y>Jan 2, 2027</p>`, `{"b":5.5,"e":"2027-01-02"}`},
	{"a date in a field of plain text", textA, `<p class=y>Oct 17, 2026</p>`, `{"a":"2026-10-17"}`, `<p class=y>Jan 2, 2027</p>`, `{"a":"2027-01-02"}`},
	{"a value in a side bar", textA, `<h1>Lamp</h1><aside><p class=x>Lux</p></aside>`, `{"a":"Lux"}`,
		`<h1>Desk</h1><aside><p class=x>Oak</p></aside>`, `{"a":"Oak"}`},
	{"a value that is found with no rule may be elsewhere", `"price":{"type":"number"}`, `<h1>Lamp</h1><p class=price>$4</p>`, `{"price":4}`,
		`<h1>Desk</h1><p class=price></p><dl><dt>Price<dd>$9</dl>`, `{"price":9}`},
	{"values inside a sentence", textA + "," + numberB,
		`<p>Made by Lux in 1999, and sold in packs of 12 only.</p>`, `{"a":"Lux","b":12}`,
		`<p>Made by Oak and Ash in 2004, and sold in packs of 3 only.</p>`, `{"a":"Oak and Ash","b":3}`},
	{"a value between brackets", textA, `<p class=x>(Lux)</p>`, `{"a":"Lux"}`, `<p class=x>(Oak)</p>`, `{"a":"Oak"}`},
	{"a labelled value between dashes", textA, `<dl><dt>Maker<dd>- Lux -</dl>`, `{"a":"Lux"}`, `<dl><dt>Maker<dd>- Oak -</dl>`, `{"a":"Oak"}`},
	{"a value without the example's brackets", textA, `<p class=x>(Lux)</p>`, `{"a":"Lux"}`, `<p class=x>Oak</p>`, `{"a":"Oak"}`},
	{"a list of values in quotes", textsD, `<ul><li>“Warm”<li>“Small”</ul>`, `{"d":["Warm","Small"]}`, `<ul><li>“Flat”<li>“Firm”</ul>`, `{"d":["Flat","Firm"]}`},
	{"records of values between brackets", recordsC, `<ul><li><b>[Lux]</b> <i>$4</i><li><b>[Ash]</b> <i>$5</i></ul>`, `{"c":[{"a":"Lux","b":4},{"a":"Ash","b":5}]}`,
		`<ul><li><b>[Oak]</b> <i>$6</i></ul>`, `{"c":[{"a":"Oak","b":6}]}`},
	{"attributes and addresses", textA + `,"e":{"type":"string"}`,
		`<div class=buy data-k="X-1"><img src="1.png"></div>`, `{"a":"X-1","e":"https://shop.example/p/1.png"}`,
		`<div class=buy data-k="Y-2"><img src="/2.png"></div>`, `{"a":"Y-2","e":"https://shop.example/2.png"}`},
	{"embedded JSON", textA + "," + textsD,
		`<script>window.S = {"p":{"q":[{"name":"Maker","value":"Lux"}],"t":["x1","y1"]}};</script>`, `{"a":"Lux","d":["x1","y1"]}`,
		`<script>window.S = {"p":{"q":[{"name":"Size","value":"L"},{"name":"Maker","value":"Ash"}],"t":["z"]}};</script>`, `{"a":"Ash","d":["z"]}`},
	{"a list under its heading", textsD,
		`<h2>Pros</h2><ul><li>Warm<li>Small</ul><h2>Cons</h2><ul><li>Dim</ul>`, `{"d":["Warm","Small"]}`,
		`<h2>Cons</h2><ul><li>Big</ul><h2>Pros</h2><ul><li>Flat<li>Firm<li>Cheap</ul>`, `{"d":["Flat","Firm","Cheap"]}`},
	{"a list in one text", textsD, `<p>Woods: oak, ash</p>`, `{"d":["oak","ash"]}`, `<p>New</p><p>Woods: elm, fir, yew</p>`, `{"d":["elm","fir","yew"]}`},
	{"a nested object", `"e":{"type":"object","properties":{` + textA + `}}`, specs, `{"e":{"a":"Red"}}`,
		`<table><tr><td>Size<td>L<tr><td>Colour<td>Tan</table>`, `{"e":{"a":"Tan"}}`},
	{"cards, from the first alone", recordsC,
		`<div class=k><b>Lamp</b><i>$4</i></div><div class=k><b>Desk</b><i>$9</i></div>`, `{"c":[{"a":"Lamp","b":4}]}`,
		`<div class=k><b>Sofa</b><i>$7</i></div><div class=k><b>Rug</b></div>`, `{"c":[{"a":"Sofa","b":7},{"a":"Rug"}]}`},
	{"a table whose columns move", recordsC,
		`<table><tr><th>What<th>Qty<tr><td>Lamp<td>4<tr><td>Desk<td>9</table>`, `{"c":[{"a":"Lamp","b":4},{"a":"Desk","b":9}]}`,
		`<table><tr><th>Qty<th>What<tr><td>7<td>Sofa</table>`, `{"c":[{"a":"Sofa","b":7}]}`},
	{"records that span two sibling rows", recordsC,
		`<table><tr><td>Lamp<tr><td>4 left<tr><td>Desk<tr><td>9 left</table>`, `{"c":[{"a":"Lamp","b":4},{"a":"Desk","b":9}]}`,
		`<table><tr><td>Sofa<tr><td>7 left<tr><td>Rug 2<tr><td>1 left<tr><td>Bed<tr><td>3 left</table>`, `{"c":[{"a":"Sofa","b":7},{"a":"Rug 2","b":1},{"a":"Bed","b":3}]}`},
	{"records in embedded JSON", recordsC,
		`<script type="application/json" id=s>{"r":[{"n":"Lamp","p":4},{"n":"Desk","p":9}]}</script>`, `{"c":[{"a":"Lamp","b":4}]}`,
		`<script type="application/json" id=s>{"r":[{"n":"Sofa","p":7.5}]}</script>`, `{"c":[{"a":"Sofa","b":7.5}]}`},
}

func TestOneExampleTeachesOtherPages(t *testing.T) {
	for _, test := range lessons {
		t.Run(test.name, func(t *testing.T) {
			reader := readerOf(t, test.properties)
			lesson, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, test.example), Data: json.RawMessage(test.data)}})
			require.NoError(t, err)
			assert.Empty(t, lesson.Warnings)
			taught, err := reader.Taught(lesson.Rules)
			require.NoError(t, err)
			assert.Equal(t, test.want, dataOf(t, taught, test.page), "rules: %s", lesson.Rules)
		})
	}
}

func TestTheReportNamesAValueThatIsNotOnItsPage(t *testing.T) {
	lesson, err := readerOf(t, textA+","+numberB).LearnContext(t.Context(), []schema.Example{
		{Doc: sitePage(t, `<dl><dt>Maker<dd>Lux</dl>`), Data: json.RawMessage(`{"a":"Lux","b":41}`)},
	})
	require.NoError(t, err)
	assert.JSONEq(t, `{"/a":{"learnt":true,"rule":"label \"Maker\""},
		"/b":{"learnt":false,"problem":"the value was not found on its example page: examples[0]"}}`, string(lesson.Report))
	assert.Len(t, lesson.Warnings, 1)
}

func TestLearnRefusesDataThatTheSchemaHasNoPlaceFor(t *testing.T) {
	for data, cause := range map[string]string{`{"z":"Lux"}`: "data/z", `{"b":"four"}`: "data/b", `[1]`: "at data", ``: "needs data"} {
		_, err := readerOf(t, numberB).LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, ""), Data: json.RawMessage(data)}})
		assert.ErrorContains(t, err, cause)
	}
}

func TestStoredRulesOfVersionOneStillApply(t *testing.T) {
	reader := readerOf(t, textA+","+recordsC)
	taught, err := reader.Taught(json.RawMessage(`{"version":1,"landmarks":["body > dl"],"fields":{
		"/a":{"rules":[{"label":"Maker","reach":1,"until":" (","named":true}]},
		"/c":{"items":{"css":"li"},"fields":{"/b":{"rules":[{"css":"i","as":"typed"}]}}}}}`))
	require.NoError(t, err)
	assert.Equal(t, `{"a":"Lux","c":[{"b":4}]}`, dataOf(t, taught, `<dl><dt>Maker<dd>Lux (UK)</dl><ul><li><i>$4</i></ul>`))

	_, err = reader.Taught(json.RawMessage(`{"version":3}`))
	assert.ErrorContains(t, err, "version 3")
}

func TestWhatIsLearntFromAnyPageGivesItsExampleBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<table>", "</table>", "<tr>", "<td>", "<th>", "<ul>", "<li>", "<dl>", "<dt>", "<dd>", "<div class=k>", "</div>", "<h1>", "</h1>", "<b>", "</b>", "<br>",
		"<svg>", "</svg>", "<pre>", `<a href="/1" title=Lux>`, "</a>", `<script>s = [{"n":"Lux","p":4}]</script>`, "Maker:", " Lux ", " İ Lux, Ash ", " $4 ", "-",
	})
	reader := readerOf(t, textA+","+numberB+","+recordsC+","+textsD)
	rapid.Check(t, func(rt *rapid.T) {
		page := strings.Join(rapid.SliceOfN(pieces, 5, 40).Draw(rt, "page"), "")
		data := json.RawMessage(`{"a":"Lux","b":4,"c":[{"a":"Lux","b":4}],"d":["Lux","Ash"]}`)
		lesson, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, page), Data: data}})
		require.NoError(rt, err)
		taught, err := reader.Taught(lesson.Rules)
		require.NoError(rt, err)
		got := dataOf(t, taught, page)
		for name, want := range map[string]string{"a": "Lux", "b": "4"} {
			if gjson.GetBytes(lesson.Report, "/"+name+".learnt").Bool() {
				assert.Equal(rt, want, gjson.Get(got, name).String(), "rules: %s", lesson.Rules)
			}
		}
	})
}

func BenchmarkLearnALongTable(b *testing.B) {
	var page strings.Builder
	page.WriteString("<table><tr><th>What<th>Qty")
	for i := range 10000 {
		fmt.Fprintf(&page, "<tr><td>Lamp %d<td>%d", i, i%50)
	}
	reader, doc := readerOf(b, recordsC), sitePage(b, page.String())
	for b.Loop() {
		_, err := reader.LearnContext(b.Context(), []schema.Example{{Doc: doc, Data: json.RawMessage(`{"c":[{"a":"Lamp 0","b":0},{"a":"Lamp 1","b":1}]}`)}})
		require.NoError(b, err)
	}
}

func TestAnIDThatSpellsTheHeadlineMakesNoPageAnAside(t *testing.T) {
	page := func(name, value string) string {
		return `<section id="` + name + `"><h1>` + name + `<a href="#">¶</a></h1><p><b>Said:</b><p>` + value + `</section>`
	}
	reader := readerOf(t, textA)
	lesson, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, page("no-member", "It has none")), Data: json.RawMessage(`{"a":"It has none"}`)}})
	require.NoError(t, err)
	taught, err := reader.Taught(lesson.Rules)
	require.NoError(t, err)
	require.JSONEq(t, `{"a":"Use a set"}`, dataOf(t, taught, page("similar-lines", "Use a set")))
}
