package sitetest

import "strconv"

// These give a product page about 35 KB and 75 links, like one from a real shop.
const (
	pageCapacity     = 38 << 10
	menuLinks        = 24
	relatedCards     = 48
	sentencesInTopic = 7
)

const scriptShell = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Sample shop</title>
<link rel="icon" href="data:,"></head><body><div id="app"></div><script src="/app.js"></script></body></html>`

const stylesheet = `<style>
body{margin:0;font:16px/1.5 system-ui,sans-serif;color:#222}header,main,aside,footer{max-width:60rem;margin:auto;padding:1rem}
.menu,.grid{display:flex;flex-wrap:wrap;gap:1rem;padding:0;list-style:none}.card{width:13rem;border:1px solid #ddd;padding:.5rem}
.card-icon{width:3rem;height:3rem;fill:none;stroke:#a67c52}.card-name{font-size:1rem;margin:0}th{text-align:left;padding-right:2rem}
</style>`

const cardIcon = `<div class="card-media card-media--square"><svg class="card-icon" viewBox="0 0 24 24" aria-hidden="true">` +
	`<path d="M4 7.5 12 3l8 4.5v9L12 21l-8-4.5zM4 7.5l8 4.5 8-4.5M12 12v9" stroke-width="1.5" stroke-linejoin="round"></path></svg></div>`

type page struct{ html []byte }

func newPage() *page { return &page{html: make([]byte, 0, pageCapacity)} }

func (p *page) add(parts ...string) {
	for _, part := range parts {
		p.html = append(p.html, part...)
	}
}

func (s *Shop) writeTop(p *page, title, head string) {
	p.add(`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>`, title, ` | Sample shop</title>`,
		`<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">`, stylesheet, head,
		`</head><body><header class="site-header"><a class="logo" href="/">Sample shop</a><nav aria-label="Aisles"><ul class="menu">`)
	for i := range menuLinks {
		listing := i % s.Listings()
		if s.Chained {
			listing = 0
		}
		p.add(`<li class="menu-item"><a class="menu-link" href="`, listingPrefix, strconv.Itoa(listing), `">Aisle `, strconv.Itoa(i+1), "</a></li>\n")
	}
	p.add(`</ul></nav></header>`)
}

func writeBottom(p *page) {
	p.add(`<footer class="site-footer"><p>Nothing here is for sale.</p><a href="/">Back to the front page</a></footer></body></html>`)
}

func (s *Shop) writeHome(p *page) {
	s.writeTop(p, "Welcome", "")
	p.add(`<main><h1>Welcome</h1><p>`, sentences[0], " ", sentences[3], `</p><ul>`)
	listings := s.Listings()
	if s.Chained {
		listings = 1
	}
	for i := range listings {
		p.add(`<li><a href="`, listingPrefix, strconv.Itoa(i), `">Catalogue, page `, strconv.Itoa(i+1), "</a></li>\n")
	}
	p.add(`</ul></main>`)
	writeBottom(p)
}

func (s *Shop) writeListing(p *page, listing int) {
	title := "Catalogue, page " + strconv.Itoa(listing+1)
	s.writeTop(p, title, "")
	p.add(`<main><h1>`, title, `</h1><ul class="grid">`)
	for i := listing * listingSize; i < min((listing+1)*listingSize, s.Products()); i++ {
		writeCard(p, s.Product(i))
	}
	p.add(`</ul>`)
	if listing+1 < s.Listings() {
		p.add(`<a rel="next" href="`, listingPrefix, strconv.Itoa(listing+1), `">Next page</a>`)
	}
	p.add(`</main>`)
	writeBottom(p)
}

func (s *Shop) writeProduct(p *page, i int) {
	product := s.Product(i)
	stock, availability := "In stock", "InStock"
	if !product.InStock {
		stock, availability = "Out of stock", "OutOfStock"
	}
	head := ""
	if s.Style == JSONLD {
		head = `<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":"` + product.Title +
			`","sku":"` + product.SKU + `","offers":{"@type":"Offer","price":"` + product.priceText() +
			`","priceCurrency":"USD","availability":"https://schema.org/` + availability + `"}}</script>`
	}
	s.writeTop(p, product.Title, head)
	p.add(`<main><article><h1>`, product.Title, `</h1><table class="facts">`,
		`<tr><th>Price</th><td>$`, product.priceText(), `</td></tr>`,
		`<tr><th>SKU</th><td>`, product.SKU, `</td></tr>`,
		`<tr><th>Availability</th><td>`, stock, "</td></tr></table>\n")
	for t, topic := range topics {
		p.add(`<h2>`, topic, `</h2><p>`)
		for n := range sentencesInTopic {
			p.add(sentences[(i+t*3+n)%len(sentences)], " ")
		}
		p.add("</p>\n")
	}
	p.add(`</article></main><aside class="related"><h2>You may also like</h2><ul class="grid">`)
	for n := range relatedCards {
		writeCard(p, s.Product(s.related(i, n)))
	}
	p.add(`</ul></aside>`)
	writeBottom(p)
}

// related picks the nth suggestion for product i. In a chained shop it stays
// within the listing, so that the chain is the only way forward.
func (s *Shop) related(i, n int) int {
	if !s.Chained {
		return (i*31 + n*97 + 1) % s.Products()
	}
	first := i - i%listingSize
	return first + (i+n+1)%min(listingSize, s.Products()-first)
}

func writeCard(p *page, product Product) {
	p.add(`<li class="card card--compact grid-item" data-position="tile">`, cardIcon,
		`<div class="card-body"><h3 class="card-name"><a class="card-link" href="`, product.Path, `">`, product.Title,
		`</a></h3><span class="card-price">$`, product.priceText(), `</span><p class="card-note">Made in small batches</p></div></li>`, "\n")
}
