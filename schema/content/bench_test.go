package content_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/outline"
)

// BenchmarkPage sets each step's cost on a 35 KB page beside that of the library's parser.
func BenchmarkPage(b *testing.B) {
	menu := strings.Repeat(`<li class="menu-item"><a class="menu-link" href="/catalog/lamps">Lamps and shades</a></li>`, 75)
	section := `<section class="story"><h2>Care</h2>` + prose(4) + cards(3, "Brass lamp") + `</section>`
	page := `<!doctype html><title>Lamp</title><nav><ul>` + menu + `</ul></nav><main><h1>Lamp</h1>` + strings.Repeat(section, 47) + `</main>`
	doc, body := parse(b, page, "https://x.test/lamp"), []byte(page)
	view := compile(b, content.Options{MainOnly: true})
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"library", func() { _, _ = html.Parse(strings.NewReader(page)) }},
		{"parse", func() { _, _ = dom.Parse(body, "text/html; charset=utf-8", "") }},
		{"markdown", func() { _, _ = view.Markdown(doc) }},
		{"article", func() { content.Article(doc, outline.Of(doc.Body())) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			for b.Loop() {
				step.run()
			}
		})
	}
}
