package main

import (
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/queue/archive"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// warcFile is where a job's kept pages go. It is replaced whole or not at all.
type warcFile struct {
	// path is what -o named, and target the file that it leads to through any links.
	path, target string
}

func isWARC(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".warc")
}

// openWARCFile makes sure, before a job takes hours, that path can be replaced.
func openWARCFile(path string) (*warcFile, error) {
	f := &warcFile{path, path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		f.target = target
	}
	if info, err := os.Stat(f.target); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("-o: %s is not a regular file", path)
	}
	draft, err := f.createDraft()
	if err != nil {
		return nil, err
	}
	return f, errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// createDraft does without os.CreateTemp, whose files only their owner can read.
func (f *warcFile) createDraft() (*os.File, error) {
	draft, err := os.OpenFile(f.target+"."+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("-o: cannot write %s: %w", f.path, errors.Unwrap(err))
	}
	return draft, nil
}

// save streams a stopped job's pages into the file.
func (f *warcFile) save(cmd *cobra.Command, server *local.Client, job string) error {
	err := f.replace(cmd.Context(), server, job)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the download of the pages was cut off. Either the server stopped, or pages were just dropped; " +
			"reextract fetches such pages again, and takes the same -o")
	}
	return err
}

func (f *warcFile) replace(ctx context.Context, server *local.Client, job string) error {
	download, err := server.Download(ctx, jobRoute(job)+"/download?format=warc")
	if err != nil {
		return err
	}
	defer download.Close()
	draft, err := f.createDraft()
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(f.copy(draft, download), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.target)
}

func (f *warcFile) copy(draft io.Writer, download io.Reader) (err error) {
	if !strings.EqualFold(filepath.Ext(f.path), ".gz") {
		if download, err = gzip.NewReader(download); err != nil {
			return err
		}
	}
	_, err = io.Copy(draft, download)
	return err
}

// lacksPages fails if the job does not keep all of its pages, and says how to get them.
func (f *warcFile) lacksPages(cmd *cobra.Command, job *swarmtab.Status) error {
	gap := archive.Gap(job.ArchiveGap)
	cause := gap.Explain(job.Space != "")
	switch {
	case gap == "" && (job.Archived > 0 || job.Visited == 0 || job.Active()):
		return nil
	case gap == "":
		cause = "The job has kept no pages."
	}
	return fmt.Errorf("%s was not written, since it would lack pages. %s\n%s", f.path, cause, f.wayOut(cmd, job))
}

func (f *warcFile) wayOut(cmd *cobra.Command, job *swarmtab.Status) (advice string) {
	if job.Space == "" {
		return "Run the command again with --space NAME."
	}
	switch archive.Gap(job.ArchiveGap) {
	case archive.Full, archive.Evicted:
		advice = "Make room with `swarmtab config archive_mib MIB` or `swarmtab archive drop`. "
	case archive.DiskFull:
		advice = "Make room on that disk. "
	}
	advice += "The missing pages are then fetched and written by:"
	if job.Active() || job.State == "paused" {
		advice += "\n  " + commandLine(cmd, "resume", job.Job, "-o", job.Job+".jsonl")
	}
	return advice + "\n  " + commandLine(cmd, "reextract", job.Job, "-o", f.path)
}
