package schema

import (
	"strings"

	"github.com/swarmtab/swarmtab/schema/evidence"
	"github.com/swarmtab/swarmtab/schema/records"
	"github.com/swarmtab/swarmtab/schema/shape"
	"github.com/swarmtab/swarmtab/schema/weigh"
)

// A Note is what is known of one field beyond its value and source.
type Note struct {
	// Signs are what the value's confidence follows from. There are none without a value.
	Signs weigh.Features
	// Rivals are other values that the page offered, best first.
	Rivals []any
}

// signsOf adds to an answer's signs those of its value, and of how that compares with the template's other pages.
func (x *extraction) signsOf(f *shape.Field, answer evidence.Answer) weigh.Features {
	const lineBytes = 40
	size, signs := sizeOf(answer.Value), answer.Signs.With("sure.any")
	switch v := answer.Value.(type) {
	case string:
		signs = signs.And(records.Doubled("sure.length", size+lineBytes, lineBytes)).If(strings.Contains(v, "\n"), "sure.lines").If(x.repeatsAnother(v), "sure.repeats")
	case []any:
		signs = signs.With("sure.list").If(len(v) == 1, "sure.one-item").And(records.Doubled("sure.item-length", size/len(v)+lineBytes, lineBytes))
		if f.IsRecords() {
			signs = signs.With("sure.records").By("sure.gaps", len(missing(nil, f, "", v)), len(v)*max(1, len(f.Item.Leaves)))
		}
	}
	if habit := x.known.Habits[f]; habit != nil {
		signs = signs.With("sure.template").By("sure.rare", 100-habit.Filled, 100).
			If(f.IsScalar() && habit.Filled > 0 && (3*size < habit.Shortest || size > 3*habit.Longest), "sure.odd-size")
	}
	return signs
}

// repeatsAnother reports whether an earlier field has the same text.
func (x *extraction) repeatsAnother(text string) bool {
	for _, v := range x.found {
		if other, _ := v.(string); other == text {
			return true
		}
	}
	return false
}

// sizeOf counts the bytes of the texts in v, and one for any other value.
func sizeOf(v any) (size int) {
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		for _, member := range v {
			size += sizeOf(member)
		}
	case map[string]any:
		for _, member := range v {
			size += sizeOf(member)
		}
	default:
		return 1
	}
	return size
}
