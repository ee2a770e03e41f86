package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/crawl/kept"
	"github.com/swarmtab/swarmtab/crawl/load"
	"github.com/swarmtab/swarmtab/crawl/saved"
	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// printRows prints a line for each page as crawl does, and then a summary that includes what files passed over.
func (f *extractFlags) printRows(cmd *cobra.Command, reader *schema.Reader, shared *load.Shared, pages iter.Seq2[*kept.Page, error], files *saved.Set) error {
	out, err := openRowFile(cmd, f.output)
	if err != nil {
		return err
	}
	defer out.close()
	out.layout = f.layout
	started, written, lacksAddress := time.Now(), 0, false
	head, err := crawl.ReadPages(cmd.Context(), reader, f.siteEvidence, shared, pages, func(encoded []byte) error {
		var row swarmtab.Row
		if err := json.Unmarshal(encoded, &row); err != nil {
			return err
		}
		// The last run's file stays until there is a row to replace it with.
		if written++; written == 1 {
			if err := out.keep(0); err != nil {
				return err
			}
		}
		if _, isWeb := scope.Split(row.URL); !isWeb && reader.WantsAbsoluteURLs() {
			envelope, _ := row.Envelope()
			lacksAddress = lacksAddress || len(envelope.Missing) > 0
		}
		return out.write(row)
	})
	if written > 0 {
		err = errors.Join(err, out.finish(false))
	}
	passedOver := printable(tool.Counts("Passed over", files.PassedOver))
	switch {
	case cmd.Context().Err() != nil:
		return exitError{exitInterrupted, fmt.Errorf("interrupted\n%d rows were written", written)}
	case err != nil:
		return fmt.Errorf("%w\n%d rows were written before that", err, written)
	case written == 0:
		return errors.New("no page was found." + passedOver)
	}
	if lacksAddress {
		cmd.PrintErrln(relativeLinkWarning)
	}
	cmd.PrintErrf("Done: %d rows (%d complete, %d failed) in %.1f s.%s\n", written, head.Complete, head.Failed, time.Since(started).Seconds(), passedOver)
	if out.export != nil {
		printNotes(cmd, *out.export.result)
	}
	cmd.PrintErr(warningLines("", head.Warnings(true)))
	if head.Failed == written {
		return errors.New("no page could be read")
	}
	return nil
}
