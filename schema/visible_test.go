package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLabels(t *testing.T) {
	const fields = `"maker":{"type":"string"},"bulb_socket":{"type":"string"},"weight":{"type":"number"}`
	const want = `{"maker":"Lux","bulb_socket":"E27","weight":1.5}`
	var cases []pageCase
	for name, markup := range map[string]string{
		"definition list":    `<dl><dt>Maker<dd>Lux<dt>Bulb socket<dd>E27<dt>Weight<dd>1.5 kg</dl>`,
		"table in rows":      `<table><tr><th>Weight (kg)<td>1.5<tr><th>Manufacturer<td><a href="/lux">Lux</a><tr><th>Bulb socket<td>E27</table>`,
		"table of two pairs": `<table><tr><td>Maker:<td>Lux<td>Weight:<td>1.5<tr><td>Bulb socket:<td>E27</table>`,
		"table in columns":   `<table><thead><tr><th>Maker<th>Bulb socket<th>Weight<tbody><tr><td>Lux<td>E27<td>1.5</table>`,
		"lines of text":      `<p>Maker: Lux<br>Bulb socket: E27<br>Weight: 1.5 kg</p>`,
		"one line":           `<p>Maker: Lux | Bulb socket: E27 | Weight: 1.5 kg</p>`,
		"bold labels":        `<p><b>Maker</b>: Lux <b>Bulb socket:</b> E27 <b>Weight:</b> <i>1.5</i> kg</p>`,
		"sibling blocks":     `<div><div>Maker</div><div>Lux</div></div><div><span>Bulb socket</span><span>E27</span></div><h4>Weight</h4><p>1.5 kg</p>`,
		"classes and ARIA":   `<p class="pdp-maker">Lux</p><p aria-label="Bulb socket">E27</p><p id="productWeight">1.5 kg</p>`,
		"dashes":             `<ul><li>Maker - Lux<li><b>Bulb socket - </b>E27<li>Weight - 1.5 kg</ul>`,
		"icons":              `<p><i class="icon-maker"></i> Lux</p><p><img alt="Bulb socket" src="s.svg"> E27</p><div><span><i class="fa fa-weight"></i></span><p>1.5 kg</p></div>`,
		"a closed tab":       `<div hidden><dl><dt>Maker<dd>Lux<dt>Bulb socket<dd>E27<dt>Weight<dd>1.5 kg</dl></div>`,
		"label elements":     `<p><label>Maker</label><span>Lux</span><p><label>Bulb socket</label> <output>E27</output><p>Weight: 1.5`,
	} {
		cases = append(cases, pageCase{name, fields, `<nav><a href="/m">Maker</a> <a href="/s">Sale</a></nav><h1>Lamp</h1>` + markup, want})
	}
	runPageCases(t, cases)
}

func TestTwoSpecTablesWithTheMakerInDifferentRows(t *testing.T) {
	const maker = `"maker":{"type":"string"}`
	runPageCases(t, []pageCase{
		{"row 2", maker, `<h1>A</h1><table><tr><td>Colour<td>Red<tr><td>Maker<td>Lux</table>`, `{"maker":"Lux"}`},
		{"row 4", maker, `<h1>B</h1><table><tr><td>Size<td>S<tr><td>Colour<td>Red<tr><td>Fit<td>Slim<tr><td>Maker<td>Orb</table>`, `{"maker":"Orb"}`},
	})
}

func TestWhatThePageDoesNotSayIsLeftOut(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a label with no value", `"maker":{"type":"string"}`, `<h1>A</h1><p><b>Maker:</b> <b>Colour:</b> Red<table><tr><td>Brand<td><tr><td>Size<td>S</table>`, `{}`},
		{"a placeholder", `"maker":{"type":"string"},"sku":{"type":"string"}`, `<h1>A</h1><p>Maker: {{ brand }}<p>SKU: N/A`, `{}`},
		{"another kind of price", `"price":{"type":"number"}`, `<h1>A</h1><p>Shipping price: $4.00<p>Free delivery on orders over $50`, `{}`},
		{"a price on request", `"price":{"type":"number"}`, `<h1>A</h1><p>Price: call 555 0100 today`, `{}`},
		{"a fraction for an integer", `"weight":{"type":"integer"}`, `<h1>A</h1><p>Weight: 1.5 kg`, `{}`},
		{"a value outside the enum", `"colour":{"enum":["red","blue"]}`, `<h1>A</h1><p>Colour: Green`, `{}`},
		{"a value against the pattern", `"sku":{"type":"string","pattern":"^X"}`, `<h1>A</h1><p>SKU: L-1`, `{}`},
		{"a figure before a name", `"team":{},"fuel_economy":{}`, `<h1>A</h1><p>2026 Team Report<p>27 mpg city`, `{"fuel_economy":"27 mpg city"}`},
		{"a word in a sentence", `"author":{"type":"string"},"colour":{"type":"string"}`, `<h1>A</h1><p>By the way, the colour of the sky is blue.`, `{}`},
		{"a column of many records", `"maker":{"type":"string"}`, `<h1>A</h1><table><tr><th>Maker<th>Size<tr><td>Lux<td>1<tr><td>Orb<td>2</table>`, `{}`},
	})
}

func TestTheCurrentPrice(t *testing.T) {
	const price = `"price":{"type":"number"}`
	related := `<section><h2>You may also like</h2>` + strings.Repeat(`<div class="tile"><a href="/x">Shade</a> <span class="price">$5.00</span></div>`, 3) + `</section>`
	runPageCases(t, []pageCase{
		{"struck out, a threshold and related products", price + `,"old_price":{"type":"number"},"currency":{"type":"string"}`,
			`<p>Free delivery over €50</p><h1>Lamp</h1><p><del>€59.00</del> <span>€41.50</span></p>` + related, `{"price":41.5,"old_price":59,"currency":"EUR"}`},
		{"struck out after its label", price, `<h1>Lamp</h1><p>Price: <s>$59.00</s> $41.50</p>`, `{"price":41.5}`},
		{"was and now", price, `<h1>Lamp</h1><p>Was $59.00, now $41.50</p>`, `{"price":41.5}`},
		{"an old price by its class", price, `<h1>Lamp</h1><span class="price price--old">$59</span><span class="price">$41.50</span>`, `{"price":41.5}`},
		{"structured data has the struck-out one", price, linkedData(`{"@type":"Product","name":"Lamp","offers":{"price":59}}`) + `<h1>Lamp</h1><del>$59.00</del> <b>$41.50</b>`, `{"price":41.5}`},
		{"with and without tax", price + `,"price_excl_tax":{"type":"number"}`,
			`<h1>Lamp</h1><table><tr><th>Price (excl. tax)<td>£40<tr><th>Price (incl. tax)<td>£48</table>`, `{"price":48,"price_excl_tax":40}`},
		{"a note about delivery after it", price, `<html lang="de"><h1>Lampe</h1><p>41,50 € inkl. MwSt., zzgl. Versand`, `{"price":41.5}`},
		{"a saving after it", price, `<h1>Lamp</h1><p><del>$59.00</del> $41.50 Save 30%`, `{"price":41.5}`},
		{"free", price, `<h1>Lamp</h1><p>Price: Free`, `{"price":0}`},
		{"an amount in a sentence", price, `<h1>About us</h1><p>Our first lamp sold for $5 in the spring.`, `{}`},
		{"the mark apart from the amount", price, `<h1>Lamp</h1><p>Only $<b>41.50</b>`, `{"price":41.5}`},
		{"raised cents", price, `<h1>Lamp</h1><p class="price"><span>$</span>41<sup>50</sup></p>`, `{"price":41.5}`},
		{"no currency mark", price, `<h1>Lamp</h1><p class="price">41.50</p>`, `{"price":41.5}`},
		{"only related products have one", titleAndPrice, `<h1>Lamp</h1><p>Sold out</p>` + related, `{"title":"Lamp"}`},
		{"one related product", price, `<h1>Lamp</h1><h2>Customers also bought</h2><p><a href="/x">Shade</a> <span class="price">$5.00</span>`, `{}`},
	})
}

func TestAListingIsNotOneProduct(t *testing.T) {
	three := func(card string) string {
		return strings.ReplaceAll(card, "N", "1") + strings.ReplaceAll(card, "N", "2") + strings.ReplaceAll(card, "N", "3")
	}
	for name, items := range map[string]string{
		"linked cards":   three(`<div class="card"><h2><a href="/N">Lamp N</a></h2><p class="price">$N0.00</p><p>SKU: L-N</p></div>`),
		"unlinked cards": three(`<article><h3>Lamp N</h3><p>Price: $N0.00</p></article>`),
		"two cards":      `<ul><li><a href="/1">Lamp 1</a> <b class="price">$10</b><li><a href="/2">Lamp 2</a> <b class="price">$20</b></ul>`,
		"a table":        `<table><tr><th>Name<th>Price` + three(`<tr><td>Lamp N<td>$N0.00`) + `</table>`,
		"microdata":      three(`<div itemscope itemtype="https://schema.org/Product"><a href="/N" itemprop="name">Lamp N</a> <b itemprop="price">$N0</b></div>`),
		"JSON-LD":        three(linkedData(`{"@type":"Product","name":"Lamp N","offers":{"price":N0}}`) + `<p><a href="/N">Lamp N</a> <b>$N0</b></p>`),
	} {
		t.Run(name, func(t *testing.T) {
			e := readEnvelope(t, objectWith(titleAndPrice+`,"sku":{"type":"string"}`), `<title>Lamp shop</title><h1>Lamps</h1>`+items)
			assert.Equal(t, `{}`, string(e.Data))
			assert.False(t, e.Complete)
		})
	}
}

func TestPricesAndDatesAcrossLocales(t *testing.T) {
	var cases []pageCase
	for _, price := range []string{"1.299,00 €", "$1,299.00", "1 299 kr", "1&nbsp;299&nbsp;kr", "CHF 1'299.–", "1.299 €"} {
		cases = append(cases, pageCase{price, `"price":{"type":"number"}`, `<h1>Lamp</h1><p>` + price, `{"price":1299}`})
	}
	const released = `"released":{"type":"string","format":"date"}`
	for _, date := range []string{"17.10.2026", "Oct 17, 2026", "17 octobre 2026"} {
		cases = append(cases, pageCase{date, released, `<h1>Lamp</h1><p>Released: ` + date, `{"released":"2026-10-17"}`})
	}
	for lang, want := range map[string]string{"en-US": `{"released":"2026-03-04"}`, "en-GB": `{"released":"2026-04-03"}`, "fr": `{"released":"2026-04-03"}`, "en": `{}`} {
		cases = append(cases, pageCase{"03/04/2026 in " + lang, released, `<html lang="` + lang + `"><h1>Lamp</h1><p>Released: 03/04/2026`, want})
	}
	runPageCases(t, cases)
}

func TestKindsOfPage(t *testing.T) {
	runPageCases(t, []pageCase{
		{"article", `"headline":{"type":"string"},"writer":{"type":"string"},"published_at":{"type":"string","format":"date-time"},"tags":{"type":"array"}`,
			`<title>Tides turn | Shop</title><h1><a href="/">Shop</a></h1><article><h2><span class="kicker">Coast</span> Tides turn</h2>
			<p>By Ann Lee, science editor | <time datetime="2026-10-17T08:30:00+02:00">Saturday</time></p><p>Updated Oct 19, 2026</p>
			<p><a rel="tag" href="/t/sea">sea</a> <a rel="tag" href="/t/moon">moon</a></article>`,
			`{"headline":"Tides turn","writer":"Ann Lee","published_at":"2026-10-17T08:30:00+02:00","tags":["sea","moon"]}`},
		{"recipe", `"ingredients":{"type":"array"},"steps":{"type":"array"},"total_time":{"type":"string","format":"duration"},"servings":{"type":"integer"}`,
			`<h1>Soup</h1><p>Serves 4</p><p>Total time: 1 hr 10 mins</p><h2>Ingredients</h2><ul><li>1 leek<li>2 l water</ul><h3>For the top</h3><ul><li>Cream</ul>
			<h2>Method</h2><p>Chop the leek, finely.<p>Boil it.<h2>Notes</h2><p>Freezes well.`,
			`{"ingredients":["1 leek","2 l water","Cream"],"steps":["Chop the leek, finely.","Boil it."],"total_time":"PT1H10M","servings":4}`},
		{"recipe without headings", `"ingredients":{"type":"array"},"steps":{"type":"array"},"minutes":{"type":"integer"}`,
			`<h1>Bread</h1><p>45 min</p><p>500 g flour<br>1 tsp salt<br>3 dl water<br>yeast</p><p>Knead it.</p><p>Bake it.</p><a href="/">More</a>`,
			`{"ingredients":["500 g flour","1 tsp salt","3 dl water","yeast"],"steps":["Knead it.","Bake it."],"minutes":45}`},
		{"guide", `"headings":{"type":"array"},"links":{"type":"array"},"images":{"type":"array"},"code_examples":{"type":"array"},"since":{"type":"string"}`,
			`<nav><a href="/">Home</a></nav><h1>Pipes¶</h1><a href="tap">Taps</a><img src="p.png"><img src="i.png" width="16"><pre>a |  b</pre>` +
				`<h2>In</h2><p>Since: 1<h2>Out</h2><p>Since: 2<h2>Tee</h2><p>Since: 3<h2>End</h2><p>Since: 4`,
			`{"headings":["Pipes","In","Out","Tee","End"],"links":["https://shop.example/lamps/tap"],"images":["https://shop.example/lamps/p.png"],"code_examples":["a |  b"]}`},
		{"contact", `"clinic_name":{"type":"string"},"address":{"type":"string"},"phone":{"type":"string"},"fax":{"type":"string"},"email":{"type":"string"},"website":{"type":"string"}`,
			`<header>Call 555-010-0000</header><h1>Eye Clinic</h1><p>12 Elm Street<br>Dayton, OH 45402</p><p>Fax: (555) 010-0102</p><p>(555) 010-0101</p>
			<a href="mailto:eye@clinic.example">Write to us</a> <a href="https://clinic.example/">Visit website</a>`,
			`{"clinic_name":"Eye Clinic","address":"12 Elm Street, Dayton, OH 45402","phone":"(555) 010-0101","fax":"(555) 010-0102","email":"eye@clinic.example","website":"https://clinic.example/"}`},
		{"job", `"job_title":{"type":"string"},"location":{"type":"string"},"employment_type":{"type":"string"},"level":{"enum":["Junior","Senior"]},"requirements":{"type":"array"}`,
			`<h1>Welder</h1><p>Lyon, France · Full-time · Senior</p><h2>Requirements</h2><ul><li>Steady hands<li>A mask</ul>`,
			`{"job_title":"Welder","location":"Lyon, France","employment_type":"Full-time","level":"Senior","requirements":["Steady hands","A mask"]}`},
		{"person", `"name":{"type":"string"},"title":{"type":"string"}`, `<h1>Ann Lee</h1><p>Title: Partner`, `{"name":"Ann Lee","title":"Partner"}`},
		{"thread", `"author":{"type":"string"},"content":{"type":"string","description":"Text of the first post"}`,
			`<h1>Help</h1><div><a href="/user/ann">ann</a><div class="post-body">It broke.</div></div><div><a href="/user/bo">bo</a><div class="post-body">Have you tried turning it off and on?</div></div>`,
			`{"author":"ann","content":"It broke."}`},
		{"reference", `"title":{"type":"string"},"module":{"type":"string"},"package":{"type":"string"},"since":{"type":"string"},"see_also":{"type":"array"}`,
			`<nav><ul><li><a href="m">Module</a><li><a href="p">Package</a><li>Class</ul></nav><div><span>Module</span> <a href="m">core</a></div><div><span>Package</span> <a href="p">core.io</a></div>
			<h1>Class Pipe</h1><dl><dt>Since:<dd>1.4<dt>See Also:<dd><a href="a">Tap</a>, <a href="b">Sink</a></dl>`,
			`{"title":"Class Pipe","module":"core","package":"core.io","since":"1.4","see_also":["Tap","Sink"]}`},
		{"an open map, a section and a link", `"specs":{"type":"object","additionalProperties":{"type":"string"}},"care":{"type":"string"},"manual_url":{"type":"string"},"dimmable":{"type":"boolean"}`,
			`<h1>Lamp</h1><h2>Specifications</h2><table><tr><th>Socket<td>E27<tr><th>Dimmable<td>No</table><h2>Care</h2><p>Wipe with a dry cloth.</p><a href="m.pdf">Download manual</a>`,
			`{"specs":{"Dimmable":"No","Socket":"E27"},"care":"Wipe with a dry cloth.","manual_url":"https://shop.example/lamps/m.pdf","dimmable":false}`},
		{"stock and ratings", `"in_stock":{"type":"boolean"},"stock_count":{"type":"integer"},"rating":{"type":"number"},"review_count":{"type":"integer"},"description":{"type":"string"}`,
			`<h1>Lamp</h1><p>In stock (22 available)</p><p>4.5 out of 5 stars</p><a href="#r">1,204 reviews</a><p>A solid brass lamp with a linen shade, made to last for a lifetime.</p>`,
			`{"in_stock":true,"stock_count":22,"rating":4.5,"review_count":1204,"description":"A solid brass lamp with a linen shade, made to last for a lifetime."}`},
		{"event", `"start_date":{"format":"date"},"venue":{},"ticket_price":{"type":"number"},"organizer":{},"speakers":{"type":"array"}`,
			`<h1>GoConf</h1><p>When: 17 October 2026, 9:00<p>Venue: Town Hall<p>Tickets: €45<p>Organised by Gophers Ltd<h2>Speakers</h2><ul><li>Ann Lee<li>Bo Wu</ul>`,
			`{"start_date":"2026-10-17","venue":"Town Hall","ticket_price":45,"organizer":"Gophers Ltd","speakers":["Ann Lee","Bo Wu"]}`},
		{"house", `"address":{"properties":{"street":{},"city":{},"zip":{}}},"bedrooms":{"type":"integer"},"year_built":{"type":"integer"},"agent":{"properties":{"name":{},"phone":{}}}`,
			`<h1>A fine house</h1><p>12 Elm St, Dayton, OH 45402<ul><li>3 beds<li>Built in 1999</ul><p>Phone: 555-010-0000<h2>Agent</h2><p>Name: Ann Lee<p>Phone: 555-010-0100`,
			`{"address":{"street":"12 Elm St","city":"Dayton","zip":"45402"},"bedrooms":3,"year_built":1999,"agent":{"name":"Ann Lee","phone":"555-010-0100"}}`},
		{"units and choices", `"width_cm":{"type":"number"},"weight_kg":{"type":"number"},"warranty_years":{"type":"integer"},"sizes":{"type":"array"},"colors":{"type":"array"}`,
			`<h1>Tee</h1><p>Width: 450 mm<p>Weight (g): 500<p>Warranty: 24 months<p><label>Size</label> <select><option value="">Pick one<option>S<option>M</select><p>Colours: red, blue and green`,
			`{"width_cm":45,"weight_kg":0.5,"warranty_years":2,"sizes":["S","M"],"colors":["red","blue","green"]}`},
		{"a range of pay", `"salary_min":{"type":"number"},"salary_max":{"type":"number"}`, `<h1>Welder</h1><p>Salary: $50K - $60K a year`, `{"salary_min":50000,"salary_max":60000}`},
		{"the site's name as the h1", `"name":{}`, `<title>Lamp - Lux and Sons</title><header><h1>Lux and Sons</h1></header><main><h2>Lamp</h2></main>`, `{"name":"Lamp"}`},
		{"columns of a listing", `"titles":{"type":"array"},"prices":{"type":"array","items":{"type":"number"}},"product_urls":{"type":"array"}`,
			`<h1>Lamps</h1><ul><li><h3><a href="/1">Lamp one</a></h3>$1<li><h3><a href="/2">Lamp two</a></h3>$1</ul>`,
			`{"titles":["Lamp one","Lamp two"],"prices":[1,1],"product_urls":["https://shop.example/1","https://shop.example/2"]}`},
		{"breadcrumbs", `"breadcrumbs":{"type":"array"},"category":{"type":"string"}`,
			`<nav aria-label="Breadcrumb"><a href="/">Home</a> › <a href="/l">Lighting</a> › <span>Lamp</span></nav><h1>Lamp</h1>`, `{"breadcrumbs":["Home","Lighting","Lamp"],"category":"Lighting"}`},
	})
}
