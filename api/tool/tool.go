// Package tool says what a tool is and runs calls to one. A tool is declared
// once, as a typed argument struct and a handler; its JSON Schema, its argument
// checks and its entry in every catalogue all come from that declaration.
//
// An argument is a struct field with a json tag, and optionally:
//
//	doc:"..."          what a model needs to know
//	help:"..."         what a person needs to know, in the manual and on the command line
//	required:"true"    it must be given, and not be null
//	enum:"a,b"         the strings allowed
//	min:"1" max:"20"   the range of a number, or of a list's length
//	plain:"object"     the type offered to models for a json.RawMessage, if not string
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Tool is one entry of the catalogue.
type Tool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	InputSchema Schema      `json:"inputSchema"`
	Annotations Annotations `json:"annotations"`
	// Actions is set for a tool made by WithActions.
	Actions []Action `json:"-"`
	// DefaultAction is set by ByDefault.
	DefaultAction string `json:"-"`
	// Images is set by WithImages.
	Images bool `json:"-"`
	run    runner
}

// Annotations are MCP's hints about a tool's effects. An absent hint has the
// protocol's cautious default.
type Annotations struct {
	ReadOnly    *bool `json:"readOnlyHint,omitempty"`
	Destructive *bool `json:"destructiveHint,omitempty"`
}

// Effect is what a tool may do to the world outside Swarmtab.
type Effect int

const (
	// Acts may do anything that a person at the page could.
	Acts Effect = iota
	// Adds makes state, such as a tab or a job, and harms nothing on a site.
	Adds
	// Reads changes nothing.
	Reads
)

func (e Effect) annotations() Annotations {
	if e == Reads {
		return Annotations{ReadOnly: new(true)}
	}
	return Annotations{Destructive: new(e == Acts)}
}

// Handler does a tool's work, given arguments that passed their tags' checks.
type Handler[Args any] func(context.Context, *Call, Args) (Result, error)

type runner func(context.Context, *Call, arguments) (Result, error)

// New declares a tool.
func New[Args any](name, description string, effect Effect, handle Handler[Args]) Tool {
	only := On(name, handle)
	return Tool{Name: name, Description: description, InputSchema: only.params.schema(), Annotations: effect.annotations(), run: only.run}
}

// Action is one value of a tool's `action` argument, with its own arguments.
type Action struct {
	Name   string
	params parameters
	run    runner
}

// Arguments describes the action's own arguments.
func (a Action) Arguments() Schema { return a.params.schema() }

// On declares an action for WithActions.
func On[Args any](name string, handle Handler[Args]) Action {
	params := parametersOf(reflect.TypeFor[Args]())
	return Action{name, params, func(ctx context.Context, call *Call, given arguments) (Result, error) {
		var args Args
		if err := params.decode(given, reflect.ValueOf(&args).Elem(), name); err != nil {
			return Result{}, err
		}
		call.given = given
		return handle(ctx, call, args)
	}}
}

// WithActions declares a tool whose required `action` argument chooses the
// handler. The schema lists every action's arguments; a call may pass only
// those of its own action.
func WithActions(name, description string, effect Effect, actions ...Action) Tool {
	var names []string
	schema := Schema{Type: "object", Properties: map[string]Schema{}, Required: []string{"action"}}
	for _, action := range actions {
		names = append(names, action.Name)
		for _, param := range action.params {
			if earlier, shared := schema.Properties[param.name]; shared {
				param.schema = earlier.union(param.schema)
			}
			schema.Properties[param.name] = param.schema
		}
	}
	schema.Properties["action"] = Schema{Type: "string", Enum: names}

	run := func(ctx context.Context, call *Call, given arguments) (Result, error) {
		var chosen string
		_ = json.Unmarshal(given["action"], &chosen) // anything but a known name is refused below
		for _, action := range actions {
			if action.Name == chosen {
				delete(given, "action")
				return action.run(ctx, call, given)
			}
		}
		return Result{}, Invalid("action", "must be one of %s", strings.Join(names, ", "))
	}
	return Tool{Name: name, Description: description, InputSchema: schema, Annotations: effect.annotations(), Actions: actions, run: run}
}

// ByDefault sets the action for a call with no arguments at all. A call with arguments must still name its action,
// since it cannot have meant this one.
func (t Tool) ByDefault(action string) Tool {
	run := t.run
	t.DefaultAction, t.InputSchema.Required = action, nil
	t.run = func(ctx context.Context, call *Call, given arguments) (Result, error) {
		if len(given) == 0 {
			given = arguments{"action": json.RawMessage(strconv.Quote(action))}
		}
		return run(ctx, call, given)
	}
	return t
}

// WithImages says that the tool's result may hold an image.
func (t Tool) WithImages() Tool {
	t.Images = true
	return t
}

// Result is what a handler answers.
type Result struct {
	// Text must be enough for a model without Data. Wrap what came from a page in Untrusted.
	// What stands outside those tags also becomes structuredContent.note.
	Text string
	// Notices are the lines inside those tags that tell something which Data does not. The note keeps them too.
	Notices []string
	// Data becomes structuredContent.data, unless it is nil.
	Data  any
	Image *Image
}

// Image is a picture shown to the model.
type Image struct {
	MIMEType string
	Bytes    []byte
}

// Textf is a Result of data and a formatted sentence.
func Textf(data any, format string, args ...any) Result {
	return Result{Text: fmt.Sprintf(format, args...), Data: data}
}
