package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/schema/review"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// warningLines has a whole line for each warning, after prefix.
func warningLines[Warning swarmtab.Warning | review.Warning](prefix string, warnings []Warning) (text string) {
	for _, warning := range warnings {
		w := review.Warning(warning)
		text += prefix + printable(fmt.Sprintf("warning: %s (%s): %s", fieldName(w.Field), w.Code, w.Message)) + "\n"
	}
	return text
}

func fieldName(pointer string) string { return cmp.Or(pointer, "all data") }

// reviewHint is a line with the command that reviews a job, if that is saved and has fields.
func reviewHint(cmd *cobra.Command, job *swarmtab.Status) string {
	// Fields that no page filled show only in their warnings. A job without fields can still drift.
	hasFields := len(job.Filled) > 0 || slices.ContainsFunc(job.Warnings, func(w swarmtab.Warning) bool { return w.Code != review.Drift })
	if job.Space == "" || !hasFields {
		return ""
	}
	return "To check the values: " + commandLine(cmd, "review", job.Job) + "\n"
}
