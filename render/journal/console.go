package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/swarmtab/swarmtab/render/chrome"
)

// Message is one line of the console, an uncaught exception, or one of the browser's own log entries.
type Message struct {
	Time time.Time `json:"time"`
	Tab  string    `json:"tab"`
	// Level is log, info, debug, warning or error.
	Level string `json:"level"`
	Text  string `json:"text"`
}

func (m Message) String() string { return m.Level + ": " + m.Text }

func (m Message) failed() bool { return m.Level == "error" }

// Messages returns the console's entries, oldest first.
func (j *Journal) Messages(filter Filter) []Message {
	j.mu.Lock()
	messages := append([]Message{}, j.messages...)
	j.mu.Unlock()
	for i := range messages {
		messages[i].Text = j.mask(messages[i].Text)
	}
	return choose(messages, filter)
}

func (j *Journal) followConsole(tab *chrome.Target, id func() string) {
	add := func(level, text string) {
		message := Message{Time: time.Now().UTC().Truncate(time.Millisecond), Tab: id(), Level: level, Text: cut(text, storedChars)}
		j.mu.Lock()
		defer j.mu.Unlock()
		if j.withholding {
			message.Text = withheld
		}
		j.messages = keep(j.messages, message)
	}
	chrome.OnTree(tab, runtime.ConsoleAPICalled, func(_ *chrome.Target, ev runtime.EventConsoleAPICalled) {
		add(levelOf(string(ev.Type)), format(ev.Args))
	})
	chrome.OnTree(tab, runtime.ExceptionThrown, func(_ *chrome.Target, ev runtime.EventExceptionThrown) {
		text := ev.ExceptionDetails.Text
		if thrown := ev.ExceptionDetails.Exception; thrown != nil {
			text += " " + show(thrown)
		}
		add("error", text)
	})
	chrome.OnTree(tab, log.EntryAdded, func(_ *chrome.Target, ev log.EventEntryAdded) {
		// Skip worker entries, which also arrive on the worker's own CDP session, and verbose ones,
		// which are developer hints.
		if ev.Entry.Source != "worker" && ev.Entry.Level != "verbose" {
			add(levelOf(string(ev.Entry.Level)), strings.TrimSpace(ev.Entry.Text+" "+ev.Entry.URL))
		}
	})
}

func levelOf(kind string) string {
	switch kind {
	case "error", "warning", "info", "debug":
		return kind
	case "assert":
		return "error"
	}
	return "log"
}

// format joins a console call's arguments, filling the first one's %s, %d, %o and the like.
func format(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	var out strings.Builder
	template, rest := show(args[0]), args[1:]
	for len(rest) > 0 {
		before, after, found := strings.Cut(template, "%")
		if !found || after == "" || !strings.Contains("sdifoOc", after[:1]) {
			break
		}
		out.WriteString(before)
		if after[0] != 'c' { // a style
			out.WriteString(show(rest[0]))
		}
		template, rest = after[1:], rest[1:]
	}
	out.WriteString(template)
	for _, arg := range rest {
		out.WriteString(" " + show(arg))
	}
	return out.String()
}

func show(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != "array" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var members []string
	for _, property := range value.Preview.Properties {
		member := property.Value
		if property.Type == "string" {
			member = `"` + strings.ReplaceAll(member, `"`, `\"`) + `"`
		}
		if value.Subtype != "array" {
			member = property.Name + ": " + member
		}
		members = append(members, member)
	}
	if value.Preview.Overflow {
		members = append(members, "…")
	}
	if value.Subtype == "array" {
		return fmt.Sprintf("[%s]", strings.Join(members, ", "))
	}
	return fmt.Sprintf("{%s}", strings.Join(members, ", "))
}
