package journal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// Request is one request and how it ended. Each hop of a redirect is one.
type Request struct {
	Time   time.Time `json:"time"`
	Tab    string    `json:"tab"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	Type   string    `json:"type"`
	// Status is zero until there is an answer.
	Status int    `json:"status,omitempty"`
	Error  string `json:"error,omitempty"`
	Bytes  int64  `json:"bytes,omitempty"`
	// Millis is how long it took, once it has ended.
	Millis int64 `json:"ms,omitempty"`
}

func (r Request) String() string {
	outcome := "pending"
	if r.Status != 0 || r.Error != "" {
		outcome = strings.TrimSpace(strings.TrimPrefix(fmt.Sprintf("%d %s", r.Status, r.Error), "0 "))
	}
	return fmt.Sprintf("%s %s %s (%s)", outcome, r.Method, r.URL, r.Type)
}

func (r Request) failed() bool { return r.Error != "" || r.Status >= 400 }

// exchange is a Request with the extra details that a HAR file needs.
type exchange struct {
	Request
	id      network.RequestID
	headers network.Headers
	body    string
	answer  *network.Response
	// private marks one that began while the journal was withholding.
	private bool
}

// Requests returns the network's entries, oldest first.
func (j *Journal) Requests(filter Filter) []Request {
	requests := []Request{}
	for _, e := range j.maskedExchanges() {
		requests = append(requests, e.Request)
	}
	return choose(requests, filter)
}

// maskedExchanges copies the exchanges, with their URLs masked.
func (j *Journal) maskedExchanges() []exchange {
	j.mu.Lock()
	copies := make([]exchange, len(j.exchanges))
	for i, e := range j.exchanges {
		copies[i] = *e
	}
	j.mu.Unlock()
	for i := range copies {
		copies[i].URL = j.mask(copies[i].URL)
	}
	return copies
}

func (j *Journal) followNetwork(tab *chrome.Target, id func() string) {
	chrome.OnTree(tab, network.RequestWillBeSent, func(_ *chrome.Target, ev network.EventRequestWillBeSent) {
		if ev.RedirectResponse != nil {
			j.amend(ev.RequestID, func(e *exchange) {
				e.answered(ev.RedirectResponse)
				e.end()
			})
		}
		if strings.HasPrefix(ev.Request.URL, "http") {
			j.begin(id(), ev)
		}
	})
	chrome.OnTree(tab, network.ResponseReceived, func(_ *chrome.Target, ev network.EventResponseReceived) {
		j.amend(ev.RequestID, func(e *exchange) { e.answered(ev.Response) })
	})
	chrome.OnTree(tab, network.LoadingFinished, func(_ *chrome.Target, ev network.EventLoadingFinished) {
		j.amend(ev.RequestID, func(e *exchange) {
			e.Bytes = int64(ev.EncodedDataLength)
			e.end()
		})
	})
	chrome.OnTree(tab, network.LoadingFailed, func(_ *chrome.Target, ev network.EventLoadingFailed) {
		j.amend(ev.RequestID, func(e *exchange) {
			// A download, or a reply whose body nobody read, is cancelled after it has been answered.
			if !ev.Canceled || e.Status == 0 {
				e.Error = ev.ErrorText
			}
			e.end()
		})
	})
}

func (j *Journal) begin(tab string, ev network.EventRequestWillBeSent) {
	e := &exchange{id: ev.RequestID, headers: ev.Request.Headers, Request: Request{
		Time: time.Now().UTC().Truncate(time.Millisecond), Tab: tab,
		Method: ev.Request.Method, URL: cut(ev.Request.URL, storedChars), Type: strings.ToLower(string(ev.Type)),
	}}
	for _, part := range ev.Request.PostDataEntries {
		e.body = cut(e.body+string(part.Bytes), storedChars)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.private = j.withholding; e.private {
		e.URL, _, _ = strings.Cut(e.URL, "?")
		e.headers = nil
		if e.body != "" {
			e.body = withheld
		}
	}
	j.exchanges = keep(j.exchanges, e)
}

func (j *Journal) amend(id network.RequestID, change func(*exchange)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range slices.Backward(j.exchanges) {
		if e.id == id {
			change(e)
			return
		}
	}
}

func (e *exchange) answered(with *network.Response) { e.Status, e.answer = int(with.Status), with }

func (e *exchange) end() { e.Millis = max(1, time.Since(e.Time).Milliseconds()) }
