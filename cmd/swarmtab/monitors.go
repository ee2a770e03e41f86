package main

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue"
	"github.com/swarmtab/swarmtab/queue/monitor"
	"github.com/swarmtab/swarmtab/queue/space"
	"github.com/swarmtab/swarmtab/queue/webhook"
)

func newMonitorsCommand() *cobra.Command {
	var only, output string
	var offset uint
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "monitors [MONITOR]",
		Short: "List the monitors of all spaces, or print one's changes",
		Long:  "Lists the monitors of all spaces, newest first. With an ID, prints that monitor's changes as JSON lines, oldest first.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) (err error) {
			if only != "" {
				if only, err = space.Normalize(only); err != nil {
					return err
				}
			}
			if len(ids) == 1 {
				found, err := findMonitor(cmd, ids[0])
				if err != nil {
					return err
				} else if only != "" && only != found.Space {
					return fmt.Errorf("monitor %s is in the space %q, not %q: leave --space out", found.Monitor, found.Space, only)
				}
				return printChanges(cmd, found.Monitor, int(offset), output)
			}
			monitors, err := listMonitors(cmd, only)
			if err != nil {
				return err
			}
			if monitors = monitors[min(int(offset), len(monitors)):]; len(monitors) == 0 {
				cmd.PrintErrln("No monitors.")
			}
			if asJSON || len(monitors) == 0 {
				return deliverList(cmd, output, true, monitors, nil)
			}
			return deliver(cmd, output, monitorTable(monitors))
		},
	}
	cmd.Flags().StringVar(&only, "space", "", "list only the monitors of the space of this `name`")
	cmd.Flags().UintVar(&offset, "offset", 0, "monitors or changes to skip")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each monitor as a JSON line")
	addOutputFlag(cmd, &output)
	cmd.AddCommand(newCancelMonitorCommand())
	return cmd
}

func newCancelMonitorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cancel MONITOR",
		Short: "Stop a monitor for good; its changes stay readable",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			err := askOwner(cmd, http.MethodPost, monitorRoute(ids[0])+"/cancel", nil)
			if isNotFound(err) {
				return noSuchMonitor(ids[0])
			} else if err == nil {
				cmd.PrintErrf("Monitor %s is cancelled. Its changes stay readable.\n", ids[0])
			}
			return err
		},
	}
}

// listMonitors gives those of the space only, or all if that is empty.
func listMonitors(cmd *cobra.Command, only string) (monitors []queue.MonitorStatus, err error) {
	for offset := new(0); offset != nil; {
		var page queue.MonitorList
		if err := askOwner(cmd, http.MethodGet, fmt.Sprintf("/owner/monitors?offset=%d", *offset), &page); err != nil {
			return nil, err
		}
		for _, listed := range page.Monitors {
			if only == "" || listed.Space == only {
				monitors = append(monitors, listed)
			}
		}
		offset = page.NextOffset
	}
	return monitors, nil
}

func monitorTable(monitors []queue.MonitorStatus) []byte {
	var out bytes.Buffer
	var notes string
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MONITOR\tSTATE\tEVERY\tCHECKS\tPAGES\tCHANGES\tSPACE\tCHECKED\tURL")
	for _, m := range monitors {
		checked := "-"
		if m.CheckedAt != nil {
			checked = m.CheckedAt.Local().Format(time.DateTime)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%s\t%s\t%s\n", m.Monitor, m.State, period(m.Every), m.Checks, m.Pages, m.ChangeCount,
			printable(m.Space), checked, printable(m.URL))
		if m.Note != "" {
			notes += m.Monitor + ": " + printable(m.Note) + "\n"
		}
		notes += warningLines(m.Monitor+": ", m.Warnings) + webhookLine(m.Monitor+": ", m.Webhook)
	}
	_ = table.Flush() // to memory
	return append(out.Bytes(), notes...)
}

// printChanges writes a monitor's changes from offset on as JSON lines, and then says where the next ones will be.
func printChanges(cmd *cobra.Command, id string, offset int, output string) error {
	var changes []monitor.Change
	var page queue.ChangePage
	for next := &offset; next != nil; next = page.NextOffset {
		from := *next
		page = queue.ChangePage{}
		if err := askOwner(cmd, http.MethodGet, fmt.Sprintf("%s?offset=%d&limit=1000", monitorRoute(id), from), &page); err != nil {
			return err
		}
		if from < page.FirstOffset {
			cmd.PrintErrf("The %d changes from offset %d on are no longer kept.\n", page.FirstOffset-from, from)
		}
		changes = append(changes, page.Changes...)
	}
	if err := deliverList(cmd, output, true, changes, nil); err != nil {
		return err
	}
	for _, change := range changes {
		if !strings.Contains(page.Note, change.Note) { // the last check's follows below
			cmd.PrintErrf("%s: %s\n", change.At.Local().Format(time.DateTime), printable(change.Note))
		}
	}
	cmd.PrintErrf("%d changes; %d pages watched, %d checks so far. Later changes: %s%s\n", len(changes), page.Pages, page.Checks,
		commandLine(cmd, "monitors", id, "--offset", fmt.Sprint(page.ChangeCount)), line(page.Note))
	cmd.PrintErr(warningLines("", page.Warnings), webhookLine("", page.Webhook))
	return nil
}

// webhookLine tells how delivery stands. It is empty without a webhook.
func webhookLine(prefix string, tally *webhook.Tally) string {
	if tally == nil {
		return ""
	}
	text := fmt.Sprintf("%sWebhook events: %d delivered, %d waiting, %d dropped. %s", prefix, tally.Delivered, tally.Waiting, tally.Dropped, printable(tally.LastError))
	return strings.TrimSpace(text) + "\n"
}
