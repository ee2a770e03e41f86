package catalog

import (
	"fmt"

	"github.com/swarmtab/swarmtab/api/tool"
	"github.com/swarmtab/swarmtab/render/browse"
)

const (
	// keptValueChars is the most characters of a receipt's text that go to a field's value.
	keptValueChars = 500
	// echoedChars is the length above which a value that is just what was typed is not repeated in the text.
	echoedChars = 60
)

// describeHit says what an input hit, and what that holds afterwards.
func describeHit(done string, receipt browse.Receipt) string {
	text := done
	if receipt.Target != nil {
		text += " " + receipt.Target.String()
	}
	switch value := receipt.Value.(type) {
	case nil:
	case bool:
		text += map[bool]string{true: "; it is checked", false: "; it is unchecked"}[value]
	default:
		kept, rest := tool.Window(quoted(value), 0, keptValueChars)
		if receipt.AsGiven && size(kept) > echoedChars {
			kept = "just that text"
		} else if rest != nil {
			kept += "…"
		}
		text += "; it holds " + kept
	}
	if at := receipt.Scroll; at != nil {
		text += fmt.Sprintf("; now at %d of %d pixels", at.Top, at.Max)
	}
	return text + describeEffects(receipt) + "."
}
