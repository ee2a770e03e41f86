package load

import (
	"net/http"
	"time"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Refusal returns the error that the page's status or headers state, or nil. After a 429 or a 5xx it is fetch.Unreachable.
func (p Page) Refusal() error {
	cause := p.statedError()
	if !Strained(p.Status) {
		return cause
	}
	if rest := RestAskedBy(p.Response); rest > maxRest {
		cause = errcode.Errorf(errcode.Of(cause), "%v and asked for a pause of %s", cause, rest.Round(time.Second))
		return &fetch.Error{Cause: cause, Connection: true, ClosedUntil: closureEnd(rest)}
	}
	return &fetch.Error{Cause: cause, Connection: true}
}

func (p Page) statedError() error {
	if survey.WallHeader(p.Header) {
		return p.botCheckError()
	}
	if p.Status < http.StatusBadRequest {
		return nil
	}
	code := errcode.HTTPStatus
	switch p.Status {
	case http.StatusNotFound, http.StatusGone:
		code = errcode.NotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		code = errcode.Denied
	}
	return errcode.New(code, p.answerer()+" answered "+p.StatusLine())
}

// answerer names who gave the page's status. A proxy's refusal of a plain http request looks just like a site's.
func (p Page) answerer() string {
	switch p.Status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		if p.forwarded {
			return "the space's proxy or the site"
		}
	}
	return "the site"
}

func (p Page) botCheckError() error {
	return errcode.New(errcode.Blocked, "the site answered "+p.StatusLine()+
		" with a bot check in place of the page; open it in a saved space and use ask_human to pass the check")
}
