package schema_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

func jsonState(state string) string {
	return `<script id="__NEXT_DATA__" type="application/json">{"props":{"pageProps":` + state + `}}</script>`
}

func flight(rows ...string) (page string) {
	for _, row := range rows {
		text, _ := json.Marshal(row + "\n")
		page += "<script>self.__next_f.push([1," + string(text) + "])</script>"
	}
	return page
}

func TestFieldsInState(t *testing.T) {
	const want = `{"price":41.5,"sku":"L-1"}`
	const lamp, namesake = `{"name":"Lamp","sku":"L-1","price":41.5}`, `{"name":"Lamp","sku":"X-2","price":9.5}`
	block := fmt.Sprintf("%q", `{"@type":"Product","name":"Lamp","sku":"L-1","offers":{"price":41.5}}`)
	var cases []pageCase
	for name, page := range map[string]string{
		"Flight":                           flight(`0:["$","$L1",null,{"product":"$2"}]`, `2:`+lamp),
		"JSON-LD in Flight":                flight(`0:["$","script",null,{"type":"application/ld+json","dangerouslySetInnerHTML":{"__html":` + block + `}}]`),
		"JSON-LD in next/script":           `<script>(self.__next_s=self.__next_s||[]).push([0,{"type":"application/ld+json","children":` + block + `}])</script>`,
		"Nuxt 3":                           `<script type=application/json id=__NUXT_DATA__>[{"data":1},["ShallowReactive",2],{"name":3,"sku":4,"price":5},"Lamp","L-1",41.5]</script>`,
		"Nuxt 2":                           `<script>window.__NUXT__=(function(a,b){a.name=b;a.sku="L-1";a.price=41.5;return {data:[{p:a}]}}({},"Lamp"))</script>`,
		"a namesake among recommendations": jsonState(`{"recommendations":[` + namesake + `],"page":{"product":` + lamp + `}}`),
		"a namesake under a heading":       flight(`0:[["$","div",null,{"children":[["$","h2",null,{"children":"You may also like"}],["$","$L1",null,{"p":`+namesake+`}]]}],"$L2"]`, `2:["$","p",null,{"children":["$","p",null,{"children":["$","$L1",null,{"p":`+lamp+`}]}]}]`),
		"a namesake in a cache":            jsonState(`{"P:2":` + namesake + `,"P:1":` + lamp + `,"ROOT_QUERY":{"similar":[{"__ref":"P:2"}],"product({\"sort\":\"popular\"})":{"__ref":"P:1"}}}`),
		"a namesake at another address":    jsonState(`{"all":[{"name":"Lamp","slug":"tin","sku":"X-2","price":9.5},{"name":"Lamp","slug":"brass","sku":"L-1","price":41.5}]}`),
		"a part that names its product":    jsonState(`{"a":{"name":"Bulb","parentName":"Lamp","sku":"X-2","price":9.5},"b":` + lamp + `}`),
		"a nested price":                   jsonState(`{"p":{"title":"Lamp","compareAtPriceRange":{"minVariantPrice":{"amount":"50"}},"priceRange":{"maxVariantPrice":{"amount":"60"},"minVariantPrice":{"amount":"41.5"}},"variants":{"edges":[{"node":{"sku":"L-1"}}]}}}`),
		"a sale price":                     jsonState(`{"p":{"name":"Lamp","sku":"L-1","price":50,"salePrice":41.5}}`),
		"a sale that is off":               jsonState(`{"p":{"name":"Lamp","sku":"L-1","price":41.5,"salePrice":30,"onSale":false}}`),
		"no sale price":                    jsonState(`{"p":{"name":"Lamp","sku":"L-1","price":41.5,"salePrice":0}}`),
		"cents by name":                    jsonState(`{"p":{"name":"Lamp","sku":"L-1","price":{"value":{"centAmount":4150,"fractionDigits":2}}}}`),
		"damaged JSON-LD":                  linkedData(`{"@type":"WebSite"}{"@type":"Product","name":"Lamp","description":"a 9" shade","sku":"L-1","offers":{"price":41.5}`),
	} {
		cases = append(cases, pageCase{name, priceAndCode, `<h1>Lamp</h1>` + page, want})
	}
	runPageCases(t, append(cases,
		pageCase{"a sale price that is asked for", `"price":{"type":"number"},"sale_price":{"type":"number"}`, `<h1>Lamp</h1>` + jsonState(`{"p":{"name":"Lamp","price":50,"salePrice":41.5}}`), `{"price":50,"sale_price":41.5}`},
		pageCase{"the price before a sale", `"price":{"type":"number"},"original_price":{"type":"number"}`, `<h1>Lamp</h1>` + jsonState(`{"p":{"name":"Lamp","price":50,"salePrice":41.5}}`), `{"price":41.5,"original_price":50}`},
		pageCase{"a gap is not filled from a namesake", priceAndCode, `<h1>Lamp</h1>` + jsonState(`{"product":{"name":"Lamp","price":41.5},"related":[`+namesake+`]}`), `{"price":41.5}`}))
}

func TestListsInState(t *testing.T) {
	const products = `"products":{"type":"array","items":{"properties":{"name":{"type":"string"},"price":{"type":"number"}}}}`
	const a, b, c = `{"name":"Oak lamp","price":1.5}`, `{"name":"Tin lamp","price":2.5}`, `{"name":"Elm lamp","price":3.5}`
	const list, want = `[` + a + `,` + b + `]`, `{"products":[` + a + `,` + b + `]}`
	const others = `[{"name":"X","price":7},{"name":"Y","price":8},{"name":"Z","price":9}]`
	const cards = `<ul><li><a href=/1>Oak lamp</a> <b>$1.50</b><li><a href=/2>Tin lamp</a> <b>$2.50</b></ul>`
	var cases []pageCase
	for name, c := range map[string][2]string{
		"named":                 {jsonState(`{"menu":` + others + `,"relatedProducts":` + others + `,"featuredProducts":` + others + `,"products":` + list + `}`), want},
		"results":               {jsonState(`{"shippingMethods":` + others + `,"search":{"hits":` + list + `}}`), want},
		"a map by ID":           {jsonState(`{"products":{"17":` + a + `,"18":` + b + `}}`), want},
		"a store and its order": {jsonState(`{"products":{"ids":[9,3],"entities":{"3":` + b + `,"5":` + c + `,"9":` + a + `}}}`), want},
		"a map of other things": {jsonState(`{"products":{"first":` + a + `,"best":` + b + `},"cart":{"1":` + a + `,"2":` + b + `}}`), `{}`},
		"only hits":             {jsonState(`{"results":[{"hits":` + list + `}]}`), want},
		"under the heading":     {jsonState(`{"lamps":` + list + `}`), want},
		"edges and amounts": {jsonState(`{"collection":{"title":"All","products":{"edges":[{"cursor":"a","node":{"title":"Oak lamp","price":{"amount":"1.50","currencyCode":"EUR"}}},
			{"cursor":"b","node":{"title":"Tin lamp","price":{"amount":"2.50","currencyCode":"EUR"}}}]}}}`), want},
		"a component for each": {flight(`0:["$","ul",null,{"children":[["$","li","1",{"children":["$","$L1",null,{"product":` + a + `}]}],["$","li","2",{"children":["$","$L1",null,{"product":` + b + `}]}]]}]`), want},
		"more than is shown":   {cards + jsonState(`{"products":[`+a+`,`+b+`,`+c+`]}`), `{"products":[` + a + `,` + b + `,` + c + `]}`},
		"other than is shown":  {cards + jsonState(`{"products":`+others+`}`), want},
		"a shell with links":   {`<ul><li><a href=/x>Terms of sale</a><li><a href=/y>Returns</a><li><a href=/z>Help desk</a></ul>` + jsonState(`{"goods":`+list+`}`), want},
		"menus and texts":      {jsonState(`{"items":[{"name":"Home","url":"/"},{"name":"Shop","url":"/s"}],"breadcrumbs":` + others + `,"messages":{"products":` + others + `}}`), `{}`},
		"a cart and add-ons":   {jsonState(`{"cart":{"items":` + others + `},"warranties":` + others + `}`), `{}`},
	} {
		cases = append(cases, pageCase{name, products, `<h1>Lamps</h1>` + c[0], c[1]})
	}
	runPageCases(t, append(cases, pageCase{"the reviews of the page's own product", `"sku":{"type":"string"},"reviews":{"type":"array","items":{"properties":{"author":{"type":"string"},"rating":{"type":"integer"}}}}`,
		`<h1>Lamp</h1>` + jsonState(`{"next":{"name":"Shade","reviews":[{"author":"Bo","rating":1},{"author":"Cy","rating":2}]},"product":{"name":"Lamp","reviews":[{"author":{"name":"Ann"},"rating":5}]}}`),
		`{"reviews":[{"author":"Ann","rating":5}]}`}))

	runPageCases(t, []pageCase{{"a price as an object", `"lamps":{"type":"array","items":{"properties":{"price":{"properties":{"amount":{"type":"number"},"currency":{"type":"string"}}}}}}`,
		jsonState(`{"lamps":[{"price":{"amount":1.5,"currencyCode":"EUR"}}]}`), `{"lamps":[{"price":{"amount":1.5,"currency":"EUR"}}]}`}})

	held := jsonState(`{"products":` + list + `}`)
	source := readEnvelope(t, objectWith(products), held).Sources["/products"]
	assert.Equal(t, "state script.props.pageProps.products", source.Kind+" "+source.At)
	assert.Equal(t, "cards", readEnvelope(t, objectWith(products), cards+held).Sources["/products"].Kind)
}

func TestEveryValueIsOfTheVariantInTheAddress(t *testing.T) {
	const fields = priceAndCode + `,"gtin":{"type":"string"},"size":{"type":"string"},"in_stock":{"type":"boolean"},"brand":{"type":"string"}`
	const want = `{"price":31,"sku":"L-M","size":"M","in_stock":false,"brand":"Lux"}`
	// Each takes what stands on the variant, and what stands on its offer.
	small := func(own, offer string) string {
		return `{"@type":"Product",` + own + `"name":"Lamp S","sku":"L-S","gtin13":"4006381333931","size":"S","offers":{` + offer + `"price":24,"availability":"InStock"}}`
	}
	medium := func(own, offer string) string {
		return `{"@type":"Product",` + own + `"name":"Lamp M","sku":"L-M","size":"M","offers":{` + offer + `"price":31,"availability":"OutOfStock"}}`
	}
	const head = `{"@type":"ProductGroup","@id":"#g","name":"Lamp","productGroupID":"L","brand":"Lux"`
	group := func(a, b string) string {
		return linkedData(head + `,"sku":"L","offers":{"@type":"AggregateOffer","lowPrice":24},"hasVariant":[` + a + `,` + b + `]}`)
	}
	const of = `"isVariantOf":{"@id":"#g"},`
	for name, c := range map[string][3]string{
		"an offer's address": {"/lamp?utm_source=x&variant=2&gclid=9", group(small("", `"url":"/lamp?variant=1",`), medium("", `"url":"/lamp?variant=2",`)), want},
		"the first is bare":  {"/lamp?v=2", group(small(`"url":"/lamp",`, ""), medium(`"url":"/lamp?v=2",`, "")), want},
		"a path":             {"/lamp/m/?ref=x", group(small(`"url":"/lamp/s",`, ""), medium(`"url":"http://www.shop.example/lamp/m",`, "")) + `<p>$31`, want},
		"a fragment":         {"/lamp#m", group(small(`"@id":"#s",`, ""), medium(`"@id":"#m",`, "")), want},
		"an ID and a folder": {"/sale/lamp?variant=2", group(small(`"@id":"/lamp?variant=1#variant",`, ""), medium(`"@id":"/lamp?variant=2#variant",`, "")), want},
		"an option":          {"/lamp?size=m", group(small("", ""), medium("", "")), want},
		"a code":             {"/lamp?sku=L-M", group(small("", ""), medium("", "")), want},
		"the first is shown": {"/lamp?sku=L-M", group(small("", ""), medium("", "")) + `<p class=price>$24.00<p>SKU: L-S`, want},
		"a graph":            {"/lamp?v=2", linkedData(`{"@graph":[` + head + `},` + small(of, `"url":"?v=1",`) + `,` + medium(of, `"url":"?v=2",`) + `]}`), want},
		"none is named":      {"/lamp?page=2", group(small("", `"url":"?v=1",`), medium("", `"url":"?v=2",`)), `{"price":24,"sku":"L","in_stock":true,"brand":"Lux"}`},
		"offers": {"/lamp?v=2", linkedData(`{"@type":"Product","name":"Lamp","sku":"L-S","offers":{"@type":"AggregateOffer","lowPrice":24,"offers":[
			{"sku":"L-S","gtin13":"4006381333931","price":24,"url":"?v=1"},{"sku":"L-M","price":31,"url":"?v=2"}]}}`), `{"price":31,"sku":"L-M"}`},
		"state": {"/lamp?variant=2", `<meta property=og:price:amount content=24><p class=price>$24.00</p>` + jsonState(`{"product":{"title":"Lamp","brand":"Lux","price":2400,"price_min":2400,"available":true,"variants":[
			{"id":1,"title":"S","sku":"L-S","barcode":"4006381333931","size":"S","price":2400,"available":true},{"id":2,"title":"M","sku":"L-M","size":"M","price":3100,"available":false}]}}`), want},
		"state with options": {"/lamp?Size=M", jsonState(`{"product":{"title":"Lamp","variants":{"nodes":[{"sku":"L-S","price":{"amount":"24.0"},"selectedOptions":[{"name":"Size","value":"S"}]},
			{"sku":"L-M","price":{"amount":"31.0"},"selectedOptions":[{"name":"Size","value":"M"}]}]}}}`), `{"price":31.0,"sku":"L-M","size":"M"}`},
	} {
		reader, err := schema.Compile(objectWith(fields))
		require.NoError(t, err)
		doc, err := dom.ParseString(`<h1>Lamp</h1>`+c[1], "https://shop.example"+c[0])
		require.NoError(t, err)
		out, err := reader.Read(doc, 0)
		require.NoError(t, err)
		assert.JSONEq(t, c[2], string(out.Envelope.Data), "%s: %v", name, out.Envelope.Sources)
	}
}
