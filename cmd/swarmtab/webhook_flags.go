package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swarmtab/swarmtab/crawl"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// webhookFlags give the webhook argument as a URL, or as a file, which keeps its secret out of the list of processes.
type webhookFlags struct {
	receiver, secret string
	events           []string
}

func (w *webhookFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&w.receiver, "webhook", "", "POST events to this `URL`; or a JSON file of {url, secret, events}")
	flags.StringVar(&w.secret, "webhook-secret", "", "sign the events with this `key`: whsec_ and base64")
	flags.StringSliceVar(&w.events, "webhook-events", nil, "the `events` wanted: job.rows, job.paused, job.ended, monitor.changed; all but job.rows unless set")
}

// addTo adds the argument, if it was given, and returns the receiver's URL, which the owner has thereby granted.
func (w *webhookFlags) addTo(args swarmtab.Args) (urls []string, err error) {
	if w.receiver == "" {
		if w.secret != "" || w.events != nil {
			return nil, errors.New("--webhook-secret and --webhook-events need --webhook, which names the receiver")
		}
		return nil, nil
	}
	hook := map[string]any{"url": w.receiver}
	if !strings.Contains(w.receiver, "://") {
		saved, err := readSavedJSON("--webhook", w.receiver)
		if err != nil {
			return nil, fmt.Errorf("%w (a URL starts with http:// or https://)", err)
		}
		if hook = nil; json.Unmarshal(saved, &hook) != nil || hook == nil {
			return nil, fmt.Errorf("--webhook: %s must hold an object with url, and perhaps secret and events", w.receiver)
		}
	}
	if w.secret != "" {
		hook["secret"] = w.secret
	}
	if w.events != nil {
		hook["events"] = w.events
	}
	typed, _ := hook["url"].(string)
	url, err := crawl.NormalizeURL("webhook.url", typed)
	args["webhook"] = hook
	return []string{url}, err
}
