package firecrawl

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// maxNamed bounds the names in one warning.
	maxNamed = 20
	// emptyDepth is how deep a value is searched for something that is set.
	emptyDepth = 4
)

// An option takes the value of one member of a request. name is its place there, for an error.
type option func(name string, value gjson.Result) error

// options are the members that an object may have.
type options map[string]option

func (o options) with(more options) options {
	maps.Copy(o, more)
	return o
}

// request reads one request's options, and collects what it has to warn of.
type request struct {
	version  version
	unused   []string
	warnings []string
}

// read applies each member of an object. One that is null counts as absent, and an unknown one gets a warning.
func (r *request) read(name string, object gjson.Result, known options) (err error) {
	if !object.IsObject() {
		return invalid(name, "must be an object")
	}
	object.ForEach(func(key, value gjson.Result) bool {
		member := strings.TrimPrefix(name+"."+key.Str, ".")
		if take, ok := known[key.Str]; value.Type != gjson.Null && ok {
			err = take(member, value)
		} else if value.Type != gjson.Null {
			r.unused = append(r.unused, member)
		}
		return err == nil
	})
	return err
}

// object is an option that has options of its own.
func (r *request) object(known options) option {
	return func(name string, value gjson.Result) error {
		if isBlank(value) {
			return nil
		}
		return r.read(name, value, known)
	}
}

// warned is an option that has no effect here, although a client would expect one.
func (r *request) warned(name string, value gjson.Result) error {
	if !isEmpty(value, emptyDepth) {
		r.unused = append(r.unused, name)
	}
	return nil
}

// warning is all that the request has to warn of, or "".
func (r *request) warning() string {
	if len(r.unused) == 0 {
		return sentences(r.warnings...)
	}
	return sentences("Swarmtab ignored: "+listed(r.unused)+".", sentences(r.warnings...))
}

func listed(names []string) string {
	var shown []string
	for _, name := range names[:min(len(names), maxNamed)] {
		shown = append(shown, fmt.Sprintf("%.100s", name))
	}
	if more := len(names) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, ", ")
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s == "" }), " ")
}

func ignored(string, gjson.Result) error { return nil }

// refused is an option that may only be empty or false.
func refused(reason string) option {
	return func(name string, value gjson.Result) error {
		if isEmpty(value, emptyDepth) {
			return nil
		}
		return invalid(name, "%s", reason)
	}
}

func isEmpty(value gjson.Result, depth int) bool {
	if value.Type != gjson.JSON {
		return value.Type != gjson.True && value.Str == "" && value.Num == 0
	}
	empty := depth > 0
	value.ForEach(func(_, member gjson.Result) bool {
		empty = empty && isEmpty(member, depth-1)
		return empty
	})
	return empty
}

// isBlank holds for what a client makes of a form's empty field, whatever its type: "", false, [] or {}.
func isBlank(value gjson.Result) bool {
	blank := isEmpty(value, 1)
	if value.Type == gjson.JSON {
		value.ForEach(func(_, _ gjson.Result) bool {
			blank = false
			return false
		})
	}
	return blank
}

func flag(into *bool) option {
	return func(name string, value gjson.Result) error {
		if !value.IsBool() {
			return invalid(name, "must be true or false")
		}
		*into = value.Bool()
		return nil
	}
}

func text(into *string) option {
	return func(name string, value gjson.Result) error {
		if value.Type != gjson.String {
			return invalid(name, "must be a string")
		}
		*into = value.Str
		return nil
	}
}

func choice(into *string, choices ...string) option {
	return func(name string, value gjson.Result) error {
		if !slices.Contains(choices, value.Str) {
			return invalid(name, "must be one of %s, not %.100s", strings.Join(choices, ", "), value.Raw)
		}
		*into = value.Str
		return nil
	}
}

// count takes a whole number. A huge one stands for "no limit", and is clamped.
func count(into *int, least int) option {
	return func(name string, value gjson.Result) error {
		if value.Type != gjson.Number || value.Num != math.Trunc(value.Num) || value.Num < float64(least) {
			return invalid(name, "must be a whole number, at least %d", least)
		}
		*into = int(min(value.Num, math.MaxInt32))
		return nil
	}
}

// scaled takes a length of time, and stores it in the engine's unit.
func scaled(into *int, factor float64) option {
	return func(name string, value gjson.Result) error {
		if value.Type != gjson.Number || value.Num < 0 {
			return invalid(name, "must be a number, at least 0")
		}
		const roundingError = 1e-6
		*into = int(min(value.Num*factor+roundingError, math.MaxInt32))
		return nil
	}
}

// each is a list of one kind of value.
func each(take option) option {
	return func(name string, list gjson.Result) (err error) {
		if isBlank(list) {
			return nil
		}
		if !list.IsArray() {
			return invalid(name, "must be a list")
		}
		list.ForEach(func(i, value gjson.Result) bool {
			err = take(fmt.Sprintf("%s[%d]", name, i.Int()), value)
			return err == nil
		})
		return err
	}
}

// texts leaves out blank strings, which a client makes of a form's empty field.
func texts(into *[]string) option {
	return each(func(name string, value gjson.Result) error {
		var entry string
		err := text(&entry)(name, value)
		if strings.TrimSpace(entry) != "" {
			*into = append(*into, entry)
		}
		return err
	})
}

// typeOf reads a value that is either a name, or an object with that name as its type.
func typeOf(value gjson.Result) string {
	if value.IsObject() {
		return value.Get("type").Str
	}
	return value.Str
}

// details reads the rest of a value that typeOf has read.
func (r *request) details(name string, value gjson.Result, known options) error {
	if !value.IsObject() {
		return nil
	}
	return r.read(name, value, options{"type": ignored}.with(known))
}
