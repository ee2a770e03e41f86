package state

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// value returns the constant that an expression stands for, or nil.
func (p *program) value(e js.IExpr) *Node {
	switch e := e.(type) {
	case nil:
	case *js.LiteralExpr:
		return literal(e.TokenType, string(e.Data))
	case *js.TemplateExpr:
		if len(e.List) > 0 {
			return nil
		}
		if e.Tag == nil {
			return literal(js.StringToken, string(e.Tail))
		}
		if nameOf(e.Tag) == "String.raw" {
			return textNode(string(e.Tail[1 : len(e.Tail)-1]))
		}
	case *js.Var:
		return p.variables[declared(e)]
	case *js.GroupExpr:
		return p.value(e.X)
	case *js.DotExpr:
		return p.index.get(p.value(e.X), nameOf(e.Y))
	case *js.IndexExpr:
		return p.index.get(p.value(e.X), p.value(e.Y).String())
	case *js.CommaExpr:
		var last *Node
		for _, part := range e.List {
			last = p.value(part)
		}
		return last
	case *js.ArrayExpr:
		array := &Node{Kind: Array}
		for _, element := range e.List {
			array.add("", p.value(element.Value))
		}
		return array
	case *js.ObjectExpr:
		return p.object(e)
	case *js.UnaryExpr:
		return p.unary(e)
	case *js.BinaryExpr:
		return p.binary(e)
	case *js.CallExpr:
		return p.call(e)
	case *js.NewExpr:
		return p.construct(nameOf(e.X), p.arguments(e.Args))
	default:
		p.search(e)
	}
	return nil
}

func (p *program) object(e *js.ObjectExpr) *Node {
	object := &Node{Kind: Object}
	for _, property := range e.List {
		v := p.value(property.Value)
		if property.Name == nil { // a spread or a method
			p.keep("", v)
			continue
		}
		name := property.Name.Literal
		key := string(name.Data)
		if property.Name.Computed != nil {
			key = p.value(property.Name.Computed).String()
		} else if name.TokenType == js.StringToken {
			key = unquote(key)
		}
		object.add(key, v)
		object.Loose = object.Loose || !p.framework && !isDoubleQuoted(name.Data)
	}
	return object
}

// isDoubleQuoted reports whether a key was written as JSON would have it. The parser drops the quotes of most keys, but
// a key is a slice of the source, so its closing quote is the next byte.
func isDoubleQuoted(key []byte) bool {
	return len(key) > 0 && (key[0] == '"' || cap(key) > len(key) && key[:len(key)+1][len(key)] == '"')
}

func (p *program) unary(e *js.UnaryExpr) *Node {
	v := p.value(e.X)
	switch text := v.String(); {
	case e.Op == js.PreIncrToken || e.Op == js.PostIncrToken || e.Op == js.PreDecrToken || e.Op == js.PostDecrToken:
		p.assign(e.X, nil)
	case !v.Is(Literal):
		p.keep("", v)
	case e.Op == js.NotToken && text == "0":
		return &Node{Kind: Literal, Text: "true"}
	case e.Op == js.NotToken && text == "1":
		return &Node{Kind: Literal, Text: "false"}
	case e.Op == js.NegToken && text[0] >= '0' && text[0] <= '9' && p.affords(len(text)):
		return &Node{Kind: Literal, Text: "-" + text}
	}
	return nil
}

func (p *program) binary(e *js.BinaryExpr) *Node {
	if e.Op == js.EqToken {
		v := p.value(e.Y)
		p.assign(e.X, v)
		return v
	}
	left, certain := p.value(e.X), p.certain
	p.certain = false // the right side of && and || may not run
	right := p.value(e.Y)
	p.certain = certain
	switch op := e.Op.String(); {
	case e.Op == js.AddToken && left.Is(Text) && right.Is(Text) && p.affords(len(left.Text)+len(right.Text)):
		return textNode(left.Text + right.Text)
	case (e.Op == js.OrToken || e.Op == js.NullishToken) && left.HasMembers():
		return left
	case (e.Op == js.OrToken || e.Op == js.NullishToken) && right.HasMembers(): // state = state || {...}
		return right
	case strings.HasSuffix(op, "=") && !strings.HasSuffix(op, "==") && op != "!=" && op != "<=" && op != ">=":
		if variable, ok := e.X.(*js.Var); ok {
			p.variables[declared(variable)] = nil
		}
	}
	p.keep("", left)
	p.keep("", right)
	return nil
}

// affords counts work on a value that a variable may repeat, and reports whether it is within the script's limit.
func (p *program) affords(size int) bool {
	if size > p.room {
		return false
	}
	p.room -= size
	return true
}
