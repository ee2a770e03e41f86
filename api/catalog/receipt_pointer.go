package catalog

import (
	"fmt"
	"strings"

	"github.com/swarmtab/swarmtab/render/browse"
	"github.com/swarmtab/swarmtab/render/control"
)

// describeEffects continues the sentence about a mouse gesture with what it left behind.
func describeEffects(receipt browse.Receipt) string {
	var facts []string
	if receipt.ReleasedOn != nil {
		facts = append(facts, fmt.Sprintf("the release landed on %s, so the page may have seen no click", receipt.ReleasedOn))
	}
	if receipt.Drag != nil && !receipt.Navigated {
		facts = describeDrag(*receipt.Drag)
		if len(facts) == 0 && (receipt.Value == nil || receipt.Drag.Idle) {
			facts = describeStillDrag(*receipt.Drag, receipt.Selected != "")
		}
	}
	if receipt.Selected != "" {
		facts = append(facts, "selected "+quoted(receipt.Selected))
	}
	return strings.Join(append([]string{""}, facts...), "; ")
}

func describeDrag(drag control.Outcome) (facts []string) {
	switch {
	case drag.Container != "":
		facts = append(facts, fmt.Sprintf("it moved into %s, place %d of %d", drag.Container, drag.Place, drag.Of))
	case drag.Place > 0:
		facts = append(facts, fmt.Sprintf("it moved from place %d to %d of %d", drag.From, drag.Place, drag.Of))
	case drag.Gone:
		facts = append(facts, "it has left the page")
	case drag.Moved != nil:
		facts = append(facts, fmt.Sprintf("it moved by dx %d, dy %d", drag.Moved.DX, drag.Moved.DY))
	case drag.Panned != nil:
		facts = append(facts, fmt.Sprintf("the content moved by dx %d, dy %d", drag.Panned.DX, drag.Panned.DY))
	}
	if drag.Size != nil {
		facts = append(facts, fmt.Sprintf("its box is now %dx%d", drag.Size.Width, drag.Size.Height))
	}
	if drag.TargetText != "" {
		facts = append(facts, "the destination now reads "+quoted(drag.TargetText))
	}
	return facts
}

// describeStillDrag is for a drag that left what was pressed in its place.
func describeStillDrag(drag control.Outcome, selected bool) []string {
	switch {
	case drag.OnCanvas && orZero(drag.Changed):
		return []string{"the page changed"}
	case drag.OnCanvas:
		return []string{"only a screenshot shows what that drew"}
	case drag.Idle && selected:
		return []string{"it did not move"}
	case drag.Changed == nil:
		return []string{"it did not move and no change was seen, though a canvas or frame may hide one"}
	case !*drag.Changed:
		return []string{"nothing moved or changed on the page"}
	case drag.Idle:
		return []string{"it did not move, and only attributes changed"}
	case drag.Missed:
		return []string{"it did not move, though something else changed"}
	}
	return []string{"it kept its place, but the page changed"}
}

// dragAdvice suggests what to change in a drag that the page seems to have ignored.
func dragAdvice(receipt browse.Receipt, args clickArgs) string {
	meantToSelect := receipt.Selected != "" && args.To == nil
	if receipt.Drag == nil || !receipt.Drag.Idle && !receipt.Drag.Missed || receipt.Navigated || meantToSelect {
		return ""
	}
	advice := "If it should have moved, drag its handle, or try a longer hold_ms, or 0."
	if receipt.Drag.Missed {
		advice += " Some lists need a drop on the row beyond."
	}
	return advice
}
