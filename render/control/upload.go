package control

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

// Upload sets the files of a file input, in place of any that it had. ref is
// the input, which may be hidden, its label, an element that holds no other, or a button that opens its chooser.
func (c *Controller) Upload(ctx context.Context, ref Ref, paths []string) (hit Hit, err error) {
	el, err := c.withElement(ctx, ref, func(el *element, _ bool) error {
		hit.Target = el.target
		held, err := el.frame.identify(ctx, "heldFileInput", el.Handle)
		if err != nil {
			return err
		}
		held.target = el.target
		*el = *held
		return el.call(ctx, nil, "requireOperable")
	})
	if err != nil {
		return hit, err
	}
	params := dom.SetFileInputFilesParams{Files: paths}
	multiple := el.Multiple
	switch {
	case el.Type == "file":
		defer el.frame.release(ctx)
		params.ObjectID, err = el.frame.object(ctx, el.Handle)
	case el.Tag == "input" && el.Type != "button" || el.Tag == "select" || el.Tag == "textarea":
		err = errcode.Errorf(errcode.NotActionable, "%s is not a file input; name the input, or the button that opens it", el.target)
	default:
		var chooser page.EventFileChooserOpened
		chooser, err = c.openChooser(ctx, el, &hit)
		params.BackendNodeID, multiple = chooser.BackendNodeID, chooser.Mode == page.FileChooserOpenedModeSelectMultiple
	}
	if err != nil {
		return hit, c.explain(err, el.target.String())
	}
	if len(paths) > 1 && !multiple {
		return hit, errcode.Errorf(errcode.InvalidArguments, "paths: %s takes one file, as it is not a multiple input; no file was set", el.target)
	}
	hit.Sent = true
	if _, err := cdp.Call(ctx, el.frame.session, dom.SetFileInputFiles, params); err != nil {
		return hit, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	hit.Value = strings.Join(names, ", ")
	return hit, nil
}

// openChooser clicks a button and returns the file chooser that it opens.
func (c *Controller) openChooser(ctx context.Context, button *element, hit *Hit) (chooser page.EventFileChooserOpened, err error) {
	session := button.frame.session
	opened, unsubscribe := session.Subscribe(page.FileChooserOpened.Method)
	defer unsubscribe()
	if _, err := cdp.Call(ctx, session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}); err != nil {
		return chooser, err
	}
	if err := c.persist(ctx, func(last bool) error { return c.click(ctx, button, SingleClick, last, hit) }); err != nil {
		return chooser, err
	}
	select {
	case event, ok := <-opened:
		if !ok {
			return chooser, &refusal{Reason: reasonGone}
		}
		return chooser, json.Unmarshal(event, &chooser)
	case <-time.After(c.Patience):
		return chooser, errcode.Errorf(errcode.NotActionable, "%s is not a file input, and a click on it opened no file chooser; name the input itself, even if hidden", button.target)
	case <-ctx.Done():
		return chooser, ctx.Err()
	}
}
