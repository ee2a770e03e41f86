package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/schema"
)

type readArgs struct {
	Format      string      `json:"format" enum:"controls,markdown,text,links,rows,html,seo,storage,script,json,summary"`
	Find        string      `json:"find" help:"words that a control or link must have"`
	Selector    string      `json:"selector" help:"CSS"`
	Exclude     string      `json:"exclude_selector"`
	MainOnly    *bool       `json:"main_only"`
	MaxChars    int         `json:"max_chars" min:"1"`
	MaxBytes    int         `json:"max_bytes" min:"1"`
	Offset      int         `json:"offset" min:"0"`
	Limit       int         `json:"limit" min:"1"`
	Expression  string      `json:"expression"`
	Schema      tool.Object `json:"schema"`
	Fields      tool.Object `json:"fields"`
	Items       string      `json:"items"`
	TokenBudget int         `json:"token_budget" min:"256" max:"65536"`
}

func readTool() tool.Tool {
	return tool.New("read",
		"Read the open page. format: controls (default; find filters by words); markdown or text (selector or main_only narrows); "+
			"rows (a table or cards); script (a JS expression); "+
			"json (schema, or fields {name: CSS} with items CSS for a list); and others. offset continues a long read.",
		tool.Acts, // a script can do anything that the page can
		inBrowser(func(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
			return sayingMasked(readPage(ctx, call, args))
		}))
}

func readPage(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
	args.Format = args.impliedFormat()
	if err := args.checkFit(); err != nil {
		return tool.Result{}, err
	}
	switch args.Format {
	case "controls":
		listing, err := call.Session.Browser.Outline(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		page, lines, footer := listControls(listing, controlQuery{find: args.Find, offset: args.Offset, maxChars: args.MaxChars})
		return tool.Result{Text: tool.Untrusted(strings.Join(lines, "\n")) + footer, Notices: noticesOf(listing.Outline), Data: page}, nil
	case "storage":
		storage, err := call.Session.Browser.Storage(ctx)
		return jsonResult(storage, storage, args), err
	case "script":
		return readScript(ctx, call, args)
	case schema.FormatHTML:
		return readMarkup(ctx, call, args)
	case "rows":
		return readRows(ctx, call, args)
	}
	return readContent(ctx, call, args)
}

// impliedFormat lets an argument that only one format takes choose that format.
func (a readArgs) impliedFormat() string {
	switch {
	case a.Format != "":
		return a.Format
	case a.Schema != nil || a.Fields != nil || a.Items != "":
		return schema.FormatJSON
	case a.Expression != "":
		return "script"
	case a.Selector != "" || a.Exclude != "" || a.MainOnly != nil:
		return schema.FormatMarkdown
	}
	return "controls"
}

// checkFit refuses an argument that the format would ignore.
func (a readArgs) checkFit() error {
	for _, arg := range []struct {
		name    string
		given   bool
		formats string
	}{
		{"find", a.Find != "", "controls, links"},
		{"selector", a.Selector != "", "markdown, text, links, rows, html, json, summary"},
		{"exclude_selector", a.Exclude != "", "markdown, text, links, json, summary"},
		{"main_only", a.MainOnly != nil, "markdown, text, links, json, summary"},
		{"max_bytes", a.MaxBytes != 0, "html"},
		{"limit", a.Limit != 0, "rows, links"},
		{"expression", a.Expression != "", "script"},
		{"schema", a.Schema != nil, "json"},
		{"fields", a.Fields != nil, "json"},
		{"items", a.Items != "", "json"},
		{"token_budget", a.TokenBudget != 0, "json, summary"},
	} {
		if arg.given && !slices.Contains(strings.Split(arg.formats, ", "), a.Format) {
			return tool.Invalid(arg.name, "does not apply to format %s; it goes with %s", a.Format, arg.formats)
		}
	}
	return nil
}

func readScript(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
	if strings.TrimSpace(args.Expression) == "" {
		return tool.Result{}, tool.Invalid("expression", "is required with format script")
	}
	value, err := gatedWhenLoggedIn(ctx, call, policy.Script, func(granted browse.Granted) (json.RawMessage, error) {
		return call.Session.Browser.Script(ctx, args.Expression, granted)
	})
	return jsonResult(map[string]any{"value": value}, value, args), err
}

// jsonResult returns all of data as structured content, and as much of shown as max_chars allows as text.
func jsonResult(data, shown any, args readArgs) tool.Result {
	text, next := tool.Window(quoted(shown), args.Offset, args.MaxChars)
	if text = tool.Untrusted(text); next != nil {
		text += fmt.Sprintf("\nstructuredContent holds it whole; the text goes on at offset %d.", *next)
	}
	return tool.Result{Text: text, Data: data}
}

// textPage is the data of a textual read.
type textPage struct {
	URL        string `json:"url"`
	Title      string `json:"title"`
	Text       string `json:"text"`
	NextOffset *int   `json:"next_offset"`
}

func (p textPage) result() tool.Result {
	return tool.Result{Text: tool.Untrusted(heading(p.Title, p.URL)+"\n\n"+p.Text) + tool.More(p.NextOffset), Data: p}
}

func readMarkup(ctx context.Context, call *tool.Call, args readArgs) (tool.Result, error) {
	markup, err := call.Session.Browser.Markup(ctx, args.Selector)
	page := textPage{URL: markup.URL, Title: markup.Title}
	page.Text, page.NextOffset = tool.Window(markup.HTML, args.Offset, cmp.Or(args.MaxChars, args.MaxBytes))
	if args.MaxBytes > 0 && len(page.Text) > args.MaxBytes {
		page.Text = strings.ToValidUTF8(page.Text[:args.MaxBytes], "")
		page.NextOffset = new(args.Offset + utf8.RuneCountInString(page.Text))
	}
	return page.result(), err
}
