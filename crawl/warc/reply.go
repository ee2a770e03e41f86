package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/nlnwa/gowarc/v3"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

var (
	errTooLarge = &errcode.Error{Code: errcode.TooLarge, Message: "the body is larger than " + strconv.Itoa(maxBodyBytes>>20) + " MiB"}
	errPartial  = &errcode.Error{Code: errcode.Unreadable, Message: "the archive does not hold the whole body"}
	errNotHTTP  = &errcode.Error{Code: errcode.Unreadable, Message: "the record does not hold a valid HTTP reply"}
)

// A message is what a record holds of a reply, with the body as it was sent.
type message struct {
	status int
	header http.Header
	body   []byte
}

// message treats a record with no HTTP header as a successful reply. It is false for a malformed one.
func (r *record) message() (message, bool) {
	if !r.is(gowarc.Response) && !r.is(gowarc.Revisit) || r.is(gowarc.Revisit) && len(r.block) == 0 {
		status, _ := strconv.Atoi(cmp.Or(r.fields.Get(statusField), "200"))
		return message{status, http.Header{"Content-Type": {r.fields.Get(gowarc.ContentType)}}, r.block}, true
	}
	head := bytes.NewReader(r.block[:min(len(r.block), maxHeadBytes)])
	lines := textproto.NewReader(bufio.NewReader(head))
	for {
		line, _ := lines.ReadLine()
		words := strings.Fields(line)
		if len(words) < 2 || !strings.HasPrefix(words[0], "HTTP/") {
			return message{}, false
		}
		status, statusErr := strconv.Atoi(words[1])
		header, err := lines.ReadMIMEHeader()
		if statusErr != nil || err != nil {
			return message{}, false
		}
		if interim := status/100 == 1 && status != http.StatusSwitchingProtocols; !interim {
			return message{status, http.Header(header), r.block[int(head.Size())-head.Len()-lines.R.Buffered():]}, true
		}
	}
}

func (m message) isChunked() bool {
	return strings.Contains(strings.ToLower(m.header.Get("Transfer-Encoding")), "chunked")
}

func (r *record) isTruncated() bool {
	return r.fields.Get(gowarc.WarcTruncated) != "" || r.fields.Get(gowarc.WarcSegmentNumber) != ""
}

func (r *record) isWholeAndUnchunked() bool {
	m, valid := r.message()
	return valid && !m.isChunked() && !r.isTruncated()
}

// reply decodes the reply in a record. failure says why the text that it should have is missing.
func (r *record) reply() (reply kept.Reply, failure *errcode.Error) {
	reply = kept.Reply{URL: canonical(r.target()), Unread: true}
	m, valid := r.message()
	if !valid {
		return reply, errNotHTTP
	}
	var body io.Reader = bytes.NewReader(m.body)
	if m.isChunked() {
		body = httputil.NewChunkedReader(body)
	}
	hasText := func(kind fetch.Kind) bool { return kind != fetch.Binary }
	response, err := fetch.ReadRecorded(fetch.Request{URL: reply.URL, MaxBytes: maxBodyBytes, Wants: hasText}, m.status, m.header, body)
	reply.Status, reply.Header, reply.ContentType = m.status, m.header, response.ContentType
	if sniffed := r.fields.Get(gowarc.WarcIdentifiedPayloadType); sniffed != "" && r.isOurs() {
		reply.ContentType = sniffed
	}
	if redirects(reply) || !hasText(fetch.KindOf(reply.ContentType)) && err == nil {
		return reply, nil
	}
	failure = r.whyNotWhole(m, err)
	if failure == nil {
		reply.Body, reply.Unread = response.Body, false
	} else if m.status >= http.StatusBadRequest {
		return reply, nil // the status says more
	}
	return reply, failure
}

func (r *record) whyNotWhole(m message, decoding error) *errcode.Error {
	declared, _ := strconv.Atoi(m.header.Get("Content-Length"))
	switch {
	case r.is(gowarc.Revisit) || m.status == http.StatusNotModified:
		earlier := cmp.Or(r.fields.Get(gowarc.WarcRefersToTargetURI), r.fields.Get(gowarc.WarcRefersTo), r.target())
		return &errcode.Error{Code: errcode.NotFound, Message: "this is a revisit, whose body is stored only with an earlier capture: " + strings.Trim(earlier, "<>")}
	case r.oversize || errcode.Of(decoding) == errcode.TooLarge:
		return errTooLarge
	case r.isTruncated() || m.status == http.StatusPartialContent || declared > len(m.body) && !m.isChunked():
		return errPartial
	case decoding != nil:
		return &errcode.Error{Code: errcode.Unreadable, Message: "the body could not be decoded: " + decoding.Error()}
	}
	return nil
}

func redirects(reply kept.Reply) bool {
	_, follows := fetch.Response{Status: reply.Status, Header: reply.Header}.Redirect()
	return follows
}

// canonical spells a web address as a crawl does, and leaves anything else as it is.
func canonical(url string) string {
	if u, isWeb := scope.Resolve("", url); isWeb {
		return u.String()
	}
	return url
}
