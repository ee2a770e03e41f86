package load

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
)

// maxRememberedBytes is the largest body that is worth storing to save a download.
const maxRememberedBytes = 4 << 20

// ReplyStore keeps an opaque record of each URL's last reply between runs, so
// that a 304 gives the same page. It is called from many goroutines.
type ReplyStore interface {
	Recall(url string) ([]byte, bool)
	Remember(url string, reply []byte)
}

// remembered is a reply as a ReplyStore keeps it: this header as a line of JSON, then
// the gzipped body. Keeping the body rather than the row means that a 304 is read
// exactly as a 200 would be, and that a page built by scripts is rendered afresh.
type remembered struct {
	ContentType string      `json:"content_type"`
	Header      http.Header `json:"header"`
}

// getIfChanged sends the last reply's validators, and answers a 304 with that reply.
func (l *Loader) getIfChanged(ctx context.Context, request fetch.Request) (fetch.Response, error) {
	stored, _ := l.env.Replies.Recall(request.URL)
	last, known := decodeReply(stored)
	if known {
		request.Header = http.Header{}
		for validator, condition := range map[string]string{"Etag": "If-None-Match", "Last-Modified": "If-Modified-Since"} {
			if value := last.Header.Get(validator); value != "" {
				request.Header.Set(condition, value)
			}
		}
	}
	reply, err := l.client.Get(ctx, request)
	switch {
	case err != nil:
	case known && reply.Status == http.StatusNotModified:
		l.env.Replies.Remember(request.URL, stored)
		return last, nil
	case reply.Status == http.StatusOK && hasValidator(reply.Header) && len(reply.Body) > 0 && len(reply.Body) <= maxRememberedBytes:
		l.env.Replies.Remember(request.URL, encodeReply(reply))
	}
	return reply, err
}

func hasValidator(header http.Header) bool {
	return header.Get("Etag") != "" || header.Get("Last-Modified") != ""
}

func encodeReply(reply fetch.Response) []byte {
	about := remembered{ContentType: reply.ContentType, Header: http.Header{}}
	for _, name := range []string{"Etag", "Last-Modified", "Link", "Refresh"} {
		if values := reply.Header[name]; values != nil {
			about.Header[name] = values
		}
	}
	out := new(bytes.Buffer)
	_ = json.NewEncoder(out).Encode(about) // strings always encode
	packer := gzip.NewWriter(out)
	_, _ = packer.Write(reply.Body) // a Buffer takes every write
	packer.Close()
	return out.Bytes()
}

// decodeReply is false for anything unreadable, which only costs a full download.
func decodeReply(stored []byte) (fetch.Response, bool) {
	line, packed, _ := bytes.Cut(stored, []byte("\n"))
	var about remembered
	if json.Unmarshal(line, &about) != nil {
		return fetch.Response{}, false
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return fetch.Response{}, false
	}
	body, err := io.ReadAll(unpacker)
	return fetch.Response{
		Status: http.StatusOK, Header: about.Header, ContentType: about.ContentType, Kind: fetch.KindOf(about.ContentType), Body: body,
	}, err == nil
}
