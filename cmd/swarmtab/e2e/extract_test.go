package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/cmd/swarmtab/rig"
)

func TestExtractReadsASavedPageOffline(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	page := writeFile(t, "lamp.html", "\ufeff<h1>Lampe à huile</h1><p>Price: 41,50 €</p><ul><li><a href=\"a\">Wick</a><li><a href=\"b\">Oil</a></ul>")
	schema := writeFile(t, "schema.json", "\ufeff"+`{"properties":{"title":{},"price":{"type":"number"},"sku":{}},"required":["sku"]}`+"\r\n")

	out := home.Run("extract", "--schema", schema, page)
	require.Zero(t, out.Status, "an incomplete envelope is a success: %s", out.Stderr)
	require.Equal(t, `{"title":"Lampe à huile","price":41.5}`, gjson.Get(out.Stdout, "data").Raw)
	require.Equal(t, `["/sku"]`, gjson.Get(out.Stdout, "missing").Raw)

	fields := writeFile(t, "fields.json", `{"url":{"selector":"a","attribute":"href"}}`)
	out = home.Run("extract", "--fields", fields, "--items", "li", "--url", "https://shop.example/p/", page)
	require.Equal(t, `[{"url":"https://shop.example/p/a"},{"url":"https://shop.example/p/b"}]`, gjson.Get(out.Stdout, "data").Raw)

	require.Equal(t, "# Lampe à huile\n", home.Run("extract", "--format", "markdown", "--selector", "h1", page).Stdout)

	for cause, args := range map[string][]string{
		"not valid JSON":      {"--schema", page, page},
		"is empty":            {"--schema", writeFile(t, "empty.json", "\n"), page},
		"not an absolute URL": {"--url", "shop.example", page},
		"no such file":        {page + ".gone"},
		"512":                 {writeFile(t, "deep.html", strings.Repeat("<div>", 100_000))},
	} {
		out = home.Run(append([]string{"extract"}, args...)...)
		require.NotZero(t, out.Status, cause)
		require.Contains(t, out.Stderr, cause)
	}
}

func TestExtractSaysWhyARelativeLinkIsLeftOut(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	page := writeFile(t, "page.html", `<h1>Lamp</h1><p>Manual: <a href="/lamp.pdf">PDF</a>`)
	schema := writeFile(t, "schema.json", `{"type":"object","properties":{"manual":{"type":"string","format":"uri"}}}`)
	require.Contains(t, home.Run("extract", "--schema", schema, page).Stderr, "--url")

	out := home.Run("extract", "--schema", schema, "--url", "https://shop.example/", page)
	require.Empty(t, out.Stderr)
	require.Contains(t, out.Stdout, "https://shop.example/lamp.pdf")
}
