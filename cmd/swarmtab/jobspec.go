package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/crawl"
	"github.com/swarmtab/swarmtab/queue/export"
	"github.com/swarmtab/swarmtab/queue/query"
	"github.com/swarmtab/swarmtab/schema"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// specOf returns what a job was asked to do. A server of an earlier release does not tell, which gives the zero Spec.
func specOf(cmd *cobra.Command, id string) (crawl.Spec, error) {
	server, err := anyServer(cmd.Context(), cmd)
	if err != nil {
		return crawl.Spec{}, err
	}
	spec, err := server.Spec(cmd.Context(), id)
	if isNotFound(err) {
		return crawl.Spec{}, nil
	}
	return spec, err
}

// layoutOf returns a job's columns. each is as in query.Query.
func layoutOf(cmd *cobra.Command, id, each string) (query.Layout, error) {
	spec, err := specOf(cmd, id)
	if err != nil || spec.Kind == "" {
		return query.Layout{}, err
	}
	return query.LayoutOf(spec.Page.Options, spec.Page.Formats, each)
}

// askForMarkdown adds Markdown to the formats of a job that would have no text for its files.
func askForMarkdown(cmd *cobra.Command, args swarmtab.Args) (err error) {
	layout := query.Layout{Format: schema.FormatMarkdown}
	if earlier, ok := args["job"].(string); ok {
		if layout, err = layoutOf(cmd, earlier, ""); err != nil {
			return err
		}
	}
	if args["schema"] != nil || args["fields"] != nil {
		layout.Format = schema.FormatJSON
	}
	typed, _ := args["format"].(string)
	layout.Format = cmp.Or(typed, layout.Format)
	if formats, ok := args["formats"].([]string); ok {
		layout.Formats = formats
	}
	if err = export.CheckMarkdown(layout); err != nil && cmd.Flag("formats") != nil {
		args["formats"], err = append(slices.DeleteFunc(layout.Formats, func(name string) bool { return name == "" }), schema.FormatMarkdown), nil
	}
	return err
}
