package main

import (
	"fmt"
	"strings"
)

// gourmandScript fills the database and calls the HTML exporter, as the program's window would.
const gourmandScript = `
import json
from gourmand.backends.db import RecData
from gourmand.plugins.import_export.html_plugin.html_exporter import html_exporter
RecData.update_version_info = lambda *_: None  # It would offer to upgrade the empty database, in a dialog.
db = RecData.instance_for()
for n, fields in enumerate(json.load(open('recipes.json'))):
    ingredients = fields.pop('ingredients')
    recipe = db.add_rec(fields)
    for position, line in enumerate(ingredients):
        db.add_ing(dict(recipe_id=recipe.id, item=line, position=position, deleted=False))
    with open('%d.htm' % n, 'w') as out:
        html_exporter(db, recipe, out).do_run()
`

// gourmand is a recipe manager.
func gourmand(l *lab) {
	var seeds []values
	pages := map[string]values{}
	for i, dish := range l.several("dish", pagesPerSite, pagesPerSite) {
		cuisine, source, note := l.maybe(l.oneOf("British", "Nordic", "Italian", "Indian")), l.maybe(l.phrase("person")), l.maybe(l.phrase("tip"))
		ingredients, steps, servings := l.several("ingredient", 4, 8), l.several("method", 3, 5), l.between(2, 8)
		minutes := []int{20, 25, 35, 40, 50, 55}[l.between(0, 5)] // Others are shown as parts of an hour.
		seeds = append(seeds, values{"title": dish, "cuisine": cuisine, "source": source, "category": l.oneOf("Supper", "Weekend", "Batch cooking"), "rating": 2 * l.between(2, 5),
			"yields": servings, "yield_unit": "servings", "preptime": 300 * l.between(1, 5), "cooktime": 60 * minutes,
			"ingredients": ingredients, "instructions": strings.Join(steps, "\n\n"), "modifications": note})
		pages[fmt.Sprint("/", i, ".htm")] = values{"title": dish, "cuisine": cuisine, "source": source, "servings": servings,
			"cooking_time": fmt.Sprint(minutes, " minutes"), "ingredients": ingredients, "steps": steps, "notes": note}
	}
	l.write("recipes.json", toJSON(seeds))
	l.run("mkdir", "gourmand")
	l.setenv("XDG_DATA_HOME=" + l.dir)
	l.run("xvfb-run", "-a", "/usr/bin/python3", l.write("export.py", gourmandScript))
	l.serveFiles(".")
	l.site("gourmand-recipe", text("title"), text("cuisine"), text("source"), integer("servings"), text("cooking_time"), texts("ingredients"), texts("steps"), text("notes")).pages(pages)
}
