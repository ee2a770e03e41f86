package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
)

// places are the ways in which a page shows one value, by its name and its markup.
var places = map[string]string{
	"class":     `<p class="%[1]s">%[2]s</p>`,
	"label":     `<p>%[1]s: %[2]s</p>`,
	"table":     `<table><tr><th>%[1]s<td>%[2]s</table>`,
	"list":      `<dl><dt>%[1]s<dd>%[2]s</dl>`,
	"microdata": `<div itemscope itemtype=https://schema.org/Product><meta itemprop=name content=Lamp><span itemprop="%[1]s">%[2]s</span></div>`,
}

// assertEverySourceReads checks that markup gives one value wherever it stands. want is JSON.
func assertEverySourceReads(t *testing.T, lang, name, field, markup, want string) {
	t.Helper()
	head, property := `<html lang="`+lang+`"><title>Lamp</title><h1>Lamp</h1>`, `"`+name+`":`+field
	pages := map[string]string{}
	for place, layout := range places {
		pages[place] = fmt.Sprintf(layout, name, markup)
	}
	if !strings.Contains(markup, "<") {
		text, _ := json.Marshal(markup)
		pages["meta"] = `<meta name="` + name + `" content="` + markup + `">`
		pages["json-ld"] = linkedData(`{"@type":"Product","name":"Lamp","` + name + `":` + string(text) + `}`)
		pages["state"] = `<script type=application/json>{"name":"Lamp","id":7,"` + name + `":` + string(text) + `}</script>`
	}
	for place, page := range pages {
		assert.Equal(t, `{"`+name+`":`+want+`}`, string(readEnvelope(t, objectWith(property), head+page).Data), "%s in %s", markup, place)
	}
	var cards, rows string
	for _, title := range []string{"Brass lamp", "Tin lamp", "Glass lamp"} {
		cards += fmt.Sprintf(`<li class=card><h3><a href="/%[1]s">%[1]s</a></h3><div class="%s">%s</div>`, title, name, markup)
		rows += fmt.Sprintf(`<tr><td>%s<td>%s`, title, markup)
	}
	for place, page := range map[string]string{"cards": `<ul>` + cards + `</ul>`, "column": `<table><tr><th>Title<th>` + name + rows + `</table>`} {
		data := readEnvelope(t, objectWith(`"items":{"type":"array","items":{"properties":{"title":{},`+property+`}}}`), head+page).Data
		assert.Equal(t, 3, strings.Count(string(data), `"`+name+`":`+want+`}`), "%s in %s: %s", markup, place, data)
	}
}

func TestEverySourceReadsAPriceAlike(t *testing.T) {
	for _, c := range []struct{ lang, markup, want string }{
		{"en", "$1.35 million", "1350000"}, {"en", "$61K", "61000"}, {"en", "₹ 8.5 Lakh", "850000"}, {"en", "1.2 Cr", "12000000"}, {"en", "$85-110K", "85000"},
		{"de", "1,2 Mio. €", "1200000"}, {"pl", "450 tys. zł", "450000"}, {"ja", "1億2,000万円", "120000000"},
		{"en", "<span>$2.4</span><span>M</span>", "2400000"}, {"en", "<b>$2.4</b> million", "2400000"}, {"ja", "<b>1</b>億<b>2,000</b>万円", "120000000"},
		{"fr", "249€99", "249.99"}, {"fr", "249€<sup>99</sup>", "249.99"}, {"fr", "249<sup>€99</sup>", "249.99"}, {"fr", "1 249 € 99", "1249.99"},
		{"fr", "<span>249</span><span>€</span><span>99</span>", "249.99"}, {"fr", "<span>249</span> <span>€</span> <span>99</span>", "249.99"},
		{"fr", "<span>249</span> <span>,75 €</span>", "249.75"}, {"fr", "249<sup>99</sup> €", "249.99"}, {"de", "1.249<sup>99</sup> €", "1249.99"},
		{"en", "$24<sup>99</sup>", "24.99"}, {"en", "<sup>$</sup>24 <sup>99</sup>", "24.99"}, {"en", "<span>$</span><span>24</span><span>99</span>", "24.99"},
		{"en", "$24<sup>1</sup>", "24"}, {"en", "$24<sup><a href=#n>12</a></sup>", "24"}, {"fr", "249€<sup><a href=#n>12</a></sup>", "249"},
		{"fr", "249€ <b>12</b> en stock", "249"}, {"en", "$5 m<sup>2</sup>", "5"}, {"en", "$20<span>/mo</span>", "20"},
		{"en-GB", "85p", "0.85"}, {"en", "85<small>p</small>", "0.85"}, {"en", "79¢", "0.79"}, {"de", "99 ct", "0.99"},
		{"ja", "￥１，９８０", "1980"}, {"ar", "١٢٥ ر.س", "125"}, {"fa", "۱۲٬۵۰۰ تومان", "12500"},
	} {
		assertEverySourceReads(t, c.lang, "price", `{"type":"number"}`, c.markup, c.want)
	}
	assertEverySourceReads(t, "en", "followers", `{"type":"integer"}`, "12.4K", "12400")
}

func TestEverySourceKeepsPowersAndFractions(t *testing.T) {
	const half = `<mfrac> <mn>1</mn> <mn>2</mn> </mfrac>`
	for _, c := range []struct{ markup, text, number string }{
		{"3 × 10<sup>–4</sup>", "3 × 10⁻⁴", "0.0003"},
		{"10<sup>−</sup><sup>4</sup>", "10⁻⁴", "0.0001"},
		{"2<sup><i>n</i>+1</sup>", "2^(n+1)", ""},
		{"101<sub>2</sub>", "101₂", ""},
		{"1<sup>1</sup>/<sub>2</sub>", "1 1/2", "1.5"},
		{"12<sup>1,2</sup>", "12[1,2]", "12"},
		{"1990<sup>2</sup>", "1990²", "1990"},
		{"50<sup>k</sup>", "50k", "50000"},
		{"2<sup>nd</sup>", "2nd", ""},
		{"5 mol s<sup>-1</sup> H<sub>2</sub>O", "5 mol s⁻¹ H2O", ""},
		{"<math><mn>2</mn>" + half + "</math>", "2 1/2", "2.5"},
		{"<math><mn>3</mn><mo>×</mo><msup><mn>10</mn><mn>8</mn></msup></math>", "3×10^8", "300000000"},
		{"<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac></math>", "(a+1)/√(2)", ""},
		{`<span class=katex-mathml><math><semantics>` + half + `<annotation>\frac12</annotation></semantics></math></span><span class=katex-html aria-hidden=true>21</span>`, "1/2", "0.5"},
	} {
		for _, place := range []string{"label", "table", "list", "microdata"} {
			page := `<h1>Lamp</h1>` + fmt.Sprintf(places[place], "dose", c.markup)
			assert.JSONEq(t, `{"dose":"`+c.text+`"}`, string(readEnvelope(t, objectWith(`"dose":{"type":"string"}`), page).Data), place)
		}
		if c.number != "" {
			assertEverySourceReads(t, "en", "dose", `{"type":"number"}`, c.markup, c.number)
		}
	}
}

func TestEverySourceReadsADateAlike(t *testing.T) {
	for _, c := range []struct{ lang, markup, want string }{
		{"en", "March 4, 2025 at 9:15 p.m. ET", "2025-03-04T21:15:00-05:00"}, {"fr", "4 mars 2025 à 21h15", "2025-03-04T21:15:00Z"},
		{"en", "<span>4 March 2025</span> <span>9pm AEDT</span>", "2025-03-04T21:00:00+11:00"}, {"en", "9:15 PM, March 4, 2025", "2025-03-04T21:15:00Z"},
		{"en", "12–15 June 2026", "2026-06-12T00:00:00Z"}, {"fa", "۱۴۰۳/۱۲/۱۹ ۲۱:۱۵", "2025-03-09T21:15:00Z"}, {"ja", "令和7年3月9日", "2025-03-09T00:00:00Z"},
		{"en", `<abbr title="2019-06-02T08:41:00-04:00">8:41 AM</abbr>`, "2019-06-02T08:41:00-04:00"},
		{"en", `<span title="June 2, 2019 8:41am UTC">3 hours ago</span>`, "2019-06-02T08:41:00Z"},
		{"en", `<a href=/p title="2019-06-02 08:41:00 +0200"><span>yesterday</span></a>`, "2019-06-02T08:41:00+02:00"},
	} {
		assertEverySourceReads(t, c.lang, "published", `{"format":"date-time"}`, c.markup, `"`+c.want+`"`)
	}
}

func TestValuesInTheirSurroundings(t *testing.T) {
	const (
		number, day = `{"type":"number"}`, `{"format":"date"}`
		salary      = `"salary_min":` + number + `,"salary_max":` + number
		days        = `"start_date":` + day + `,"end_date":` + day
		bothDays    = `{"start_date":"2026-06-12","end_date":"2026-06-15"}`
		published   = `"published":{"format":"date-time"}`
	)
	runPageCases(t, []pageCase{
		{"a salary after a word", salary, `<h1>Cook</h1><p>Salary $85-110K`, `{"salary_min":85000,"salary_max":110000}`},
		{"a salary among facts", salary, `<h1>Cook</h1><p>Remote | Salary $85 - $110K | Full time`, `{"salary_min":85000,"salary_max":110000}`},
		{"a salary by its class", salary, `<h1>Cook</h1><p class=salary>between £40k and £50k`, `{"salary_min":40000,"salary_max":50000}`},
		{"an object of bounds", `"salary":{"properties":{"min":` + number + `,"max":` + number + `}}`, `<h1>Cook</h1><p>Salary: $85K–$110K`, `{"salary":{"min":85000,"max":110000}}`},
		{"a range of prices in two elements", `"min_price":` + number + `,"max_price":` + number,
			`<h1>Lamp</h1><p class=price><span class=amount><bdi><span>$</span>10.00</bdi></span> – <span class=amount><bdi><span>$</span>25.00</bdi></span>`, `{"min_price":10,"max_price":25}`},
		{"from and to", `"price_from":` + number + `,"price_to":` + number, `<h1>Flats</h1><p>Price: €1.2–1.5M`, `{"price_from":1200000,"price_to":1500000}`},
		{"low and high", `"estimate_low":` + number + `,"estimate_high":` + number, `<h1>Vase</h1><dl><dt>Estimate<dd>£8-12k</dl>`, `{"estimate_low":8000,"estimate_high":12000}`},
		{"bounds of any number", `"min_age":` + number + `,"max_age":` + number, `<h1>Game</h1><p>Age: 8–12`, `{"min_age":8,"max_age":12}`},
		{"one number is no bound", `"max_load":` + number, `<h1>Shelf</h1><p>Load: 12`, `{}`},
		{"a count before its name", `"followers":` + number, `<h1>Ann</h1><p>12.4K followers`, `{"followers":12400}`},
		{"a count after its name", `"followers":` + number, `<h1>Ann</h1><p>Followers 1.2 million`, `{"followers":1200000}`},
		{"a count among facts", `"views":` + number, `<h1>Clip</h1><p>1.2 million views · 3 days ago`, `{"views":1200000}`},
		{"a size beside a price", `"price":` + number, `<h1>Shirt</h1><div><span class=price>€25</span> <span class=size>M</span></div>`, `{"price":25}`},
		{"a count beside a price", `"price":` + number, `<html lang=fr><h1>Lampe</h1><div><span class=price>249€</span> <span class=stock>12</span></div>`, `{"price":249}`},
		{"a resolution is no price", `"price":` + number, `<html lang=en-GB><h1>Camera</h1><p>1080p<p>4K<p>24 ct`, `{}`},
		{"labelled days", days, `<h1>Fair</h1><p>Dates: June 12-15, 2026`, bothDays},
		{"days under the headline", days, `<h1>Fair</h1><p>12–15 June 2026`, bothDays},
		{"days by their class", days, `<h1>Fair</h1><p class=event-date>12–15 June 2026`, bothDays},
		{"days in elements of their own", days, `<h1>Fair</h1><p><b>12</b> – <b>15 June 2026</b>`, bothDays},
		{"days in a time element", days, `<h1>Fair</h1><p><time datetime=2026-06-12>12–15 June 2026</time>`, bothDays},
		{"days in two time elements", days, `<h1>Fair</h1><p>Date: <time datetime=2026-06-12>12</time>–<time datetime=2026-06-15>15 June 2026</time>`, bothDays},
		{"days in Japanese", days, `<html lang=ja><h1>祭</h1><table><tr><th>開催期間<td>2026年6月12日(金)〜15日(月)</table>`, bothDays},
		{"days from and to", `"date_from":` + day + `,"date_to":` + day, `<h1>Fair</h1><p>Date: 12–15 June 2026`, `{"date_from":"2026-06-12","date_to":"2026-06-15"}`},
		{"one day has no end", days, `<h1>Fair</h1><p>Date: 12 June 2026`, `{"start_date":"2026-06-12"}`},
		{"a time beside a dateline", published, `<h1>News</h1><p><span>March 4, 2025</span> <span>9:15 pm PT</span>`, `{"published":"2025-03-04T21:15:00-08:00"}`},
		{"a time below its date", published, `<h1>News</h1><dl><dt>Published<dd>4 March 2025<br>9pm</dl>`, `{"published":"2025-03-04T21:00:00Z"}`},
		{"cents in a block after the sign", `"price":` + number, `<h1>Lampe</h1><div class=price><div>249</div><div>€99</div></div>`, `{"price":249.99}`},
		{"a time that the attribute lacks", published, `<h1>News</h1><p><time datetime=2025-03-04>March 4, 2025, 9pm ET</time>`, `{"published":"2025-03-04T21:00:00-05:00"}`},
		{"a zone that is not settled", published, `<h1>News</h1><p class=published>4 March 2025, 21:15 IST`, `{}`},
		{"a title with no label", published, `<h1>News</h1><p>Ann · <a href=/p title="2025-03-04T21:15:00Z">3h</a>`, `{"published":"2025-03-04T21:15:00Z"}`},
		{"a title with the time", published, `<h1>News</h1><p>Published: <abbr title="2019-06-02T08:41:00-04:00">June 2, 2019</abbr>`, `{"published":"2019-06-02T08:41:00-04:00"}`},
		{"a title of another day", published, `<h1>News</h1><p class=published title="2025-06-01T10:00:00Z">March 4, 2025`, `{"published":"2025-03-04T00:00:00Z"}`},
		{"a title that only mentions a date", published, `<h1>News</h1><p><a href=/o title="Read what the council decided on 4 March 2025 about the bridge">Part 2</a>`, `{}`},
		{"an exponent stays one", `"limit":{}`, `<h1>Solver</h1><p>Limit: 10<sup>-4</sup>`, `{"limit":"10⁻⁴"}`},
	})
}

// cardsWith returns three cards that each have the markup.
func cardsWith(markup string) (page string) {
	for _, title := range []string{"Brass", "Tin", "Glass"} {
		page += fmt.Sprintf(`<li class=card><h3><a href="/%[1]s">%[1]s lamp</a></h3><div>%s</div>`, title, markup)
	}
	return `<h1>Lamps</h1><ul>` + page + `</ul>`
}

func assertFirstCard(t *testing.T, properties, markup, want string) {
	t.Helper()
	items := `"items":{"type":"array","maxItems":1,"items":{"properties":{"title":{},` + properties + `}}}`
	assert.Equal(t, `{"items":[{"title":"Brass lamp",`+want+`}]}`, string(readEnvelope(t, objectWith(items), cardsWith(markup)).Data), markup)
}

func TestACardsPriceKeepsItsParts(t *testing.T) {
	for markup, want := range map[string]string{
		`249€<sup>99</sup>`: "249.99", `<span class=price>$24</span><sup>99</sup>`: "24.99", `<span>249</span><span>€</span><span>99</span>`: "249.99",
		`<span class=price>$1.35</span> million`: "1350000", `<span class=price>€25</span> <span class=size>M</span>`: "25",
		`<span class=price>€25</span><span class=size>M</span>`: "25", `<span class=price>249€</span> <span class=stock>12</span>`: "249",
	} {
		assertFirstCard(t, `"price":{"type":"number"}`, markup, `"price":`+want)
	}
}

func TestATaughtRuleReadsValuesAsOtherSourcesDo(t *testing.T) {
	for _, c := range []struct{ name, properties, example, data, page, want string }{
		{"an amount with a multiplier", numberB, `<p class=x>$1.35 million</p>`, `{"b":1350000}`, `<p class=x>$61K</p>`, `{"b":61000}`},
		{"raised cents", numberB, `<p class=x>$24<sup>99</sup></p>`, `{"b":24.99}`, `<p class=x>$7<sup>05</sup></p>`, `{"b":7.05}`},
		{"cents after the sign", numberB, `<p class=x>249€<sup>99</sup></p>`, `{"b":249.99}`, `<p class=x>12€<sup>50</sup></p>`, `{"b":12.5}`},
		{"the ends of a range of days", `"a_from":{"format":"date"},"a_to":{"format":"date"}`, `<p class=y>12–15 June 2026</p>`, `{"a_from":"2026-06-12","a_to":"2026-06-15"}`,
			`<p class=y>June 28 - July 2, 2026</p>`, `{"a_from":"2026-06-28","a_to":"2026-07-02"}`},
	} {
		reader := readerOf(t, c.properties)
		lesson, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, c.example), Data: json.RawMessage(c.data)}})
		require.NoError(t, err)
		assert.Empty(t, lesson.Warnings, c.name)
		taught, err := reader.Taught(lesson.Rules)
		require.NoError(t, err)
		assert.Equal(t, c.want, dataOf(t, taught, c.page), c.name)
	}
}

func TestACardsRangeFillsBothItsEnds(t *testing.T) {
	const number, day = `{"type":"number"}`, `{"format":"date"}`
	for _, c := range []struct{ properties, markup, want string }{
		{`"start_date":` + day + `,"end_date":` + day, `12–15 June 2026`, `"start_date":"2026-06-12","end_date":"2026-06-15"`},
		{`"start_date":` + day + `,"end_date":` + day, `<p class=date>June 12-15, 2026`, `"start_date":"2026-06-12","end_date":"2026-06-15"`},
		{`"start_date":` + day + `,"end_date":` + day, `12 June 2026`, `"start_date":"2026-06-12"`},
		{`"salary_min":` + number + `,"salary_max":` + number, `<p class=salary>$85-110K`, `"salary_min":85000,"salary_max":110000`},
		{`"salary_min":` + number + `,"salary_max":` + number, `$85K – $110K`, `"salary_min":85000,"salary_max":110000`},
		{`"min_price":` + number + `,"max_price":` + number, `<p class=price>$10 – $25`, `"min_price":10,"max_price":25`},
		{`"min_age":` + number + `,"max_age":` + number, `Age: 8-12`, `"min_age":8,"max_age":12`},
		{`"published":{"format":"date-time"}`, `<abbr class=published title="2025-03-04T21:15:00Z">March 4, 2025</abbr>`, `"published":"2025-03-04T21:15:00Z"`},
		{`"published":{"format":"date-time"}`, `<span>March 4, 2025</span> <span>9pm ET</span>`, `"published":"2025-03-04T21:00:00-05:00"`},
	} {
		assertFirstCard(t, c.properties, c.markup, c.want)
	}
}
