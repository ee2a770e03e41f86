package main

import (
	"fmt"
	"strings"
)

func hgweb(l *lab) {
	l.setenv("HGRCPATH=")
	l.run("hg", "init", "oxbow")
	commits := l.history(pagesPerSite + 1)
	tags := make([][]string, len(commits))
	var localTags string
	for _, c := range commits {
		for path, content := range c.files {
			l.write("oxbow/"+path, content)
		}
		l.run("hg", "-R", "oxbow", "commit", "-qA", "-u", mailbox(c.author), "-d", fmt.Sprint(c.at.Unix(), " 0"), "-m", c.message())
	}
	for i, id := range strings.Fields(l.run("hg", "-R", "oxbow", "log", "-r", "0:", "-T", "{node} ")) {
		commits[i].id = id[:12]
		if i%3 == 1 {
			tags[i] = []string{fmt.Sprintf("v1.%d", i)}
			localTags += id + " " + tags[i][0] + "\n"
		}
	}
	tags[len(tags)-1] = append(tags[len(tags)-1], "tip")
	l.write("oxbow/.hg/localtags", localTags)
	l.start("hg", "-R", "oxbow", "serve", "-a", "127.0.0.1", "-p", l.port(), "-n", "oxbow")

	s := l.site("hgweb-changeset", text("changeset"), text("message").described("The commit message"), text("author"), text("date"), texts("files"), texts("tags"))
	for i := 1; i < len(commits); i++ {
		c := commits[i]
		s.page("/rev/"+c.id, values{
			"changeset": anyOf{fmt.Sprint(i, ":", c.id), c.id}, "message": c.message(), "author": anyOf{mailbox(c.author), c.author},
			"date": shownAs(c.at, "Mon, 02 Jan 2006 15:04:05 -0700", "Mon, 02 Jan 2006", "02 Jan 2006"), "files": c.paths(), "tags": tags[i],
		})
	}
}
