package main

import (
	"fmt"
	"strings"
	"time"
)

const pelicanSettings = `
SITENAME = 'Coast notes'
TIMEZONE = 'UTC'
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = TRANSLATION_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
LINKS = [('Tide tables', 'https://tides.example/'), ('Bus times', 'https://buses.example/')]
`

func pelican(l *lab) {
	pages := map[string]values{}
	for i := range pagesPerSite {
		title, author, category, tags, at := l.phrase("trip"), l.phrase("person"), l.oneOf("Walks", "Weekends", "Journeys"), l.several("interest", 0, 3), l.moment()
		name, updated := fmt.Sprint(slug(title), "-", i+1), l.maybe(at.AddDate(0, 0, l.between(1, 90)).Format(time.DateOnly))
		walk := l.several("walk", 4, 8)
		body := strings.Join(walk[:2], " ") + "\n\n" + strings.Join(walk[2:], " ")
		l.write("content/"+name+".rst", fmt.Sprintf("%s\n%s\n\n:slug: %s\n:date: %s\n:author: %s\n:category: %s\n:tags: %s\n%s\n%s\n",
			title, strings.Repeat("#", len(title)), name, at.Format(time.DateTime), author, category, strings.Join(tags, ", "), when(updated, ":modified: "+updated+"\n"), body))
		pages["/"+name+".html"] = values{"title": title, "author": author, "published": at.Format(time.DateOnly), "updated": updated, "category": category, "tags": tags, "body": body}
	}
	l.run("pelican", "content", "-s", l.write("pelicanconf.py", pelicanSettings), "-o", "site")
	l.serveFiles("site")
	l.site("pelican-article", text("title"), text("author"), date("published"), date("updated"), text("category"), texts("tags"), text("body")).pages(pages)
}
