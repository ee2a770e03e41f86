package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// shopPage is a product page of about 35 KB with 75 links, around the given facts.
func shopPage(facts string) string {
	var page strings.Builder
	page.WriteString(`<html lang="en"><title>Brass lamp | Shop</title><nav class="menu"><ul>`)
	for i := range 50 {
		fmt.Fprintf(&page, `<li class="menu-item"><a href="/c/%d">Category %d</a></li>`, i, i)
	}
	page.WriteString(`</ul></nav><main><h1>Brass lamp</h1>` + facts)
	page.WriteString(strings.Repeat(`<p>`+strings.Repeat("A solid lamp, made to <em>last</em> for a lifetime of evenings in a good chair. ", 6)+`</p>`, 56))
	page.WriteString(`<section class="related">`)
	for i := range 25 {
		fmt.Fprintf(&page, `<div class="card"><a href="/p/%d">Lamp %d</a><span class="price">$%d.00</span></div>`, i, i, i+1)
	}
	return page.String() + `</section></main>`
}

func BenchmarkProductPage(b *testing.B) {
	reader, err := schema.Compile(objectWith(titleAndPrice + `,"sku":{"type":"string"},"brand":{"type":"string"}`))
	require.NoError(b, err)
	labelled := shopPage(`<table><tr><th>Price<td>$41.50<tr><th>SKU<td>L-1<tr><th>Brand<td>Lux</table>`)
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			_, _ = dom.ParseString(labelled, testPageURL)
		}
	})
	structured := shopPage(linkedData(`{"@type":"Product","name":"Brass lamp","sku":"L-1","brand":{"name":"Lux"},"offers":{"price":"41.50"}}`))
	for _, c := range [][2]string{{"json-ld", structured}, {"labels", labelled}} {
		doc, err := dom.ParseString(c[1], testPageURL)
		require.NoError(b, err)
		b.Run(c[0], func(b *testing.B) {
			var out schema.Output
			for b.Loop() {
				out, _ = reader.Read(doc, 0)
			}
			require.JSONEq(b, `{"title":"Brass lamp","price":41.5,"sku":"L-1","brand":"Lux"}`, string(out.Envelope.Data))
		})
	}
}
