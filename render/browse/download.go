package browse

import (
	"fmt"
	"os"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/swarmtab/swarmtab/render"
)

// A page can start downloads by itself, so these bound the disk that one session takes.
const (
	maxDownloadBytes = 1 << 30
	maxDownloads     = 500
)

// The states of a Download.
const (
	InProgress = "in_progress"
	Complete   = "complete"
	Failed     = "failed"
)

// Download is a file that a page sent.
type Download struct {
	// Name is the file's among the agent's files. Until it is complete, it is only the site's suggestion.
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	State string `json:"state"`
	Error string `json:"error,omitempty"`

	guid string
}

func (d Download) String() string {
	switch d.State {
	case InProgress:
		return fmt.Sprintf("The download %q is still arriving; files downloads lists it once it is whole.", d.Name)
	case Failed:
		return fmt.Sprintf("The download %q failed: %s.", d.Name, d.Error)
	}
	return fmt.Sprintf("Downloaded %q (%d bytes); files read gives its content.", d.Name, d.Bytes)
}

// Arriving lists the downloads that are under way.
func (s *Session) Arriving() []Download {
	s.mu.Lock()
	defer s.mu.Unlock()
	var arriving []Download
	for _, d := range s.downloads {
		if d.State == InProgress {
			arriving = append(arriving, *d)
		}
	}
	return arriving
}

func (s *Session) followDownload(now render.Download) {
	s.update(func() {
		d := s.download(now)
		if d == nil || d.State != InProgress {
			return
		}
		d.Bytes = now.Received
		switch {
		case s.overQuota():
			s.context.CancelDownload(now.GUID)
			s.finish(d, Failed, fmt.Sprintf("a session may download %d files and 1 GiB in all", maxDownloads))
		case now.State == browser.DownloadProgressStateCanceled:
			s.finish(d, Failed, "the site refused it or broke off")
		case now.State == browser.DownloadProgressStateCompleted:
			s.saving.Go(func() { s.keep(d, now) })
		}
	})
}

// download finds the record of a download, or begins one. It is nil once the context has been dropped.
func (s *Session) download(now render.Download) *Download {
	if s.context == nil {
		return nil
	}
	if i := slices.IndexFunc(s.downloads, func(d *Download) bool { return d.guid == now.GUID }); i >= 0 {
		return s.downloads[i]
	}
	if len(s.downloads) > maxDownloads {
		s.context.CancelDownload(now.GUID)
		return nil
	}
	d := &Download{Name: s.secrets.Hide(now.Name), State: InProgress, guid: now.GUID}
	s.downloads = append(s.downloads, d)
	s.expected.downloads--
	s.report(event{download: d})
	s.dropCarrier(now.Frame)
	return d
}

// dropCarrier closes a popup that opened only to download, as a browser with windows does.
func (s *Session) dropCarrier(frame cdp.FrameID) {
	for _, t := range s.tabs {
		unused := t.Opener != nil && t.Document().URL == "about:blank" && (t != s.active || s.takeover != nil)
		if unused && cdp.FrameID(t.Info.TargetID) == frame {
			s.forget(t)
			s.news = slices.DeleteFunc(s.news, func(ev event) bool { return ev.tab == t })
			go t.Close()
		}
	}
}

func (s *Session) overQuota() bool {
	var total int64
	for _, d := range s.downloads {
		if d.State != Failed {
			total += d.Bytes
		}
	}
	return total > maxDownloadBytes || len(s.downloads) > maxDownloads
}

// finish ends a download, and makes news of it again if its start has already been told.
func (s *Session) finish(d *Download, state, problem string) {
	d.State, d.Error = state, problem
	if !slices.ContainsFunc(s.news, func(ev event) bool { return ev.download == d }) {
		s.report(event{download: d, late: true})
	}
}

func (s *Session) keep(d *Download, arrived render.Download) {
	defer os.Remove(arrived.Path)
	var name string
	file, err := os.Open(arrived.Path)
	if err == nil {
		defer file.Close()
		name, err = s.config.Keep(s.secrets.Hide(arrived.Name), file)
	}
	s.update(func() {
		if err != nil {
			s.finish(d, Failed, "it could not be saved: "+err.Error())
			return
		}
		d.Name = name
		s.finish(d, Complete, "")
	})
}

// abandonDownloads clears up after a context that has closed.
func (s *Session) abandonDownloads() {
	s.saving.Wait()
	s.update(func() {
		for _, d := range s.downloads {
			if d.State == InProgress {
				s.finish(d, Failed, "the browser closed")
			}
		}
	})
	_ = os.RemoveAll(s.config.StagingDir) // the next start sweeps what is left
}
