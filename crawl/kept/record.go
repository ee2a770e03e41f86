package kept

import (
	"bytes"
	"encoding/gob"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Record is a Page whose bodies are in volumes. It is stored with encoding/gob, which keeps bytes that are not UTF-8.
// Gob matches fields by name, so the names here can never change.
type Record struct {
	URL, FinalURL string
	At            int64 // Unix milliseconds
	Replies       []replyRecord
	// Rendered says that the last of Replies is the browser's.
	Rendered                    bool
	FailureCode, FailureMessage string
	Render, Steps               string
	Visitor                     []byte
	DataFailed, Aside           bool
	Truncated, Unsettled        bool
}

type replyRecord struct {
	URL    string
	Status int
	// Header holds names and values in turn, sorted by name, since that compresses better than a map's order.
	Header      []string
	ContentType string
	Body        place
	Unread      bool
	CookieNames []string
}

// place is where a body is in a volume's decompressed stream. The zero place is an empty body.
type place struct {
	Volume       int64
	Offset, Size int
	// Reuses counts the later jobs or checks that have pointed at this copy in turn.
	Reuses int
}

// recordOf needs a place for each of the page's replies.
func recordOf(page *Page, places []place) *Record {
	r := &Record{
		URL: page.URL, FinalURL: page.FinalURL, At: page.At.UnixMilli(), Rendered: page.Rendered != nil,
		Render: page.Render, Visitor: slices.Clone(page.Visitor[:]), DataFailed: page.DataFailed, Aside: page.Aside,
		Steps: page.Steps, Truncated: page.Truncated, Unsettled: page.Unsettled,
	}
	if page.Failure != nil {
		r.FailureCode, r.FailureMessage = string(page.Failure.Code), page.Failure.Message
	}
	for i, reply := range page.everyReply() {
		header := make([]string, 0, 2*len(reply.Header))
		for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
			for _, value := range reply.Header[name] {
				header = append(header, name, value)
			}
		}
		r.Replies = append(r.Replies, replyRecord{reply.URL, reply.Status, header, reply.ContentType, places[i], reply.Unread, reply.CookieNames})
	}
	return r
}

// page returns the record's page, with the bodies that body reads.
func (r *Record) page(body func(place) ([]byte, error)) (_ *Page, err error) {
	page := &Page{URL: r.URL, FinalURL: r.FinalURL, At: time.UnixMilli(r.At).UTC(), Render: r.Render, DataFailed: r.DataFailed, Aside: r.Aside}
	page.Steps, page.Truncated, page.Unsettled = r.Steps, r.Truncated, r.Unsettled
	copy(page.Visitor[:], r.Visitor)
	if r.FailureCode != "" {
		page.Failure = &errcode.Error{Code: errcode.Code(r.FailureCode), Message: r.FailureMessage}
	}
	for i, stored := range r.Replies {
		reply := Reply{
			URL: stored.URL, Status: stored.Status, Header: http.Header{}, ContentType: stored.ContentType,
			Unread: stored.Unread, CookieNames: stored.CookieNames, stored: stored.Body,
		}
		for field := range slices.Chunk(stored.Header, 2) {
			reply.Header[field[0]] = append(reply.Header[field[0]], field[1])
		}
		if stored.Body.Size > 0 {
			if reply.Body, err = body(stored.Body); err != nil {
				return nil, err
			}
		}
		if r.Rendered && i == len(r.Replies)-1 {
			page.Rendered = &reply
		} else {
			page.Replies = append(page.Replies, reply)
		}
	}
	return page, nil
}

// Bytes is roughly what the record holds in memory. A nil record holds nothing.
func (r *Record) Bytes() (size int) {
	if r == nil {
		return 0
	}
	for _, reply := range r.Replies {
		size += len(reply.URL)
		for _, text := range reply.Header {
			size += len(text)
		}
	}
	return size
}

func encodeSegment(records []*Record) []byte {
	var out bytes.Buffer
	_ = gob.NewEncoder(&out).Encode(records) // strings and numbers always encode
	return out.Bytes()
}

func decodeSegment(segment []byte) (records []*Record, err error) {
	if gob.NewDecoder(bytes.NewReader(segment)).Decode(&records) != nil {
		return nil, ErrDamaged
	}
	return records, nil
}
