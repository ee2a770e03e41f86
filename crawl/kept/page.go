// Package kept is the form in which visited pages are stored and read back. It does no I/O of its own.
//
// Bodies are written one after another into volumes, each a zstd stream, since the pages of a site compress far better
// together than apart. Every checkpoint stores what the stream has gained as a piece, and the records of the pages that
// it commits as a segment. A record points into a volume, so several records, also of later jobs, can share one body.
package kept

import (
	"errors"
	"net/http"
	"time"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Page is all that loading one URL brought back.
type Page struct {
	// URL was asked for, and FinalURL is where the loading ended.
	URL, FinalURL string
	// At is when the site last gave or confirmed the page.
	At time.Time
	// Replies came by HTTP, in order: any redirects, and then the page. There is none if only a browser asked.
	Replies []Reply
	// Rendered has the browser's final markup as its body.
	Rendered *Reply
	// Failure is why no whole reply came, or why the page could not be rendered.
	Failure *errcode.Error

	// Render is the option of that name that the page was loaded with.
	Render string
	// Steps is a digest of what the browser did to the page before it was read, or empty.
	Steps string
	// Visitor is a digest of whatever about the identity could make a site answer differently.
	Visitor [16]byte
	// DataFailed says that a rendered page asked its site for data in vain.
	DataFailed bool
	// Truncated says that a rendered page had more to load, and Unsettled that it was still changing.
	Truncated, Unsettled bool
	// Aside marks what a job read for its own use: robots.txt, a sitemap or an example.
	Aside bool
}

// Reply is a site's answer to one request.
type Reply struct {
	URL    string
	Status int
	// Header is as it was received, without cookies and credentials. It may name an encoding that Body no longer has.
	Header http.Header
	// ContentType is the header's, or the sniffed one if the header was vague.
	ContentType string
	// Body is decompressed. It may be shared, so it must not be changed.
	Body []byte
	// Unread says that the body was not downloaded, or not all of it.
	Unread bool
	// CookieNames are the names, and nothing more, of the cookies that the reply set.
	CookieNames []string

	// stored is where Body is kept, if the reply was read back.
	stored place
}

// Last returns the last reply that came by HTTP, or nil.
func (p *Page) Last() *Reply {
	if p == nil || len(p.Replies) == 0 {
		return nil
	}
	return &p.Replies[len(p.Replies)-1]
}

// everyReply lists the replies that came by HTTP, and then the rendered one.
func (p *Page) everyReply() (all []*Reply) {
	if p == nil {
		return nil
	}
	for i := range p.Replies {
		all = append(all, &p.Replies[i])
	}
	if p.Rendered != nil {
		all = append(all, p.Rendered)
	}
	return all
}

var (
	// ErrDropped means that the pages were dropped while they were being read.
	ErrDropped = errors.New("the pages are no longer kept")
	// ErrDamaged means that what is stored of the pages is not what was written.
	ErrDamaged = errcode.New(errcode.CheckpointInvalid, "the kept pages were altered or cut, and are refused. No row is harmed. "+
		"A refresh fetches the pages again, and so does a reextract once the owner has dropped them")
)
