package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// calibre publishes a library twice: as a catalogue with a page for each book, and through its content server.
func calibre(l *lab) {
	l.setenv("QT_QPA_PLATFORM=offscreen", "XDG_RUNTIME_DIR="+l.dir, "CALIBRE_CONFIG_DIRECTORY="+l.path("config"))
	db := func(args ...string) { l.run("calibredb", append(args, "--with-library", l.path("Library"))...) }
	books, shelves := map[string]values{}, map[string][]values{}
	genres := l.several("genre", pagesPerSite, pagesPerSite)
	for i, title := range l.several("book", pagesPerSite, pagesPerSite) {
		id, authors, publisher, blurb := fmt.Sprint(i+1), l.several("person", 1, 2), l.maybe(l.phrase("publisher")), l.prose("blurb", 2, 3)
		series, volume, added, year := l.maybe(l.oneOf("Coast Stories", "The Island Quartet", "Field Notes")), l.between(1, 6), l.moment(), l.between(1975, 2022)
		tags := slices.Compact(slices.Sorted(slices.Values(append(l.several("genre", 1, 4), genres[i]))))
		db("add", "--empty", "--title", title, "--authors", strings.Join(authors, " & "), "--tags", strings.Join(tags, ","))
		db("set_metadata", id, "-f", "publisher:"+publisher, "-f", "comments:"+blurb, "-f", "series:"+series, "-f", fmt.Sprint("series_index:", volume),
			"-f", fmt.Sprintf("pubdate:%d-06-15", year), "-f", "timestamp:"+added.Format(time.DateOnly)+"T12:00:00Z", "-f", fmt.Sprint("rating:", 2*l.between(0, 5)))
		books["/content/book_"+id+".html"] = values{"title": title, "authors": authors, "series": anyOf{series, when(series, fmt.Sprintf("%s [%d]", series, volume))},
			"genres": tags, "publisher": publisher, "year": year, "description": blurb}
		for _, tag := range tags {
			shelves[tag] = append(shelves[tag], values{"title": title, "author": strings.Join(authors, " & "), "date": added.Format(time.DateOnly)})
		}
	}
	db("catalog", "catalog.epub", "--generate-descriptions", "--generate-genres", "--generate-series", "--generate-authors")
	l.run("unzip", "-q", "catalog.epub", "-d", "site")

	l.start("calibre-server", "--listen-on", "127.0.0.1", "--port", l.port(), "--disable-use-bonjour", "Library")
	listing := l.site("calibre-listing", integer("total_books"), text("first_title").described("Title of the first book listed"), text("first_author").described("Who wrote that book"),
		records("books", text("title"), text("author"), date("date")))
	for _, genre := range genres {
		shelf := shelves[genre]
		slices.SortFunc(shelf, func(a, b values) int { return strings.Compare(b["date"].(string), a["date"].(string)) })
		listing.page("/mobile?sort=date&order=descending&search=tags:"+genre,
			values{"total_books": len(shelf), "first_title": shelf[0]["title"], "first_author": shelf[0]["author"], "books": shelf})
	}
	l.serveFiles("site")
	l.site("calibre-book", text("title"), texts("authors"), text("series"), texts("genres"), text("publisher"), integer("year").described("Year of publication"),
		text("description")).pages(books)
}
