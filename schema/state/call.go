package state

import (
	"net/url"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
)

// arguments returns a call's arguments as an array.
func (p *program) arguments(args *js.Args) *Node {
	values := &Node{Kind: Array}
	if args != nil {
		for _, arg := range args.List {
			values.add("", p.value(arg.Value))
		}
	}
	return values
}

func (p *program) call(e *js.CallExpr) *Node {
	if params, body := functionIn(e.X); body != nil {
		return p.apply(params, body, p.arguments(&e.Args))
	}
	name := nameOf(e.X)
	if strings.HasPrefix(name, "__sveltekit") && strings.HasSuffix(name, ".resolve") {
		p.settle(e.Args.List)
		return nil
	}
	var receiver *Node
	if member, ok := e.X.(*js.DotExpr); ok {
		receiver = p.value(member.X)
	} else {
		p.value(e.X)
	}
	args := p.arguments(&e.Args)
	first, method := args.item(0), name[strings.LastIndexByte(name, '.')+1:]
	size := len(first.String()) + len(first.item(1).String())
	switch {
	case strings.HasSuffix(name, flightName+".push") && p.affords(size):
		p.pushFlight(first)
	case strings.HasSuffix(name, ".streamController.enqueue") && p.affords(size):
		p.turbo.WriteString(first.String())
	case strings.HasPrefix(name, "__sveltekit") && method == "defer":
		p.promises[first.String()] = &Node{Kind: Object}
		return p.promises[first.String()]
	case p.building && (method == "add" && receiver.Is(Array) || method == "set" && receiver.Is(Object)):
		if method == "add" {
			receiver.add("", first)
		} else {
			p.index.set(receiver, first.String(), args.item(1))
		}
		return receiver
	case first.Is(Text) && decoder(name) != nil:
		if p.affords(size) {
			return decoder(name)(first.Text)
		}
	case name == "Object" || name == "Object.freeze":
		return first
	case name == "Object.create" && len(args.Members) == 1:
		return &Node{Kind: Object}
	case name == "Array":
		return p.construct(name, args)
	default:
		p.keepArguments(name, args)
	}
	return nil
}

// keepArguments keeps the data that is passed to an unknown function. The words before it, as in
// track("related", {...}), are part of its name.
func (p *program) keepArguments(name string, args *Node) {
	for _, arg := range args.Members {
		if word := shortName(arg.Node); word != "" && len(name) < maxNameBytes {
			name += " " + word
		}
		p.keep(name, arg.Node)
	}
}

// decoder returns what a standard function makes of a string, or nil for any other function.
func decoder(name string) func(string) *Node {
	switch strings.TrimPrefix(name, "window.") {
	case "JSON.parse", "$.parseJSON", "jQuery.parseJSON":
		return func(text string) *Node {
			if strings.HasPrefix(text, "{&quot;") { // a template's escaping
				text = html.UnescapeString(text)
			}
			return parseJSON(text)
		}
	case "atob": // its bytes are taken as UTF-8, which is what pages go on to make of them
		return func(text string) *Node { return textNode(fromBase64(text)) }
	case "escape":
		return func(text string) *Node { return textNode(url.PathEscape(text)) }
	case "decodeURIComponent", "decodeURI", "unescape":
		return func(text string) *Node {
			if decoded, err := url.PathUnescape(text); err == nil {
				return textNode(decoded)
			}
			return nil
		}
	}
	return nil
}

func (p *program) construct(class string, args *Node) *Node {
	switch first := args.item(0); {
	case class == "Date" && len(args.Members) == 1:
		return dateNode(first)
	case class == "URL" && len(args.Members) == 1, class == "Set" && first.Is(Array):
		return first
	case class == "Map" && (first == nil || p.affords(len(first.Members))):
		return mapOf(first)
	case class == "Set", class == "Array" && len(args.Members) <= 1 && !first.HasMembers(): // its items are assigned later
		return &Node{Kind: Array}
	case class == "Array":
		return args
	}
	p.keepArguments(class, args)
	return nil
}

func functionIn(e js.IExpr) (*js.Params, *js.BlockStmt) {
	switch e := e.(type) {
	case *js.GroupExpr:
		return functionIn(e.X)
	case *js.FuncDecl:
		return &e.Params, &e.Body
	case *js.ArrowFunc:
		return &e.Params, &e.Body
	}
	return nil, nil
}

// apply reads a function that is called where it stands.
func (p *program) apply(params *js.Params, body *js.BlockStmt, args *Node) *Node {
	for i, param := range params.List {
		if variable, ok := param.Binding.(*js.Var); ok {
			p.bind(variable, args.item(i))
		}
	}
	certain, building := p.certain, p.building
	if p.building = buildsData(body); p.building {
		p.certain = true
	} else {
		p.keepArguments("", args)
	}
	result := p.block(body.List)
	p.certain, p.building = certain, building
	return result
}

// buildsData reports whether a function has no branch and ends with a return, as those that serialisers write do.
func buildsData(body *js.BlockStmt) (returns bool) {
	for _, statement := range body.List {
		switch s := statement.(type) {
		case *js.ExprStmt, *js.VarDecl, *js.EmptyStmt:
		case *js.ReturnStmt:
			return s.Value != nil
		default:
			return false
		}
	}
	return false
}

// settle gives a SvelteKit promise its value, from resolve(id, () => [data]) or the older resolve({id, data}).
func (p *program) settle(args []js.Arg) {
	if len(args) == 0 {
		return
	}
	id := p.value(args[0].Value)
	v := id.Get("data")
	if params, body := functionIn(args[len(args)-1].Value); body != nil {
		v = p.apply(params, body, &Node{Kind: Array}).item(0)
	} else {
		id = id.Get("id")
	}
	if promise := p.promises[id.String()]; promise != nil && v != nil {
		*promise = *v
		delete(p.index, promise)
	} else {
		p.keep("", v)
	}
}
