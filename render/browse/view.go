package browse

import (
	"context"
	"iter"

	"github.com/swarmtab/swarmtab/render"
	"github.com/swarmtab/swarmtab/render/live"
)

// View is the state of a session's browser, for the owner. Its addresses are not masked, since the owner needs them to
// see where a password would go.
type View struct {
	Tabs []TabInfo `json:"tabs"`
	// Dialog is the dialog that blocks the active tab, or nil.
	Dialog *Dialog `json:"dialog"`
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
	if d.active != nil {
		if holder := d.dialogHolding(d.active); holder != nil {
			view.Dialog = d.masked(*holder.dialog)
		}
	}
	tabs := d.tabs
	d.mu.Unlock()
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
