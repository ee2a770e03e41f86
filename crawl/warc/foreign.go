package warc

import (
	"slices"

	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxWaitingRedirects bounds the redirects whose targets have not come yet.
const maxWaitingRedirects = 500

// foreignPages makes pages of another program's records. A crawler may record other replies between a redirect and its
// target, so a page takes the place of its last reply.
type foreignPages struct {
	passOver func(kind string)
	// waiting holds the pages that end in a redirect, oldest first. The FinalURL of each is the target.
	waiting []*kept.Page
}

// add returns the pages that end with the record.
func (f *foreignPages) add(r *record) []*kept.Page {
	_, isWeb := scope.Resolve("", r.target())
	switch {
	case r.is(gowarc.Warcinfo), r.is(gowarc.Request), r.is(gowarc.Metadata):
		return nil
	case !isWeb:
		f.passOver("records with no web address")
		return nil
	case !r.is(gowarc.Response) && !r.is(gowarc.Resource) && !r.is(gowarc.Revisit):
		f.passOver("conversions and other derived records")
		return nil
	}
	reply, failure := r.reply()
	pages := f.takeWaitingFor(reply.URL)
	if len(pages) == 0 {
		pages = []*kept.Page{{URL: reply.URL}}
	}
	location, moved := fetch.Response{Status: reply.Status, Header: reply.Header}.Redirect()
	target, resolves := scope.Resolve(reply.URL, location)
	if moved && !resolves {
		failure = &errcode.Error{Code: errcode.Unreadable, Message: "the page redirects to something that is not a web address"}
	}
	for _, page := range pages {
		page.FinalURL, page.At, page.Replies, page.Failure = reply.URL, r.date(), append(page.Replies, reply), failure
		if moved && resolves {
			page.FinalURL = target.Document().String()
			f.waiting = append(f.waiting, page)
		}
	}
	if moved && resolves {
		return f.giveUp(maxWaitingRedirects)
	}
	return f.withoutRequisites(pages)
}

func (f *foreignPages) takeWaitingFor(url string) (taken []*kept.Page) {
	f.waiting = slices.DeleteFunc(f.waiting, func(page *kept.Page) bool {
		if page.FinalURL == url {
			taken = append(taken, page)
		}
		return page.FinalURL == url
	})
	return taken
}

// giveUp fails the oldest waiting pages, until no more than that many redirects are left.
func (f *foreignPages) giveUp(redirectsLeft int) (failed []*kept.Page) {
	redirects := 0
	for _, page := range f.waiting {
		redirects += len(page.Replies)
	}
	for redirects > redirectsLeft {
		page := f.waiting[0]
		page.Failure = &errcode.Error{Code: errcode.NotFound, Message: "the page redirects to " + page.FinalURL + ", which does not follow in the archive"}
		failed, f.waiting, redirects = append(failed, page), slices.Delete(f.waiting, 0, 1), redirects-len(page.Replies)
	}
	return f.withoutRequisites(failed)
}

func (f *foreignPages) withoutRequisites(pages []*kept.Page) []*kept.Page {
	return slices.DeleteFunc(pages, func(page *kept.Page) bool {
		kind := requisiteKind(page)
		if kind != "" {
			f.passOver(kind)
		}
		return kind != ""
	})
}
