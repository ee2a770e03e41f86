package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema/shape"
	swarmtab "github.com/swarmtab/swarmtab/sdk/go"
)

// These bound what a person is shown of one value, and of one list. --json and -o cut nothing.
const sampleChars, valueChars, itemsShown = 30, 200, 3

func describeReview(r swarmtab.Review) string {
	text := warningLines("", r.Warnings)
	if text == "" {
		text = "No warnings.\n"
	}
	text += fmt.Sprintf("\nJob %s is %s, and %d of its pages gave data.%s\n\n%s", r.Job, r.State, r.Pages, line(r.Note), fieldTable(r.Fields))
	if len(r.Check) > 0 {
		text += "\nPages to check:\n"
	}
	for _, page := range r.Check {
		text += "\n" + describePage(page, r.Fields)
	}
	return text
}

func fieldTable(fields map[string]swarmtab.FieldReview) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FIELD\tFILLED\tSURE\tDISTINCT\tSAMPLES")
	for _, pointer := range slices.Sorted(maps.Keys(fields)) {
		f := fields[pointer]
		fmt.Fprintf(table, "%s\t%d of %d\t%d\t%d\t%s\n", printable(fieldName(pointer)), f.Filled, f.Of, f.Sure, f.Distinct, showValues(sampleChars, f.Samples...))
	}
	_ = table.Flush() // to memory
	return out.String()
}

// describePage has a line for each value, and then for each of the fields that the page lacks.
func describePage(page swarmtab.PageToCheck, fields map[string]swarmtab.FieldReview) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	unshown := maps.Clone(fields)
	var show func(pointer string, value gjson.Result)
	show = func(pointer string, value gjson.Result) {
		name := printable(fieldName(pointer))
		switch items := value.Array(); {
		case value.IsObject():
			value.ForEach(func(key, member gjson.Result) bool {
				show(shape.Pointer(pointer, key.Str), member)
				return true
			})
		case len(items) > 0 && items[0].IsObject():
			for i, item := range items[:min(len(items), itemsShown)] {
				fmt.Fprintf(table, "  %s/%d\t%s\n", printable(pointer), i, showValues(valueChars, json.RawMessage(item.Raw)))
			}
			if len(items) > itemsShown {
				fmt.Fprintf(table, "  \tand %d more\n", len(items)-itemsShown)
			}
		case value.Exists():
			fmt.Fprintf(table, "  %s\t%s\n", name, showValues(valueChars, json.RawMessage(value.Raw)))
		default:
			fmt.Fprintf(table, "  %s\tnot found\n", name)
		}
		if others := page.Alternatives[pointer]; len(others) > 0 {
			fmt.Fprintf(table, "  \t  or %s\n", showValues(2*sampleChars, others...))
		}
		delete(unshown, pointer)
	}
	show("", gjson.ParseBytes(page.Data))
	for _, pointer := range slices.Sorted(maps.Keys(unshown)) {
		if !strings.Contains(pointer, "/*/") { // a list's own line stands for its fields
			show(pointer, gjson.Result{})
		}
	}
	_ = table.Flush() // to memory
	return printable(page.URL) + "\n" + out.String()
}

// showValues puts JSON values on one line, each cut to most characters.
func showValues(most int, values ...json.RawMessage) string {
	shown := make([]string, len(values))
	for i, value := range values {
		if shown[i] = printable(string(plainJSON(value))); len([]rune(shown[i])) > most {
			shown[i] = string([]rune(shown[i])[:most-1]) + "…"
		}
	}
	return cmp.Or(strings.Join(shown, ", "), "-")
}

// plainJSON undoes the escapes of <, > and &, which a person would not recognise as the page's text.
func plainJSON(encoded []byte) []byte {
	return []byte(strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(encoded)))
}
