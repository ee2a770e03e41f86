package main

import (
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// hyperkittySettings takes the address of Mailman.
const hyperkittySettings = `
from hyperkitty.tests.settings_test import *
TESTING = False
ALLOWED_HOSTS = ['127.0.0.1']
DATABASES['default']['NAME'] = 'archive.db'
MAILMAN_REST_API_URL = %q
HAYSTACK_SIGNAL_PROCESSOR = 'haystack.signals.BaseSignalProcessor'
EMAIL_BACKEND = 'django.core.mail.backends.dummy.EmailBackend'
STATIC_ROOT = 'static'
del WSGI_APPLICATION
`

const hyperkittyScript = `
import email, email.policy, json
from hyperkitty.lib.incoming import add_to_list
for mail in json.load(open('mails.json')):
    add_to_list(%q, email.message_from_bytes(mail.encode(), policy=email.policy.default))
`

// hyperkitty is Mailman's forum-like archive.
func hyperkitty(l *lab) {
	// It asks Mailman about each sender, so a stand-in that knows nobody answers.
	l.serve(http.NotFoundHandler())
	l.write("settings.py", fmt.Sprintf(hyperkittySettings, l.url("")))
	l.address = freeAddress()
	l.setenv("PYTHONPATH="+l.dir, "DJANGO_SETTINGS_MODULE=settings")
	var mails []string
	threads, months := map[string]values{}, map[string]values{}
	for month := range pagesPerSite {
		start := time.Date(2024, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC)
		var topics []values
		var posters []string
		for n, subject := range l.several("question", 2, 6) {
			thread := l.mailThread(0, 4)
			shift := start.AddDate(0, 0, 2*n).Add(time.Duration(l.between(0, 86399)) * time.Second).Sub(thread[0].at)
			var people []string
			for i, m := range thread {
				m.at, m.subject = m.at.Add(shift), when(m.parent, "Re: ")+subject
				thread[i], mails, people = m, append(mails, m.String()), append(people, m.author)
			}
			first, replies := thread[0], thread[1:]
			people, posters = slices.Compact(slices.Sorted(slices.Values(people))), append(posters, people...)
			topics = append(topics, values{"title": subject, "started_by": first.author, "replies": len(replies)})
			if n == 0 {
				hash := sha1.Sum([]byte(first.id))
				threads["/list/"+listAddress+"/thread/"+base32.StdEncoding.EncodeToString(hash[:])+"/?noscript"] = values{
					"title": subject, "started_by": first.author, "question": first.text, "comment_count": len(replies), "participants": people,
					"posts": each(thread, func(m message) values { return values{"author": m.author, "text": m.text} })}
			}
		}
		months[fmt.Sprintf("/list/%s/2024/%d/", listAddress, month+1)] = values{"list": anyOf{listAddress, "users"}, "month": anyOf{start.Format("January 2006"), start.Format("January")},
			"discussion_count": len(topics), "participant_count": len(slices.Compact(slices.Sorted(slices.Values(posters)))), "threads": topics}
	}
	l.write("mails.json", toJSON(mails))
	l.run("/usr/bin/python3", "-m", "django", "migrate")
	l.run("/usr/bin/python3", "-m", "django", "shell", "-c", fmt.Sprintf(hyperkittyScript, listAddress))
	l.start("/usr/bin/python3", "-m", "django", "runserver", "--noreload", l.address)
	l.site("hyperkitty-thread", text("title"), text("started_by"), text("question").described("Text of the first post"), integer("comment_count"), texts("participants"),
		records("posts", text("author"), text("text")).described("Every post, the first included")).pages(threads)
	l.site("hyperkitty-month", text("list").described("Name of the mailing list"), text("month"), integer("discussion_count"), integer("participant_count"),
		records("threads", text("title"), text("started_by"), integer("replies"))).pages(months)
}
