package load

import (
	"context"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
)

// getIfChanged sends the validators of the reply that r.Before has for the URL, and answers a 304 with that reply. So
// a 304 is read exactly as a 200 would be, and a page built by scripts is rendered afresh.
func (l *Loader) getIfChanged(ctx context.Context, request fetch.Request, r Request) (fetch.Response, error) {
	last := r.Before.Last()
	if last == nil || last.URL != request.URL || last.Status != http.StatusOK || last.Unread && request.Wants(fetch.KindOf(last.ContentType)) {
		return l.client.Get(ctx, request)
	}
	request.Header = http.Header{}
	for validator, condition := range map[string]string{"Etag": "If-None-Match", "Last-Modified": "If-Modified-Since"} {
		if value := last.Header.Get(validator); value != "" {
			request.Header.Set(condition, value)
		}
	}
	reply, err := l.client.Get(ctx, request)
	if err == nil && reply.Status == http.StatusNotModified && len(request.Header) > 0 {
		return responseOf(last), nil
	}
	return reply, err
}
