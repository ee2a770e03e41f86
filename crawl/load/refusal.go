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
	return errcode.New(code, "the site answered "+p.StatusLine())
}

func (p Page) botCheckError() error {
	return errcode.New(errcode.Blocked, "the site answered "+p.StatusLine()+
		" with a bot check in place of the page; open it in a saved space and use ask_human to pass the check")
}
