package swarmtab

import (
	"context"
	"maps"
)

// Site runs an action of the site tool, such as "crawl" or "scrape".
func (c *Client) Site(ctx context.Context, action string, args Args) (*Result, error) {
	return c.Call(ctx, "site", withArgs(args, Args{"action": action}))
}

// Open loads a page in the current tab and lists its controls.
func (c *Client) Open(ctx context.Context, url string) (*Result, error) {
	return c.Call(ctx, "open", Args{"url": url})
}

// Fetch gets one URL over plain HTTP.
func (c *Client) Fetch(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "fetch", args)
}

// Read reads the current page.
func (c *Client) Read(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "read", args)
}

// Click clicks, hovers over or drags a control.
func (c *Client) Click(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "click", args)
}

// Type types into a control.
func (c *Client) Type(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "type", args)
}

// Select chooses options of a list.
func (c *Client) Select(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "select", args)
}

// Check sets a checkbox or radio button.
func (c *Client) Check(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "check", args)
}

// Press presses a key.
func (c *Client) Press(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "press", args)
}

// Scroll scrolls the page.
func (c *Client) Scroll(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "scroll", args)
}

// Nav goes back or forward, or reloads.
func (c *Client) Nav(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "nav", args)
}

// Tabs lists, opens, switches or closes tabs.
func (c *Client) Tabs(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "tabs", args)
}

// Wait waits for text, an element or a URL.
func (c *Client) Wait(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "wait", args)
}

// Dialog answers a dialog.
func (c *Client) Dialog(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "dialog", args)
}

// Screenshot takes a picture of the page.
func (c *Client) Screenshot(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "screenshot", args)
}

// Settings sets the viewport.
func (c *Client) Settings(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "settings", args)
}

// Logs reads the console or network log.
func (c *Client) Logs(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "logs", args)
}

// Files works with downloads, uploads and PDFs.
func (c *Client) Files(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "files", args)
}

// Space uses, lists or leaves saved spaces.
func (c *Client) Space(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "space", args)
}

// AskHuman hands the browser to the owner and waits for an answer.
func (c *Client) AskHuman(ctx context.Context, args Args) (*Result, error) {
	return c.Call(ctx, "ask_human", args)
}

func siteData[Data any](ctx context.Context, c *Client, action string, args Args) (*Data, error) {
	result, err := c.Site(ctx, action, args)
	if err != nil {
		return nil, err
	}
	data := new(Data)
	return data, result.Decode(data)
}

// withArgs merges into a new map, which is never nil.
func withArgs(args, more Args) Args {
	merged := Args{}
	maps.Copy(merged, args)
	maps.Copy(merged, more)
	return merged
}
