package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const vacancies = `<h1>Open positions</h1>
	<h2>Engineering</h2><div class=a><a href=/j/1><h3>Backend Engineer</h3></a><span>Berlin, Germany</span><span>Full-time</span></div>
	<div class=a><a href=/j/2><h3>SRE</h3></a><span>Remote</span><span>Contract</span></div>
	<h2>Sales</h2><div class=a><a href=/j/3><h3>Account Executive</h3></a><span>Austin, TX</span><span>Full-time</span></div>`

func TestValuesThatNothingNamesAreKnownByTheirLooks(t *testing.T) {
	tests := []struct{ name, properties, page, want string }{
		{"prices by their period, and bulleted lists", listOf("plans", "name", "monthly_price:number", "annual_price:number", "features:strings"),
			`<div><h3>Free</h3><p>$0<span>/month</span></p><ul><li>1 project, 1 seat</ul></div><div><h3>Pro</h3><p>$29<span>/month</span></p><ul><li>10 projects<li>SSO</ul></div>`,
			`{"plans":[{"name":"Free","monthly_price":0,"features":["1 project, 1 seat"]},{"name":"Pro","monthly_price":29,"features":["10 projects","SSO"]}]}`},
		{"answers of one or more paragraphs", listOf("faqs", "question", "answer"),
			`<h1>Help</h1><h3>How do I reset it?</h3><p>Choose Reset.</p><p>A mail follows.</p><h3>Can I cancel?</h3><p>Yes.</p><h3>Do you ship?</h3><p>To Europe.</p>`,
			`{"faqs":[{"question":"How do I reset it?","answer":"Choose Reset.\n\nA mail follows."},{"question":"Can I cancel?","answer":"Yes."},{"question":"Do you ship?","answer":"To Europe."}]}`},
		{"roles apart from biographies", listOf("team", "name", "role", "bio"),
			`<div><h3>Ana Lima</h3><p>Co-Founder / CEO</p><p>Ana built payment systems.</p></div><div><h3>Bo Chen</h3><p>Head of Design</p><p>Bo drew maps.</p></div>`,
			`{"team":[{"name":"Ana Lima","role":"Co-Founder / CEO","bio":"Ana built payment systems."},{"name":"Bo Chen","role":"Head of Design","bio":"Bo drew maps."}]}`},
		{"places and kinds of contract, in every card of every section", listOf("jobs", "title", "location", "employment_type"), vacancies,
			`{"jobs":[{"title":"Backend Engineer","location":"Berlin, Germany","employment_type":"Full-time"},{"title":"SRE","location":"Remote","employment_type":"Contract"},` +
				`{"title":"Account Executive","location":"Austin, TX","employment_type":"Full-time"}]}`},
		{"records within records", `"teams":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},` + listOf("jobs", "title") + `}}}`, vacancies,
			`{"teams":[{"name":"Engineering","jobs":[{"title":"Backend Engineer"},{"title":"SRE"}]},{"name":"Sales","jobs":[{"title":"Account Executive"}]}]}`},
		{"versions", listOf("releases", "version", "date:date", "changes:strings"),
			`<h2>v2.1.0 - 2026-10-17</h2><ul><li>Add export<li>Fix start</ul><h2>v2.0.1 - 2026-09-02</h2><ul><li>Fix typo</ul>`,
			`{"releases":[{"version":"v2.1.0","date":"2026-10-17","changes":["Add export","Fix start"]},{"version":"v2.0.1","date":"2026-09-02","changes":["Fix typo"]}]}`},
		{"reviewers and their stars", listOf("reviews", "reviewer", "rating:integer", "text"),
			`<h2>Reviews</h2><div><b>Ann K.</b><span aria-label="4 out of 5 stars">★★★★</span><p>A warm light.</p></div><div><b>Rob</b><span aria-label="2 out of 5 stars">★★</span><p>It tips over.</p></div>`,
			`{"reviews":[{"reviewer":"Ann K.","rating":4,"text":"A warm light."},{"reviewer":"Rob","rating":2,"text":"It tips over."}]}`},
		{"figures by their icons", listOf("homes", "name", "bedrooms:integer", "bathrooms:integer"),
			`<div><h3>Elm House</h3><span><i class="fa fa-bed"></i> 3</span><span><svg aria-label=bath></svg> 2</span></div>
			<div><h3>Oak Flat</h3><span><i class="fa fa-bed"></i> 1</span><span><svg aria-label=bath></svg> 1</span></div>`,
			`{"homes":[{"name":"Elm House","bedrooms":3,"bathrooms":2},{"name":"Oak Flat","bedrooms":1,"bathrooms":1}]}`},
		{"a raised figure in a label is no value", listOf("countries", "name", "area_km2:number"),
			`<div><h3>Andorra</h3><p><b>Area (km<sup>2</sup>):</b> <span>468</span></div><div><h3>Albania</h3><p><b>Area (km<sup>2</sup>):</b> <span>28748</span></div>`,
			`{"countries":[{"name":"Andorra","area_km2":468},{"name":"Albania","area_km2":28748}]}`},
		{"the column that is headed with the array's name", listOf("tickets", "type", "price:number"),
			`<table><tr><th>Ticket<th>Price<tr><td>Early<td>£19<tr><td>Late<td>£29</table>`, `{"tickets":[{"type":"Early","price":19},{"type":"Late","price":29}]}`},
		{"addresses, whole and in parts, and opening hours", listOf("stores", "name", "address", "city", "hours"),
			`<div><h3>Downtown</h3><p>12 Main St<br>Portland, OR 97201</p><p>Mon–Fri 9am–5pm</p></div><div><h3>Airport</h3><p>70 Sky Way<br>Salem, OR 97218</p><p>Daily 6:00–22:00</p></div>`,
			`{"stores":[{"name":"Downtown","address":"12 Main St, Portland, OR 97201","city":"Portland","hours":"Mon–Fri 9am–5pm"},{"name":"Airport","address":"70 Sky Way, Salem, OR 97218","city":"Salem","hours":"Daily 6:00–22:00"}]}`},
		{"ranks, years and times", listOf("films", "rank:integer", "title", "year:integer", "time"),
			`<div><h3>1. The Long Road</h3><span>1994</span><p>7:30 PM EST · Hall A</p></div><div><h3>2. 12 Quiet Men</h3><span>1957</span><p>18:00–19:30 · Hall B</p></div>`,
			`{"films":[{"rank":1,"title":"The Long Road","year":1994,"time":"7:30 PM EST"},{"rank":2,"title":"12 Quiet Men","year":1957,"time":"18:00–19:30"}]}`},
		{"the name beside a portrait", listOf("posts", "title", "author"),
			`<article><h2>Queues</h2><div><img src=a.png><span>Ana Lima</span></div></article><article><h2>Locks</h2><div><img src=b.png><span>Bo Chen</span></div></article>`,
			`{"posts":[{"title":"Queues","author":"Ana Lima"},{"title":"Locks","author":"Bo Chen"}]}`},
		{"a term, and not one that its definition mentions", listOf("terms", "term", "definition"),
			`<dl><dt>jitter<a href=#j>¶</a><dd><p>How much the <a class=term href=/l>latency</a> of a link varies from one packet to the next, over some interval of time.</dd>
			<dt>latency<a href=#l>¶</a><dd><p>The delay before a transfer begins, which unlike <a class=term href=/b>bandwidth</a> cannot be had by paying more.</dd></dl>`,
			`{"terms":[{"term":"jitter","definition":"How much the latency of a link varies from one packet to the next, over some interval of time."},` +
				`{"term":"latency","definition":"The delay before a transfer begins, which unlike bandwidth cannot be had by paying more."}]}`},
		{"a grid of cells with no rows", listOf("parts", "name", "colour"),
			`<div class=grid><div class=header>Colour</div><div class=header>Name</div><div>red</div><div>Bolt</div><div>blue</div><div>Nut</div></div>`,
			`{"parts":[{"name":"Bolt","colour":"red"},{"name":"Nut","colour":"blue"}]}`},
		{"a numbered heading", `"changes":{"type":"array","items":{"type":"string"}},"title":{"type":"string"}`,
			`<h1>Notes</h1><h2>4.1. Moving</h2><ul><li>Stop<li>Copy<li>Start</ul><h2>4.2. Changes</h2><ul><li>Faster<li>Smaller</ul>`, `{"changes":["Faster","Smaller"],"title":"Notes"}`},
		{"a total under its heading, whose year is a remark", `"population":{"type":"integer"}`,
			`<h1>Lisbon</h1><table><tr><th>Country<td>Portugal<tr><th colspan=2>Population (2021)<tr><th>• Total<td>545,796<tr><th>• Density<td>5,455</table>`, `{"population":545796}`},
		{"a rating in a class", `"rating":{"type":"integer"}`, `<h1>Lamp</h1><p class="star-rating Three"><i></i></p><p>Brass.`, `{"rating":3}`},
		{"the next page", `"next_page":{"type":"string"}`, `<h1>Lamps</h1><nav><a href="1">Previous</a><a href="3">Next →</a></nav>`, `{"next_page":"https://shop.example/p/3"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, dataOf(t, readerOf(t, test.properties), test.page))
		})
	}
}
