package main

import (
	"fmt"
	"time"
)

func mhonarc(l *lab) {
	var messages []message
	for len(messages) < pagesPerSite {
		messages = append(messages, l.mailThread(1, 3)...)
	}
	l.run("mkdir", "archive")
	l.run("mhonarc", "-quiet", "-outdir", "archive", l.write("list.mbox", mbox(messages)))
	l.serveFiles("archive")

	s := l.site("mhonarc-message", text("subject"), text("sender"), date("sent"), text("cc"), text("body").described("Text of the message"),
		records("follow_ups", text("subject"), text("from")))
	for i, m := range messages[:pagesPerSite] {
		var byName, byMailbox []values
		for _, reply := range messages {
			if reply.parent == m.id {
				byName = append(byName, values{"subject": reply.subject, "from": reply.author})
				byMailbox = append(byMailbox, values{"subject": reply.subject, "from": mailbox(reply.author)})
			}
		}
		s.page(fmt.Sprintf("/msg%05d.html", i), values{
			"subject": m.subject, "sender": anyOf{mailbox(m.author), m.author, email(m.author)}, "sent": m.at.Format(time.DateOnly),
			"cc": m.cc, "body": m.text, "follow_ups": anyOf{byMailbox, byName},
		})
	}
}
