package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/har"
	"github.com/chromedp/cdproto/network"

	"github.com/swarmtab/swarmtab/render/secret"
)

// unknownSize is HAR's value for a size that was not measured.
const unknownSize = -1

// HAR writes the chosen requests as a HAR 1.2 file, and counts them. It holds
// no cookies and no response bodies, and is masked like the logs.
func (j *Journal) HAR(filter Filter) (file []byte, entries int, err error) {
	archive := har.Log{Version: "1.2", Creator: &har.Creator{Name: "Swarmtab", Version: "1"}, Entries: []*har.Entry{}}
	for _, e := range choose(j.maskedExchanges(), filter) {
		archive.Entries = append(archive.Entries, &har.Entry{
			StartedDateTime: e.Time.Format(time.RFC3339Nano), Time: float64(e.Millis),
			Request: j.harRequest(e), Response: j.harResponse(e),
			Cache: &har.Cache{}, Timings: &har.Timings{Wait: float64(e.Millis)}, Comment: e.Error,
		})
	}
	file, err = json.MarshalIndent(har.HAR{Log: &archive}, "", " ")
	return file, len(archive.Entries), err
}

func (j *Journal) harRequest(e exchange) *har.Request {
	request := &har.Request{
		Method: e.Method, URL: e.URL, HTTPVersion: e.protocol(), Cookies: []*har.Cookie{},
		Headers: j.harHeaders(e.headers), QueryString: []*har.NameValuePair{}, HeadersSize: unknownSize, BodySize: unknownSize,
	}
	_, query, _ := strings.Cut(e.URL, "?")
	values, _ := url.ParseQuery(query) // on error it still returns the valid pairs, and URL has them all
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			request.QueryString = append(request.QueryString, &har.NameValuePair{Name: name, Value: j.mask(value)})
		}
	}
	if e.body != "" {
		mimeType := headerValue(request.Headers, "Content-Type")
		request.PostData = &har.PostData{MimeType: mimeType, Params: []*har.Param{}, Text: j.mask(e.body)}
		if strings.HasPrefix(mimeType, "multipart/") {
			request.PostData.Text, request.PostData.Comment = "", "multipart bodies are left out, since their fields cannot be masked by name"
		}
	}
	return request
}

func (j *Journal) harResponse(e exchange) *har.Response {
	answer := cmp.Or(e.answer, &network.Response{})
	response := &har.Response{
		Status: answer.Status, StatusText: answer.StatusText, HTTPVersion: e.protocol(), Cookies: []*har.Cookie{}, Headers: []*har.NameValuePair{},
		Content: &har.Content{Size: e.Bytes, MimeType: answer.MimeType}, HeadersSize: unknownSize, BodySize: unknownSize,
	}
	if !e.private {
		response.Headers = j.harHeaders(answer.Headers)
		response.RedirectURL = headerValue(response.Headers, "Location")
	}
	return response
}

func (e exchange) protocol() string {
	if e.answer == nil {
		return ""
	}
	return e.answer.Protocol
}

func (j *Journal) harHeaders(headers network.Headers) []*har.NameValuePair {
	pairs := []*har.NameValuePair{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		value := secret.Mask
		if !secret.Sensitive(name) {
			value = j.mask(fmt.Sprint(headers[name]))
		}
		pairs = append(pairs, &har.NameValuePair{Name: name, Value: value})
	}
	return pairs
}

func headerValue(headers []*har.NameValuePair, name string) string {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}
