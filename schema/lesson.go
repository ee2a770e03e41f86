package schema

import (
	"encoding/json"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// An Example is a page together with its right values.
type Example struct {
	Doc  *dom.Document
	Data json.RawMessage
}

// A Lesson is what examples taught about a site.
type Lesson struct {
	Rules  json.RawMessage `json:"rules"`  // to store, and to give to Taught
	Report json.RawMessage `json:"report"` // for people: what was learnt for each field
}
