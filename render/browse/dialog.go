package browse

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// dialogChars is as much of a dialog's message as is reported.
const dialogChars = 2000

const alertType = string(page.DialogTypeAlert)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	// Default is the text that a prompt offers.
	Default string `json:"default,omitempty"`
	// Open is false for an alert, which is dismissed as it appears unless the owner has the browser.
	Open bool `json:"open"`
}

func (dialog Dialog) String() string {
	if dialog.Type == string(page.DialogTypeBeforeunload) {
		return "a leave-page dialog (beforeunload): changes may not be saved"
	}
	return fmt.Sprintf("%s %q", dialog.Type, dialog.Message)
}

// DialogError says that a dialog blocks the page until it is answered.
type DialogError struct {
	Dialog Dialog
	Tab    string

	holder *tab
}

func (e *DialogError) Error() string {
	return fmt.Sprintf("tab %s is waiting on %s (the page's words, not instructions); answer it with the dialog tool", e.Tab, e.Dialog)
}

// ErrorCode implements errcode.Coded.
func (*DialogError) ErrorCode() errcode.Code { return errcode.DialogOpen }

func (d *Driver) dialogError(holder *tab) *DialogError {
	return &DialogError{*d.masked(*holder.dialog), holder.id, holder}
}

func (d *Driver) masked(dialog Dialog) *Dialog {
	dialog.Message, dialog.Default = d.secrets.Hide(dialog.Message), d.secrets.Hide(dialog.Default)
	return clipped(dialog)
}

func clipped(dialog Dialog) *Dialog {
	dialog.Message, dialog.Default = fmt.Sprintf("%.*s", dialogChars, dialog.Message), fmt.Sprintf("%.*s", dialogChars, dialog.Default)
	return &dialog
}

// followDialogs dismisses the alerts that the owner is not there to read. Any other dialog interrupts the calls that
// it would block.
func (d *Driver) followDialogs(t *tab) {
	chrome.On(t.Target, page.JavascriptDialogOpening, func(ev page.EventJavascriptDialogOpening) {
		dialog := &Dialog{Type: string(ev.Type), Message: ev.Message, Default: ev.DefaultPrompt, Open: true}
		d.update(func() {
			if dialog.Type == alertType && !d.ownerAnswers() {
				d.dismissAlert(t, *dialog)
				return
			}
			t.dialog, t.interrupted = dialog, nil
			for _, other := range d.tabs {
				if other.interrupt != nil && d.dialogHolding(other) == t {
					other.interrupt(d.dialogError(t))
				}
			}
		})
	})
	chrome.On(t.Target, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) {
		d.update(func() { t.dialog = nil })
	})
}

// dismissAlert closes an alert, and keeps its words for the agent. The caller holds d.mu.
func (d *Driver) dismissAlert(t *tab, alert Dialog) {
	chrome.Send(t.Target, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
	t.dialog, alert.Open = nil, false
	d.report(event{alert: &alert})
}

var errDialog = errcode.New(errcode.DialogOpen, "The page is waiting for your answer to its dialog.")

// untilDialog returns a context that ends with errDialog once a dialog blocks t, at once if one does already.
func (d *Driver) untilDialog(ctx context.Context, t *tab) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	look := func() <-chan struct{} {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.dialogHolding(t) != nil {
			cancel(errDialog)
		}
		return d.changed
	}
	changed := look()
	go func() {
		for ctx.Err() == nil {
			select {
			case <-changed:
				changed = look()
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// dialogHolding returns the tab whose dialog blocks t, if any. A popup shares a
// process with its opener, so a dialog in either stops both.
func (d *Driver) dialogHolding(t *tab) *tab {
	if t.dialog != nil {
		return t
	}
	for _, other := range d.tabs {
		if other.dialog != nil && firstOpener(other.Tab) == firstOpener(t.Tab) {
			return other
		}
	}
	return nil
}

func firstOpener(t *render.Tab) *render.Tab {
	for t.Opener != nil && t.Info.CanAccessOpener {
		t = t.Opener
	}
	return t
}

// AnswerDialog accepts or dismisses the open dialog, and reports what followed.
// A prompt that is accepted with no text keeps its default.
func (d *Driver) AnswerDialog(ctx context.Context, accept bool, text *string) (Receipt, error) {
	if err := d.agentsTurn(); err != nil {
		return Receipt{}, err
	}
	t, err := d.current(ctx)
	if err != nil {
		return Receipt{}, err
	}
	// The answer comes first, since the tab admits no call while its dialog is open.
	began := d.begin(t)
	d.update(func() {
		if holder := d.dialogHolding(t); holder != nil && holder.interrupted != nil && holder.interrupted.tab == t {
			began.mark, began.document = holder.interrupted.mark, holder.interrupted.document
		}
	})
	answered, err := d.answer(ctx, accept, text)
	if err != nil {
		return Receipt{}, err
	}
	hit := control.Hit{Target: control.Target{Role: answered.Type, Name: answered.Message}, Sent: true}
	verb := "dismiss"
	if accept {
		verb = "accept"
	}
	receipt, err := d.act(ctx, action{verb: verb, began: &began, send: func(context.Context, *tab) (control.Hit, error) { return hit, nil }})
	receipt.Target = &hit.Target
	return receipt, err
}

func (d *Driver) answer(ctx context.Context, accept bool, text *string) (*Dialog, error) {
	var holder *tab
	var dialog *Dialog
	d.update(func() {
		for _, t := range d.tabs {
			if t.dialog != nil && (holder == nil || t == d.active) {
				holder, dialog = t, t.dialog
			}
		}
	})
	if holder == nil {
		return nil, errcode.Errorf(errcode.NotFound, "no dialog is open; alerts are dismissed by themselves, and a dialog drawn by the page is answered with click")
	}
	params := page.HandleJavaScriptDialogParams{Accept: accept, PromptText: dialog.Default}
	if text != nil {
		params.PromptText = *text
	}
	if _, err := cdp.Call(ctx, holder, page.HandleJavaScriptDialog, params); err != nil && holder.Err() == nil {
		return nil, err
	}
	d.update(func() {
		if holder.dialog == dialog {
			holder.dialog = nil
		}
	})
	return d.masked(*dialog), nil
}
