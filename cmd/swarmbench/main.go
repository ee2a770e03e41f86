// Swarmbench runs Swarmtab and its peers in turn on the same loopback sites,
// checks the rows of every run, and prints medians and ratios as a Markdown
// table. `make bench` installs the peers and runs it. Its commands measure
// accuracy instead; docs/accuracy.md describes them.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
)

// bench is what every comparison works with.
type bench struct {
	ctx    context.Context
	binary string
	// peers is the folder of the peers' scripts, with their packages installed.
	peers string
	runs  int
}

type comparison struct {
	name string
	run  func(*bench) error
}

// commands are run by name, as the first argument.
var commands = map[string]func(ctx context.Context, args []string) error{
	"calibrate": calibrateCommand,
	"fit":       fitCommand,
	"pack":      packCommand,
	"review":    reviewCommand,
	"score":     scoreCommand,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 4 && os.Args[1] == collyCommand {
		scrapeWithColly(os.Args[2], os.Args[3])
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		command := commands[os.Args[1]]
		if command == nil {
			log.Fatalf("%q is not one of the commands %v", os.Args[1], slices.Sorted(maps.Keys(commands)))
		}
		if err := command(ctx, os.Args[2:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	b := &bench{ctx: ctx}
	flag.StringVar(&b.binary, "swarmtab", "bin/swarmtab", "the binary to measure")
	flag.StringVar(&b.peers, "peers", "cmd/swarmbench/peers", "the folder of the peers' scripts")
	flag.IntVar(&b.runs, "runs", 3, "runs of each crawl, of which the median counts")
	only := flag.String("only", "", "a pattern for the comparisons to run: shop, scrapy, delay, script, calls, browser, wiki, javadoc, kept, evidence, scale, start")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || b.runs < 1 {
		log.Fatal("-only must be a pattern, and -runs at least 1")
	}

	fmt.Println("| Work | Swarmtab | Beside | Ratio | Aim |\n|---|---|---|---|---|")
	for _, c := range []comparison{
		{"shop", (*bench).shop}, {"scrapy", (*bench).scrapy}, {"delay", (*bench).delays}, {"script", (*bench).scriptShop},
		{"calls", (*bench).calls}, {"browser", (*bench).browser}, {"wiki", (*bench).wiki}, {"javadoc", (*bench).javadoc}, {"kept", (*bench).kept},
		{"evidence", (*bench).evidence}, {"scale", (*bench).scale}, {"start", (*bench).start},
	} {
		if wanted.MatchString(c.name) {
			if err := c.run(b); err != nil {
				log.Fatalf("%s: %v", c.name, err)
			}
		}
	}
}
