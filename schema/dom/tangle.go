package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

const (
	// maxSearchSteps bounds the repairs that take quadratic time but add nothing to the tree. A step is about 50 ns.
	maxSearchSteps = 20_000_000
	// comparedPerStep is how many bytes or pointers are passed over in one step.
	comparedPerStep = 64
	// keptAlike is how many identical unclosed elements the parser remembers.
	keptAlike = 3
)

// A tangle is an upper bound on what a page's tags so far can cost the parser. It counts every "<" as a tag, and an
// element as unclosed unless it is clearly closed, so no comment or script can hide a cost.
type tangle struct {
	inline   []sourceTag    // open since the last tag that was not inline
	alike    map[string]int // unclosed formatting elements, by their source
	unclosed int            // their number, which the parser's depth bounds
	size     int            // of them all
	largest  int            // of any one
	link     int            // size of the largest unclosed link; only one is ever reopened

	loose, markers int // unclosed elements, and tags that can leave them stuck in the parser's list
	rootAttributes int // of html and body tags, which are merged
	widest         int // most attributes in one tag; the parser clears a table that large for each later tag
	steps          int
}

// riskyOffsets returns the offsets at which the tree may have grown by maxTreeSize since the one before.
func riskyOffsets(source string) (offsets []int, ok bool) {
	t := tangle{alike: map[string]int{}}
	growth := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(source[at:], '<')
		if next < 0 {
			return offsets, true
		}
		at += next
		if !t.passInline(source[at:]) {
			growth += t.size + t.link
		}
		if growth > maxTreeSize {
			offsets, growth = append(offsets, at), 0
		}
		if len(offsets) > maxTrials || t.steps > maxSearchSteps {
			return nil, false
		}
	}
}

// passInline records the tag at the start of rest, and reports whether it is well-nested inline markup, after which the
// parser has nothing to reopen.
func (t *tangle) passInline(rest string) bool {
	name, isEnd := tagName(rest)
	var tag sourceTag
	if name != 0 || len(rest) > 1 && isLetter(rest[1]) {
		tag = t.read(name, rest)
	}
	switch {
	case !isEnd && (name == atom.Html || name == atom.Body):
		t.rootAttributes += tag.attributes
		t.steps += t.rootAttributes
	case !isEnd && (name == atom.Object || name == atom.Applet || name == atom.Marquee || name == atom.Template):
		t.markers++
	case isFormatting(name) || name == atom.Span || name == atom.Br || name == atom.Img:
		if t.nests(tag, isEnd) {
			return true
		}
		t.steps += (t.markers + min(t.loose, t.markers*MaxDepth)) / comparedPerStep
	}
	for _, tag := range t.inline {
		t.leaveOpen(tag)
	}
	t.inline = t.inline[:0]
	return false
}

func (t *tangle) nests(tag sourceTag, isEnd bool) bool {
	plain := !strings.Contains(tag.source[1:], "<")
	if isEnd {
		last := len(t.inline) - 1
		if !plain || last < 0 || t.inline[last].name != tag.name {
			return false
		}
		t.inline = t.inline[:last]
		return true
	}
	if tag.name != atom.Br && tag.name != atom.Img {
		t.inline = append(t.inline, tag)
	}
	// A link or a nobr closes an earlier one, with all that is open inside it.
	if tag.name == atom.A || tag.name == atom.Nobr {
		for _, outer := range t.inline[:len(t.inline)-1] {
			plain = plain && outer.name != tag.name
		}
	}
	return plain && len(t.inline) < MaxDepth
}

func (t *tangle) leaveOpen(tag sourceTag) {
	if !isFormatting(tag.name) {
		return
	}
	t.loose++
	switch size := sizeOf(tag.attributes); {
	case tag.name == atom.A:
		t.link = max(t.link, size)
	case t.unclosed == MaxDepth:
		t.largest = max(t.largest, size)
		t.size = MaxDepth * t.largest
	case t.alike[tag.source] < keptAlike:
		t.alike[tag.source]++
		t.unclosed, t.size, t.largest = t.unclosed+1, t.size+size, max(t.largest, size)
	}
}

func isFormatting(name atom.Atom) bool {
	switch name {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
		atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// A sourceTag is a tag as it is written.
type sourceTag struct {
	name       atom.Atom
	source     string
	attributes int
}

const tagSpace = " \t\r\n\f"

// tagName returns the name of the tag that rest opens with, if that is a short and known one.
func tagName(rest string) (name atom.Atom, isEnd bool) {
	rest, isEnd = strings.CutPrefix(rest[1:], "/")
	var lower [len("template")]byte
	for i := 0; i < len(rest); i++ {
		switch c := rest[i] | 0x20; {
		case 'a' <= c && c <= 'z' && i < len(lower):
			lower[i] = c
		case strings.IndexByte(tagSpace+"/>", rest[i]) >= 0:
			return atom.Lookup(lower[:i]), isEnd
		default:
			return 0, isEnd
		}
	}
	return 0, isEnd
}

// read follows the tag that rest opens with to its end, as the parser would.
func (t *tangle) read(name atom.Atom, rest string) sourceTag {
	tag := sourceTag{name: name}
	after := skipUntil(rest[2:], tagSpace+"/>")
	for after = strings.TrimLeft(after, tagSpace+"/"); after != "" && after[0] != '>'; after = strings.TrimLeft(after, tagSpace+"/") {
		tag.attributes++
		after = strings.TrimLeft(skipUntil(after[1:], tagSpace+"/>="), tagSpace)
		value, ok := strings.CutPrefix(after, "=")
		if !ok {
			continue
		}
		if value = strings.TrimLeft(value, tagSpace); value != "" && (value[0] == '"' || value[0] == '\'') {
			_, after, _ = strings.Cut(value[1:], value[:1])
		} else {
			after = skipUntil(value, tagSpace+">")
		}
	}
	tag.source = rest[:len(rest)-len(after)]
	t.widest = max(t.widest, tag.attributes)
	t.steps += (len(tag.source) + t.widest) / comparedPerStep
	return tag
}

func skipUntil(s, stops string) string {
	for i := range len(s) {
		if s[i] <= '>' && strings.IndexByte(stops, s[i]) >= 0 { // no stop character is greater than ">"
			return s[i:]
		}
	}
	return ""
}
