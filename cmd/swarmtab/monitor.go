package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/swarmtab/swarmtab/queue"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

func newMonitorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "monitor (URL --space NAME | --job JOB) --every SECONDS",
		Short: "Watch pages for changes, from a URL or a saved job",
		Long: "Sets a monitor, and prints its ID. With --job, that job gives the options and the baseline.\n" +
			"Checks run while a server does. One that this command starts stays for as long as a monitor is active.",
		Example: "  swarmtab monitor https://shop.example/lamp --schema product.json --every 3600 --space shop\n" +
			"  swarmtab monitor --job j_k3x7q2mb --every 86400",
		Args: cobra.MaximumNArgs(1),
	}
	flags := addSiteFlags(cmd, "monitor", "url")
	cmd.Flag("space").Usage = "keep the monitor in the saved space of this `name`, with its login; a job's own unless set"
	cmd.Flag("job").Usage = "in place of a URL, the `ID` of a stopped job that gives the options and the baseline"
	cmd.RunE = func(cmd *cobra.Command, urls []string) (err error) {
		positional := swarmtab.Args{}
		switch job := cmd.Flag("job"); {
		case job.Changed == (len(urls) == 1):
			return errors.New("give either a URL or --job JOB")
		case !cmd.Flag("every").Changed:
			return errors.New("--every is needed: the seconds between checks, at least 60")
		case job.Changed:
			if urls, err = flags.adoptJob(cmd, job.Value.String()); err != nil {
				return err
			}
		case flags.space == "":
			return errors.New("a monitor outlives its command, so it needs a space: add --space NAME")
		default:
			positional["url"] = urls[0]
		}
		return flags.run(cmd, urls, positional, func(a *agent, args swarmtab.Args) error { return setMonitor(cmd, a, args, flags.output) })
	}
	return cmd
}

func setMonitor(cmd *cobra.Command, a *agent, args swarmtab.Args, output string) error {
	var set struct {
		queue.MonitorStatus
		Login bool
	}
	if _, err := a.site(cmd, "monitor", args, &set); err != nil {
		return err
	}
	cmd.PrintErrf("Monitor %s, saved in the space %q, checks every %s.%s\n", set.Monitor, set.Space, period(set.Every), line(set.Note))
	if set.Login {
		cmd.PrintErrln("It carries a login for this site.")
	}
	cmd.PrintErr(warningLines("", set.Warnings))
	cmd.PrintErrf("Its changes: %s\n", commandLine(cmd, "monitors", set.Monitor))
	return deliver(cmd, output, []byte(set.Monitor+"\n"))
}

// period writes seconds in the largest unit that divides them.
func period(seconds int) string {
	switch every := time.Duration(seconds) * time.Second; {
	case every%time.Hour == 0:
		return fmt.Sprintf("%d h", every/time.Hour)
	case every%time.Minute == 0:
		return fmt.Sprintf("%d min", every/time.Minute)
	}
	return fmt.Sprintf("%d s", seconds)
}
