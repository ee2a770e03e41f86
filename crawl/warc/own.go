package warc

import (
	"cmp"
	"encoding/json"

	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// maxReplies is more than any page has. It ends a page that would otherwise fill the memory.
const maxReplies = 64

// isOurs reports whether Write wrote the record.
func (r *record) isOurs() bool { return r.fields.Get(pageField) != "" }

// ownPages puts the records that Write wrote back together.
type ownPages struct {
	// open is the page whose last record is still to come, and id its pageField.
	open *kept.Page
	id   string
}

// add returns the pages that end with or before the record.
func (o *ownPages) add(r *record) (ended []*kept.Page) {
	if o.open != nil && (o.id != r.fields.Get(pageField) || len(o.open.Replies) == maxReplies) {
		o.open.Failure = errPartial
		ended, o.open = append(ended, o.open), nil
	}
	if o.open == nil {
		o.open, o.id = &kept.Page{URL: r.target(), FinalURL: r.target(), At: r.date()}, r.fields.Get(pageField)
	}
	page := o.open
	switch {
	case r.is(gowarc.Response), r.is(gowarc.Revisit):
		if earlier := page.Last(); earlier != nil {
			earlier.Body, earlier.Unread = nil, true
		}
		reply, failure := r.reply()
		restoreFraming(&reply)
		page.Replies, page.Failure = append(page.Replies, reply), failure
	case r.is(gowarc.Conversion), r.is(gowarc.Resource):
		reply, failure := r.reply()
		reply.Header = nil
		page.Rendered, page.Failure = &reply, failure
	case r.is(gowarc.Metadata):
		var note failureNote
		_ = json.Unmarshal(r.block, &note) // a note that is not understood still tells of a failure
		page.Failure = cmp.Or(note.Error, errPartial)
	}
	if asked := r.fields.Get(askedField); asked != "" {
		page.URL, page.FinalURL, page.Aside = asked, r.fields.Get(finalField), r.fields.Get(asideField) != ""
		if page.Failure == nil && page.Rendered == nil && (page.Last() == nil || redirects(*page.Last())) {
			page.Failure = errPartial
		}
		ended, o.open = append(ended, page), nil
	}
	return ended
}

// restoreFraming undoes headerFor.
func restoreFraming(reply *kept.Reply) {
	for _, name := range framingHeaders {
		delete(reply.Header, name)
		if values, sent := reply.Header[originalPrefix+name]; sent {
			reply.Header[name] = values
			delete(reply.Header, originalPrefix+name)
		}
	}
}
