package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// listOf writes the property of an array of objects from fields such as "price:number".
func listOf(name string, fields ...string) string {
	for i, field := range fields {
		field, kind, _ := strings.Cut(field, ":")
		definition := map[string]string{
			"": `"string"`, "date": `"string","format":"date"`, "strings": `"array","items":{"type":"string"}`,
			"number": `"number"`, "integer": `"integer"`, "boolean": `"boolean"`,
		}[kind]
		fields[i] = fmt.Sprintf(`%q:{"type":%s}`, field, definition)
	}
	return fmt.Sprintf(`%q:{"type":"array","items":{"type":"object","properties":{%s}}}`, name, strings.Join(fields, ","))
}

const productCards = `<h1>Lamps</h1><ul class=grid>
	<li class=card><a href="1"><img src="1.png"></a><span class=badge>Sale</span><h3><a href="1">Brass lamp</a></h3><p class=price><del>$50.00</del> <ins>$41.50</ins></p><p>In stock</p><button>Add to cart</button>
	<li class=card><a href="2"><img src="2.png"></a><h3><a href="2">Iron lamp</a></h3><p class=price>$1,299.00</p><p>Out of stock</p>
	<li class=card><a href="3"><img src="3.png"></a><h3><a href="3">Oak lamp</a></h3><p class=price>$7</p><p>In stock</p><button>Add to cart</button></ul>
	<footer><ul><li><a href="/t">Terms of sale</a><li><a href="/p">Privacy</a><li><a href="/c">Contact</a><li><a href="/j">Jobs</a></ul></footer>`

func TestArraysAreFilledFromThePagesLists(t *testing.T) {
	tests := []struct{ name, properties, page, want string }{
		{"product cards give the current price", listOf("products", "name", "price:number", "in_stock:boolean"), productCards,
			`{"products":[{"name":"Brass lamp","price":41.5,"in_stock":true},{"name":"Iron lamp","price":1299,"in_stock":false},{"name":"Oak lamp","price":7,"in_stock":true}]}`},
		{"addresses are absolute, and a field with no column stays empty", listOf("items", "link", "imageUrl", "sku"), productCards,
			`{"items":[{"link":"https://shop.example/p/1","imageUrl":"https://shop.example/p/1.png"},{"link":"https://shop.example/p/2","imageUrl":"https://shop.example/p/2.png"},{"link":"https://shop.example/p/3","imageUrl":"https://shop.example/p/3.png"}]}`},
		{"plain values", `"product_names":{"type":"array","items":{"type":"string"}}`, productCards, `{"product_names":["Brass lamp","Iron lamp","Oak lamp"]}`},
		{"cards are not taken for reviews", listOf("reviews", "author", "text"), productCards, `{}`},
		{"a menu is not taken for a list", listOf("products", "name", "url"), `<h1>Nothing found</h1>`, `{}`},
		{"the table that fits, by its headers", listOf("rows", "country", "population:integer", "capital"),
			`<table><tr><th>Year<th>Event<tr><td>1990<td>A long and eventful year<tr><td>1991<td>Another such year<tr><td>1992<td>And a third</table>
			<table><tr><th>Capital<th>Country<th>Population (2020)<tr><td>Oslo<td>Norway<td>5,400,000<tr><td>Lima<td>Peru<td>n/a</table>`,
			`{"rows":[{"country":"Norway","population":5400000,"capital":"Oslo"},{"country":"Peru","capital":"Lima"}]}`},
		{"a comparison table, by its columns", listOf("plans", "name", "price:number", "seats:integer"),
			`<table><tr><th><th>Basic<th>Team<tr><th>Price<td>$5<td>$20<tr><th>Seats<td>1<td>10</table>`,
			`{"plans":[{"name":"Basic","price":5,"seats":1},{"name":"Team","price":20,"seats":10}]}`},
		{"records that span two sibling rows", listOf("stories", "title", "points:integer", "author", "comments:integer"),
			`<table><tr class=s><td>1.<td><a href="/a">Tides of Mars</a><tr><td><td class=sub><span>12 points</span> by <a href="/u?id=ann">ann</a> | <a href="/i?id=1">3 comments</a><tr class=gap>
			<tr class=s><td>2.<td><a href="/b">Glass bridges</a><tr><td><td class=sub><span>7 points</span> by <a href="/u?id=bo">bo</a> | <a href="/i?id=2">40 comments</a><tr class=gap></table>`,
			`{"stories":[{"title":"Tides of Mars","points":12,"author":"ann","comments":3},{"title":"Glass bridges","points":7,"author":"bo","comments":40}]}`},
		{"a detail row under each row of a headed table", listOf("orders", "id", "total:number", "note"),
			`<table><tr><th>ID<th>Total<tr><td>A-1<td>$4<tr><td colspan=2>Note: ring twice<tr><td>A-2<td>$9<tr><td>A-3<td>$2<tr><td colspan=2>Note: fragile</table>`,
			`{"orders":[{"id":"A-1","total":4,"note":"ring twice"},{"id":"A-2","total":9},{"id":"A-3","total":2,"note":"fragile"}]}`},
		{"quotations with their tags", listOf("quotes", "text", "author", "tags:strings"),
			`<div class=quote><span class=text>Less is more.</span><span>by <small class=author>Ann Lee</small> <a href="/a">(about)</a></span><div class=tags>Tags: <a class=tag href="/t/1">art</a> <a class=tag href="/t/2">life</a></div></div>
			<div class=quote><span class=text>Time flies.</span><span>by <small class=author>Bo Dahl</small> <a href="/b">(about)</a></span><div class=tags>Tags: <a class=tag href="/t/3">time</a></div></div>`,
			`{"quotes":[{"text":"Less is more.","author":"Ann Lee","tags":["art","life"]},{"text":"Time flies.","author":"Bo Dahl","tags":["time"]}]}`},
		{"reviews beside a product", `"price":{"type":"number"},` + listOf("reviews", "author", "rating:number", "date:date", "body"),
			`<h1>Lamp</h1><p class=price>$4</p><h2>Customer reviews</h2>
			<article><b class=reviewer>Ann</b> <span aria-label="4 out of 5 stars" class=stars></span><time datetime="2026-10-17">last week</time><p>Bright enough to read by, and the brass has kept its shine.</p></article>
			<article><b class=reviewer>Bo</b> <span aria-label="2 out of 5 stars" class=stars></span><time datetime="2026-09-01">last month</time><p>The switch broke within a week of my buying it, sadly.</p></article>`,
			`{"price":4,"reviews":[{"author":"Ann","rating":4,"date":"2026-10-17","body":"Bright enough to read by, and the brass has kept its shine."},{"author":"Bo","rating":2,"date":"2026-09-01","body":"The switch broke within a week of my buying it, sadly."}]}`},
		{"people in sections", listOf("staff", "name", "role", "email", "department"),
			`<h1>Staff</h1><section><h2>Sales</h2><div class=p><h3>Ann Lee</h3><p class=role>Lead</p><a href="mailto:ann@x.example">Write</a></div><div class=p><h3>Bo Dahl</h3><p class=role>Agent</p><a href="mailto:bo@x.example">Write</a></div></section>
			<section><h2>Legal</h2><div class=p><h3>Cy Roy</h3><p class=role>Counsel</p><a href="mailto:cy@x.example">Write</a></div></section>`,
			`{"staff":[{"name":"Ann Lee","role":"Lead","email":"ann@x.example","department":"Sales"},{"name":"Bo Dahl","role":"Agent","email":"bo@x.example","department":"Sales"},{"name":"Cy Roy","role":"Counsel","email":"cy@x.example","department":"Legal"}]}`},
		{"files under dated lines", listOf("files", "title", "published:date", "download_url"),
			`<b>May 4, 2026</b><ul><li><a href="a.pdf">Budget</a><li><a href="b.pdf">Minutes</a></ul><b>June 1, 2026</b><ul><li><a href="c.pdf">Agenda</a></ul>`,
			`{"files":[{"title":"Budget","published":"2026-05-04","download_url":"https://shop.example/p/a.pdf"},{"title":"Minutes","published":"2026-05-04","download_url":"https://shop.example/p/b.pdf"},{"title":"Agenda","published":"2026-06-01","download_url":"https://shop.example/p/c.pdf"}]}`},
		{"a shortened name is read from its link's title", listOf("books", "title", "price:number", "rating:integer"),
			`<ol><li><p class="star-rating Three"></p><h3><a href=1 title="The Long Way Round">The Long ...</a></h3><p>£5.10</p><li><p class="star-rating One"></p><h3><a href=2 title="Emma">Emma</a></h3><p>£2.00</p></ol>`,
			`{"books":[{"title":"The Long Way Round","price":5.1,"rating":3},{"title":"Emma","price":2,"rating":1}]}`},
		{"search results", listOf("results", "title", "url", "snippet"),
			`<div><a href="https://a.example/"><h3>Tides</h3></a><cite>a.example</cite><p>How the moon moves the sea, twice in every day.</p></div><div><a href="https://b.example/"><h3>Waves</h3></a><cite>b.example</cite><p>Why wind raises water, and how far a swell goes.</p></div>`,
			`{"results":[{"title":"Tides","url":"https://a.example/","snippet":"How the moon moves the sea, twice in every day."},{"title":"Waves","url":"https://b.example/","snippet":"Why wind raises water, and how far a swell goes."}]}`},
		{"questions and answers", listOf("faqs", "question", "answer"),
			`<h2>FAQ</h2><dl><dt>Do you ship?<dd>Yes, anywhere.<dt>Can I return it?<dd>Within a month.</dl>`,
			`{"faqs":[{"question":"Do you ship?","answer":"Yes, anywhere."},{"question":"Can I return it?","answer":"Within a month."}]}`},
		{"headers between two rows of page links", listOf("cases", "docket", "decided:date"),
			`<table><tr><td colspan=3>1 2<tr><th>Case No.<th>Argued<th>Decided<tr><td>29055<td>May 1, 2026<td>June 2, 2026<tr><td>29056<td>May 3, 2026<td>June 4, 2026<tr><td colspan=3>1 2</table>`,
			`{"cases":[{"docket":"29055","decided":"2026-06-02"},{"docket":"29056","decided":"2026-06-04"}]}`},
		{"a date above the table, and rows that a script opens", listOf("cases", "title", "date:date", "url"),
			`<p>Released May 4, 2026</p><table><tr onclick="location.href='a.html'"><td>1<td>Lee v. Roy<tr onclick="location.href='b.html'"><td>2<td>Dahl v. Lux</table>`,
			`{"cases":[{"title":"Lee v. Roy","date":"2026-05-04","url":"https://shop.example/p/a.html"},{"title":"Dahl v. Lux","date":"2026-05-04","url":"https://shop.example/p/b.html"}]}`},
		{"names before their links, line by line", listOf("files", "label", "url"), `<p>Annual report [<a href=1.pdf>PDF</a>]<br>Water rules [<a href=2.pdf>PDF</a>]<br>Notice of hearing [<a href=3.pdf>PDF</a>]</p>`,
			`{"files":[{"label":"Annual report","url":"https://shop.example/p/1.pdf"},{"label":"Water rules","url":"https://shop.example/p/2.pdf"},{"label":"Notice of hearing","url":"https://shop.example/p/3.pdf"}]}`},
		{"files that are listed in two ways", listOf("files", "url"), `<table><tr><th>Title<th>Year<tr><td><a href=1.pdf>Annual report</a><td>2025<tr><td><a href=2.pdf>Water rules</a><td>2026</table><ul><li><a href=3.pdf>Old report</a><li><a href=4.pdf>Old rules</a></ul>`,
			`{"files":[{"url":"https://shop.example/p/1.pdf"},{"url":"https://shop.example/p/2.pdf"},{"url":"https://shop.example/p/3.pdf"},{"url":"https://shop.example/p/4.pdf"}]}`},
		{"one link of each card that has several", listOf("places", "url"),
			`<div><h3>North</h3><a href="/book?1">Book a visit</a><a href="/at/n">Details</a></div><div><h3>South</h3><a href="/book?2">Book a visit</a><a href="/at/s">Details</a></div><div><h3>West</h3><a href="/book?3">Book a visit</a><a href="/at/w">Details</a></div>`,
			`{"places":[{"url":"https://shop.example/at/n"},{"url":"https://shop.example/at/s"},{"url":"https://shop.example/at/w"}]}`},
		{"a listing of one card", listOf("products", "name", "price:number"),
			`<h1>Lamps</h1><div class=products><div class=product-card><h3>Brass lamp</h3><p class=price>$4</p></div></div>`, `{"products":[{"name":"Brass lamp","price":4}]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, dataOf(t, readerOf(t, test.properties), test.page))
		})
	}
}

func BenchmarkLongTable(b *testing.B) {
	reader := readerOf(b, listOf("rows", "name", "price:number", "url"))
	for _, size := range []int{1000, 10000} {
		var page strings.Builder
		page.WriteString("<table><tr><th>Name<th>Price")
		for i := range size {
			fmt.Fprintf(&page, `<tr><td><a href="/p/%d">Lamp %d</a><td>$%d`, i, i, i)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				dataOf(b, reader, page.String())
			}
		})
	}
}
