package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/crawl/urllist"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newBatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "batch [URL...] [--urls FILE]",
		Short:   "Read a list of pages into rows, in the order given",
		Long:    "Reads the URLs that are typed, and then those of --urls, up to the setting max_crawl_pages.\n" + rowsHelp + spaceHelp,
		Example: "  swarmtab batch --urls products.csv --schema product.json -o products.xlsx",
	}
	flags := addSiteFlags(cmd, "batch", "urls")
	files := cmd.Flags().StringArray("urls", nil, "a `file` with one URL a line, or a CSV file with a column of them; - is standard input (repeatable)")
	column := cmd.Flags().String("url-column", "", "the `header` or number of the column to read, if several hold URLs")
	cmd.Args = func(cmd *cobra.Command, urls []string) error {
		switch {
		case len(*files) > 0:
			return nil
		case *column != "":
			return errors.New("--url-column needs --urls FILE")
		}
		return cobra.MinimumNArgs(1)(cmd, urls)
	}
	cmd.RunE = func(cmd *cobra.Command, urls []string) error {
		// With $(cat urls.txt), each blank line of a Windows file becomes an argument.
		urls = slices.DeleteFunc(urls, func(url string) bool { return strings.Trim(url, " \t\r\ufeff") == "" })
		for _, path := range *files {
			listed, err := readURLList(cmd, path, *column)
			if err != nil {
				return err
			}
			urls = append(urls, listed...)
		}
		if encoded, _ := tool.JSON(urls); len(encoded) > tool.MaxReplyBytes { // strings always encode
			return fmt.Errorf("the %d URLs take %s, and one job's request may take 4 MiB: split the list", len(urls), byteSize(int64(len(encoded))))
		}
		return collect(cmd, flags, urls, swarmtab.Args{"urls": urls})
	}
	return withRows(cmd)
}

// readURLList also tells how the file was read.
func readURLList(cmd *cobra.Command, path, column string) ([]string, error) {
	name, source := "standard input", cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("--urls: %w", err)
		}
		defer file.Close()
		name, source = path, file
	}
	content, err := readUntilInterrupted(cmd, io.LimitReader(source, urllist.MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("--urls: %w", err)
	}
	list, err := urllist.Read(content, urllist.Options{Name: path, Column: column})
	if errors.Is(err, urllist.ErrWhichColumn) {
		err = fmt.Errorf("%w with --url-column HEADER or --url-column NUMBER", err)
	}
	if err != nil {
		return nil, fmt.Errorf("--urls: %s: %w", name, err)
	}
	cmd.PrintErrf("%d URLs from %s.\n", len(list.URLs), printable(name))
	for _, note := range list.Notes {
		cmd.PrintErrln("  " + printable(note))
	}
	return list.URLs, nil
}

// readUntilInterrupted lets Ctrl-C end a wait for standard input.
func readUntilInterrupted(cmd *cobra.Command, source io.Reader) ([]byte, error) {
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = io.ReadAll(source)
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-cmd.Context().Done():
		return nil, exitError{exitInterrupted, errors.New("interrupted")}
	}
}
