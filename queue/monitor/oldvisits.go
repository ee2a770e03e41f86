package monitor

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/kept"
)

// OldVisits are the replies that a monitor of the first release stored, by URL: a line of JSON with the content type and
// some headers, and then the gzipped body. A check takes them as the pages from before, and keeps them in today's form.
type OldVisits map[string][]byte

// Find gives nil for a reply that is unreadable, which only costs a full download.
func (v OldVisits) Find(_ context.Context, url string) (*kept.Page, error) {
	line, packed, _ := bytes.Cut(v[url], []byte("\n"))
	var about struct {
		ContentType string      `json:"content_type"`
		Header      http.Header `json:"header"`
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil || json.Unmarshal(line, &about) != nil {
		return nil, nil
	}
	body, err := io.ReadAll(unpacker)
	if err != nil {
		return nil, nil
	}
	reply := kept.Reply{URL: url, Status: http.StatusOK, Header: about.Header, ContentType: about.ContentType, Body: body}
	return &kept.Page{URL: url, FinalURL: url, Replies: []kept.Reply{reply}}, nil
}
