package browse

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

const (
	// maxPictureSide is the longest side in pixels that Chromium draws reliably.
	maxPictureSide = 16384
	// maxPicturePixels keeps the bitmap of one screenshot under 200 MB.
	maxPicturePixels = 48 << 20
	jpegQuality      = 80
)

// Shot says what a screenshot shows: the viewport, unless Full or Of is set.
type Shot struct {
	Full bool
	Of   *control.Ref
	PNG  bool
	// Scale is 1 if zero.
	Scale  float64
	Freeze bool
	// Numbers draws each control's number on the picture.
	Numbers bool
}

// Picture is a screenshot.
type Picture struct {
	Bytes  []byte `json:"-"`
	URL    string `json:"url"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Truncated says that the page was too large, and the picture shows only its top left.
	Truncated bool `json:"truncated,omitempty"`
	// Numbers are the control numbers that were drawn, and Crowded counts those that there was no room for.
	Numbers []int `json:"numbers,omitzero"`
	Crowded int   `json:"crowded,omitempty"`
}

// Screenshot captures the active tab. frames must grant the origin of each cross-origin frame in the picture.
func (d *Driver) Screenshot(ctx context.Context, shot Shot, frames Granted) (picture Picture, err error) {
	err = d.use(ctx, func(ctx context.Context, t *tab) (err error) {
		var outline control.Outline
		if shot.Numbers {
			if outline, err = t.controls.Outline(ctx); err != nil {
				return err
			}
		}
		return t.controls.Posed(ctx, shot.Freeze, func() (err error) {
			picture, err = shot.take(ctx, t, frames, outline)
			picture.URL = d.secrets.Hide(t.Document().URL)
			return err
		})
	})
	return picture, err
}

// take captures a page that is posed, and numbers the controls of outline on it if the shot asks for that.
func (shot Shot) take(ctx context.Context, t *tab, frames Granted, outline control.Outline) (picture Picture, err error) {
	clip, view, err := shot.clip(ctx, t)
	if err != nil {
		return picture, err
	}
	picture.Truncated = fit(&clip)
	picture.Width, picture.Height = int(math.Round(clip.Width*clip.Scale)), int(math.Round(clip.Height*clip.Scale))
	shown := control.Box{{X: clip.X - view.PageX, Y: clip.Y - view.PageY}, {X: clip.X + clip.Width - view.PageX, Y: clip.Y + clip.Height - view.PageY}}
	marks, err := t.controls.Marks(ctx, outline, shown)
	if err != nil {
		return picture, err
	}
	if err := requireFrames(ctx, t, frames, shown.Overlaps); err != nil {
		return picture, err
	}
	beyond := shown[0].X < 0 || shown[0].Y < 0 || shown[1].X > view.ClientWidth || shown[1].Y > view.ClientHeight
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatPng, Clip: &clip, CaptureBeyondViewport: &beyond}
	if shot.Numbers {
		params.OptimizeForSpeed = new(true) // the picture is encoded again
	} else if !shot.PNG {
		params.Format, params.Quality = page.CaptureScreenshotFormatJpeg, new(int64(jpegQuality))
	}
	captured, err := cdp.Call(ctx, t, page.CaptureScreenshot, params)
	if picture.Bytes = captured.Data; err == nil && shot.Numbers {
		err = picture.number(marks, shown[0], clip.Scale, shot.PNG)
	}
	return picture, err
}

// clip returns the part of the page to capture, and the viewport's position.
func (shot Shot) clip(ctx context.Context, t *tab) (clip page.Viewport, view *page.VisualViewport, err error) {
	var box control.Box
	if shot.Of != nil {
		if box, err = t.controls.Reveal(ctx, *shot.Of); err != nil {
			return clip, nil, err
		}
	}
	metrics, err := cdp.Call(ctx, t, page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return clip, nil, err
	}
	view = metrics.CSSVisualViewport
	switch {
	case shot.Of != nil:
		clip = page.Viewport{X: view.PageX + box[0].X, Y: view.PageY + box[0].Y, Width: box[1].X - box[0].X, Height: box[1].Y - box[0].Y}
	case shot.Full:
		clip = page.Viewport{Width: metrics.CSSContentSize.Width, Height: metrics.CSSContentSize.Height}
	default:
		clip = page.Viewport{X: view.PageX, Y: view.PageY, Width: view.ClientWidth, Height: view.ClientHeight}
	}
	clip.Scale = cmp.Or(shot.Scale, 1)
	least := math.Ceil(1 / clip.Scale)
	clip.Width, clip.Height = max(math.Round(clip.Width), least), max(math.Round(clip.Height), least)
	return clip, view, nil
}

// fit cuts a clip down to what can be drawn, and reports whether it had to.
func fit(clip *page.Viewport) (cut bool) {
	width := min(clip.Width, math.Floor(maxPictureSide/clip.Scale))
	height := min(clip.Height, math.Floor(min(maxPictureSide, maxPicturePixels/(width*clip.Scale))/clip.Scale))
	cut = width < clip.Width || height < clip.Height
	clip.Width, clip.Height = width, height
	return cut
}

func requireFrames(ctx context.Context, t *tab, granted Granted, shown func(control.Box) bool) error {
	if granted == nil {
		return nil
	}
	frames, err := t.controls.ForeignFrames(ctx)
	for _, frame := range frames {
		if err == nil && shown(frame.Box) {
			err = granted.require(frame.Origin)
		}
	}
	return err
}

// Printing says how to lay out a PDF. Lengths are in inches.
type Printing struct {
	Width, Height            float64
	Top, Right, Bottom, Left *float64
	Landscape, Background    bool
	// Scale is 1 if zero.
	Scale float64
	// Pages is a list of ranges such as "1-3,5"; empty means all.
	Pages string
}

// PDF prints the active tab. frames must grant the origin of each cross-origin frame, as for a screenshot.
func (d *Driver) PDF(ctx context.Context, p Printing, frames Granted) (pdf []byte, err error) {
	err = d.use(ctx, func(ctx context.Context, t *tab) error {
		if err := requireFrames(ctx, t, frames, func(control.Box) bool { return true }); err != nil {
			return err
		}
		return t.controls.Posed(ctx, false, func() error {
			printed, err := cdp.Call(ctx, t, page.PrintToPDF, page.PrintToPDFParams{
				PaperWidth: p.Width, PaperHeight: p.Height, Landscape: &p.Landscape, PrintBackground: &p.Background, Scale: p.Scale, PageRanges: p.Pages,
				MarginTop: p.Top, MarginRight: p.Right, MarginBottom: p.Bottom, MarginLeft: p.Left,
			})
			if refused, ok := errors.AsType[*cdproto.Error](err); ok {
				return errcode.Errorf(errcode.InvalidArguments, "the page could not be printed (%s); check pages and margins", refused.Message)
			}
			pdf = printed.Data
			return err
		})
	})
	return pdf, err
}
