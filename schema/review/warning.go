package review

import (
	"fmt"
	"strings"
)

// The codes of warnings.
const (
	Constant  = "constant"
	Duplicate = "duplicate"
	Sparse    = "sparse"
	Unsure    = "unsure"
	Mixed     = "mixed"
	Drift     = "drift"
)

// minValues is how many values must be seen before their sameness, or their differences, mean something.
const minValues = 3

// A Warning is a reason to doubt a field. Its message holds no text from any page.
type Warning struct {
	// Field is a pointer. It is empty for the pages as a whole.
	Field   string `json:"field"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Warnings returns what speaks against each field, with drift first. ended says that no more pages will come. A nil
// tally has none.
func (t *Tally) Warnings(ended bool) (warnings []Warning) {
	if t == nil {
		return nil
	}
	for _, f := range t.Fields {
		if message := t.drift(f, ended); message != "" {
			warnings = append(warnings, Warning{f.Pointer, Drift, message})
		}
	}
	for _, f := range t.Fields {
		for _, w := range []Warning{{f.Pointer, Constant, f.constant()}, {f.Pointer, Duplicate, f.duplicate()}, {f.Pointer, Sparse, f.sparse()},
			{f.Pointer, Unsure, f.unsure()}, {f.Pointer, Mixed, f.mixed()}} {
			if w.Message != "" {
				warnings = append(warnings, w)
			}
		}
	}
	return warnings
}

func (f Field) unit() string {
	if strings.Contains(f.Pointer, "/*/") {
		return "records"
	}
	return "pages"
}

func (f Field) constant() string {
	commonest := f.Values.first()
	if f.Filled < minValues || 10*commonest.Count < 9*f.Filled || string(commonest.Sample) == "true" || string(commonest.Sample) == "false" {
		return ""
	}
	return fmt.Sprintf("%d of %d values are the same. That may be right, or it may be the site's own text.", commonest.Count, f.Filled)
}

func (f Field) duplicate() string {
	twin := f.Twins.first()
	if f.Filled < minValues || 10*twin.Count < 8*f.Filled {
		return ""
	}
	return fmt.Sprintf("%d of %d values equal those of %s. One of the two may be read from the other's place.", twin.Count, f.Filled, twin.Key)
}

func (f Field) sparse() string {
	if f.Of < minValues || 2*f.Filled >= f.Of {
		return ""
	}
	return fmt.Sprintf("%d of %d %s have a value. The rest may lack it, or show it in a way that was not recognised.", f.Filled, f.Of, f.unit())
}

// unsure is said of a list, and not again of each of its fields.
func (f Field) unsure() string {
	if f.unit() == "records" || f.Rated == 0 || f.Confidence >= unsureBelow*f.Rated {
		return ""
	}
	return fmt.Sprintf("%d of %d values are sure, and their mean confidence is 0.%02d.", f.Sure, f.Filled, f.Confidence/f.Rated)
}

// unsureBelow is the mean confidence, in hundredths, below which a field is unsure.
const unsureBelow = 80

func (f Field) mixed() string {
	ways := f.Ways.ranked()
	for i, usual := range ways {
		for _, other := range ways[i+1:] {
			a, b := strings.Fields(usual.Key), strings.Fields(other.Key)
			if a[0] == b[0] && other.Count > 1 && 10*other.Count >= f.Filled {
				return fmt.Sprintf("Like pages disagree: %d have %s from the source %s, and %d have %s from %s.", usual.Count, a[2], a[1], other.Count, b[2], b[1])
			}
		}
	}
	return ""
}
