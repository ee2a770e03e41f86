package layout

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

type marker int8

const (
	noMarker marker = iota
	bullet
	// dash may also be a minus or a footnote's sign, and number a day of the month, so one alone makes no list.
	dash
	number
	// label is any other mark, such as "(a)" or "[1]". It stays in the text.
	label
)

const (
	// bullets ends with those of the Symbol and Wingdings fonts.
	bullets      = "•◦▪▫■●○‣⁃∙►▸➢\uf0b7\uf0a7\uf0d8"
	maxListDepth = 8
)

var (
	numberMark = regexp.MustCompile(`^(0|[1-9]\d{0,2})[.)]$`)
	labelMark  = regexp.MustCompile(`^(\(?([a-zA-Z]|[ivx]{2,5})\)|([a-z]|[ivx]{2,5})\.|\(\d{1,3}\)|\[\d{1,3}\])$`)
)

// markerOf gives the kind of the mark that a line starts with.
func markerOf(text string) marker {
	mark, _, _ := strings.Cut(text, " ")
	switch {
	case mark == "":
	case strings.ContainsRune(bullets, firstRune(mark)):
		return bullet
	case mark == "-" || mark == "–" || mark == "−" || mark == "*" || mark == "·":
		return dash
	case mark == "\ufffd":
		return label
	case len(mark) > 7 || !strings.ContainsRune(".)]", lastRune(mark)):
	case numberMark.MatchString(mark):
		return number
	case labelMark.MatchString(mark):
		return label
	}
	return noMarker
}

// item is a paragraph that starts with the mark of a list.
type item struct {
	marker marker
	number int
	indent float64
}

func itemOf(b block) item {
	if b.kind != paragraph || b.aside {
		return item{}
	}
	words := inReadingOrder(b.lines[0])
	kind := markerOf(words[0].text)
	if kind == label || len(words) < 2 || kind != bullet && !words[1].spaced || kind == bullet && len([]rune(words[0].text)) > 1 {
		return item{}
	}
	value, _ := strconv.Atoi(strings.TrimRight(words[0].text, ".)"))
	return item{kind, value, b.indent}
}

// itemsOf has an entry for each block, with a marker for those that are written as items.
func itemsOf(blocks []block, levels []int) []item {
	const reach = 30
	marked := make([]item, len(blocks))
	for i, b := range blocks {
		if levels[i] == 0 {
			marked[i] = itemOf(b)
		}
	}
	items := make([]item, len(blocks))
	for i, it := range marked {
		if it.marker == bullet {
			items[i] = it
		}
		for j, between := i+1, 0; j < min(i+reach, len(blocks)) && it.marker > bullet && between < 2; j++ {
			if next := marked[j]; next.marker == it.marker && (it.marker == dash && j <= i+2 || next.number == it.number+1) {
				items[i], items[j] = it, next
				break
			}
			if blocks[j].indent < it.indent+1 {
				between++
			}
		}
	}
	return items
}

// startItem opens and closes lists so that the item is nested by its indent and has its own number.
func (w *writer) startItem(it item, size float64) {
	w.closeLists(it.indent + size/2)
	if n := len(w.lists); n > 0 && (w.lists[n-1].indent > it.indent-size/2 || n == maxListDepth) {
		if open := w.lists[n-1]; open.marker == it.marker && (it.marker != number || it.number == open.number+1) {
			w.lists[n-1] = it
			w.tag("</li>\n<li>")
			return
		}
		w.closeList()
	}
	switch w.lists = append(w.lists, it); {
	case it.marker != number:
		w.tag("<ul>\n<li>")
	case it.number == 1:
		w.tag("<ol>\n<li>")
	default:
		w.tag(fmt.Sprintf("<ol start=\"%d\">\n<li>", it.number))
	}
}

// closeLists closes those that are indented by at least so much.
func (w *writer) closeLists(indent float64) {
	for len(w.lists) > 0 && last(w.lists).indent >= indent {
		w.closeList()
	}
}

func (w *writer) closeList() {
	if last(w.lists).marker == number {
		w.tag("</li>\n</ol>\n")
	} else {
		w.tag("</li>\n</ul>\n")
	}
	w.lists = w.lists[:len(w.lists)-1]
}
