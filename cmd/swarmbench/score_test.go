package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
)

// lampPack has one site whose price is labelled on the page, and whose code only examples can find.
func lampPack(t *testing.T) string {
	site := pack.Site{Name: "lamps", Schema: []byte(`{"type":"object","properties":{"price":{"type":"number"},"zork":{"type":"string"}}}`)}
	for _, lamp := range [][]string{{"11", "aa", "11"}, {"12", "bb", "12"}, {"13", "cc", "13"}, {"14", "dd", "99"}} {
		html := "<h1>Lamp</h1><p>Price: $" + lamp[0] + `</p><div class="x"><b>` + lamp[1] + "</b></div>"
		site.Pages = append(site.Pages, pack.Page{URL: "https://lamps.example/" + lamp[1], HTML: []byte(html), Data: map[string]any{"price": json.Number(lamp[2]), "zork": lamp[1]}})
	}
	dir := t.TempDir()
	require.NoError(t, pack.Write(dir, "shops", []pack.Site{site}))
	return dir
}

func scored(t *testing.T, s scoring) result {
	var out strings.Builder
	s.json, s.folds = true, 5
	require.NoError(t, s.run(t.Context(), &out))
	var results []result
	require.NoError(t, json.Unmarshal([]byte(out.String()), &results))
	require.Len(t, results, 1)
	return results[0]
}

func TestScoreGivesEachFieldItsFigureAndMisses(t *testing.T) {
	task := scored(t, scoring{packs: []string{lampPack(t)}, by: []string{"field"}, misses: true})
	require.Equal(t, 4, task.Pages)
	require.InDelta(t, 0.375, task.F1, 1e-9)
	require.InDelta(t, 0.25, task.Wrong, 1e-9)
	require.Equal(t, []miss{{"lamps-04", "price", []any{99.0}, 14.0}}, task.Parts[0].Misses)
}

func TestTaughtPagesTeachAndAreNotScored(t *testing.T) {
	task := scored(t, scoring{packs: []string{lampPack(t)}, manner: manner{taught: 2}})
	require.Equal(t, 2, task.Pages)
	require.InDelta(t, 0.75, task.F1, 1e-9)
}

func TestScoreNamesWhatIsWrongWithItsArguments(t *testing.T) {
	packs := []string{lampPack(t)}
	for problem, s := range map[string]scoring{
		"--pack is needed":    {folds: 5},
		"is not a pack":       {packs: []string{t.TempDir()}, folds: 5},
		`no task "x", only s`: {packs: packs, tasks: []string{"x"}, folds: 5},
		"--by takes":          {packs: packs, by: []string{"colour"}, folds: 5},
		"--fold from 1":       {packs: packs, folds: 5, fold: 6},
		"no page is left":     {packs: packs, folds: 5, manner: manner{taught: 4}},
	} {
		require.ErrorContains(t, s.run(t.Context(), &strings.Builder{}), problem)
	}
}
