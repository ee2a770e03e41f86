package browse

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/swarmtab/swarmtab/render/chrome"
	"github.com/swarmtab/swarmtab/schema/errcode"
)

// maxNameBytes is the longest name that common file systems take.
const maxNameBytes = 255

// Chooser is a page's request that the owner pick files.
type Chooser struct {
	Multiple bool `json:"multiple"`

	from  *chrome.Target
	frame cdp.FrameID
	// input is zero if a script asked with no file input.
	input cdp.BackendNodeID
}

// File is one of the owner's files, for a Chooser.
type File struct {
	Name  string
	Bytes int64
}

// followChoosers keeps a file chooser from opening. It goes to the owner during a takeover, and is otherwise news.
func (d *Driver) followChoosers(t *tab) {
	intercept := func(in *chrome.Target) {
		if in.HasDocument() {
			chrome.Send(in, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
		}
	}
	intercept(t.Target)
	t.OnStart(intercept)
	chrome.OnTree(t.Target, page.FileChooserOpened, func(from *chrome.Target, ev page.EventFileChooserOpened) {
		d.update(func() {
			if d.ownerAnswers() {
				t.chooser = &Chooser{ev.Mode == page.FileChooserOpenedModeSelectMultiple, from, ev.FrameID, ev.BackendNodeID}
			} else {
				d.report(event{chooser: true})
			}
		})
	})
	chrome.OnTree(t.Target, page.FrameNavigated, func(from *chrome.Target, ev page.EventFrameNavigated) {
		d.update(func() {
			if t.chooser != nil && (ev.Frame.ID == t.chooser.frame || from == t.Target && ev.Frame.ParentID == "") {
				t.chooser = nil
			}
		})
	})
}

// CancelChooser closes the active tab's file chooser, and leaves its input as it is.
func (o *Takeover) CancelChooser() {
	d := o.driver
	d.update(func() {
		if d.active != nil {
			d.active.chooser = nil
		}
	})
}

// ChooseFiles answers the active tab's file chooser. content holds the files one after another. They stay on disk
// until the browser closes, since a page reads a file only when it sends it.
func (o *Takeover) ChooseFiles(ctx context.Context, files []File, content io.Reader) error {
	defer o.begin()()
	d := o.driver
	var t *tab
	var chooser *Chooser
	d.update(func() {
		if t = d.active; t != nil {
			chooser = t.chooser
		}
	})
	gone := errcode.New(errcode.NotFound, "The page is not asking for a file. Click its file button again.")
	switch {
	case chooser == nil:
		return gone
	case chooser.input == 0:
		return errcode.New(errcode.NotActionable, "This page asks for files by script, with no file input, so it cannot be given any.")
	case len(files) > 1 && !chooser.Multiple:
		return errcode.New(errcode.InvalidArguments, "The page takes one file.")
	}
	// The random name keeps the agent from naming the files in a call.
	dir := filepath.Join(d.config.StagingDir, rand.Text())
	paths, err := stage(dir, files, content)
	if err == nil {
		d.AssumeOwnerTyped() // a script of the agent's could read the files
		err = o.onTab(ctx, t, func(ctx context.Context, _ *tab) error {
			_, err := cdp.Call(ctx, chooser.from, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: chooser.input})
			return err
		})
	}
	if err != nil {
		_ = os.RemoveAll(dir) // closing the browser removes what is left
	}
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		err = gone
	} else if err != nil {
		return err
	}
	d.update(func() {
		if t.chooser == chooser {
			t.chooser = nil
		}
	})
	return err
}

// stage gives each file a folder of its own, since two may have one name.
func stage(dir string, files []File, content io.Reader) (paths []string, err error) {
	for i, file := range files {
		if !filepath.IsLocal(file.Name) || filepath.Base(file.Name) != file.Name || file.Name == "." || len(file.Name) > maxNameBytes || strings.ContainsRune(file.Name, 0) {
			return nil, errcode.Errorf(errcode.InvalidArguments, "name: %.300q is not a file's name of up to %d bytes", file.Name, maxNameBytes)
		}
		path := filepath.Join(dir, strconv.Itoa(i), file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		staged, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return nil, err
		}
		_, err = io.CopyN(staged, content, file.Bytes)
		if err := errors.Join(err, staged.Close()); err != nil {
			return nil, fmt.Errorf("receive %q: %w", file.Name, err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}
