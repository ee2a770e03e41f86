package crawl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/schema"
)

const (
	maxActions = 50

	formatJSON       = "json"
	formatScreenshot = "screenshot"
)

func (p *Plan) compilePage() error {
	page := &p.spec.Page
	page.Render = cmp.Or(page.Render, load.RenderAuto)
	if err := cmp.Or(
		oneOf("render", page.Render, load.RenderAuto, load.RenderNever, load.RenderAlways),
		inRange("max_chars", page.MaxChars, 0, math.MaxInt32),
		inRange("max_age", page.MaxAge, 0, math.MaxInt32),
		p.compileOthers(),
		p.compileFormat(),
		p.checkActions(),
	); err != nil {
		return err
	}
	if p.Interacts() {
		if page.Render == load.RenderNever {
			return badArg("render", "cannot be never with actions, expand or a screenshot, which need the browser")
		}
		page.Render = load.RenderAlways
	}
	return p.compileExamples()
}

func (p *Plan) compileFormat() error {
	options := p.spec.Page.Options
	switch {
	case options.Format != formatScreenshot:
	case p.spec.Kind != KindScrape:
		return badArg("format", "screenshot is for scrape only")
	case len(options.Schema) > 0 || len(options.Fields) > 0:
		return badArg("format", "must be json, or left out, when schema or fields is given")
	default:
		if p.format, options.Format = formatScreenshot, ""; len(p.spec.Page.Formats) == 0 {
			return nil
		}
	}
	reader, err := schema.Compile(options)
	if err == nil {
		p.reader, p.format = reader.With(p.spec.Page.Formats), cmp.Or(p.format, reader.Format())
	}
	return err
}

func (p *Plan) checkActions() error {
	actions := p.spec.Page.Actions
	if len(actions) > maxActions {
		return badArg("actions", "may hold at most %d steps, not %d", maxActions, len(actions))
	}
	for i, action := range actions {
		if err := p.checkAction(fmt.Sprintf("actions[%d]", i), action); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) checkAction(arg string, action load.Action) (err error) {
	own := load.Action{Type: action.Type, Optional: action.Optional}
	switch action.Type {
	case "wait":
		if own.Selector = action.Selector; action.Selector == "" {
			own.MS, err = action.MS, inRange(arg+".ms", action.MS, 0, int(p.limits.PageTimeout.Milliseconds()))
		}
	case "click":
		own.Selector, err = action.Selector, required(arg+".selector", action.Selector)
	case "type":
		if own.Selector, own.Text = action.Selector, action.Text; action.Text == "" {
			err = required(arg+".selector", action.Selector) // the field that is to be emptied
		}
	case "press":
		own.Key, err = action.Key, required(arg+".key", action.Key)
	case "scroll":
		own.To, err = action.To, oneOf(arg+".to", action.To, "top", "bottom", "up", "down")
	default:
		return oneOf(arg+".type", action.Type, "wait", "click", "type", "press", "scroll")
	}
	if err == nil && action != own {
		return badArg(arg, "has an argument of another step; wait takes either ms or selector, click selector, type selector and text, press key, and scroll to")
	}
	return err
}

func required(arg, value string) error {
	if value == "" {
		return badArg(arg, "is required for this step")
	}
	return nil
}

func (p *Plan) compileExamples() (err error) {
	page := &p.spec.Page
	if len(page.Examples) > schema.MaxExamples {
		return badArg("examples", "may hold at most %d pages, not %d", schema.MaxExamples, len(page.Examples))
	}
	if len(page.Examples) > 0 && len(page.Schema) == 0 {
		return badArg("examples", "need a schema, which names and types their values")
	}
	page.Examples = slices.Clone(page.Examples)
	for i := range page.Examples {
		example, arg := &page.Examples[i], fmt.Sprintf("examples[%d]", i)
		if example.URL, err = NormalizeURL(arg+".url", example.URL); err != nil {
			return err
		}
		if len(example.Peers) > maxPeers {
			return badArg(arg+".peers", "may hold at most %d pages, not %d", maxPeers, len(example.Peers))
		}
		example.Peers = slices.Clone(example.Peers)
		for n, peer := range example.Peers {
			if example.Peers[n], err = NormalizeURL(arg+".peers", peer); err != nil {
				return err
			}
		}
		if data := bytes.TrimSpace(example.Data); !json.Valid(data) || data[0] != '{' && data[0] != '[' {
			return badArg(arg+".data", "must hold that page's values, shaped as the schema describes")
		}
	}
	return nil
}
