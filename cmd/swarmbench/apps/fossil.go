package main

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha3"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// fossil seeds tickets and forum posts as artifacts, since no command sets their authors and dates.
func fossil(l *lab) {
	l.setenv("FOSSIL_HOME="+l.dir, "USER=admin")
	l.run("fossil", "init", "--project-name", "Quillbox", "site.fossil")
	l.run("fossil", "open", "--force", "site.fossil")
	l.run("fossil", "user", "capabilities", "nobody", "ghjorz2", "-R", "site.fossil")
	tickets, threads := map[string]values{}, map[string]values{}
	for range pagesPerSite {
		path, data := fossilTicket(l)
		tickets[path] = data
		path, data = fossilThread(l)
		threads[path] = data
	}
	l.run("fossil", "rebuild", "site.fossil")
	l.start("fossil", "server", "--nojail", "--port", l.address, "site.fossil")

	l.site("fossil-ticket", text("title"), text("status"), text("type"), text("severity"), text("resolution"), text("found_in_version"),
		date("last_modified"), records("comments", text("user"), text("text"))).pages(tickets)
	l.site("fossil-forum", text("topic"), text("started_by"), date("started_on"),
		records("posts", text("author"), date("date"), text("body"))).pages(threads)
}

var fossilEscape = strings.NewReplacer(`\`, `\\`, " ", `\s`, "\n", `\n`).Replace

// fossilArtifact stores the cards of an artifact, after their date, and returns its name.
func fossilArtifact(l *lab, at time.Time, cards string) string {
	cards = at.Format("D 2006-01-02T15:04:05\n") + cards
	cards += fmt.Sprintf("Z %x\n", md5.Sum([]byte(cards)))
	l.run("fossil", "test-content-put", l.write("artifact", cards))
	return fmt.Sprintf("%x", sha3.Sum256([]byte(cards)))
}

func fossilTicket(l *lab) (string, values) {
	first, replies := l.thread(0, 4)
	id := fmt.Sprintf("%x", sha1.Sum([]byte(first.at.String())))
	ticket := map[string]string{
		"title": l.phrase("bug"), "status": l.oneOf("Open", "Verified", "Fixed", "Closed"), "type": l.oneOf("Code_Defect", "Documentation", "Feature_Request"),
		"severity": l.oneOf("Critical", "Important", "Minor", "Cosmetic"), "priority": l.oneOf("High", "Medium", "Low"),
		"foundin": l.maybe(l.phrase("version")), "subsystem": l.maybe(l.phrase("component")), "mimetype": "text/x-markdown",
	}
	if ticket["status"] == "Fixed" || ticket["status"] == "Closed" {
		ticket["resolution"] = l.oneOf("Fixed", "Duplicate", "Works_As_Designed", "Workaround")
	}
	posts := append([]post{first}, replies...)
	for _, p := range posts {
		ticket["icomment"], ticket["login"] = p.text, login(p.author)
		var cards string
		for _, name := range slices.Sorted(maps.Keys(ticket)) {
			cards += when(ticket[name], "J "+name+" "+fossilEscape(ticket[name])+"\n")
		}
		fossilArtifact(l, p.at, cards+"K "+id+"\nU "+login(p.author)+"\n")
	}
	return "/tktview/" + id[:10], values{
		"title": ticket["title"], "status": ticket["status"], "type": ticket["type"], "severity": ticket["severity"], "resolution": ticket["resolution"],
		"found_in_version": ticket["foundin"], "last_modified": posts[len(posts)-1].at.Format(time.DateOnly),
		"comments": each(posts, func(p post) values { return values{"user": login(p.author), "text": p.text} }),
	}
}

func fossilThread(l *lab) (string, values) {
	first, replies := l.thread(1, 5)
	topic := l.phrase("question")
	body := func(p post) string {
		return fmt.Sprintf("N text/x-markdown\nU %s\nW %d\n%s\n", login(p.author), len(p.text), p.text)
	}
	root := fossilArtifact(l, first.at, "H "+fossilEscape(topic)+"\n"+body(first))
	previous := root
	for _, p := range replies {
		previous = fossilArtifact(l, p.at, "G "+root+"\nI "+l.oneOf(root, previous)+"\n"+body(p))
	}
	return "/forumpost/" + root[:10] + "?t=c", values{
		"topic": topic, "started_by": login(first.author), "started_on": first.at.Format(time.DateOnly),
		"posts": each(append([]post{first}, replies...), func(p post) values {
			return values{"author": login(p.author), "date": p.at.Format(time.DateOnly), "body": p.text}
		}),
	}
}
