package catalog

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swarmtab/swarmtab/render/control"
)

func TestLinkLineSaysOnlyWhatItsAddressAdds(t *testing.T) {
	writer := newItemWriter("https://a.example/wiki?id=start#top")
	for _, c := range []struct{ name, href, context, want string }{
		{"Home", "https://a.example/wiki?id=start", "", ""},
		{"Edit", "https://a.example/wiki?id=start#", "Ada", ` near "Ada"`},
		{"Steps", "https://a.example/wiki?id=start#steps", "", " #steps"},
		{"Edit", "https://a.example/wiki?id=start&do=edit", "", " &do=edit"},
		{"Next", "https://a.example/wiki?id=starter", "", " ?id=starter"},
		{"On-call rota", "https://a.example/wiki?id=on-call_rota", "", ""},
		{"Café hours", "https://a.example/caf%C3%A9-hours/", "", ""},
		{"Help", "https://a.example/help?q=1", "", " /help?q=1"},
		{"Help", "https://b.example/help", "", " https://b.example/help"},
		{"b.example", "https://b.example/", "", ""},
		{"", "https://a.example/", "", " /"},
		{"More", "https://a.example/p/17", "Baking bread", ` /p/17 near "Baking bread"`},
		{"More", "https://a.example/p/baking", "Baking bread", " /p/baking"},
	} {
		item := control.Item{Kind: control.KindControl, Control: control.Control{Role: "link", Name: c.name, Href: c.href, Context: c.context}}
		assert.Equal(t, `[0] link "`+c.name+`"`+c.want, writer.line(item))
	}
}

func TestLongOptionListIsWholeOnlyInASearch(t *testing.T) {
	options := append(strings.Fields(strings.Repeat("Luxembourg ", 20)), "Malta")
	assert.NotContains(t, itemWriter{}.options(options), "Malta")
	assert.Contains(t, itemWriter{searched: true}.options(options), "Malta")
}
