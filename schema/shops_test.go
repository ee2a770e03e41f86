package schema_test

import "testing"

const priceAndCode = `"price":{"type":"number"},"sku":{"type":"string"}`

func TestShopsAsPlatformsBuildThem(t *testing.T) {
	const want = `{"price":41.5,"sku":"L-100"}`
	var cases []pageCase
	for name, page := range map[string]string{
		"regular and sale blocks with spoken labels": `<h1>Lamp</h1><div class="price price--on-sale"><div class=price__regular><span class=visually-hidden>Regular price</span>
			<span class="price-item price-item--regular">$41.50 USD</span></div><div class=price__sale><span class=visually-hidden>Regular price</span><s class=price-item>$59.00 USD</s>
			<span class=visually-hidden>Sale price</span><span class="price-item price-item--sale">$41.50 USD</span></div></div><p class=product__sku><span class=visually-hidden>SKU:</span>L-100`,
		"a regular price above the sale price": `<h1>Lamp</h1><p>Regular price: $59.00<p>Sale: $41.50<p>SKU L-100`,
		"special and old prices": `<h1><span itemprop=name>Lamp</span></h1><div class=price-box><span class=old-price><span class=price-label>Regular Price</span><span data-price-amount=59 class=price-wrapper><span class=price>$59.00</span></span></span>
			<span class=special-price><span class=price-label>Special Price</span><span data-price-amount=41.5 class=price-wrapper><span class=price>$41.50</span></span></span></div><div class="product attribute sku"><strong class=type>SKU</strong><div class=value>L-100</div></div>`,
		"a regular-price class before the current one": `<h1>Lampe</h1><div class=product-discount><span class=regular-price>59,00 €</span></div><div class=product-price><span>41,50 €</span></div><div class=product-reference><label>Référence </label><span>L-100</span></div>`,
		"a price for each unit":                        `<html lang=de><h1>Öl</h1><p class=price-unit>Inhalt: 0,5 Liter (83,00 €* / 1 Liter)<p class=product-detail-price>41,50 €*<p>Produktnummer: L-100`,
		"a unit price first":                           `<h1>Oil</h1><span class=price>£8.30/100ml</span><span class=price>£41.50</span><p>Product code L-100`,
		"tax excluded":                                 `<h1>Lamp</h1><ul><li>Product Code: L-100<li>Reward Points: 400</ul><ul><li><h2>$41.50</h2><li>Ex Tax: $34.58<li>Price in reward points: 400<li>10 or more $38.00</ul>`,
		"instalments":                                  `<html lang=pt-BR><h1>Lâmpada</h1><p class=price-installments>10x de R$ 4,15 sem juros<p class=price>R$ 41,50<p>Cód. L-100`,
		"pay later":                                    `<h1>Lamp</h1><p>4 interest-free payments of <b class=amount>$10.38</b><p>$41.50<p>Style #L-100`,
		"a converted price":                            `<h1>Lamp</h1><span class=price>GBP 41.50</span><div class=converted-price>Approximately <span>US $52.10</span></div><div>Item number:</div><div>L-100</div>`,
		"whole and fraction beside a spoken copy": `<h1>Lamp</h1><span class=a-price><span class=a-offscreen>$41.50</span><span aria-hidden=true><span>$</span><span>41<span>.</span></span><span>50</span></span></span>
			<span>List Price: <span class=a-price data-a-strike=true><span>$59.00</span></span></span><table><tr><th>Item number<td>&lrm;L-100</table>`,
		"the mark between units and cents": `<html lang=fr><h1>Lampe</h1><div class=price>41<sup>€50</sup></div><p>Réf. L-100`,
		"cents in a block of their own":    `<html lang=nl><h1>Lamp</h1><div class=price><div class=price-euros>41</div><div class=price-cents>50</div></div><p>Artikelnummer L-100`,
		"a basket in an unmarked header":   `<div><a href=/cart>Cart <span class=amount>$12.00</span></a></div><h1>Lamp</h1><div>$41.50</div><p>Item # L-100`,
		"a warranty on offer":              `<h1>Lamp</h1><div>$41.50</div><div class=warranty-options><label>2 year plan <span class=price>$7.99</span></label></div><p>Item no. L-100`,
		"a variant picker":                 `<h1>Lamp</h1><p class=price>$41.50<p>SKU: <span class=sku>L-100</span> Category: <a href=/c>Lamps</a><select><option>Large - $60.00</select>`,
		"a code with its label in a class": `<h1>Lamp</h1><p class=price>$41.50<div class=product-id>(Art.-Nr. L-100)</div>`,
		"model and code on one line":       `<h1>Lamp</h1><p>Model # BX9 Store SKU # L-100<p class=price>$41.50`,
		"a code after the name":            `<h1>Lamp</h1><span class=product-number>L-100</span><p class=price>$41.50`,
		"a code in a form":                 `<h1>Lamp</h1><p class=price>$41.50<form action=/cart><input type=hidden name=sku value=L-100><button>Add to cart</button></form>`,
		"a data layer": `<script>dataLayer.push({'event':'view','ecommerce':{'detail':{'products':[{'name':'Lamp','id':'77','sku':'L-100','price':'41.50'}]}}});</script>
			<h1>Lamp</h1><div id=app></div>`,
		"a script's object with bare keys": `<script>var product = {name: "Lamp", sku: "L-100", price: 41.5, inStock: true,};</script><h1>Lamp</h1>`,
		"state in an attribute":            `<h1>Lamp</h1><div data-product='{"name":"Lamp","sku":"L-100","price":41.5}'></div>`,
		"state in cents":                   `<h1>Lamp</h1><script type=application/json>{"title":"Lamp","price":4150,"price_min":4150,"compare_at_price":null,"variants":[{"id":1,"sku":"L-100","price":4150}]}</script>`,
		"a group of variants":              `<h1>Lamp</h1>` + linkedData(`{"@type":"ProductGroup","name":"Lamp","productGroupID":"L-100","hasVariant":[{"@type":"Product","name":"Lamp, red","offers":{"price":41.5}}]}`),
		"a list price among specifications": `<h1>Lamp</h1>` + linkedData(`{"@type":"Product","name":"Lamp","sku":"L-100","offers":{"priceSpecification":[
			{"price":59,"priceType":"https://schema.org/StrikethroughPrice"},{"price":41.5}]}}`),
		"the offer for this address": `<h1>Lamp</h1>` + linkedData(`{"@type":"Product","name":"Lamp","offers":[{"sku":"L-099","price":30,"url":"https://shop.example/lamps/tin"},
			{"sku":"L-100","price":41.5,"url":"https://shop.example/lamps/brass"}]}`),
		"a product's identifier with its scheme":  `<h1>Lamp</h1><div itemscope itemtype=http://schema.org/Product><meta itemprop=productID content="sku:L-100"><div itemprop=offers itemscope><meta itemprop=price content=41.50></div></div>`,
		"an offer outside its product":            `<div itemscope itemtype=http://schema.org/Product><h1 itemprop=name>Lamp</h1><i itemprop=sku>L-100</i></div><div itemscope itemtype=http://schema.org/Offer><meta itemprop=price content=41.50></div>`,
		"properties with no scope":                `<h1>Lamp</h1><meta itemprop=sku content=L-100><meta itemprop=price content=41.50>`,
		"a price that a script has since changed": `<h1>Lamp</h1><span class=price-old>$59.00</span><span class=price>$41.50</span>` + linkedData(`{"@type":"Product","name":"Lamp","sku":"L-100","offers":{"price":59}}`),
		"Russian":  `<html lang=ru><h1>Лампа</h1><div class=price_old>59 ₽</div><div class=price>41,50 ₽</div><div>Арт.: L-100</div><div>Доставка от 300 ₽</div>`,
		"Japanese": `<html lang=ja><h1>ランプ</h1><p>送料 500円<table><tr><th>販売価格<td>41.5円(税込)<tr><th>商品番号<td>L-100</table>`,
		"Polish":   `<html lang=pl><h1>Lampa</h1><p>Najniższa cena z 30 dni: 39,00 zł<p>Dostawa od 9,99 zł<p>41,50 zł<p>Kod produktu: L-100`,
		"Swedish":  `<html lang=sv><h1>Lampa</h1><p>Ord. pris 59 kr<p>41,50 kr<p>Art.nr: L-100`,
	} {
		cases = append(cases, pageCase{name, priceAndCode, page, want})
	}
	runPageCases(t, append(cases,
		pageCase{"a colon and a dash for a currency", priceAndCode, `<html lang=sv><h1>Lampa</h1><p class=price>1 299:-`, `{"price":1299}`},
		pageCase{"a comma and a dash for a currency", priceAndCode, `<html lang=nl><h1>Lamp</h1><p class=price>1.299,-`, `{"price":1299}`},
		pageCase{"a range with one mark", priceAndCode, `<html lang=de><h1>Lampe</h1><p>41,50 – 59,00 €`, `{"price":41.5}`},
		pageCase{"an unknown mark", priceAndCode, `<html lang=ru><h1>Лампа</h1><p class=price>41,50 б.р.`, `{"price":41.5}`},
		pageCase{"a count of items is no code", priceAndCode, `<h1>Lamps</h1><p>Items 1-24 of 96`, `{}`},
		pageCase{"a heading is no brand", `"brand":{"type":"string"}`, `<h1>Lamp</h1><div class=manufacturer-content><h2>From the Manufacturer</h2></div>`, `{}`},
		pageCase{"a flag is no brand", `"brand":{"type":"string"}`, `<h1>Lamp</h1>` + linkedData(`{"@type":"Product","name":"Lamp","brand":false}`), `{}`},
		pageCase{"a brand by its logo", `"brand":{"type":"string"}`, `<h1>Lamp</h1><div class=product-manufacturer><a href=/lux><img src=l.png alt=Lux></a></div>`, `{"brand":"Lux"}`},
	))
}
