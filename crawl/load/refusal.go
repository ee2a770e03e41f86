package load

import (
	"net/http"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Refusal returns the error that the page's status or headers state, or nil.
func (p Page) Refusal() error {
	if survey.WallHeader(p.Header) {
		return p.botCheckError()
	}
	if p.Status < http.StatusBadRequest {
		return nil
	}
	code, message := errcode.HTTPStatus, "the site answered "+p.StatusLine()
	switch p.Status {
	case http.StatusNotFound, http.StatusGone:
		code = errcode.NotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		code = errcode.Denied
	}
	if restAskedBy(p.Response) > maxRest {
		return &fetch.Error{Cause: errcode.New(code, message+" and asked for a long pause"), Connection: true}
	}
	return errcode.New(code, message)
}

func (p Page) botCheckError() error {
	return errcode.New(errcode.Blocked, "the site answered "+p.StatusLine()+
		" with a bot check in place of the page; open it in a saved space and use ask_human to pass the check")
}
