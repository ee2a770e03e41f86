package load

import (
	"context"
	"net/http"
	"slices"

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
	// A date does not tell which visitor a page was for. The first release did not record the visitor.
	if visitor := r.Before.Visitor; visitor != l.visitor() && visitor != [16]byte{} {
		request.Header.Del("If-Modified-Since")
	}
	reply, err := l.client.Get(ctx, request)
	if err != nil || reply.Status != http.StatusNotModified || len(request.Header) == 0 {
		return reply, err
	}
	// Some sites set a cookie only with the whole page, and turn away the requests that come without it.
	if len(l.inJar(last.CookieNames, request.URL)) < len(last.CookieNames) {
		request.Header = nil
		return l.client.Get(ctx, request)
	}
	return responseOf(last), nil
}

// inJar returns those of the names that a cookie for the URL has.
func (l *Loader) inJar(names []string, url string) (held []string) {
	if len(names) == 0 {
		return nil
	}
	for _, cookie := range l.client.Jar.Export(url) {
		if slices.Contains(names, cookie.Name) && !slices.Contains(held, cookie.Name) {
			held = append(held, cookie.Name)
		}
	}
	return held
}
