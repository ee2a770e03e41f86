package browse

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/render/control"
)

const (
	// popupPatience is how long a tab that a page asked for may take to appear, and then to load.
	popupPatience = 3 * time.Second
	// downloadStartPatience is how long a download link may take to be answered.
	downloadStartPatience = 10 * time.Second
	// downloadShare is the part of an operation's remaining time that is spent waiting for a download.
	downloadShare = 0.7
)

// Receipt tells what an action hit and what followed.
type Receipt struct {
	Target *control.Target `json:"target,omitempty"`
	// Value is the field's value after the action.
	Value     any    `json:"value,omitempty"`
	URL       string `json:"url"`
	Navigated bool   `json:"navigated,omitempty"`
	// Status is the HTTP status of a page that was navigated to.
	Status int `json:"status,omitempty"`
	// Tab is the ID of a tab that the action opened. It does not become the active one.
	Tab      string            `json:"tab,omitempty"`
	Dialog   *Dialog           `json:"dialog,omitempty"`
	Download *Download         `json:"download,omitempty"`
	Scroll   *control.Position `json:"scroll,omitempty"`
	// Text holds the words that the action brought onto the same page. TextCut says that there were more.
	Text    string `json:"text,omitempty"`
	TextCut bool   `json:"text_cut,omitempty"`
	control.Effects

	// Remark is as in control.Hit.
	Remark string `json:"-"`
	// AsGiven says that Value is just the text that was typed.
	AsGiven bool `json:"-"`
	// ActiveTab is the ID of the tab that was acted on.
	ActiveTab string `json:"-"`
	// Told is what the agent knows of that tab's controls.
	Told *control.Told `json:"-"`
	// TabURL is where Tab is, or empty if it has closed again.
	TabURL string `json:"-"`
	// Outline is the page afterwards, if the action navigated or changed it.
	Outline *control.Outline `json:"-"`
	// LoadError says why the page that was navigated to did not load.
	LoadError error `json:"-"`
}

// action is one input to the active tab.
type action struct {
	// verb describes it for a replay, with the target after it.
	verb string
	send func(context.Context, *tab) (control.Hit, error)
	// arrives is set if the resulting page must be read, even when its address is unchanged.
	arrives bool
	// reveals says that it may show things without changing the DOM, as a hover does.
	reveals bool
	// began is set if part of the action has already happened.
	began *actionStart
}

// actionStart is the tab's state before an action.
type actionStart struct {
	tab      *tab
	at       time.Time
	mark     activity.Mark
	document activity.Document
	announce func(description string)
}

func (d *Driver) begin(t *tab) actionStart {
	d.update(func() { d.expected = tally{} })
	return actionStart{t, time.Now(), t.Mark(), t.Document(), d.foretell()}
}

// act sends an action once, waits for what it started, and reports that.
func (d *Driver) act(ctx context.Context, a action) (Receipt, error) {
	var receipt Receipt
	hit := control.Hit{Sent: a.began != nil}
	err := d.use(ctx, func(ctx context.Context, t *tab) (err error) {
		if a.began == nil {
			a.began = new(d.begin(t))
		} else if a.began.tab != t {
			return nil // the first part closed its tab
		}
		t.controls.ForgetSigns()
		if !a.arrives && !hit.Sent {
			if err := t.controls.NoteWords(ctx); err != nil {
				return err
			}
		}
		if hit, err = a.send(ctx, t); err != nil {
			return err
		}
		hit.Sent = true
		return d.observe(ctx, t, a, &receipt)
	})
	if hit.Target.Role != "" {
		receipt.Target, receipt.Value, receipt.Remark, receipt.Effects = &hit.Target, hit.Value, hit.Remark, hit.Effects
	}
	if !hit.Sent {
		return receipt, err
	}
	a.began.announce(strings.TrimSpace(a.verb + " " + describeTarget(receipt.Target)))
	// Once the input has been sent, a dialog or the tab's closing is its outcome, not an error.
	if dialog, ok := errors.AsType[*DialogError](err); ok {
		receipt.Dialog, err = &dialog.Dialog, nil
		d.update(func() { dialog.holder.interrupted = a.began })
	} else if errors.Is(a.began.tab.Err(), chrome.ErrClosed) {
		// The reply is to name the tab that is active in its place.
		d.await(ctx, popupPatience, func() bool { return !slices.Contains(d.tabs, a.began.tab) })
		err = nil
	}
	if err == nil {
		d.complete(&receipt, *a.began)
	}
	return receipt, err
}

func describeTarget(target *control.Target) string {
	if target == nil {
		return ""
	}
	return target.String()
}

// observe waits for what an action started, and reads the page if there is something new on it.
func (d *Driver) observe(ctx context.Context, t *tab, a action, receipt *Receipt) error {
	t.controls.Drain(ctx)
	if err := t.SettleAndFollow(ctx, a.began.mark); err != nil {
		return err
	}
	if d.awaitPopup(ctx, a.began.at) {
		// The popup may have sent its opener a message.
		if err := t.Settle(ctx, a.began.mark); err != nil {
			return err
		}
	}
	signs, err := t.controls.Signs(ctx)
	if err != nil {
		return err
	}
	if signs.Closing {
		d.await(ctx, popupPatience, func() bool { return !slices.Contains(d.tabs, t) })
		return t.Err()
	}
	d.awaitDownload(ctx, a.began.at, signs.Downloads)

	now := t.Document()
	moved := now.LoaderID != a.began.document.LoaderID || now.URL != a.began.document.URL
	if moved {
		receipt.LoadError = t.LoadError()
		_, _ = t.history.note(ctx, t) // plan copes with an entry that was missed
	}
	if receipt.LoadError != nil || !moved && !a.arrives && !a.reveals && !signs.Changed {
		return nil
	}
	if now.LoaderID != a.began.document.LoaderID {
		return t.readArrival(ctx, receipt)
	}
	if err := t.controls.AwaitReveals(ctx); err != nil {
		return err
	}
	outline, err := t.controls.Outline(ctx)
	if err != nil {
		return err
	}
	if receipt.Outline = &outline; !a.arrives {
		receipt.Text, receipt.TextCut, err = t.controls.BroughtWords(ctx)
	}
	return err
}

// readArrival outlines a new document.
func (t *tab) readArrival(ctx context.Context, receipt *Receipt) error {
	mark := t.Mark()
	moved, err := t.controls.Withdraw(ctx)
	if moved && err == nil {
		err = t.Settle(ctx, mark)
	}
	if err != nil {
		return err
	}
	outline, err := t.controls.Outline(ctx)
	if err == nil {
		receipt.Outline = &outline
	}
	return err
}

func (d *Driver) awaitPopup(ctx context.Context, since time.Time) (opened bool) {
	var popup *tab
	d.await(ctx, popupPatience, func() bool {
		for _, ev := range d.news {
			if ev.tab != nil && !ev.at.Before(since) {
				popup = ev.tab
			}
		}
		return popup != nil || d.expected.tabs == 0
	})
	if popup == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, popupPatience)
	defer cancel()
	_ = popup.Settle(ctx, popup.Opened()) // one that is slow, or has closed, is reported as it stands
	return true
}

func (d *Driver) awaitDownload(ctx context.Context, since time.Time, linksFollowed int) {
	deadline, _ := ctx.Deadline()
	patience := time.Duration(downloadShare * float64(time.Until(deadline)))
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var download *Download
	d.await(ctx, downloadStartPatience, func() bool {
		if i := slices.IndexFunc(d.news, func(ev event) bool { return ev.startsDownload() && !ev.at.Before(since) }); i >= 0 {
			download = d.news[i].download
		}
		return download != nil || d.expected.downloads+linksFollowed <= 0
	})
	if download != nil {
		d.await(ctx, patience, func() bool { return download.State != InProgress })
	}
}

func (ev event) startsDownload() bool { return ev.download != nil && !ev.late }

// complete fills in the parts of a receipt that need no answer from the page, which may be
// blocked by a dialog or closed.
func (d *Driver) complete(receipt *Receipt, began actionStart) {
	popup, _ := d.claim(began.at, func(ev event) bool { return ev.tab != nil })
	download, _ := d.claim(began.at, event.startsDownload)
	if receipt.Dialog == nil {
		if alert, found := d.claim(began.at, func(ev event) bool { return ev.alert != nil }); found {
			receipt.Dialog = d.masked(*alert.alert)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if popup.tab != nil {
		receipt.Tab = popup.tab.id
		if popup.tab.Err() == nil {
			receipt.TabURL = d.secrets.Hide(popup.tab.Document().URL)
		}
	}
	if download.download != nil {
		receipt.Download = new(*download.download)
	}
	now := began.tab.Document()
	receipt.ActiveTab, receipt.Told, receipt.URL = began.tab.id, &began.tab.told, d.secrets.Hide(now.URL)
	if receipt.Navigated = now.LoaderID != began.document.LoaderID || now.URL != began.document.URL; receipt.Navigated {
		receipt.Status = now.Status
	}
}
