package browse

import (
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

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
	// late marks the end of a download whose start was an event before.
	late bool
	// chooser is set when a file chooser would have opened.
	chooser bool
	note    string
}

// tally counts tabs and downloads that have been asked for and have not appeared.
type tally struct{ tabs, downloads int }

func (s *Session) report(ev event) {
	ev.at = time.Now()
	if len(s.news) < maxNews || ev.alert == nil && len(s.news) < 2*maxNews {
		s.news = append(s.news, ev)
	}
}

// claim removes and returns the first event since a moment that wanted picks.
func (s *Session) claim(since time.Time, wanted func(event) bool) (claimed event, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.news, func(ev event) bool { return !ev.at.Before(since) && wanted(ev) })
	if i < 0 {
		return event{}, false
	}
	claimed = s.news[i]
	s.news = slices.Delete(s.news, i, i+1)
	return claimed, true
}

// TakeNews tells, a sentence each, what has happened that no receipt has
// reported: alerts, popups, downloads, tabs that closed. It quotes pages.
func (s *Session) TakeNews() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.takeover != nil {
		return nil
	}
	var sentences []string
	for _, ev := range s.news {
		switch {
		case ev.tab != nil && ev.tab.Err() != nil:
			sentences = append(sentences, fmt.Sprintf("Tab %s opened and closed again.", ev.tab.id))
		case ev.tab != nil:
			sentences = append(sentences, fmt.Sprintf("Tab %s opened: %.200s", ev.tab.id, s.secrets.Hide(ev.tab.Document().URL)))
		case ev.alert != nil:
			sentences = append(sentences, fmt.Sprintf("Dismissed %s.", s.masked(*ev.alert)))
		case ev.download != nil:
			sentences = append(sentences, ev.download.String())
		case ev.chooser:
			sentences = append(sentences, "The page asked for a file: use files upload on that control.")
		default:
			sentences = append(sentences, ev.note)
		}
	}
	s.news = nil
	return sentences
}

// followIntentions notes that a tab or download is on its way. The browser
// announces either only later, perhaps after the page has settled.
func (s *Session) followIntentions(t *tab) {
	chrome.OnTree(t.Session, page.WindowOpen, func(*chrome.Session, page.EventWindowOpen) {
		s.update(func() { s.expected.tabs++ })
	})
	// A document that is answered and then cancelled has turned out to be a download.
	answered := map[cdp.FrameID]network.RequestID{}
	chrome.OnTree(t.Session, network.ResponseReceived, func(_ *chrome.Session, ev network.EventResponseReceived) {
		if ev.Type == network.ResourceTypeDocument && ev.Response.Status == 200 {
			answered[ev.FrameID] = ev.RequestID
		}
	})
	chrome.OnTree(t.Session, page.FrameNavigated, func(_ *chrome.Session, ev page.EventFrameNavigated) { delete(answered, ev.Frame.ID) })
	chrome.OnTree(t.Session, network.LoadingFailed, func(_ *chrome.Session, ev network.EventLoadingFailed) {
		for frame, request := range answered {
			if request == ev.RequestID && ev.Canceled {
				delete(answered, frame)
				s.update(func() { s.expected.downloads++ })
			}
		}
	})

	interceptChoosers := func(in *chrome.Session) {
		if in.HasDocument() {
			chrome.Send(in, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
		}
	}
	interceptChoosers(t.Session)
	t.OnStart(interceptChoosers)
	chrome.OnTree(t.Session, page.FileChooserOpened, func(*chrome.Session, page.EventFileChooserOpened) {
		s.update(func() { s.report(event{chooser: true}) })
	})
}
