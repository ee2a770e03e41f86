package main

import (
	"fmt"
	"mime"
	"net/mail"
	"time"
)

// message is a made-up mail to a list.
type message struct {
	post
	id, subject, parent, cc string
}

// mailThread returns a mail to a list and from low to high replies to it.
func (v inventor) mailThread(low, high int) []message {
	first, replies := v.thread(low, high)
	id := func(p post) string { return p.at.Format("20060102150405.") + email(p.author) }
	thread := []message{{post: first, id: id(first), subject: v.phrase("question"), cc: v.maybe(email(v.phrase("person")))}}
	for _, p := range replies {
		thread = append(thread, message{p, id(p), "Re: " + thread[0].subject, id(first), v.maybe(email(first.author))})
	}
	return thread
}

const listAddress = "users@lists.example.org"

func (m message) String() string {
	from := mail.Address{Name: m.author, Address: email(m.author)}
	return fmt.Sprintf("From: %s\nTo: %s\n%sSubject: %s\nDate: %s\nMessage-ID: <%s>\n%sMIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n\n%s\n",
		&from, listAddress, when(m.cc, "Cc: "+m.cc+"\n"), mime.QEncoding.Encode("utf-8", m.subject), m.at.Format(time.RFC1123Z), m.id,
		when(m.parent, "In-Reply-To: <"+m.parent+">\nReferences: <"+m.parent+">\n"), m.text)
}

func mbox(messages []message) string {
	return lines("From list Mon Jan  2 00:00:00 2023\n%s", each(messages, message.String))
}
