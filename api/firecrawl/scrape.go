package firecrawl

import (
	"context"
	"net/http"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// dataReply repeats the warning beside the data, where the v1 clients look for it.
type dataReply struct {
	Success bool   `json:"success"`
	Data    any    `json:"data"`
	Warning string `json:"warning,omitempty"`
}

func (f *Front) scrape(ctx context.Context, c call) (any, error) {
	var typed string
	asked := newPageOptions(c.request)
	if err := c.read("", c.body, asked.options().with(options{"url": text(&typed)})); err != nil {
		return nil, err
	}
	page, shape, err := asked.compile(f.Queue.Limits())
	if err != nil {
		return nil, err
	}
	url, err := crawl.GivenURL("url", typed)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, asked.timeoutMS)
	defer cancel()
	agent, err := f.agent(ctx, c, url)
	if err != nil {
		return nil, err
	}
	shape.Source = typed
	doc, err := f.document(ctx, agent, url, page, shape)
	warning, _ := doc["warning"].(string)
	return dataReply{true, doc, warning}, err
}

// document reads one page now.
func (f *Front) document(ctx context.Context, agent queue.Agent, url string, page crawl.PageOptions, shape shape) (document, error) {
	row, err := visit(ctx, f, func() (crawl.Row, error) {
		row, err := f.Queue.Calls.Scrape(ctx, agent, crawl.Spec{URLs: []string{url}, Page: page})
		if err != nil || isDocument(row) {
			return row, err
		}
		return row, row.Error
	})
	if err != nil {
		return nil, err
	}
	return shape.document(row)
}

// fromOutside keeps a site's or a provider's refusal from reading as the owner's, or as a cap.
func fromOutside(err error) error {
	switch errcode.Of(err) {
	case errcode.InvalidArguments, errcode.NotConfigured, errcode.Timeout, "":
		return err
	}
	return statusError{http.StatusInternalServerError, err}
}
