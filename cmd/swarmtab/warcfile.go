package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/local"
	"github.com/swarmtab/swarmtab/queue/archive"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// warcFile is where a job's kept pages go.
type warcFile struct{ wholeFile }

func openWARCFile(path string) (*warcFile, error) {
	file, err := openWholeFile(path)
	if err == nil && file.isStream() { // a stream that was cut off could pass for a whole one
		err = fmt.Errorf("-o: %s is not a regular file", path)
	}
	return &warcFile{file}, err
}

// save streams a stopped job's pages into the file.
func (f *warcFile) save(cmd *cobra.Command, server *local.Client, job string) error {
	err := f.download(cmd.Context(), server, job)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the download of the pages was cut off. Either the server stopped, or pages were just dropped; " +
			"reextract fetches such pages again, and takes the same -o")
	}
	return err
}

func (f *warcFile) download(ctx context.Context, server *local.Client, job string) error {
	download, err := server.Download(ctx, jobRoute(job)+"/download?format=warc")
	if err != nil {
		return err
	}
	defer download.Close()
	return f.replace(func(draft io.Writer) error { return f.copy(draft, download) })
}

func (f *warcFile) copy(draft io.Writer, download io.Reader) (err error) {
	if endingOf(f.path) != ".gz" {
		if download, err = gzip.NewReader(download); err != nil {
			return err
		}
	}
	_, err = io.Copy(draft, download)
	return err
}

// lacksPages fails if the job does not keep all of its pages, and says how to get them.
func (f *warcFile) lacksPages(cmd *cobra.Command, server *local.Client, job *swarmtab.Status) error {
	gap := archive.Gap(job.ArchiveGap)
	cause := gap.Explain(job.Space != "")
	switch {
	case gap == "" && (job.Archived > 0 || job.Visited == 0 || job.Active()):
		return nil
	case gap == "":
		cause = "The job has kept no pages."
	case gap == archive.Full:
		overflow, err := server.Overflow(cmd.Context(), job.Job)
		if overflow.Active || err != nil && !isNotFound(err) { // a server that has gone is reported by the next call
			return nil
		}
		if overflow.Failure != "" {
			cause = "The pages could not wait in the data folder: " + overflow.Failure + "."
		}
	}
	return fmt.Errorf("%s was not written, since it would lack pages. %s\n%s", f.path, cause, f.wayOut(cmd, job))
}

func (f *warcFile) wayOut(cmd *cobra.Command, job *swarmtab.Status) (advice string) {
	if job.Space == "" {
		return "Run the command again once that is mended, or with --space NAME."
	}
	switch archive.Gap(job.ArchiveGap) {
	case archive.Full, archive.Evicted:
		advice = "To keep them all, make room with `swarmtab config archive_mib MIB` or `swarmtab archive drop`. "
	case archive.DiskFull:
		advice = "Make room on that disk. "
	}
	advice += "The missing pages are then fetched and written by:"
	if job.Active() || job.State == "paused" {
		advice += "\n  " + commandLine(cmd, "resume", job.Job, "-o", job.Job+".jsonl")
	}
	return advice + "\n  " + commandLine(cmd, "reextract", job.Job, "-o", f.path)
}

// noteAfterWARC is the job's note, without a remark on a full archive that would seem to speak of the file.
func noteAfterWARC(job *swarmtab.Status) string {
	instead := ""
	if job.Space != "" {
		instead = "The file has every page, but the archive (archive_mib) had no room to keep them all."
	}
	return strings.TrimSpace(strings.Replace(job.Note, archive.Full.Explain(job.Space != ""), instead, 1))
}
