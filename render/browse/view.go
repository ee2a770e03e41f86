package browse

import (
	"context"
	"iter"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/live"
)

// View is the state of a session's browser, for the owner. Nothing in it is masked, since the owner needs to see where
// a password would go.
type View struct {
	Tabs []TabInfo `json:"tabs"`
	// Dialog is the dialog that blocks the active tab, or nil.
	Dialog *Dialog `json:"dialog"`
	// Challenge and Chooser are what the active tab asks of the owner, if anything.
	Challenge *Challenge `json:"challenge,omitempty"`
	Chooser   *Chooser   `json:"chooser,omitempty"`
	// Failure says why the active tab's page did not load.
	Failure string `json:"failure,omitempty"`
	// TakenOver says that the owner has the browser.
	TakenOver bool `json:"taken_over"`
	// Scripted says that the agent has run a script in this browser. Such a script could record keystrokes.
	Scripted bool `json:"scripted"`
}

// View returns the browser's state. It opens no browser and runs nothing in the pages, so a
// stuck one does not delay it.
func (d *Driver) View(ctx context.Context) View {
	d.mu.Lock()
	view := View{Tabs: []TabInfo{}, TakenOver: d.takeover != nil, Scripted: d.scripted}
	active, tabs := d.active, d.tabs
	if active != nil {
		if holder := d.dialogHolding(active); holder != nil {
			view.Dialog = clipped(*holder.dialog)
		}
		if len(active.challenges) > 0 {
			view.Challenge = new(active.challenges[0])
		}
		view.Chooser = active.chooser
	}
	d.mu.Unlock()
	if active != nil {
		view.Failure = active.failure()
	}
	if open := d.Context(); open != nil && view.Challenge != nil {
		view.Challenge.Overridden = open.Authorizes(view.Challenge.Origin)
	}
	for _, t := range tabs {
		view.Tabs = append(view.Tabs, d.describePlainly(ctx, t))
	}
	return view
}

// Frames yields pictures of whichever tab is the active one, until ctx ends.
func (d *Driver) Frames(ctx context.Context) iter.Seq[live.Frame] {
	return func(yield func(live.Frame) bool) {
		for ctx.Err() == nil {
			shown, _ := d.ActiveTab()
			onShow, stop := d.whileActive(ctx, shown)
			if shown != nil {
				for frame := range shown.Screen.Frames(onShow) {
					if !yield(frame) {
						stop()
						return
					}
				}
			}
			<-onShow.Done()
		}
	}
}

// whileActive returns a context that ends once the active tab differs from shown. shown may be nil.
func (d *Driver) whileActive(ctx context.Context, shown *render.Tab) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		for active, changed := d.ActiveTab(); active == shown; active, changed = d.ActiveTab() {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, stop
}
