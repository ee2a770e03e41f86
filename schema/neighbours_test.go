package schema_test

import (
	"strings"
	"testing"
)

// texts writes string properties from names, each with a description after "=" if it has one.
func texts(names ...string) string {
	for i, name := range names {
		name, description, _ := strings.Cut(name, "=")
		names[i] = `"` + name + `":{"type":"string","description":"` + description + `"}`
	}
	return strings.Join(names, ",")
}

func TestOtherFieldsSettleALooseName(t *testing.T) {
	runPageCases(t, []pageCase{
		{"makes, beside ingredients", texts("ingredients", "makes"), `<h1>Soup</h1><p>Brand: Lux<p>Serves: 4`, `{"makes":"4"}`},
		{"makes, alone", texts("makes"), `<h1>Soup</h1><p>Brand: Lux<p>Serves: 4`, `{"makes":"Lux"}`},
		{"a place's style", texts("venue", "address", "style"), `<h1>Luigi</h1><p>Cuisine: Roman`, `{"venue":"Luigi","style":"Roman"}`},
		{"a thread's poster", texts("question", "poster", "body"), `<h1>Why?</h1><p>Posted by Ann Lee`, `{"question":"Why?","poster":"Ann Lee"}`},
		{"values in a description", texts("x=Whether it is public or private"), `<h1>Reno College</h1><ul><li>Private, 4-year<li>Coed</ul>`, `{"x":"Private, 4-year"}`},
	})
}

func TestAThingsNameIsNotAllOfItsHeadline(t *testing.T) {
	runPageCases(t, []pageCase{
		{"a kind of page", texts("name", "phone"), `<h1>Reno College: At a Glance</h1>`, `{"name":"Reno College"}`},
		{"an article keeps it", texts("title", "author"), `<h1>Reno College: At a Glance</h1>`, `{"title":"Reno College: At a Glance"}`},
		{"a film's year", texts("title", "director"), `<h1>Up (2009)</h1>`, `{"title":"Up"}`},
		{"a book's byline", texts("title", "isbn"), `<h1>Stand by Me <em>by Ann Lee</em></h1>`, `{"title":"Stand by Me"}`},
		{"a word in code before a dash", texts("title"), `<title>tools — Functions for all uses — Manual 3</title><h1><a href="#m"><code>tools</code></a> — Functions for all uses<a href="#m">¶</a></h1>`,
			`{"title":"tools — Functions for all uses"}`},
	})
}

func TestThePageCorrectsAStatedPrice(t *testing.T) {
	const price = `"price":{"type":"number"}`
	page := func(stated, shown string) string {
		return linkedData(`{"@type":"Product","name":"Lamp","offers":{"price":"`+stated+`"}}`) + `<h1>Lamp</h1>` + shown
	}
	runPageCases(t, []pageCase{
		{"a point between thousands", price, page("1.299", `<p class=price>1.299 €`), `{"price":1299}`},
		{"an unrounded sum", price, page("41.499999", `<p class=price>$41.50`), `{"price":41.5}`},
		{"the price before a sale", price, page("50.00", `<span class=regular-price>$50.00</span> <span class=sale-price>$41.50</span>`), `{"price":41.5}`},
		{"a regular price that holds", price, page("50.00", `<span class=regular-price>$50.00</span>`), `{"price":50}`},
	})
}

func TestFactsWithNoLabelBeforeThem(t *testing.T) {
	const reply = "I run the same all year, and have never had any trouble with it at all. It also saves a trip to the garage."
	runPageCases(t, []pageCase{
		{"a label in brackets", texts("author"), `<h1>Emma</h1><a href="/s">Ann Lee</a> (Author)<h2>Product Details</h2>`, `{"author":"Ann Lee"}`},
		{"a fax", texts("phone", "fax"), `<h1>Clinic</h1><p>Phone 262-555-0100 Fax 262-555-0101`, `{"phone":"262-555-0100","fax":"262-555-0101"}`},
		{"a street with no figure", texts("address"), `<h1>Clinic</h1><p>One Mill Pond Drive<br>Lebanon, NH 03756`, `{"address":"One Mill Pond Drive, Lebanon, NH 03756"}`},
		{"a maker that the headline bears out", texts("brand"), `<h1>Lux desk lamp</h1><p>by <a href="/l">Lux</a>`, `{"brand":"Lux"}`},
		{"a seller is no maker", texts("brand"), `<h1>Lux desk lamp</h1><p>by <a href="/l">Ann</a>`, `{}`},
		{"an employer that the title bears out", texts("company", "location"), `<title>Welder at Acme | Jobs</title><h1>Welder</h1><h2>Acme</h2><p>London`, `{"company":"Acme","location":"London"}`},
		{"the menu's entry that the title names", texts("team"), `<title>Bo Dahl - Reno Rams</title><nav><a href="/teams/a">Ely Elks</a><a href="/teams/r">Reno Rams</a></nav><h1>Bo Dahl</h1>`, `{"team":"Reno Rams"}`},
		{"a height and a weight", texts("height", "weight"), `<h1>Bo Dahl</h1><p>6-5, 205 lbs`, `{"height":"6-5","weight":"205 lbs"}`},
		{"a count is no code", texts("sku"), `<a href=1.html>item 1</a> <a href=2.html>item 2</a>`, `{}`},
		{"the shop's own number", texts("sku"), `<h1>Lamp</h1><p>Mfr #: AB-9 • Shop #: 445566`, `{"sku":"445566"}`},
		{"figures in one line", `"servings":{"type":"integer"},"total_time":{"type":"integer"}`, `<h1>Soup</h1><p>Makes about 4 | Prep 10 mins | Cook 1 hr`, `{"servings":4,"total_time":70}`},
		{"an author that the title bears out", texts("title", "author", "isbn"), `<title>Emma by Ann Lee</title><h1>Emma</h1><h2>Ann Lee</h2>`, `{"title":"Emma","author":"Ann Lee"}`},
		{"a firm's legal form", texts("company"), `<h1>Welder</h1><p>Acme, Inc.`, `{"company":"Acme, Inc."}`},
		{"a film's badge", texts("age_rating"), `<h1>Heat</h1><img alt="PG-13" src=r.gif><p>A crime film.`, `{"age_rating":"PG-13"}`},
		{"an address with no postcode", texts("address"), `<h1>Luigi</h1><p>12 Main St<br>Austin, TX`, `{"address":"12 Main St, Austin, TX"}`},
		{"a sum taken off", texts("price"), `<h1>Lamp</h1><table><tr><td>Bonus<td>-$20.00<tr><td>Today<td>$109.99</table>`, `{"price":"$109.99"}`},
		{"the price with tax", texts("price"), `<h1>Lamp</h1><p class=price>41,50 € bez DPH<p class=price>49,80 € s DPH`, `{"price":"49,80 €"}`},
		{"a short first post", texts("text=The first post"), `<h1>Tyres?</h1><div><b>ann</b><div class=a><p>What do you run?</div></div><div><b>bo</b><div class=a><p>` + reply + `</div></div>`, `{"text":"What do you run?"}`},
		{"a page that only its fallback fills", texts("author"), `<body><div id=app></div><noscript><h1>Tyres?</h1><p>By Ann Lee</p><p>` + strings.Repeat(reply, 10) + `</p></noscript>`, `{"author":"Ann Lee"}`},
	})
}
