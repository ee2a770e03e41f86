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
	// Name is the file's name among the agent's files. Until the download is complete, it is
	// only the site's suggestion.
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
func (d *Driver) Arriving() []Download {
	d.mu.Lock()
	defer d.mu.Unlock()
	var arriving []Download
	for _, record := range d.downloads {
		if record.State == InProgress {
			arriving = append(arriving, *record)
		}
	}
	return arriving
}

func (d *Driver) followDownload(now render.Download) {
	d.update(func() {
		record := d.download(now)
		if record == nil || record.State != InProgress {
			return
		}
		record.Bytes = now.Received
		switch {
		case d.overQuota():
			d.context.CancelDownload(now.GUID)
			d.finish(record, Failed, fmt.Sprintf("a session may download %d files and 1 GiB in all", maxDownloads))
		case now.State == browser.DownloadProgressStateCanceled:
			d.finish(record, Failed, "the site refused it or broke off")
		case now.State == browser.DownloadProgressStateCompleted:
			d.saving.Go(func() { d.keep(record, now) })
		}
	})
}

// download finds the record of a download, or begins one. It is nil once the context has been dropped.
func (d *Driver) download(now render.Download) *Download {
	if d.context == nil {
		return nil
	}
	if i := slices.IndexFunc(d.downloads, func(record *Download) bool { return record.guid == now.GUID }); i >= 0 {
		return d.downloads[i]
	}
	if len(d.downloads) > maxDownloads {
		d.context.CancelDownload(now.GUID)
		return nil
	}
	record := &Download{Name: d.secrets.Hide(now.Name), State: InProgress, guid: now.GUID}
	d.downloads = append(d.downloads, record)
	d.expected.downloads--
	d.report(event{download: record})
	d.closeDownloadPopup(now.Frame)
	return record
}

// closeDownloadPopup closes a popup that opened only to start a download, as a desktop browser does.
func (d *Driver) closeDownloadPopup(frame cdp.FrameID) {
	for _, t := range d.tabs {
		unused := t.Opener != nil && t.Document().URL == "about:blank" && (t != d.active || d.takeover != nil)
		if unused && cdp.FrameID(t.Info.TargetID) == frame {
			d.forget(t)
			d.news = slices.DeleteFunc(d.news, func(ev event) bool { return ev.tab == t })
			go t.Close()
		}
	}
}

func (d *Driver) overQuota() bool {
	var total int64
	for _, record := range d.downloads {
		if record.State != Failed {
			total += record.Bytes
		}
	}
	return total > maxDownloadBytes || len(d.downloads) > maxDownloads
}

// finish ends a download, and queues a second event for it if its start has already been reported.
func (d *Driver) finish(record *Download, state, problem string) {
	record.State, record.Error = state, problem
	if !slices.ContainsFunc(d.news, func(ev event) bool { return ev.download == record }) {
		d.report(event{download: record, late: true})
	}
}

func (d *Driver) keep(record *Download, arrived render.Download) {
	defer os.Remove(arrived.Path)
	var name string
	file, err := os.Open(arrived.Path)
	if err == nil {
		defer file.Close()
		name, err = d.config.Keep(d.secrets.Hide(arrived.Name), file)
	}
	d.update(func() {
		if err != nil {
			d.finish(record, Failed, "it could not be saved: "+err.Error())
			return
		}
		record.Name = name
		d.finish(record, Complete, "")
	})
}

// abandonDownloads clears up after a context that has closed.
func (d *Driver) abandonDownloads() {
	d.saving.Wait()
	d.update(func() {
		for _, record := range d.downloads {
			if record.State == InProgress {
				d.finish(record, Failed, "the browser closed")
			}
		}
	})
	_ = os.RemoveAll(d.config.StagingDir) // the next start sweeps what is left
}
