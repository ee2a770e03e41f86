package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/content"
	"github.com/swarmtab/swarmtab/schema/dom"
	"github.com/swarmtab/swarmtab/schema/records"
)

// liveContextChars is the most page text that an incomplete envelope carries.
const liveContextChars = 4000

// liveDocument parses the open page as a reader sees it.
func liveDocument(ctx context.Context, call *tool.Call) (*dom.Document, error) {
	snapshot, err := call.Session.Browser.Snapshot(ctx, false)
	if err != nil {
		return nil, err
	}
	return dom.ParseString("<!doctype html>"+snapshot.HTML, snapshot.URL)
}

func (a readArgs) options() schema.Options {
	options := schema.Options{
		Format: a.Format, Schema: json.RawMessage(a.Schema), Fields: json.RawMessage(a.Fields), Items: a.Items,
		MainOnly: a.MainOnly, Selector: a.Selector, ExcludeSelector: a.Exclude,
	}
	// An agent that is using a page needs its forms, banners and messages too.
	if a.MainOnly == nil && (a.Format == schema.FormatMarkdown || a.Format == schema.FormatText) {
		options.MainOnly = new(false)
	}
	return options
}

// readContent gives the formats that a scrape has, from the live page.
func readContent(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
	task, err := newSampling(call, args.options(), args.TokenBudget, args.MaxChars)
	if err != nil {
		return tool.Result{}, err
	}
	options := args.options()
	if task != nil {
		options = task.source(crawl.PageOptions{Options: options}).Options
	}
	reader, err := schema.Compile(options)
	if err != nil {
		return tool.Result{}, err
	}
	var doc *dom.Document
	if args.Format == schema.FormatMarkdown || args.Format == schema.FormatText {
		doc, reader, err = liveText(ctx, call, options)
	} else {
		doc, err = liveDocument(ctx, call)
	}
	if err != nil {
		return tool.Result{}, err
	}
	output, err := reader.Read(doc, min(cmp.Or(args.MaxChars, liveContextChars), liveContextChars))
	if err != nil {
		return tool.Result{}, err
	}
	if task != nil {
		return sampleLive(ctx, task, doc, call.Session.Browser.Hide(output.Text), args.Offset)
	}
	switch args.Format {
	case schema.FormatLinks:
		return listLinks(doc, output.Text, args)
	case schema.FormatSEO:
		return jsonResult(json.RawMessage(output.Text), json.RawMessage(output.Text), args), nil
	case schema.FormatJSON:
		return envelopeResult(doc, output.Text)
	}
	page := textPage{URL: doc.URL, Title: doc.Title()}
	// Mask again: a secret that the page split across several elements is contiguous only in the converted text.
	page.Text, page.NextOffset = tool.Window(call.Session.Browser.Hide(output.Text), args.Offset, args.MaxChars)
	return page.result(), nil
}

// sampleLive has the client's model read the page's Markdown, from offset on.
func sampleLive(ctx context.Context, task *sampling, doc *dom.Document, markdown string, offset int) (tool.Result, error) {
	markdown, _ = tool.Window(markdown, offset, len(markdown)+1)
	row, err := task.one(ctx, crawl.Row{URL: doc.URL, Text: markdown})
	if err != nil {
		return tool.Result{}, err
	}
	if row.Format == schema.FormatJSON {
		return envelopeResult(doc, row.Text)
	}
	page := textPage{URL: doc.URL, Title: doc.Title(), Text: row.Text}
	if row.Truncated {
		page.NextOffset = new(offset + task.maxChars)
	}
	return page.result(), nil
}

func listLinks(doc *dom.Document, encoded string, args readArgs) (tool.Result, error) {
	var links []content.Link
	if err := json.Unmarshal([]byte(encoded), &links); err != nil {
		return tool.Result{}, err
	}
	line := func(link content.Link) string { return strings.TrimSpace(link.Text + " " + link.URL) }
	links = slices.DeleteFunc(links, func(link content.Link) bool { return !hasWords(line(link), args.Find) })
	return pageOfList(doc, "links", links, line, args), nil
}

func readRows(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
	doc, err := liveDocument(ctx, call)
	if err != nil {
		return tool.Result{}, err
	}
	rows, err := records.Rows(doc, args.Selector)
	return pageOfList(doc, "rows", rows, func(row records.Row) string { return quoted(row) }, args), err
}

// pageOfList returns the items from offset on, one per line: limit items or, with no limit, as many as fit max_chars.
func pageOfList[T any](doc *dom.Document, name string, all []T, line func(T) string, args readArgs) tool.Result {
	room := cmp.Or(args.MaxChars, tool.DefaultMaxChars)
	if args.Limit > 0 && args.MaxChars == 0 {
		room = maxListingChars
	}
	room = min(room, maxListingChars)
	items, lines := []T{}, []string{heading(doc.Title(), doc.URL)}
	var next *int
	for i := args.Offset; i < len(all); i++ {
		text := line(all[i])
		if room -= size(text); len(items) > 0 && (room < 0 || len(items) == args.Limit) {
			next = &i
			break
		}
		items, lines = append(items, all[i]), append(lines, text)
	}
	return tool.Result{
		Text: tool.Untrusted(strings.Join(lines, "\n")) + fmt.Sprintf("\n%d of %d %s.", len(items), len(all), name) + tool.More(next),
		Data: map[string]any{"url": doc.URL, name: items, "total": len(all), "next_offset": next},
	}
}
