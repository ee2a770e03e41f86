package point

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/errcode"
	"github.com/swarmtab/swarmtab/schema/shape"
)

// maxRecordsKept is how many of the records that were found go into an example, so that their right fields stay as they are.
const maxRecordsKept = 30

// A Correction is one page's right values by JSON pointer.
type Correction map[string]Right

// A Right is a right value. null says that the page has none. An empty list in place of a list of records says that the wrong
// list was read, so that only the records that are given count.
type Right struct {
	Value json.RawMessage `json:"value"`
	// Place is that of the Node that was pointed at, or zero.
	Place int `json:"place"`
}

// A Lesson turns the corrections of some pages into their examples.
type Lesson struct {
	root *shape.Field
	// doubted has the fields that any page corrects, with "*" for each record.
	doubted map[string]bool
}

// NewLesson checks that each pointer names a field.
func NewLesson(root *shape.Field, corrections []Correction) (Lesson, error) {
	lesson := Lesson{root, map[string]bool{}}
	for _, correction := range corrections {
		for pointer, right := range correction {
			v := right.Value
			f, column, err := fieldAt(root, pointer)
			if err != nil {
				return lesson, err
			}
			switch records, isList := decode(v).([]any); {
			case !hasRecords(f) || isList && len(records) == 0:
				lesson.doubted[column] = true
			case decode(v) != nil:
				return lesson, errcode.Errorf(errcode.InvalidArguments, "%.100q is a list of records, so it takes null or []. Correct its records' fields one by one.", pointer)
			}
		}
	}
	return lesson, nil
}

// Example returns a page's earlier example, which may be nil, with its correction. A list of records is learnt whole, so
// one that is corrected also takes the first records that were found there, without the fields that are in doubt.
func (l Lesson) Example(correction Correction, earlier, found json.RawMessage) json.RawMessage {
	example, _ := json.Marshal(l.build(l.root, "", "", correction, decode(earlier), decode(found))) // it came from JSON
	return example
}

// Undoubted returns an earlier example without what it only took over from the records that were found, where that is now in doubt.
// It is the same data if there is nothing such.
func (l Lesson) Undoubted(earlier json.RawMessage, pointed schema.Pointed) json.RawMessage {
	takenOver := Lesson{l.root, map[string]bool{}}
	for column := range l.doubted {
		list, _, inList := strings.Cut(column, "/*")
		_, taught := pointed[column]
		for other := range pointed {
			if inList && !taught && strings.HasPrefix(other, list+"/*") {
				takenOver.doubted[column] = true
			}
		}
	}
	if len(takenOver.doubted) == 0 {
		return earlier
	}
	example, _ := json.Marshal(takenOver.trusted(l.root, "", decode(earlier))) // it came from JSON
	return example
}

// Renewed returns an example whose page has changed, with the values that were found on the new page in place of its own.
func (l Lesson) Renewed(earlier, found json.RawMessage) json.RawMessage {
	example, _ := json.Marshal(l.trusted(l.root, "", renewed(decode(earlier), decode(found)))) // it came from JSON
	return example
}

func renewed(earlier, found any) any {
	switch earlier := earlier.(type) {
	case nil:
		return nil
	case map[string]any:
		now, _ := found.(map[string]any)
		for name, member := range earlier {
			earlier[name] = renewed(member, now[name])
		}
		return earlier
	}
	return found
}

// Pointed returns the places of a page's earlier example, which may be nil, with those of its correction.
func (l Lesson) Pointed(correction Correction, earlier schema.Pointed) schema.Pointed {
	now := schema.Pointed{}
	for _, pointer := range slices.Sorted(maps.Keys(correction)) {
		_, column, _ := fieldAt(l.root, pointer) // NewLesson has checked it
		now[column] = append(now[column], correction[pointer].Place)
	}
	pointed := schema.Pointed{}
	maps.Copy(pointed, earlier)
	maps.Copy(pointed, now)
	return pointed
}

func (l Lesson) build(f *shape.Field, pointer, column string, correction Correction, kept, found any) any {
	if !correction.touches(pointer + "/") {
		if right, given := correction[pointer]; given {
			return decode(right.Value)
		}
		return kept
	}
	if f.IsRecords() {
		found, _ := l.trusted(f, column, found).([]any)
		records := []any{}
		for i := range max(MaxRecords, len(found)) {
			at := "/" + strconv.Itoa(i)
			if record, _ := l.build(f.Item, pointer+at, column+"/*", correction, valueAt(found, at), valueAt(found, at)).(map[string]any); len(record) > 0 {
				records = append(records, record)
			}
		}
		return records
	}
	object := map[string]any{}
	if kept, ok := kept.(map[string]any); ok {
		object = maps.Clone(kept)
	}
	for _, child := range f.Fields {
		at := shape.Pointer(pointer, child.Name)
		if _, given := correction[at]; given || correction.touches(at+"/") {
			object[child.Name] = l.build(child, at, shape.Pointer(column, child.Name), correction, object[child.Name], valueAt(found, shape.Pointer("", child.Name)))
		}
	}
	return object
}

// trusted returns what is not in doubt of v, with only the first records of each list.
func (l Lesson) trusted(f *shape.Field, column string, v any) any {
	if l.doubted[column] {
		return nil
	}
	if records, isList := v.([]any); isList && f.IsRecords() {
		records = slices.Clone(records[:min(len(records), maxRecordsKept)])
		for i := range records {
			records[i] = l.trusted(f.Item, column+"/*", records[i])
		}
		return records
	}
	object, isObject := v.(map[string]any)
	if !isObject || len(f.Fields) == 0 {
		return v
	}
	kept := map[string]any{}
	for _, child := range f.Fields {
		at := shape.Pointer(column, child.Name)
		if member, given := object[child.Name]; given && !l.doubted[at] {
			kept[child.Name] = l.trusted(child, at, member)
		}
	}
	return kept
}

func (c Correction) touches(prefix string) bool {
	for pointer := range c {
		if strings.HasPrefix(pointer, prefix) {
			return true
		}
	}
	return false
}

// Found returns the corrected fields that a page's data has a value for.
func (l Lesson) Found(data json.RawMessage) []string {
	found := []string{}
	for _, v := range Changes(l.root, nil, data) {
		if l.doubted[v.Field] && !slices.Contains(found, v.Field) {
			found = append(found, v.Field)
		}
	}
	return found
}

// Unmet returns the pointers of the corrections that a page's data does not bear out. A record may have moved.
func (l Lesson) Unmet(correction Correction, data json.RawMessage) (unmet []string) {
	values := Changes(l.root, nil, data)
	for _, pointer := range slices.Sorted(maps.Keys(correction)) {
		f, column, _ := fieldAt(l.root, pointer) // NewLesson has checked it
		want, got := decode(correction[pointer].Value), valueAt(decode(data), pointer)
		var met bool
		switch records, _ := got.([]any); {
		case want == nil:
			met = got == nil || hasRecords(f) && len(records) == 0
		case hasRecords(f):
			met = true
		default:
			met = slices.ContainsFunc(values, func(v Change) bool { return v.Field == column && gives(v.New, want) })
		}
		if !met {
			unmet = append(unmet, pointer)
		}
	}
	return unmet
}

// gives ignores case and punctuation, as learning does. A list may go on after the items that are wanted.
func gives(got, want any) bool {
	switch want := want.(type) {
	case []any:
		got, _ := got.([]any)
		return !slices.ContainsFunc(want, func(item any) bool {
			return !slices.ContainsFunc(got, func(other any) bool { return gives(other, item) })
		})
	case string:
		got, isText := got.(string)
		return isText && keyOf(got) == keyOf(want)
	case map[string]any:
		return false
	}
	return same(got, want)
}
