package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// kettlePack has sites whose page labels a glaze.
func kettlePack(t *testing.T) string {
	var sites []pack.Site
	for i := range 20 {
		page := pack.Page{URL: "https://shop.example/", HTML: []byte("<h1>Kettle</h1><p>Glaze: celadon</p>"), Data: map[string]any{"glaze": "celadon"}}
		sites = append(sites, pack.Site{Name: fmt.Sprint("shop", i), Schema: []byte(`{"type":"object","properties":{"glaze":{"type":"string"}}}`), Pages: []pack.Page{page}})
	}
	dir := t.TempDir()
	require.NoError(t, pack.Write(dir, "shops", sites))
	return dir
}

// refit fits a table in which a colon's hand weight is `colon`, and its weight in use is 9.
func refit(t *testing.T, colon int, write bool) weigh.Score {
	table := filepath.Join(t.TempDir(), "weights.txt")
	require.NoError(t, os.WriteFile(table, fmt.Appendf(nil, "bar.certain 600 600\nbar.fair 100 100\nlabel.by-colon %d 9\nfit.exact -20 -20\n", colon), 0o644))
	f := fitting{packs: []string{kettlePack(t)}, blocks: []string{"fields"}, table: table, folds: 2, write: write}
	require.NoError(t, f.run(t.Context(), &strings.Builder{}))
	file, err := os.ReadFile(table)
	require.NoError(t, err)
	hand, fitted, err := weigh.Parse(string(file))
	require.NoError(t, err)
	require.EqualValues(t, colon, hand["label.by-colon"])
	return fitted["label.by-colon"]
}

func TestTheFitIsWrittenOnlyWhereItBeatsTheHandWeights(t *testing.T) {
	require.Greater(t, refit(t, 1, true), weigh.Score(20))
	require.EqualValues(t, 100, refit(t, 100, true))
	require.EqualValues(t, 9, refit(t, 1, false))
}

func TestStructuredDataLabelsWhatThePageShows(t *testing.T) {
	page := `<script type="application/ld+json">{"@type": "Product", "name": "Kettle", "sku": "K-778", "brand": "Brewer",
		"offers": {"@type": "Offer", "price": "1200.00"}}</script><h1>Kettle</h1><p>Brand: Brewer</p><p>Price: $1,200</p>`
	dir := t.TempDir()
	require.NoError(t, pack.Write(dir, "markdown", []pack.Site{{Name: "shop", Pages: []pack.Page{{HTML: []byte(page), Data: map[string]any{"markdown": "Kettle"}}}}}))
	cases, err := pack.Read(dir, "markdown")
	require.NoError(t, err)
	cases[0].Schema = ""
	decisions, err := pageDecisions(t.Context(), cases[0], weigh.Weights())
	require.NoError(t, err)
	right := map[string]bool{}
	for _, d := range decisions {
		if d.None.Case.Task != "product-free" {
			continue
		}
		right[d.None.Field] = d.Marks[weigh.Weights().Choose(d.Options)].F1 == 1
		for _, o := range d.Options {
			require.False(t, o.Features.Has("source.structured"))
		}
	}
	require.Equal(t, map[string]bool{"brand": true, "price": true}, right)
}
