package browse

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/activity"
	"github.com/swarmtab/swarmtab/render/chrome"
)

// maxNews bounds what a page that alerts in a loop can add to a reply.
const maxNews = 20

// event is something that the agent has not yet been told.
type event struct {
	at       time.Time
	tab      *tab
	alert    *Dialog
	download *Download
	// late marks the end of a download whose start was reported earlier.
	late bool
	// chooser is set when a file chooser would have opened.
	chooser bool
	note    string
}

// tally counts tabs and downloads that have been asked for and have not appeared.
type tally struct{ tabs, downloads int }

func (d *Driver) report(ev event) {
	ev.at = time.Now()
	if len(d.news) < maxNews || ev.alert == nil && len(d.news) < 2*maxNews {
		d.news = append(d.news, ev)
	}
}

// claim removes and returns the first event at or after since for which wanted is true.
func (d *Driver) claim(since time.Time, wanted func(event) bool) (claimed event, found bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.news, func(ev event) bool { return !ev.at.Before(since) && wanted(ev) })
	if i < 0 {
		return event{}, false
	}
	claimed = d.news[i]
	d.news = slices.Delete(d.news, i, i+1)
	return claimed, true
}

// TakeNews returns a sentence for each event that no receipt has reported: alerts, popups, downloads, closed tabs
// and a refresh to come. The sentences include text from pages.
func (d *Driver) TakeNews() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.takeover != nil {
		return nil
	}
	var sentences []string
	for _, ev := range d.news {
		switch {
		case ev.tab != nil && ev.tab.Err() != nil:
			sentences = append(sentences, fmt.Sprintf("Tab %s opened and closed again.", ev.tab.id))
		case ev.tab != nil:
			sentences = append(sentences, fmt.Sprintf("Tab %s opened: %.200s", ev.tab.id, d.secrets.Hide(ev.tab.Document().URL)))
		case ev.alert != nil:
			sentences = append(sentences, fmt.Sprintf("Dismissed %s.", d.masked(*ev.alert)))
		case ev.download != nil:
			sentences = append(sentences, ev.download.String())
		case ev.chooser:
			sentences = append(sentences, "The page asked for a file: use files upload on that control.")
		default:
			sentences = append(sentences, ev.note)
		}
	}
	d.news = nil
	if d.active != nil {
		if refresh := d.active.TakeRefresh(); refresh != nil {
			sentences = append(sentences, d.describeRefresh(*refresh))
		}
	}
	return sentences
}

func (d *Driver) describeRefresh(refresh activity.Refresh) string {
	seconds := max(1, math.Ceil(time.Until(refresh.Due).Seconds()))
	if refresh.Stopped {
		return "The page kept refreshing without a pause, so it was stopped."
	}
	if refresh.Reloads {
		return fmt.Sprintf("The page will reload itself in %.0f s.", seconds)
	}
	return fmt.Sprintf("The page will go to %.300s in %.0f s.", d.secrets.Hide(refresh.URL), seconds)
}

// followExpected notes that a page has asked for a tab or a download. The browser announces those only later, perhaps
// after the page has settled.
func (d *Driver) followExpected(t *tab) {
	chrome.OnTree(t.Target, page.WindowOpen, func(*chrome.Target, page.EventWindowOpen) {
		d.update(func() { d.expected.tabs++ })
	})
	// A document that is answered and then cancelled has turned out to be a download.
	answered := map[cdp.FrameID]network.RequestID{}
	chrome.OnTree(t.Target, network.ResponseReceived, func(_ *chrome.Target, ev network.EventResponseReceived) {
		if ev.Type == network.ResourceTypeDocument && ev.Response.Status == 200 {
			answered[ev.FrameID] = ev.RequestID
		}
	})
	chrome.OnTree(t.Target, page.FrameNavigated, func(_ *chrome.Target, ev page.EventFrameNavigated) { delete(answered, ev.Frame.ID) })
	chrome.OnTree(t.Target, network.LoadingFailed, func(_ *chrome.Target, ev network.EventLoadingFailed) {
		for frame, request := range answered {
			if request == ev.RequestID && ev.Canceled {
				delete(answered, frame)
				d.update(func() { d.expected.downloads++ })
			}
		}
	})
}
