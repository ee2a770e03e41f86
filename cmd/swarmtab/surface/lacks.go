package surface

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// AddGoShapes adds the JSON fields of each value's type and of the structs in it, in the form that the other SDKs'
// types have: a subject for each field, with the words of its type.
func (s Surface) AddGoShapes(prefix string, values ...any) {
	for _, value := range values {
		s.addGoShape(prefix, reflect.TypeOf(value))
	}
}

func (s Surface) addGoShape(prefix string, t reflect.Type) (words []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		if t.Name() == "RawMessage" {
			return []string{"any"}
		}
		return s.addGoShape(prefix, t.Elem())
	case reflect.Map:
		return append(s.addGoShape(prefix, t.Elem()), "map")
	case reflect.Struct:
		s.add(prefix+" "+t.Name(), "struct")
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				s.add(prefix+" "+t.Name()+" ."+name, s.addGoShape(prefix, field.Type)...)
			}
		}
	}
	return []string{t.Name()}
}

// Lacks lists the fields of a subject of seen, such as "result site review", that an SDK's type of that name does not
// declare, at any depth.
func (s Surface) Lacks(sdk, typeName string, seen Surface, subject string) (lacking []string) {
	for _, name := range slices.Sorted(maps.Keys(seen)) {
		parent, found := strings.CutPrefix(name, subject)
		if !found || parent != "" && !strings.HasPrefix(parent, " .") {
			continue
		}
		for _, claim := range seen[name] {
			field, _, _ := strings.Cut(claim, " ")
			path := strings.NewReplacer(" ", "", "[]", "").Replace(parent + field)
			if strings.HasPrefix(field, ".") && !s.declares(sdk, []string{typeName}, strings.Split(path, ".")[1:]) {
				lacking = append(lacking, sdk+" "+typeName+path)
			}
		}
	}
	return slices.Compact(lacking)
}

// declares reports whether a type, given by its words, has a place for the field at path.
func (s Surface) declares(sdk string, words, path []string) bool {
	isMap := func(word string) bool { return word == "map" || word == "Record" || word == "dict" }
	isOpen := func(word string) bool { return word == "any" || word == "Any" || word == "unknown" || word == "Data" }
	switch {
	case len(path) == 0:
		return true
	case slices.ContainsFunc(words, isMap): // a map takes any key
		return s.declares(sdk, slices.DeleteFunc(slices.Clone(words), isMap), path[1:])
	case path[0] == "*", slices.ContainsFunc(words, isOpen): // the keys of a server's map are not known here
		return true
	case slices.Contains(words, path[0]): // a TypeScript object that is written in place
		return s.declares(sdk, words, path[1:])
	}
	return slices.ContainsFunc(words, func(typeName string) bool {
		if field, found := s[sdk+" "+typeName+" ."+path[0]]; found {
			return s.declares(sdk, field, path[1:])
		}
		return slices.ContainsFunc(s[sdk+" "+typeName], func(claim string) bool {
			base, extends := strings.CutPrefix(claim, "extends ")
			return extends && s.declares(sdk, []string{base}, path)
		})
	})
}
