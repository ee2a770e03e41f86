package odf

import (
	"strings"

	"github.com/swarmtab/swarmtab/crawl/office/markup"
	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// counter is the count at each level of a list.
type counter struct {
	value   [levels]int
	started [levels]bool
}

// next counts an item, which restarts at a number unless that is negative. It reports whether the item shows a mark.
func (c *counter) next(style *listStyle, depth, restart int) (markup.Item, bool) {
	if style == nil || style[depth] == nil {
		return markup.Item{Level: depth}, true
	}
	for i := range depth + 1 {
		if !c.started[i] {
			c.value[i], c.started[i] = style[i].Int("start-value", 1), true
		} else if i == depth {
			c.value[i]++
		}
	}
	if clear(c.started[depth+1:]); restart >= 0 {
		c.value[depth] = restart
	}
	level := style[depth]
	if level.Name == "list-level-style-bullet" || level.Name == "list-level-style-image" {
		return markup.Item{Level: depth}, true
	}
	var numbers []string
	for i := max(depth+1-level.Int("display-levels", 1), 0); i <= depth; i++ {
		if system := numeralsOf(style[i]); system != "" {
			numbers = append(numbers, system.Format(c.value[i]))
		}
	}
	label := level.Attr("num-prefix") + strings.Join(numbers, ".") + level.Attr("num-suffix")
	// LibreOffice adds a pattern such as "%1%.%2%(%3%)", for labels that the standard cannot express.
	if pattern := level.Attr("num-list-format"); pattern != "" {
		label = c.fill(pattern, style)
	}
	item := markup.Item{Level: depth, Label: strings.TrimSpace(label), Number: c.value[depth], Numerals: numeralsOf(level)}
	return item, item.Label != ""
}

func (c *counter) fill(pattern string, style *listStyle) string {
	const longestPattern = 255 // bytes
	pattern = pattern[:min(len(pattern), longestPattern)]
	for i, level := range style {
		var number string
		if system := numeralsOf(level); system != "" {
			number = system.Format(c.value[i])
		}
		pattern = strings.ReplaceAll(pattern, "%"+markup.Decimal.Format(i+1)+"%", number)
	}
	return pattern
}

// numeralsOf reads a format such as "i" or "01, 02, 03, ...".
func numeralsOf(level *pack.Element) markup.Numerals {
	first, _, _ := strings.Cut(level.Attr("num-format"), ",")
	return markup.Numerals(first)
}

// numbersOutline reports whether a heading takes its number from the outline's style. A heading's own style opts
// out by naming another list style, or an empty one.
func (s *styles) numbersOutline(resolved style) bool {
	return s.outline != nil && (!resolved.namesList || s.lists[resolved.list] == s.outline)
}
