package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/site"
)

var (
	wares    = []string{"Brass lamp", "Oak stool", "Linen shade", "Copper tray", "Slate clock", "Cork mat"}
	makers   = []string{"Lux", "Northfold", "Marram", "Varne", "Oxbow", "Tern"}
	finishes = []string{"matte", "oiled", "raw", "polished", "honed", "waxed"}
)

// sitePages fills in a template once for each of the wares.
func sitePages(template string) (pages []string) {
	for i := range wares {
		pages = append(pages, strings.NewReplacer("NAME", wares[i], "MAKER", makers[i], "FINISH", finishes[i], "CODE", fmt.Sprint("AB-", 1040+37*i),
			"NUMBER", fmt.Sprint(1040+i), "PRICE", fmt.Sprint(11+7*i, ".50"), "PROSE", "The "+wares[i]+" is made by hand in a small workshop, and lasts for many years of daily use.").Replace(template))
	}
	return pages
}

// readTogether studies the pages, passes the template through its stored form, and reads the pages and any others by it.
func readTogether(t *testing.T, options schema.Options, pages []string, others ...string) (outputs []schema.Output) {
	reader, err := schema.Compile(options)
	require.NoError(t, err)
	var docs []*dom.Document
	for _, page := range append(pages, others...) {
		doc, err := dom.ParseString(page, "https://shop.example/item")
		require.NoError(t, err)
		docs = append(docs, doc)
	}
	learnt, err := reader.Study(t.Context(), docs[:len(pages)], site.LayoutOf(docs[0]))
	require.NoError(t, err)
	stored, err := json.Marshal(learnt)
	require.NoError(t, err)
	var template site.Template
	require.NoError(t, json.Unmarshal(stored, &template))
	for _, doc := range docs {
		out, err := reader.Knowing(&template).Read(doc, 0)
		require.NoError(t, err)
		outputs = append(outputs, out)
	}
	return outputs
}

func TestPagesSideBySideShowWhatIsAValue(t *testing.T) {
	for _, c := range []struct{ name, field, template, want string }{
		{"a headline that never varies", "name", `<title>Overview</title><h1>Overview</h1><h2>NAME</h2><p>PROSE`, "NAME"},
		{"the same, with the name in the title alone", "title", `<title>NAME - Acme Docs</title><h1>Overview</h1><p>PROSE`, "NAME"},
		{"a banner", "name", `<title>Acme Catalogue</title><h1>Acme Catalogue</h1><p>All that a home needs<div class="box"><h3>NAME</h3><p>PROSE</div>`, "NAME"},
		{"the site's name in structured data", "name", `<script type="application/ld+json">{"@type":"Product","name":"Acme Store"}</script><title>NAME</title><h1>NAME</h1>`, "NAME"},
		{"a description of the site", "description", `<meta name="description" content="Acme sells fine things for every room of the house, at fair prices."><h1>NAME</h1><p>PROSE`, "PROSE"},
		{"words before a separator", "name", `<title>Item: NAME</title><h1>Item: NAME</h1>`, "NAME"},
		{"words after a separator", "name", `<h1>NAME | Specifications and care</h1><p>PROSE`, "NAME"},
		{"a formula on both sides", "name", `<h1>Buy NAME online</h1><p>PROSE`, "NAME"},
		{"words in brackets", "maker", `<h1>NAME</h1><p>Maker: MAKER (all products)`, "MAKER"},
		{"a stray character", "code", `<h1>NAME</h1><table><tr><th>Code<td>CODE†</table>`, "CODE"},
		{"a value that is always a control", "maker", `<h1>NAME</h1><div class="maker">(more)</div><dl><dt>Made by<dd>MAKER</dl>`, "MAKER"},
		{"a label with no mark", "finish", `<h1>NAME</h1><ul><li>Finish FINISH<li>Ships in two days</ul>`, "FINISH"},
		{"one brand", "brand", `<h1>NAME</h1><p>Brand: Lux<p>Sold by <span class="brand-note">MAKER</span>`, "Lux"},
		{"a constant with no rival", "title", `<title>Overview</title><h1>Overview</h1><p>PROSE`, "Overview"},
		{"a shared word of the names", "name", `<h1>FINISH Iron Lamp</h1><p>PROSE`, "FINISH Iron Lamp"},
		{"shared words that could be a formula's", "name", `<h1>Order of FINISH DVD Player for Women</h1><p>PROSE`, "Order of FINISH DVD Player for Women"},
		{"a long formula", "name", `<h1>NAME Reviews, Care and Delivery</h1><p>PROSE`, "NAME"},
		{"a code's own prefix", "sku", `<h1>NAME</h1><p>SKU: CODE`, "CODE"},
		{"a series", "name", `<h1>Star Trek: NAME (Refurbished)</h1><p>PROSE`, "Star Trek: NAME (Refurbished)"},
		{"a range", "salary", `<h1>NAME</h1><p>Salary: $PRICE - $90,000`, "$PRICE - $90,000"},
		{"a colour", "code", `<h1>NAME</h1><p>Code: #abNUMBER`, "#abNUMBER"},
		{"a remark", "warranty", `<h1>NAME</h1><p>Warranty: PRICE months (parts only)`, "PRICE months (parts only)"},
		{"the site's name after the page's", "name", `<header><b>Acme Store</b></header><h1>NAME - Acme Store</h1>`, "NAME"},
		{"a code's wrongly decoded space", "sku", `<h1>NAME</h1><p>SKU: CODEÂ`, "CODE"},
		{"any mark on a code", "sku", `<h1>NAME</h1><p>SKU: ~CODE_`, "CODE"},
		{"a control before the value", "director", `<h1>NAME</h1><table><tr><th>Director<td>(more)<td>Ann MAKER</table>`, "Ann MAKER"},
		{"a list's title over its cards", "title", `<title>Desk lamps, page PRICE</title><h1>Desk lamps</h1>` + strings.Repeat(`<div class="c"><h2>NAME</h2><p>PRICE</div>`, 3), "Desk lamps, page PRICE"},
		{"a unit", "weight", `<h1>NAME</h1><p>Weight: PRICE kg`, "PRICE kg"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wants := sitePages(c.want)
			for i, out := range readTogether(t, objectWith(fmt.Sprintf(`%q:{"type":"string"}`, c.field)), sitePages(c.template)) {
				assert.Equal(t, map[string]any{c.field: wants[i]}, out.Data)
			}
		})
	}
}

func TestPagesWithSureValuesTeachTheOthers(t *testing.T) {
	const stated = `<script type="application/ld+json">{"@type":"Product","name":"NAME","sku":"CODE","brand":"MAKER","offers":{"price":"PRICE"}}</script>`
	const shown = `<h1>NAME</h1><div class="a"><span class="q">Our CODE</span><i class="r">MAKER</i><b class="s">PRICE</b></div>`
	options := objectWith(`"sku":{"type":"string"},"brand":{"type":"string"},"price":{"type":"number"}`)
	bare := sitePages(shown)[5]
	require.JSONEq(t, `{}`, string(readEnvelope(t, options, bare).Data))

	outputs := readTogether(t, options, sitePages(stated + shown)[:5], bare, `<h1>Tin cup</h1><div class="a"><i class="r">Ships in 3 days</i><b class="s">4.50</b></div>`)
	assert.JSONEq(t, `{"sku":"AB-1225","brand":"Tern","price":46.50}`, string(outputs[5].Envelope.Data))
	assert.Equal(t, "template", outputs[5].Envelope.Sources["/brand"].Kind)
	assert.Equal(t, "body > div.a > i.r", outputs[5].Envelope.Sources["/brand"].At)
	assert.JSONEq(t, `{"price":4.50}`, string(outputs[6].Envelope.Data), "a page that lacks a value gets none")
}

func TestAPageWithoutTheLabelIsNotTaughtAValue(t *testing.T) {
	outputs := readTogether(t, objectWith(`"finish":{"type":"string"}`), sitePages(`<h1>NAME</h1><dl><dt>Finish<dd>FINISH</dl>`), `<h1>Tin cup</h1><dl><dt>Size<dd>small</dl>`)
	assert.JSONEq(t, `{}`, string(outputs[6].Envelope.Data))
}

func TestCopiesOfOnePageTeachNothing(t *testing.T) {
	page := `<h1>Brass lamp</h1><p>It is brass.<h2>Care</h2><p>Dust it.`
	for _, out := range readTogether(t, schema.Options{}, []string{page, page + "<!-- 1 -->", page + "<!-- 2 -->", page + "<p>Page two"}) {
		assert.Contains(t, out.Text, "# Brass lamp\n\nIt is brass.")
	}
}

func TestMainContentLeavesOutTheFrame(t *testing.T) {
	for _, c := range []struct{ name, template, want string }{
		{"a banner and its tag line", `<title>Acme</title><h1>Acme Handbook</h1><p>Everything that we know about the things that we make, in one place.<h2>NAME</h2><p>PROSE`, "## NAME\n\nPROSE"},
		{"a banner over text with no heading", `<title>NAME - Acme</title><div><h1>Acme Handbook</h1></div><p>PROSE`, "PROSE"},
		{"a source link", `<h1>NAME</h1><dl><dt>CODE <a href="/src">[source]</a><dd>PROSE <a href="#n">[1]</a></dl>`, "# NAME\n\nCODE\n\nPROSE [\\[1\\]](https://shop.example/item#n)"},
		{"a note in the midst", `<h1>NAME</h1><p>PROSE<p>Unplug it first.<p>Made by MAKER.`, "# NAME\n\nPROSE\n\nUnplug it first.\n\nMade by MAKER."},
		{"a closing paragraph", `<h1>NAME</h1><p>PROSE<p>Unplug it first.`, "# NAME\n\nPROSE\n\nUnplug it first."},
		{"a line outside the text", `<div class="text"><h1>NAME</h1><p>PROSE</div><div class="small">Printed from the Acme handbook</div>`, "# NAME\n\nPROSE"},
		{"a first heading among its like", `<h1>Name</h1><p>NAME<h1>Use</h1><p>PROSE`, "# Name\n\nNAME\n\n# Use\n\nPROSE"},
		{"much shared text", `<h1>Driver</h1><p>` + strings.Repeat("You will drive. ", 40) + `<h2>Depot MAKER</h2>`, ""},
		{"a thread's question", `<title>Why? Page PRICE</title><h1>Why?</h1><p>I ask.` + strings.Repeat(`<div class="post"><h3>MAKER</h3><p>FINISH</div>`, 3), ""},
		{"headings over links", `<h2>Linux</h2><ul><li><a href="/a">NAME</a></ul><h2>Notes</h2><p>PROSE`, ""},
		{"one advert for several places", `<title>Driver | Acme</title><main><h1>Driver</h1><p>You will drive.<h2>Depot MAKER</h2><p>PROSE</main>`, ""},
		{"a citation", `<h1>NAME</h1><p>PROSE See <a href="/u">[UNICODE]</a>.`, ""},
		{"a table's headers", `<table><tr><th>Item<th>Maker<tr><td>NAME<td>MAKER</table>`, "| Item | Maker |\n| --- | --- |\n| NAME | MAKER |"},
		{"labels in cells", `<table><tr><th>Colour<td>red<tr><th>Item<td>NAME</table>`, ""},
		{"the title of a list's every page", `<title>Lamps - Acme</title><h1>Lamps</h1><p>PROSE`, "# Lamps\n\nPROSE"},
	} {
		t.Run(c.name, func(t *testing.T) {
			pages, wants := sitePages(c.template), sitePages(c.want)
			for i, out := range readTogether(t, schema.Options{}, pages) {
				if c.want == "" { // as the page reads alone
					wants[i] = readTogether(t, schema.Options{}, pages[i:i+1])[0].Text
				}
				assert.Equal(t, wants[i], strings.TrimSpace(out.Text))
			}
		})
	}
}
