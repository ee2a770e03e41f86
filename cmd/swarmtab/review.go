package main

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newReviewCommand() *cobra.Command {
	var output string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "review JOB",
		Short: "Tell how far a saved job's values can be trusted, and which pages to correct",
		Long: "Prints a saved job's warnings, how each field fared, and up to five pages to check. The job may still be running.\n" +
			"With -o, those pages are also written as examples: correct their data, and give the file to reextract.",
		Example: "  swarmtab review j_k3x7q2mb -o examples.json\n  swarmtab reextract j_k3x7q2mb --examples examples.json -o rows.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			job, err := savedJob(cmd, ids[0])
			if err != nil {
				return err
			}
			// As the owner, since the command that runs the job may be holding its space.
			var r swarmtab.Review
			if err := askOwner(cmd, http.MethodGet, jobRoute(job.Job)+"/review", &r); err != nil {
				return err
			}
			if output != "" {
				if err := writeExamples(cmd, output, r); err != nil || output == "-" {
					return err
				}
			}
			if asJSON {
				return deliverList(cmd, "", true, []swarmtab.Review{r}, nil)
			}
			return deliver(cmd, "", []byte(describeReview(r)+afterReview(cmd, r, output)))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the review as JSON")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the pages to check to this `file`, for reextract's --examples")
	return cmd
}

func writeExamples(cmd *cobra.Command, path string, r swarmtab.Review) error {
	if len(r.Check) == 0 { // an empty list would make a reextract forget its examples
		return fmt.Errorf("no page of job %s has given data, so there are no examples to write", r.Job)
	}
	var examples bytes.Buffer
	if err := printJSON(&examples, r.Check); err != nil {
		return err
	}
	return deliver(cmd, path, plainJSON(examples.Bytes()))
}

// afterReview says how to go on. examples is the file that was written, if any.
func afterReview(cmd *cobra.Command, r swarmtab.Review, examples string) string {
	switch {
	case len(r.Check) == 0:
		return "\nThere is no page to check, since none has given data.\n"
	case examples == "":
		return "\nIf a value is wrong or missing, write these pages to a file and correct them there: " + commandLine(cmd, "review", r.Job, "-o", "examples.json") + "\n"
	}
	return printableLines(fmt.Sprintf("\nCorrect each page's data in %s: copy values as the page shows them, and give null where it has none.\nThen run: %s\n",
		examples, commandLine(cmd, "reextract", r.Job, "--examples", examples)))
}
