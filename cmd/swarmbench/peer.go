package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// record is a page's values, as every peer prints them: one JSON object a line.
type record struct {
	URL  string          `json:"url"`
	Data json.RawMessage `json:"data"`
}

// peer times a command from its start to its end.
func (b *bench) peer(check func([]record) error, program string, args ...string) timed {
	return func() (time.Duration, error) {
		cmd := exec.CommandContext(b.ctx, program, args...)
		cmd.Stderr = os.Stderr
		began := time.Now()
		out, err := cmd.Output()
		took := time.Since(began)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", program, err)
		}
		var records []record
		for line := range bytes.Lines(out) {
			var r record
			if err := json.Unmarshal(line, &r); err != nil {
				return 0, fmt.Errorf("%s printed %.100q: %w", program, line, err)
			}
			records = append(records, r)
		}
		if err := check(records); err != nil {
			return 0, fmt.Errorf("%s: %w", program, err)
		}
		return took, nil
	}
}

// colly is the hand-written scraper, in a process of its own like the other peers.
func (b *bench) colly(check func([]record) error, site, start string) timed {
	return b.peer(check, os.Args[0], collyCommand, site, start)
}
