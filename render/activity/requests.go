package activity

import (
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/swarmtab/swarmtab/render/chrome"
)

const (
	// requestPatience is how long Settle waits for an unanswered request on a page that already shows something. The
	// bound is needed because a long poll looks the same as a slow reply.
	requestPatience = 5 * time.Second
	// streamPatience is how long Settle waits for a new stream's first message.
	streamPatience = time.Second
	// pollRepeats is how often a request may succeed before it counts as a poll.
	// Two parts of a page often ask for the same thing.
	pollRepeats = 2
	// rememberedRequests bounds the requests remembered for a tab that stays open for hours.
	rememberedRequests = 1000
	// stampDigits is the length from which a number in a query is a time or a random cache buster.
	stampDigits = 10
)

// request is an unfinished request that may still bring content.
type request struct {
	from    *chrome.Target
	key     string
	started time.Time
	// patience is how long after started Settle waits for the request.
	patience time.Duration
	stream   bool
	// fetchesData marks a request that a script may be waiting for, unlike one for an image or a frame.
	fetchesData bool
	// submits marks a request that sends something to the site, until it is answered.
	submits bool
}

// requests are a tab's unfinished requests, and how often each has succeeded before.
type requests struct {
	open      map[network.RequestID]*request
	succeeded map[string]int
	// streamed is set once the document has opened a stream.
	streamed bool
	refusals int
}

func newRequests() requests {
	return requests{open: map[network.RequestID]*request{}, succeeded: map[string]int{}}
}

// begin reports whether the request is one to wait for.
func (r *requests) begin(from *chrome.Target, ev network.EventRequestWillBeSent) bool {
	switch ev.Type {
	case network.ResourceTypeMedia, network.ResourceTypePing, network.ResourceTypePrefetch, network.ResourceTypeManifest,
		network.ResourceTypeCSPViolationReport, network.ResourceTypePreflight, network.ResourceTypeOther:
		return false
	case network.ResourceTypeEventSource:
		return r.beginStream(from, ev.RequestID, ev.Request.URL)
	}
	data := ev.Type == network.ResourceTypeFetch || ev.Type == network.ResourceTypeXHR || ev.Type == network.ResourceTypeScript
	return r.add(ev.RequestID, &request{from: from, key: requestKey(ev.Request), patience: requestPatience, fetchesData: data, submits: ev.Request.Method != http.MethodGet})
}

func (r *requests) beginStream(from *chrome.Target, id network.RequestID, url string) bool {
	r.streamed = true
	return r.add(id, &request{from: from, key: url, patience: streamPatience, stream: true})
}

func (r *requests) add(id network.RequestID, req *request) bool {
	if r.succeeded[req.key] >= pollRepeats || len(r.open) >= rememberedRequests {
		return false
	}
	req.started = time.Now()
	r.open[id] = req
	return true
}

func (r *requests) answer(id network.RequestID, response *network.Response) {
	req := r.open[id]
	if req == nil {
		return
	}
	req.submits = false
	if len(r.succeeded) >= rememberedRequests {
		clear(r.succeeded)
	}
	if response.Status < 400 {
		r.succeeded[req.key]++
	} else if req.fetchesData && response.Status != http.StatusNotFound { // a list may end in a 404
		r.refusals++
	}
	if response.MimeType == "text/event-stream" || response.MimeType == "multipart/x-mixed-replace" {
		r.streamed, req.stream, req.patience = true, true, time.Since(req.started)+streamPatience
	}
}

// message ends the wait for a stream.
func (r *requests) message(id network.RequestID) {
	if req := r.open[id]; req != nil && req.stream {
		delete(r.open, id)
	}
}

// heldUntil returns when the patience ends for the last of the requests that began at or after since.
func (r *requests) heldUntil(since time.Time) (until time.Time) {
	for _, req := range r.open {
		if end := req.started.Add(req.patience); !req.started.Before(since) && end.After(until) {
			until = end
		}
	}
	return until
}

// awaitData reports whether a script may be waiting for a request that began at or after since.
func (r *requests) awaitData(since time.Time) bool {
	for _, req := range r.open {
		if req.fetchesData && !req.stream && !req.started.Before(since) {
			return true
		}
	}
	return false
}

// forgetFinished resets the counts of successes, so that a repeat is waited for again. A count is kept while a request
// with the same key is open.
func (r *requests) forgetFinished() {
	underWay := map[string]bool{}
	for _, req := range r.open {
		underWay[req.key] = true
	}
	for key := range r.succeeded {
		if !underWay[key] {
			delete(r.succeeded, key)
		}
	}
}

// requestKey is the same for the requests of one poll.
func requestKey(req *network.Request) string {
	path, query, _ := strings.Cut(req.URL, "?")
	key := []byte(req.Method + " " + path)
	for param := range strings.SplitSeq(query, "&") {
		value := param[strings.IndexByte(param, '=')+1:]
		if len(value) < stampDigits || strings.Trim(value, "0123456789.") != "" {
			key = append(append(key, '&'), param...)
		}
	}
	for _, entry := range req.PostDataEntries {
		key = append(key, entry.Bytes...)
	}
	return string(key)
}
