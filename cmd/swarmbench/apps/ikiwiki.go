package main

import (
	"fmt"
	"os"
	"time"
)

func ikiwiki(l *lab) {
	pages := map[string]values{}
	for _, dish := range l.several("dish", pagesPerSite, pagesPerSite) {
		serves, cook, at := l.between(2, 8), l.maybe(l.phrase("person")), l.moment()
		ingredients, method, notes := l.several("ingredient", 4, 8), l.several("method", 3, 5), l.prose("tip", 0, 2)
		tags := []string{l.oneOf("weeknight", "weekend"), l.oneOf("autumn", "winter", "spring")}[:l.between(0, 2)]
		source := fmt.Sprintf("[[!meta title=%q]]\n%s\nServes %d and takes about %d minutes.%s\n\n## You will need\n\n%s\n## Method\n\n%s\n%s",
			dish, lines("[[!tag %s]]", tags), serves, 5*l.between(4, 18), when(cook, " Contributed by "+cook+"."),
			lines("* %s", ingredients), lines("1. %s", method), when(notes, "## Notes\n\n"+notes+"\n"))
		check(os.Chtimes(l.write("source/recipes/"+slug(dish)+".mdwn", source), at, at))
		pages["/recipes/"+slug(dish)+"/"] = values{"dish": dish, "serves": serves, "contributor": cook, "ingredients": ingredients, "method": method,
			"notes": notes, "tags": tags, "last_edited": at.Format(time.DateOnly)}
	}
	l.write("source/sidebar.mdwn", "* [[Recipes]]\n* [[Shopping]]\n* [[Kitchen rota]]\n")
	l.run("ikiwiki", "--wikiname", "House cookbook", "--plugin", "tag", "--plugin", "sidebar", "--timeformat", "%a %d %b %Y %H:%M", "source", "site")
	l.serveFiles("site")
	l.site("ikiwiki-recipe", text("dish"), integer("serves"), text("contributor"), texts("ingredients"), texts("method"), text("notes"),
		texts("tags"), date("last_edited")).pages(pages)
}
