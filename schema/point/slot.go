package point

import (
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// A Slot is a place in a page's data that can be corrected.
type Slot struct {
	Pointer string `json:"pointer"`
	// Name is its path within the data or its record, as in "product.price".
	Name     string         `json:"name"`
	Kind     string         `json:"kind"`
	Required bool           `json:"required,omitempty"`
	Value    any            `json:"value"`
	Source   *schema.Source `json:"source,omitempty"`
	// Alternatives are other values that the page offers, best first.
	Alternatives []any `json:"alternatives,omitempty"`
	// A list of records has Count in place of a value, and the slots of its first MaxRecords, also of those that it lacks.
	Count   int      `json:"count,omitempty"`
	Records [][]Slot `json:"records,omitempty"`
}

// Slots lists the places of an envelope's data in the schema's order. notes are those of a reading of the same page.
func Slots(root *shape.Field, envelope *schema.Envelope, notes map[string]schema.Note) []Slot {
	slots := slotsOf(nil, root, "", "", root.Type == shape.Object, decode(envelope.Data))
	for i := range slots {
		slot := &slots[i]
		if source, found := envelope.Sources[slot.Pointer]; found {
			slot.Source = &source
		}
		for _, rival := range notes[slot.Pointer].Rivals {
			if slot.Records == nil && textOf(rival) != textOf(slot.Value) {
				slot.Alternatives = append(slot.Alternatives, rival)
			}
		}
	}
	return slots
}

func slotsOf(slots []Slot, f *shape.Field, pointer, name string, required bool, v any) []Slot {
	if len(f.Fields) > 0 {
		object, _ := v.(map[string]any)
		for _, child := range f.Fields {
			slots = slotsOf(slots, child, shape.Pointer(pointer, child.Name), strings.TrimPrefix(name+"."+child.Name, "."), child.Required, object[child.Name])
		}
		return slots
	}
	slot := Slot{Pointer: pointer, Name: name, Kind: KindOf(f), Required: required, Value: v}
	if hasRecords(f) {
		records, _ := v.([]any)
		slot.Value, slot.Count = nil, len(records)
		for i := range MaxRecords {
			at := "/" + strconv.Itoa(i)
			slot.Records = append(slot.Records, slotsOf(nil, f.Item, pointer+at, "", false, valueAt(v, at)))
		}
	}
	return append(slots, slot)
}
