package markdown_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIconsInCells(t *testing.T) {
	for cell, want := range map[string]string{
		`<svg aria-label="Partly"></svg>`:                              "Partly",
		`<svg><title>Included</title></svg>`:                           "Included",
		`<span title="Nein"><i class="fa fa-times"></i></span>`:        "Nein",
		`<div><svg><use xlink:href="/s.svg#icon-check"/></svg></div>`:  "Yes",
		`<i class="fa-solid fa-2x fa-circle-check"></i>`:               "Yes",
		`<i class="bi bi-x-lg"></i>`:                                   "No",
		`<span class="glyphicon glyphicon-ok"></span>`:                 "Yes",
		`<svg class="lucide lucide-minus"></svg>`:                      "No",
		`<svg data-testid=CloseIcon></svg>`:                            "No",
		`<svg><path d="M5 13l4 4L19 7"/></svg>`:                        "Yes",
		`<span class=material-icons>check_circle</span>`:               "Yes",
		`<mat-icon>close</mat-icon>`:                                   "No",
		`<span class=material-icons>lock</span>`:                       "lock",
		`<img src="data:image/png;base64,AA" alt=Yes>`:                 "Yes",
		`<img src="/i/tick-green.png">`:                                "Yes",
		`<img src="data:," class=clear>`:                               "",
		`<input type=checkbox disabled>`:                               "No",
		`<input type=radio checked>`:                                   "Yes",
		`<input type=checkbox checked> Daily`:                          "[x] Daily",
		`<i class="fa fa-check"></i> (beta)`:                           "Yes (beta)",
		`<i class="fa fa-times"></i> Export`:                           "No: Export",
		`<i class="fa fa-check"></i><span class=sr-only>Has it</span>`: "Has it",
		`<i class="fa fa-times"></i> Not included`:                     "Not included",
		`<span class=material-icons>mail</span> Post`:                  "Post",
		`10 GB <svg aria-label="More about storage"></svg>`:            "10 GB",
		`<i class="fa fa-user-check space-x-2 no-icon"></i>`:           "",
		`<button><i class="fa fa-times"></i></button>`:                 "",
		`<a href=#><i class="fa fa-times"></i></a>`:                    "",
	} {
		s := source(t, "<table><tr><th>a<th>b<th>c<tr><td>1<td>"+cell+"<td>2</table>")
		assert.Equal(t, "| a | b | c |\n| --- | --- | --- |\n| 1 | "+want+" | 2 |", s.Markdown(), cell)
		assert.Equal(t, "a\tb\tc\n1\t"+want+"\t2", s.Text(), cell)
	}
}

func TestIconsElsewhere(t *testing.T) {
	const yes, no = `<i class="fa fa-check"></i>`, `<i class="fa fa-times"></i>`
	examples{
		"included or not":    {"<ul><li>" + yes + "a<li>" + no + "<p>b</ul>", "- Yes: a\n- No: b"},
		"after the text":     {"<ul><li>a" + yes + "<li>b" + no + "</ul>", "- a Yes\n- b No"},
		"ticks as bullets":   {"<ul><li>" + yes + "a<li>" + yes + "b</ul>", "- a\n- b"},
		"crosses to remove":  {"<ul><li>a" + no + "<li>b" + no + "</ul>", "- a\n- b"},
		"a definition":       {"<dl><dt>a<dd>" + no + "</dl>", "a\n\nNo"},
		"a share bar":        {`<ul><li><a href=/f><svg aria-label=Share></svg></a><li><div tabindex=0 aria-label=Mail></div></ul>`, ""},
		"a paragraph":        {"<p>" + yes + `<svg aria-label=Logo></svg>a`, "a"},
		"no header":          {"<table><tr><th>a<td>" + yes + "<tr><th>b<td>" + no + "</table>", "|  |  |\n| --- | --- |\n| a | Yes |\n| b | No |"},
		"boxes, some ticked": {"<table><tr><td>a<td><input type=checkbox><td><input type=checkbox checked></table>", "|  |  |  |\n| --- | --- | --- |\n| a | No | Yes |"},
		"an empty form":      {"<table><tr><td>a<td><input type=checkbox></table>", "|  |  |\n| --- | --- |\n| a |  |"},
		"rows to select":     {"<table><tr><td><input type=checkbox><th>a<tr><td><input type=checkbox><td>1</table>", "|  | a |\n| --- | --- |\n|  | 1 |"},
	}.run(t)
}

func TestEmptyCellsThatAreDrawnAsAnswers(t *testing.T) {
	page := `<table><tr><th>N<th>A<th>B<th>C<tr><td class=no><td class=yes>&nbsp;<td class=cross><td title=Included><tr><td>2<td class=wide><td title=Later><td class=no>7</table>`
	assert.Equal(t, "| N | A | B | C |\n| --- | --- | --- | --- |\n|  | Yes | No | Included |\n| 2 |  |  | 7 |", source(t, page).Markdown())
}
