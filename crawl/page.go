package crawl

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/crawl/survey"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxTitleChars keeps an unclosed title element from filling the row.
const maxTitleChars = 500

// page is a URL on its way to becoming a row. url and Response follow the
// redirects, so after a failure they say where it happened.
type page struct {
	url scope.URL
	fetch.Response
	// hold is the body's room in memory, until release.
	hold             fetch.Hold
	rendered, cached bool
	screenshot       []byte

	title string
	// doc is an HTML page's tree. It holds a parser until release.
	doc        *dom.Document
	freeParser func()
	// text is the content of any other page.
	text      string
	truncated bool
}

func (p *page) release() {
	if p.freeParser != nil {
		p.freeParser()
	}
	p.hold.Release()
	p.doc = nil
}

// load gets a page from the cache, by HTTP or from the browser, and decodes it.
// The caller must release it, also after an error.
func (j *job) load(ctx context.Context, p *page, t trip) error {
	asked := p.url
	if j.spec.Kind != KindScrape { // whose caller must not wait behind jobs
		t.bulk = j.env.Shared.bulk
	}
	if j.recall(ctx, p, t) {
		return j.decode(ctx, p, t)
	}
	load := j.loadByHTTP
	if j.spec.Page.Render == renderAlways {
		load = j.loadInBrowser
	}
	err := load(ctx, p, t)
	if err == nil {
		j.remember(asked, p)
	}
	return err
}

func (j *job) loadByHTTP(ctx context.Context, p *page, t trip) error {
	asked := p.url
	t.conditional = true
	if err := j.downloadAndDecode(ctx, p, t); err != nil || p.doc == nil || j.spec.Page.Render == renderNever {
		return err
	}
	if p.url.Route != "" && !survey.HasScripts(p.doc) {
		p.url = p.url.Document() // nothing reads the route, so it is just a fragment
	}
	if p.url.Route == "" && !survey.NeedsScripts(p.doc) {
		return nil
	}
	if p.url != asked {
		t.address = p.url.String()
	}
	p.release()
	err := j.browse(ctx, p, t)
	if err == nil {
		return j.decodeRendered(ctx, p, t)
	}
	if errors.Is(err, ErrNoBrowser) {
		_ = j.decode(ctx, p, t) // its static links are still worth following
	}
	return err
}

// loadInBrowser asks by HTTP only if the browser fails, as it does for a download.
func (j *job) loadInBrowser(ctx context.Context, p *page, t trip) error {
	if err := t.check(ctx, p.url); err != nil {
		return err
	}
	err := j.browse(ctx, p, t)
	if err == nil {
		return j.decodeRendered(ctx, p, t)
	}
	if _, skipped := errors.AsType[skipError](err); skipped || j.interacts() || rowError(err).Code == errcode.Timeout {
		return err
	}
	if httpErr := j.downloadAndDecode(ctx, p, t); httpErr != nil || p.Kind != fetch.HTML || p.Status == http.StatusNoContent {
		return httpErr
	}
	return err
}

// decodeRendered gets the file itself when the browser ended up showing one in a viewer.
func (j *job) decodeRendered(ctx context.Context, p *page, t trip) error {
	if p.Kind != fetch.HTML && p.Status < http.StatusBadRequest && !j.interacts() {
		*p = page{url: p.url}
		return j.downloadAndDecode(ctx, p, t)
	}
	p.Kind = fetch.HTML
	return j.decode(ctx, p, t)
}

func (j *job) downloadAndDecode(ctx context.Context, p *page, t trip) error {
	if err := j.download(ctx, p, t); err != nil && p.Status < http.StatusBadRequest {
		return err
	}
	return j.decode(ctx, p, t)
}

// decode fails for a reply that is not the page's content.
func (j *job) decode(ctx context.Context, p *page, t trip) error {
	if err := refusal(p.Response); err != nil {
		return err
	}
	if p.Kind != fetch.Binary && !t.wants(p.url, p.Kind) {
		return nil
	}
	if err := j.decodeBody(ctx, p); err != nil {
		return err
	}
	if p.doc != nil && survey.Wall(p.doc) {
		p.release()
		return wallError(p.Response)
	}
	return nil
}

func (j *job) decodeBody(ctx context.Context, p *page) (err error) {
	switch p.Kind {
	case fetch.HTML:
		if p.freeParser, err = j.env.Shared.parser(ctx, len(p.Body)); err != nil {
			return err
		}
		if p.doc, err = dom.Parse(p.Body, p.ContentType, p.url.String()); err == nil {
			p.setTitle(p.doc.Title())
		}
	case fetch.Text:
		p.text, err = dom.DecodeText(p.Body, p.ContentType)
	case fetch.PDF:
		file, err := j.env.Shared.pdf.Read(ctx, p.Body, j.limits.PageTimeout)
		p.text, p.truncated = file.Text, file.Truncated
		p.setTitle(file.Title)
		return err
	case fetch.Binary:
		p.text = describeBinary(p.Response)
	}
	return err
}

func (p *page) setTitle(title string) {
	title, _ = cutChars(title, maxTitleChars)
	p.title = strings.Clone(title) // it may be a slice of the whole page
}

// read gives the page in the reader's format. Text that is not HTML is already its own Markdown.
func (p *page) read(reader *schema.Reader, contextChars int) (schema.Output, error) {
	if p.doc == nil && !isJSON(reader.Format()) {
		return schema.Output{Text: p.text}, nil
	}
	doc, err := p.document()
	if err != nil {
		return schema.Output{}, err
	}
	return reader.Read(doc, contextChars)
}

// document gives the page as a tree. A page that is not HTML becomes one, a paragraph a line.
func (p *page) document() (*dom.Document, error) {
	if p.doc != nil {
		return p.doc, nil
	}
	body := strings.ReplaceAll(html.EscapeString(p.text), "\n", "<p>")
	return dom.ParseString("<title>"+html.EscapeString(p.title)+"</title><p>"+body, p.url.String())
}

func describeBinary(reply fetch.Response) string {
	media, size := fetch.MediaType(reply.ContentType), reply.Header.Get("Content-Length")
	switch {
	case size == "0" || reply.Status == http.StatusNoContent:
		return ""
	case size == "":
		return fmt.Sprintf("[%.100s file: not text, not downloaded]", media)
	}
	return fmt.Sprintf("[%.100s file of %s bytes: not text, not downloaded]", media, size)
}

// refusal is the error in a reply's status or headers.
func refusal(reply fetch.Response) error {
	if survey.WallHeader(reply.Header) {
		return wallError(reply)
	}
	if reply.Status < http.StatusBadRequest {
		return nil
	}
	err := &errcode.Error{Code: errcode.HTTPStatus, Message: "the site answered " + reply.StatusLine()}
	switch reply.Status {
	case http.StatusNotFound, http.StatusGone:
		err.Code = errcode.NotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		err.Code = errcode.Denied
	}
	if rest(reply) > maxRest {
		return &fetch.Error{Cause: errcode.New(err.Code, err.Message+" and asked for a long pause"), Connection: true}
	}
	return err
}

func wallError(reply fetch.Response) error {
	return &errcode.Error{Code: errcode.Blocked, Message: "the site answered " + reply.StatusLine() +
		" with a bot check in place of the page; open it in a saved space and use ask_human to pass the check"}
}
