package docx

import (
	"cmp"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// levels is how deep Word's lists go.
const levels = 9

var numerals = map[string]markup.Numerals{
	"decimalZero": markup.TwoDigits, "decimalEnclosedCircle": markup.Circled, "decimalEnclosedCircleChinese": markup.Circled,
	"lowerLetter": markup.LowerLetters, "upperLetter": markup.UpperLetters,
	"lowerRoman": markup.LowerRoman, "upperRoman": markup.UpperRoman,
	"russianLower": markup.LowerCyrillic, "russianUpper": markup.UpperCyrillic,
	"chineseCounting": markup.Chinese, "chineseCountingThousand": markup.Chinese,
	"japaneseCounting": markup.Chinese, "taiwaneseCountingThousand": markup.Chinese,
}

// level is the definition of one level of a list.
type level struct {
	format, pattern, style string
	start                  int
	restartAfter           int // the deepest level, from 1, whose items restart this one
	legal                  bool
}

// counter is the count at each level. Lists that have the same abstract definition share one.
type counter struct {
	value   [levels]int
	started [levels]bool
}

type list struct {
	levels  [levels]*level
	counter *counter
	restart map[int]int // the numbers at which levels start anew when this list first uses them
}

type numbering struct{ lists map[string]*list }

func readNumbering(root *pack.Element, styles *styles) *numbering {
	abstracts, linked, abstractOf := map[string]list{}, map[string]string{}, map[string]string{}
	for e := range root.Each("abstractNum") {
		l := list{counter: &counter{}}
		l.define(e)
		abstracts[e.Attr("abstractNumId")], linked[e.Attr("abstractNumId")] = l, e.Child("numStyleLink").Val()
	}
	for e := range root.Each("num") {
		abstractOf[e.Attr("numId")] = e.Child("abstractNumId").Val()
	}
	n := &numbering{lists: map[string]*list{}}
	for e := range root.Each("num") {
		id := abstractOf[e.Attr("numId")]
		// A definition may only name a list style, whose own list has the levels.
		l, ok := abstracts[cmp.Or(abstractOf[styles.get(linked[id]).list], id)]
		if !ok {
			continue
		}
		l.restart = map[int]int{}
		for override := range e.Each("lvlOverride") {
			l.define(override)
			if start := override.Child("startOverride"); start != nil {
				l.restart[override.Int("ilvl", 0)] = start.Int("val", 0)
			}
		}
		n.lists[e.Attr("numId")] = &l
	}
	return n
}

func (l *list) define(parent *pack.Element) {
	const longestPattern = 255 // bytes
	for e := range parent.Each("lvl") {
		if i, pattern := e.Int("ilvl", 0), e.Child("lvlText").Val(); i >= 0 && i < levels {
			l.levels[i] = &level{
				format: e.Child("numFmt").Val(), pattern: pattern[:min(len(pattern), longestPattern)], style: e.Child("pStyle").Val(),
				start: e.Child("start").Int("val", 0), restartAfter: e.Child("lvlRestart").Int("val", i), legal: e.Child("isLgl").On(),
			}
		}
	}
}

// next counts a paragraph, and returns its item if it is in a list that shows a bullet or a label.
func (n *numbering) next(s style) (markup.Item, bool) {
	l := n.lists[s.list]
	if l == nil {
		return markup.Item{}, false
	}
	depth := l.depthOf(s)
	this := l.levels[depth]
	if this == nil {
		return markup.Item{Level: depth}, true
	}
	l.count(depth)
	if this.format == "bullet" {
		return markup.Item{Level: depth}, true
	}
	item := markup.Item{Level: depth, Label: l.label(this), Number: l.counter.value[depth], Numerals: cmp.Or(numerals[this.format], markup.Decimal)}
	return item, item.Label != ""
}

// depthOf returns a paragraph's level. If it states none, the level that names its style is meant.
func (l *list) depthOf(s style) int {
	for i, candidate := range l.levels {
		if s.level == 0 && candidate != nil && candidate.style != "" && candidate.style == s.id {
			return i
		}
	}
	return max(s.level-1, 0)
}

func (l *list) count(depth int) {
	c := l.counter
	for i, definition := range l.levels {
		start, restarts := l.restart[i]
		switch {
		case definition == nil:
		case i > depth:
			c.started[i] = c.started[i] && depth >= definition.restartAfter
		case restarts:
			c.value[i], c.started[i] = start, true
			delete(l.restart, i)
		case !c.started[i]: // a level that was skipped counts as begun
			c.value[i], c.started[i] = definition.start, true
		case i == depth:
			c.value[i]++
		}
	}
}

// label fills a pattern such as "%1.%2(%3)".
func (l *list) label(this *level) string {
	label := this.pattern
	for i, definition := range l.levels {
		place := "%" + string(rune('1'+i))
		if !strings.Contains(label, place) {
			continue
		}
		var number string
		if definition != nil && definition.format != "none" && definition.format != "bullet" {
			system := numerals[definition.format]
			if this.legal && system != markup.TwoDigits {
				system = markup.Decimal
			}
			number = system.Format(l.counter.value[i])
		}
		label = strings.ReplaceAll(label, place, number)
	}
	return strings.TrimSpace(label)
}
