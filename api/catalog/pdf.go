package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/swarmtab/swarmtab/api/policy"
	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
)

type pdfArgs struct {
	Paper      string  `json:"paper" doc:"Letter, A4, ..."`
	Landscape  bool    `json:"landscape"`
	Margins    margins `json:"margins" doc:"{top,right,bottom,left} in inches" help:"inches, or {top,right,bottom,left}"`
	Scale      float64 `json:"scale" min:"0.1" max:"2"`
	Background bool    `json:"background"`
	Pages      string  `json:"pages" doc:"1-3,5"`
}

// margins is one length for all four sides, or one for each side that is named.
type margins struct{ Top, Right, Bottom, Left *float64 }

// Schema implements tool.Described.
func (margins) Schema() tool.Schema {
	return tool.Schema{AnyOf: []tool.Schema{{Type: "number"}, {Type: "object"}}}
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *margins) UnmarshalJSON(raw []byte) error {
	type sides margins
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if all := new(float64); json.Unmarshal(raw, all) == nil {
		*m = margins{all, all, all, all}
	} else if decoder.Decode((*sides)(m)) != nil {
		return errors.New("must be a number of inches, or an object of such for top, right, bottom and left")
	}
	if min(orZero(m.Top), orZero(m.Right), orZero(m.Bottom), orZero(m.Left)) < 0 {
		return errors.New("must not be negative")
	}
	return nil
}

// paperInches gives a paper's width and height, which are zero for an unknown name.
func paperInches(name string) (width, height float64) {
	const mm = 1 / 25.4
	size := map[string][2]float64{
		"": {8.5, 11}, "letter": {8.5, 11}, "legal": {8.5, 14}, "tabloid": {11, 17}, "ledger": {17, 11},
		"a0": {841 * mm, 1189 * mm}, "a1": {594 * mm, 841 * mm}, "a2": {420 * mm, 594 * mm}, "a3": {297 * mm, 420 * mm},
		"a4": {210 * mm, 297 * mm}, "a5": {148 * mm, 210 * mm}, "a6": {105 * mm, 148 * mm},
	}[strings.ToLower(strings.TrimSpace(name))]
	return size[0], size[1]
}

func printPDF(ctx context.Context, call *tool.Call, args pdfArgs) (tool.Result, error) {
	printing := browse.Printing{
		Top: args.Margins.Top, Right: args.Margins.Right, Bottom: args.Margins.Bottom, Left: args.Margins.Left,
		Landscape: args.Landscape, Background: args.Background, Scale: args.Scale, Pages: args.Pages,
	}
	if printing.Width, printing.Height = paperInches(args.Paper); printing.Width == 0 {
		return tool.Result{}, tool.Invalid("paper", "must be Letter, Legal, Tabloid, Ledger or A0 to A6, not %.40q", args.Paper)
	}
	pdf, err := gatedWhenLoggedIn(ctx, call, policy.Frames, func(granted browse.Granted) ([]byte, error) {
		return call.Session.Browser.PDF(ctx, printing, granted)
	})
	if err != nil {
		return tool.Result{}, err
	}
	return saveFile(call.Session.Files, "page.pdf", bytes.NewReader(pdf), "Printed the page")
}
