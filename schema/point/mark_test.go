package point

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const (
	lampSchema = `{"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "maker": {"type": "string"},
		"offer": {"type": "object", "properties": {"price": {"type": "number"}}}, "released": {"type": "string", "format": "date"},
		"image": {"type": "string", "format": "uri"}, "tags": {"type": "array", "items": {"type": "string"}}}}`
	listSchema = `{"type": "object", "properties": {"lamps": {"type": "array", "items": {"type": "object",
		"properties": {"name": {"type": "string"}, "price": {"type": "number"}, "url": {"type": "string", "format": "uri"}}}}}}`
)

func parse(t testing.TB, source string) *dom.Document {
	doc, err := dom.ParseString(source, "https://shop.example/lamps/1")
	require.NoError(t, err)
	return doc
}

func compile(t testing.TB, source string) *schema.Reader {
	reader, err := schema.Compile(schema.Options{Schema: json.RawMessage(source)})
	require.NoError(t, err)
	return reader
}

// marksOf describes each mark by its pointer, the run before it, and its text.
func marksOf(t *testing.T, reader *schema.Reader, doc *dom.Document) (described []string) {
	out, err := reader.Read(doc, 0)
	require.NoError(t, err)
	sheet, err := NewSheet(doc)
	require.NoError(t, err)
	for _, mark := range sheet.Marks(reader, out.Envelope) {
		first := sheet.runs[mark.First-1]
		place := first.name
		if place == "" && mark.First > 1 {
			place = sheet.runs[mark.First-2].Text
		}
		described = append(described, fmt.Sprintf("%s %s→%s", mark.Pointer, place, sheet.textOf(span{mark.First - 1, mark.Last}))+map[bool]string{true: " (echo)"}[mark.Echo])
	}
	return described
}

func TestAValueIsMarkedAtItsSourceAndNotWhereItFirstStands(t *testing.T) {
	doc := parse(t, `<html lang=de><nav><a href=/>Start</a><a href=/1>Iron lamp</a><a href=/lux>Lux</a></nav><main><p>Neu</p><h1>Iron lamp</h1>
		<dl><dt>Maker<dd>Lux<dt>Price<dd><b>1.299</b>,<sup>50</sup> €<dt>Released<dd>17. Oktober 2026<dt>Tags<dd><ul><li>iron<li>desk</ul></dl></main>`)
	assert.Equal(t, []string{
		"/name Neu→Iron lamp", "/maker Maker→Lux", "/offer/price Price→1.299,50", "/released Released→17. Oktober 2026", "/tags/0 Tags→iron", "/tags/1 iron→desk",
	}, marksOf(t, compile(t, lampSchema), doc))
}

func TestAValueFromThePagesDataIsMarkedThereAndEchoedInItsText(t *testing.T) {
	doc := parse(t, `<script type="application/ld+json">{"@type": "Product", "alternateName": "Iron lamp", "name": "Iron lamp", "image": "/i.jpg",
		"offers": {"@type": "Offer", "price": "12.50"}}</script><p>New</p><h1>Iron lamp</h1><p>$12.50</p>`)
	assert.Equal(t, []string{
		"/name Product.name→Iron lamp", "/name New→Iron lamp (echo)", "/offer/price Product.offers.price→12.50", "/offer/price Iron lamp→$12.50 (echo)",
		"/image Product.image→/i.jpg",
	}, marksOf(t, compile(t, lampSchema), doc))
}

func TestEachRecordsValuesAreMarkedWithinIt(t *testing.T) {
	card := `<li class=card><h3><a href=/%[1]s>%[1]s lamp</a></h3><span class=price>$5.00</span>`
	doc := parse(t, `<p>Oak lamp</p><h1>Lamps</h1><ul>`+fmt.Sprintf(card, "Iron")+fmt.Sprintf(card, "Oak")+fmt.Sprintf(card, "Tin")+`</ul>`)
	assert.Equal(t, []string{
		"/lamps/0/name Lamps→Iron lamp", "/lamps/0/price Iron lamp→$5.00", "/lamps/0/url Lamps→Iron lamp",
		"/lamps/1/name $5.00→Oak lamp", "/lamps/1/price Oak lamp→$5.00", "/lamps/1/url $5.00→Oak lamp",
		"/lamps/2/name $5.00→Tin lamp", "/lamps/2/price Tin lamp→$5.00", "/lamps/2/url $5.00→Tin lamp",
	}, marksOf(t, compile(t, listSchema), doc))
}

func TestATaughtValueIsMarkedWhereItsRuleReadsIt(t *testing.T) {
	reader := compile(t, `{"type": "object", "properties": {"maker": {"type": "string"}}}`)
	page := `<p>Tin</p><p>See</p><p>%s</p><p>Forged at</p><p class=smithy>%s</p>`
	lesson, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: parse(t, fmt.Sprintf(page, "more", "Lux")), Data: json.RawMessage(`{"maker": "Lux"}`)}})
	require.NoError(t, err)
	reader, err = reader.Taught(lesson.Rules)
	require.NoError(t, err)
	assert.Equal(t, []string{"/maker Forged at→Northfold"}, marksOf(t, reader, parse(t, fmt.Sprintf(page, "Northfold", "Northfold"))))
}

func TestASheetHasNothingThatCouldRunOrLoad(t *testing.T) {
	sheet, err := NewSheet(parse(t, `<body onload=go() background=/b.png><style>@import "/s.css"</style><script>go()</script><iframe src=/f></iframe>
		<svg><image href=/v.png /></svg><object data=/o></object><video poster=/p.png></video><base href=/x/><form action=/post><input type=password value=hunter2></form>
		<a href="javascript:go()" style="background: url(/u.png)">Go</a><img src=/i.png onerror=go() alt=Lamp>`))
	require.NoError(t, err)
	var flat func(*Node) []Node
	flat = func(n *Node) []Node {
		var nodes []Node
		if n.Run > 0 || n.Tag != "" {
			nodes = []Node{{Tag: n.Tag, Text: n.Text, Link: n.Link, Picture: n.Picture}}
		}
		for _, child := range n.Children {
			nodes = append(nodes, flat(child)...)
		}
		return nodes
	}
	assert.Equal(t, []Node{{Tag: "div"}, {Text: "Go"}, {Text: "Lamp", Picture: "https://shop.example/i.png"}}, flat(sheet.Body))
}

func TestASheetHasBounds(t *testing.T) {
	_, err := NewSheet(parse(t, strings.Repeat("<p>a", MaxNodes)))
	require.ErrorContains(t, err, "too many to show")

	sheet, err := NewSheet(parse(t, `<script type="application/json" id="all">[`+strings.Repeat(`"a",`, maxDataShown+9)+`"last"]</script>`))
	require.NoError(t, err)
	data, left := sheet.Data([]Mark{{First: len(sheet.runs), Last: len(sheet.runs)}})
	assert.Equal(t, "last", data[len(data)-1].Text)
	assert.Equal(t, 10, left)
}

func FuzzMarksLieWithinTheSheet(f *testing.F) {
	f.Add(`<h1>Iron lamp</h1><dl><dt>Price<dd>$3<dt>Tags<dd>a, b</dl><meta property=og:image content=/i.png>`)
	f.Add(`<h2>Lamps</h2><table><tr><th>Name<th>Price<tr><td><a href=/a>A</a><td>$1<tr><td><a href=/b>B</a><td>$2</table>`)
	f.Add(`<div itemscope itemtype=Product><meta itemprop=name content=A><template><b itemprop=price>1</b></template></div>`)
	css, err := schema.Compile(schema.Options{Fields: json.RawMessage(`{"text": ":scope", "link": {"selector": "a", "attribute": "href"}}`), Items: "tr, dd"})
	require.NoError(f, err)
	readers := []*schema.Reader{compile(f, lampSchema), compile(f, listSchema), compile(f, `{"type": "object", "properties": {"specs": {"type": "object"}, "any": {}}}`), css}
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := dom.ParseString(source, "https://shop.example/")
		if err != nil {
			return
		}
		for _, reader := range readers {
			out, err := reader.Read(doc, 0)
			require.NoError(t, err)
			sheet, err := NewSheet(doc)
			require.NoError(t, err)
			require.NotEmpty(t, Slots(reader.Shape(), out.Envelope, out.Notes))
			for _, mark := range sheet.Marks(reader, out.Envelope) {
				require.True(t, 1 <= mark.First && mark.First <= mark.Last && mark.Last <= len(sheet.runs), mark)
			}
		}
	})
}
