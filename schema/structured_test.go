package schema_test

import "testing"

const titleAndPrice = `"title":{"type":"string"},"price":{"type":"number"}`

func TestStructuredData(t *testing.T) {
	lamp := linkedData(`{"@type":"Product","name":"Brass lamp","sku":"L-1","brand":{"@type":"Brand","name":"Lux","url":"/lux"},
		"image":["/a.jpg",{"@type":"ImageObject","url":"/b.jpg"}],"aggregateRating":{"ratingValue":"4.5","reviewCount":12},
		"additionalProperty":[{"@type":"PropertyValue","name":"Bulb socket","value":"E27"}],
		"offers":{"@type":"Offer","price":"41.50","priceCurrency":"EUR","availability":"https://schema.org/InStock"},
		"review":[{"author":{"name":"Ann"},"reviewBody":"Bright.","reviewRating":{"ratingValue":5}},{"author":"Bo","reviewBody":"Dim."}]}`)
	runPageCases(t, []pageCase{
		{"graph, references, several types and entities", titleAndPrice + `,"brand":{"type":"string"}`,
			`<title>Salt &amp; pepper mill</title>` + linkedData(`{"@graph":[{"@type":"WebSite","name":"Shop"},{"@type":"Organization","@id":"#o","name":"Lux"},
			{"@type":"Offer","@id":"#p","price":9.5},{"@type":["Thing","Product"],"name":"Salt &amp; pepper mill","brand":{"@id":"#o"},"offers":{"@id":"#p"}}]}`),
			`{"title":"Salt & pepper mill","price":9.5,"brand":"Lux"}`},
		{"a broken block beside a good one", titleAndPrice, linkedData(`{"@type":"Product","name":"12" pizza", "offers":{`) + lamp, `{"title":"Brass lamp","price":41.5}`},
		{"trailing commas and raw line breaks", titleAndPrice, linkedData("{\"@type\":\"Product\",\"name\":\"Brass\nlamp\",\"offers\":{\"price\":3,},}"), `{"title":"Brass lamp","price":3}`},
		{"references that form a cycle", titleAndPrice, linkedData(`{"@id":"a","@type":"Product","name":"Lamp","brand":{"@id":"a"},"offers":{"@id":"a"}}`), `{"title":"Lamp"}`},
		{"the main product among related ones", titleAndPrice,
			linkedData(`{"@type":"Product","name":"Shade","offers":{"price":5}}`) + lamp + `<h1>Brass lamp</h1>`, `{"title":"Brass lamp","price":41.5}`},
		{"a decimal point in a comma locale", `"price":{"type":"number"}`, `<html lang="de">` + linkedData(`{"@type":"Product","offers":{"price":"1.299"}}`), `{"price":1.299}`},
		{"names in any style", `"ProductName":{"type":"string"},"sale-price":{"type":"number"},"itemNumber":{"type":"string"},"MAKER":{"type":"string"},"in_stock":{"type":"boolean"}`,
			lamp, `{"ProductName":"Brass lamp","sale-price":41.5,"itemNumber":"L-1","MAKER":"Lux","in_stock":true}`},
		{"meaning from a title or description", `"a":{"type":"string","title":"Product name"},"b":{"type":"number","description":"The current price, in euros"}`, lamp, `{"a":"Brass lamp","b":41.5}`},
		{"a qualified name is another field", `"shipping_price":{"type":"number"},"designer_name":{"type":"string"}`, lamp, `{}`},
		{"enum, rating and additional property", `"stock":{"enum":["in_stock","out_of_stock"]},"rating":{"type":"number"},"review_count":{"type":"integer"},"bulb_socket":{"type":"string"}`,
			lamp, `{"stock":"in_stock","rating":4.5,"review_count":12,"bulb_socket":"E27"}`},
		{"nested objects", `"brand":{"properties":{"name":{"type":"string"},"url":{"type":"string"},"phone":{"type":"string"}}},"price":{"properties":{"amount":{"type":"number"},"currency":{"type":"string"}}}`,
			lamp, `{"brand":{"name":"Lux","url":"https://shop.example/lux"},"price":{"amount":41.5,"currency":"EUR"}}`},
		{"a nested name is not the page's", `"seller":{"properties":{"name":{"type":"string"}}},"product":{"properties":{"name":{"type":"string"}}}`, lamp, `{"product":{"name":"Brass lamp"}}`},
		{"arrays of values and of objects", `"images":{"type":"array","items":{"type":"string","format":"uri"}},
			"reviews":{"type":"array","items":{"properties":{"author":{"type":"string"},"text":{"type":"string"},"rating":{"type":"integer"}}}}`, lamp,
			`{"images":["https://shop.example/a.jpg","https://shop.example/b.jpg"],"reviews":[{"author":"Ann","text":"Bright.","rating":5},{"author":"Bo","text":"Dim."}]}`},
		{"a recipe inside an article", `"steps":{"type":"array"},"ingredients":{"type":"array"},"total_minutes":{"type":"integer"},"serves":{"type":"integer"}`,
			linkedData(`[{"@type":"Article","headline":"Soup"},{"@type":"Recipe","name":"Soup","recipeIngredient":["1 leek","2 l water"],"prepTime":"PT10M","cookTime":"PT1H","recipeYield":"4 bowls",
			"recipeInstructions":[{"@type":"HowToSection","name":"Base","itemListElement":[{"@type":"HowToStep","text":"Chop."},{"@type":"HowToStep","text":"<p>Boil.</p>"}]}]}]`),
			`{"steps":["Chop.","Boil."],"ingredients":["1 leek","2 l water"],"total_minutes":70,"serves":4}`},
		{"a job posting", `"role":{"type":"string"},"employer":{"type":"string"},"location":{"type":"string"},"posted":{"type":"string","format":"date"}`,
			linkedData(`{"@type":"JobPosting","title":"Welder","hiringOrganization":{"name":"Acme"},"datePosted":"2026-10-17T08:00:00+02:00",
			"jobLocation":{"address":{"addressLocality":"Lyon","addressCountry":"FR"}}}`), `{"role":"Welder","employer":"Acme","location":"Lyon, FR","posted":"2026-10-17"}`},
		{"microdata", titleAndPrice, `<div itemscope itemtype="https://schema.org/Product"><p itemprop="brand" itemscope><b itemprop="name">Lux</b></p><h2 itemprop="name">Lamp</h2>
			<p itemprop="offers" itemscope><meta itemprop="price" content="41.50"></div>`, `{"title":"Lamp","price":41.5}`},
		{"RDFa", titleAndPrice, `<div vocab="https://schema.org/" typeof="Product"><b property="name">Lamp</b><p property="offers" typeof="Offer"><i property="price" content="7">seven</i></div>`, `{"title":"Lamp","price":7}`},
		{"OpenGraph", titleAndPrice + `,"image":{"type":"string"}`, `<meta property="og:site_name" content="Lux"><meta property="og:title" content="Lamp | Lux">
			<meta property="product:price:amount" content="41.50"><meta property="og:image" content="/a.jpg">`, `{"title":"Lamp","price":41.5,"image":"https://shop.example/a.jpg"}`},
		{"application state", titleAndPrice + `,"sku":{"type":"string"}`, `<h1>Lamp</h1><script>window.__STATE__ = {"related":[{"name":"Shade","price":5.5,"sku":"S-1"}],
			"product":{"name":"Lamp","price":41.5,"sku":"L-1"}};</script>`, `{"title":"Lamp","price":41.5,"sku":"L-1"}`},
		{"application state on an empty shell", titleAndPrice, `<title>Shop</title><div id="app"></div><script id="__NEXT_DATA__" type="application/json">
			{"props":{"pageProps":{"product":{"title":"Lamp","price":{"amount":41.5,"currency":"EUR"}},"menu":[{"title":"Home"}]}}}</script>`, `{"title":"Lamp","price":41.5}`},
		{"the site's owner is not the subject", `"name":{"type":"string"}`, linkedData(`{"@type":"Hospital","name":"St Ann","telephone":"555 010 0100"}`) + `<h1>St Ann Eye Clinic for Children</h1>`,
			`{"name":"St Ann Eye Clinic for Children"}`},
	})
}
