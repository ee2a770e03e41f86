package surface

import (
	"fmt"
	"strconv"

	"github.com/swarmtab/swarmtab/api/tool"
)

// AddTools adds each tool, each action, and their arguments: every form that is accepted, and the one that models are offered.
func (s Surface) AddTools(tools []tool.Tool) {
	for _, t := range tools {
		subject := "tool " + t.Name
		if t.Actions == nil {
			s.addArgument(subject, t.InputSchema)
			continue
		}
		if t.DefaultAction == "" {
			s.add(subject, demand+"action")
		} else {
			s.add(subject, "defaults to "+t.DefaultAction)
		}
		for _, action := range t.Actions {
			s.addArgument(subject+" "+action.Name, action.Arguments())
		}
	}
}

func (s Surface) addArgument(subject string, schema tool.Schema) {
	if schema.Type == "" {
		s.add(subject, "offered to models as "+schema.Plain().Type)
	}
	switch {
	case schema.AnyOf != nil:
		for _, alternative := range schema.AnyOf {
			s.addArgument(subject, alternative)
		}
	case schema.Type == "":
		s.add(subject, "any")
	default:
		s.add(subject, schema.Type)
	}
	for _, member := range schema.Enum {
		s.add(subject, strconv.Quote(member), demand+"a listed value")
	}
	if schema.Minimum != nil {
		s.add(subject, fmt.Sprint(atLeast, *schema.Minimum))
	}
	if schema.Maximum != nil {
		s.add(subject, fmt.Sprint(atMost, *schema.Maximum))
	}
	for _, name := range schema.Required {
		s.add(subject, demand+name)
	}
	for name, property := range schema.Properties {
		s.addArgument(subject+" ."+name, property)
	}
	if schema.Items != nil {
		s.addArgument(subject+"[]", *schema.Items)
	}
}
