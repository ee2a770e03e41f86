package tool

import "cmp"

// Plain gives every value one type, for the catalogues that go to models: Gemini's adapters refuse a union, and a value
// with no type. It narrows only what is offered. Calls are still read by the whole schema.
func (s Schema) Plain() Schema {
	if s.AnyOf != nil {
		widest := s.AnyOf[len(s.AnyOf)-1]
		widest.Description, widest.Help = s.Description, s.Help
		return widest.Plain()
	}
	s.Type = cmp.Or(s.Type, s.plainType, "string")
	if s.Items != nil {
		s.Items = new(s.Items.Plain())
	}
	if s.Properties != nil {
		properties := make(map[string]Schema, len(s.Properties))
		for name, property := range s.Properties {
			properties[name] = property.Plain()
		}
		s.Properties = properties
	}
	return s
}
