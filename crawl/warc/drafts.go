package warc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// secretHeaders are never written.
var secretHeaders = []string{"Cookie", "Set-Cookie", "Set-Cookie2", "Authorization", "Proxy-Authorization"}

// failureNote is the block of the metadata record of a page that failed.
type failureNote struct {
	Error *errcode.Error `json:"error"`
}

// draftsOf gives a page's records, of which there is at least one.
func draftsOf(page *kept.Page) (drafts []*draft) {
	var response *draft
	for _, reply := range page.Replies {
		request := requestDraft(reply.URL)
		response = responseDraft(reply)
		request.fields.AddId(gowarc.WarcConcurrentTo, response.id)
		response.fields.AddId(gowarc.WarcConcurrentTo, request.id)
		drafts = append(drafts, request, response)
	}
	if page.Rendered != nil {
		drafts = append(drafts, renderedDraft(page.Rendered, response))
	}
	if page.Failure != nil || len(drafts) == 0 {
		drafts = append(drafts, failureDraft(page, response))
	}
	for _, d := range drafts {
		d.fields.AddId(pageField, drafts[0].id)
	}
	last := &drafts[len(drafts)-1].fields
	last.Add(askedField, escapeURL(page.URL))
	last.Add(finalField, escapeURL(cmp.Or(page.FinalURL, page.URL)))
	if page.Aside {
		last.Add(asideField, "true")
	}
	return drafts
}

// requestDraft has only what the URL tells, since a request's headers are not kept.
func requestDraft(url string) *draft {
	u, _ := scope.Split(escapeURL(url))
	head := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", cmp.Or(u.Target(), "/"), u.Host)
	return newDraft(gowarc.Request, url, "application/http; msgtype=request", head)
}

func responseDraft(reply kept.Reply) *draft {
	header := headerFor(reply)
	var head bytes.Buffer
	fmt.Fprintf(&head, "HTTP/1.1 %03d %s\r\n", reply.Status, http.StatusText(reply.Status))
	_ = header.Write(&head) // it leaves out invalid names, and turns line breaks in values into spaces
	head.WriteString("\r\n")

	d := newDraft(gowarc.Response, reply.URL, "application/http; msgtype=response", reply.Body)
	d.head = head.Bytes()
	d.fields.Add(gowarc.WarcPayloadDigest, digestOf(reply.Body))
	if reply.ContentType != "" && reply.ContentType != header.Get("Content-Type") {
		d.fields.Add(gowarc.WarcIdentifiedPayloadType, oneLine(reply.ContentType))
	}
	if reply.Unread && !redirects(reply) {
		d.fields.Add(gowarc.WarcTruncated, "unspecified")
	}
	return d
}

// headerFor returns a reply's header without secrets, and true of the body as it is kept.
func headerFor(reply kept.Reply) http.Header {
	header := http.Header{}
	for name, values := range reply.Header {
		name = http.CanonicalHeaderKey(name)
		switch {
		case slices.Contains(framingHeaders, name):
			header[originalPrefix+name] = values
		case !slices.Contains(secretHeaders, name) && !slices.Contains(framingHeaders, strings.TrimPrefix(name, originalPrefix)):
			header[name] = values
		}
	}
	header.Set("Content-Length", strconv.Itoa(len(reply.Body)))
	return header
}

// renderedDraft takes a nil response if only a browser asked for the page.
func renderedDraft(rendered *kept.Reply, response *draft) *draft {
	d := newDraft(gowarc.Resource, rendered.URL, cmp.Or(rendered.ContentType, "text/html; charset=utf-8"), rendered.Body)
	if response != nil {
		d.fields.Set(gowarc.WarcType, gowarc.Conversion.String())
		d.fields.AddId(gowarc.WarcRefersTo, response.id)
	}
	d.fields.Add(gowarc.WarcPayloadDigest, digestOf(rendered.Body))
	d.fields.AddInt(statusField, rendered.Status)
	return d
}

func failureDraft(page *kept.Page, response *draft) *draft {
	failure := cmp.Or(page.Failure, &errcode.Error{Code: errcode.NotFound, Message: "no reply was kept"})
	note, _ := json.Marshal(failureNote{failure}) // strings always encode
	d := newDraft(gowarc.Metadata, page.URL, "application/json", note)
	if response != nil {
		d.fields.AddId(gowarc.WarcRefersTo, response.id)
	}
	return d
}

// oneLine keeps a value from ending its field. It also parts "=?", which starts an encoded word: readers decode those,
// and one can hold a line break.
func oneLine(value string) string {
	return strings.ReplaceAll(strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, value), "=?", "= ?")
}

// escapeURL percent-encodes whatever oneLine would change, and whatever a request line cannot hold.
func escapeURL(url string) string {
	var escaped []byte
	for i, b := range []byte(url) {
		if b <= ' ' || b > '~' || b == '?' && i > 0 && url[i-1] == '=' {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}
