package main

import (
	"fmt"
	"net/http"
	"net/url"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/api/policy"
)

func newApprovalsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "approvals [approve|deny ID]",
		Short: "List what agents are waiting for, or answer one",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return listApprovals(cmd, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(newDecisionCommand("approve", "Approved", true), newDecisionCommand("deny", "Denied", false))
	return cmd
}

func listApprovals(cmd *cobra.Command, asJSON bool) error {
	client, err := runningServer(cmd)
	if err != nil {
		return err
	}
	var list struct {
		Approvals []policy.Approval `json:"approvals"`
	}
	if err := client.Do(cmd.Context(), http.MethodGet, "/owner/approvals", nil, &list); err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), list)
	}
	if len(list.Approvals) == 0 {
		cmd.PrintErrln("No approvals are waiting.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tGATE\tAGENT\tTARGET\tMESSAGE")
	for _, a := range list.Approvals {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", a.ID, a.Gate, a.Agent, printable(a.Target), printable(a.Message))
	}
	return table.Flush()
}

func newDecisionCommand(verb, outcome string, approve bool) *cobra.Command {
	decision := policy.Decision{Approve: approve}
	cmd := &cobra.Command{
		Use:   verb + " ID",
		Short: "Mark a waiting request as " + outcome,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := runningServer(cmd)
			if err != nil {
				return err
			}
			if err := client.Do(cmd.Context(), http.MethodPost, "/owner/approvals/"+url.PathEscape(args[0]), decision, nil); err != nil {
				return err
			}
			cmd.PrintErrln(outcome + ".")
			return nil
		},
	}
	cmd.Flags().StringVar(&decision.Answer, "answer", "", "what to tell the agent")
	if approve {
		cmd.Flags().BoolVar(&decision.Always, "always", false, "grant this target to every agent, from now on")
	}
	return cmd
}
