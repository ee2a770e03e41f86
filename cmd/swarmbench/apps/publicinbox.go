package main

import (
	"time"
)

func publicInbox(l *lab) {
	l.run("public-inbox-init", "-V2", "-L", "basic", "users", l.path("inbox"), l.url("/users"), listAddress)
	l.setenv("ORIGINAL_RECIPIENT=" + listAddress)
	l.run("git", "config", "-f", ".public-inbox/config", "publicinboxmda.spamcheck", "none")
	pages := map[string]values{}
	for range pagesPerSite {
		thread := l.mailThread(1, 4)
		for _, m := range thread {
			l.feed(m.String(), "public-inbox-mda", "--no-precheck")
		}
		pages["/users/"+thread[0].id+"/T/"] = values{
			"subject": thread[0].subject, "thread_starter": thread[0].author, "message_count": len(thread),
			"messages": each(thread, func(m message) values {
				return values{"from": m.author, "date": m.at.Format(time.DateOnly), "text": m.text}
			}),
		}
	}
	l.start("public-inbox-httpd", "-W0", "-l", l.address)
	l.site("public-inbox-thread", text("subject"), text("thread_starter").described("Who sent the first message"), integer("message_count"),
		records("messages", text("from"), date("date"), text("text"))).pages(pages)
}
