package crawl

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/fetch"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/dom"
)

// Fetched is the reply to one GET.
type Fetched struct {
	// URL is where redirects ended.
	URL         string
	Redirected  bool
	Status      int
	ContentType string
	// Formats holds each format whole. For links and json the text is JSON; json
	// is absent when an error status came with a body that is not JSON.
	Formats map[string]string
	// Truncated and Warnings are as in Row.
	Truncated bool
	Warnings  []Warning
}

// Fetch gets a URL with no browser, retry or cache. A reply of any status is a
// success. formats are markdown (the default), text, html, links and json; they
// cover the whole page, not only its main content.
func Fetch(ctx context.Context, env load.Env, limits Limits, url string, formats []string) (Fetched, error) {
	if len(formats) == 0 {
		formats = []string{"markdown"}
	}
	for _, format := range formats {
		if err := oneOf("formats", format, "markdown", "text", "html", "links", formatJSON); err != nil {
			return Fetched{}, err
		}
	}
	address, err := NormalizeURL("url", url)
	if err != nil {
		return Fetched{}, err
	}
	u, _ := scope.Split(address)
	limits = limits.withDefaults()
	loader := load.New(env, load.Options{Timeout: limits.PageTimeout, MaxBodyBytes: limits.MaxBodyBytes, Concurrency: defaultConcurrency, Awaited: true})
	p, err := loader.Fetch(ctx, load.Request{URL: u, Wants: load.TextBody, NoRetry: true})
	defer p.Release()
	if err != nil {
		return Fetched{}, err
	}
	fetched := Fetched{URL: p.URL.String(), Redirected: p.URL.Document() != u.Document(), Status: p.Status, ContentType: p.ContentType, Formats: map[string]string{}}
	fetched.Truncated, fetched.Warnings = p.Truncated, warningsOf(p, func(string) bool { return false })
	for _, format := range formats {
		if err := fetched.add(p, format); err != nil {
			return Fetched{}, err
		}
	}
	return fetched, nil
}

func (f *Fetched) add(p *load.Content, format string) error {
	if _, done := f.Formats[format]; done {
		return nil
	}
	if format == formatJSON || format == "html" && p.Kind == fetch.HTML {
		return f.addSource(p, format)
	}
	reader, err := schema.Compile(schema.Options{Format: format, MainOnly: new(false)})
	if err != nil {
		return err
	}
	output, err := readContent(p, reader, 0)
	f.Formats[format] = output.Text
	return err
}

// addSource gives the body as the site sent it. JSON often comes labelled as HTML.
func (f *Fetched) addSource(p *load.Content, format string) error {
	source, err := dom.DecodeText(p.Body, p.ContentType)
	switch {
	case err != nil:
		return err
	case format != formatJSON:
		f.Formats[format] = source
	case json.Valid([]byte(source)):
		f.Formats[format] = strings.TrimSpace(source)
	case p.Status < http.StatusBadRequest:
		return badArg("formats", "json needs a JSON body, and the site answered %s with %s that is not valid JSON; ask for text or markdown",
			p.StatusLine(), fetch.MediaType(p.ContentType))
	}
	return nil
}
