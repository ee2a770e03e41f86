package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
	"github.com/swarmtab/swarmtab/cmd/swarmbench/recipe"
	"github.com/swarmtab/swarmtab/schema"
)

const kilnPage = `<h1>kiln <a href="#top">¶</a></h1><p>Added in 3. Fires pots.</p>
<h2>Notes</h2>Hot.<p>Very hot.</p><h2>Options</h2><dl><dt>-a<dd>All<dt>-b<dd></dl><p class="see">See: <a href="pot.html">pot</a>, clay</p>`

const kilnRecipe = `
- name: tools
  package: tools-doc
  pages: usr/share/*.html
  where: h1
  count: 1
  fields:
    name: {at: h1, drop: a, description: The command}
    since: {at: p, match: 'Added in (\d+)', type: integer}
    notes: {at: '//h2[.="Notes"]', until: h2, also: [{at: h2 + p}]}
    see: {at: .see, match: 'See: (.*)', split: ','}
    link: {at: .see a, attr: href}
    options: {each: dt, fields: {flag: {at: .}, text: {at: 'following-sibling::dd[1]'}}}
`

// buildKiln makes a pack from a package that is in the cache already.
func buildKiln(t *testing.T, recipes string) (string, error) {
	cache, out := t.TempDir(), t.TempDir()
	pages, file := filepath.Join(cache, "tools-doc/usr/share"), filepath.Join(cache, "docs.yaml")
	require.NoError(t, os.MkdirAll(pages, 0o755))
	for path, text := range map[string]string{pages + "/kiln.html": kilnPage, pages + "/index.html": "<p>Index", file: recipes} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return out, buildTask(t.Context(), file, cache, out)
}

func TestARecipeGivesLabelsAndASchema(t *testing.T) {
	out, err := buildKiln(t, "\ufeff"+strings.ReplaceAll(kilnRecipe, "\n", "\r\n"))
	require.NoError(t, err)
	cases, err := pack.Read(out, "docs")
	require.NoError(t, err)
	require.Len(t, cases, 1)
	labels, err := json.Marshal(cases[0].Expected)
	require.NoError(t, err)
	require.JSONEq(t, `{"name": ["kiln"], "since": [3], "notes": ["Hot. Very hot.", "Very hot."], "see": [["pot", "clay"]],
		"link": ["https://tools.example/pot.html"], "options": [[{"flag": "-a", "text": "All"}, {"flag": "-b"}]]}`, string(labels))
	options, err := cases[0].Options()
	require.NoError(t, err)
	require.JSONEq(t, `{"type": "object", "properties": {"name": {"type": "string", "description": "The command"},
		"since": {"type": "integer"}, "notes": {"type": "string"}, "see": {"type": "array", "items": {"type": "string"}}, "link": {"type": "string"},
		"options": {"type": "array", "items": {"type": "object", "properties": {"flag": {"type": "string"}, "text": {"type": "string"}}}}}}`, string(options.Schema))
}

func TestAFaultyRecipeIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ right, wrong, problem string }{
		{"drop: a", "dorp: a", "dorp"},
		{"at: h1, ", "", "field name: needs either at or each"},
		{"at: h1", "at: h5", "field name has a value on none"},
		{"at: h1", "at: 'h1['", "is not CSS"},
		{`"Notes"]`, `"Notes"`, "is not XPath"},
		{`(\d+)`, `(.*)`, "is not a number"},
		{"count: 1", "count: 2", "only 1 pages"},
		{"tools-doc", "../x", "is not the name of a Debian package"},
	} {
		_, err := buildKiln(t, strings.Replace(kilnRecipe, c.right, c.wrong, 1))
		require.ErrorContains(t, err, c.problem)
	}
}

func TestTheProjectsRecipesGiveValidSchemas(t *testing.T) {
	files, _ := filepath.Glob("recipes/*.yaml")
	require.NotEmpty(t, files)
	for _, file := range files {
		sites, err := recipe.Load(file)
		require.NoError(t, err)
		for _, site := range sites {
			text, err := site.Fields.Schema()
			require.NoError(t, err)
			_, err = schema.Compile(schema.Options{Schema: text})
			require.NoError(t, err, site.Name)
		}
	}
}
