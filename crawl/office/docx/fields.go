package docx

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// field is an open complex field. Its code comes first, and then the result that Word last showed.
type field struct {
	code     []byte
	inResult bool
	unseen   bool // it is inside another field's code
	link     string
}

// add appends a span to the paragraph, unless it is part of a field's code.
func (s *story) add(span markup.Span) {
	if n := len(s.fields); n > 0 {
		f := s.fields[n-1]
		if !f.inResult || f.unseen {
			return
		}
		span.Link = cmp.Or(span.Link, f.link)
	}
	if span.Text != "" || span.Math != nil {
		s.text = append(s.text, span)
	}
}

func (s *story) instruct(code string) {
	if n := len(s.fields); n > 0 {
		s.fields[n-1].code = append(s.fields[n-1].code, code...)
	}
}

func (s *story) fieldMark(mark *pack.Element, l look) {
	last := len(s.fields) - 1
	switch kind := mark.Attr("fldCharType"); {
	case kind == "begin":
		if !l.hidden {
			s.add(markup.Span{Text: formValue(mark.Child("ffData"))})
		}
		var f field
		if last >= 0 {
			outer := s.fields[last]
			f = field{unseen: outer.unseen || !outer.inResult, link: outer.link}
		}
		s.fields = append(s.fields, f)
	case last < 0:
	case kind == "separate":
		f := &s.fields[last]
		f.inResult, f.link, f.code = true, cmp.Or(linkOf(string(f.code)), f.link), nil
	case kind == "end":
		s.fields = s.fields[:last]
	}
}

func hasUnpairedField(body *pack.Element) bool {
	marks := map[string]int{}
	for mark := range body.Within("fldChar") {
		marks[mark.Attr("fldCharType")]++
	}
	return marks["begin"] > marks["end"]
}

// formValue returns what a form's checkbox or drop-down list shows, since these have no result.
func formValue(data *pack.Element) string {
	if box := data.Child("checkBox"); box != nil {
		if cmp.Or(box.Child("checked"), box.Child("default")).On() {
			return "☒"
		}
		return "☐"
	}
	choices := data.Child("ddList")
	entries := slices.Collect(choices.Each("listEntry"))
	if i := cmp.Or(choices.Child("result"), choices.Child("default")).Int("val", 0); i >= 0 && i < len(entries) {
		return entries[i].Val()
	}
	return ""
}

var (
	linkCode   = regexp.MustCompile(`(?i)^\s*HYPERLINK\s+(?:\\[hmn]\s+)*"?([^\s"\\][^"\\]*)`)
	anchorCode = regexp.MustCompile(`\\l\s+"([^"]*)"`)
)

// linkOf returns the address in a HYPERLINK field's code, or "".
func linkOf(code string) string {
	address := linkCode.FindStringSubmatch(code)
	if address == nil {
		return ""
	}
	link := strings.TrimSpace(address[1])
	if anchor := anchorCode.FindStringSubmatch(code); anchor != nil {
		return link + "#" + anchor[1]
	}
	return link
}
