package state

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// maxBrackets bounds the opening brackets of a script that is parsed. The parser stops at 1,000 nested expressions or
// statements, but not in a destructuring pattern, where only this bounds its stack.
const maxBrackets = 300_000

func isFramework(source string) bool {
	return slices.ContainsFunc([]string{"__next_", "__NUXT__", "__sveltekit", "kit.start(", "__remixContext", "__reactRouterContext"}, func(mark string) bool {
		return strings.Contains(source, mark)
	})
}

// mayHoldState tells a script that is worth parsing from one that is mostly code, or only assigns JSON.
func mayHoldState(source string) bool {
	if isFramework(source) || strings.Contains(source, "JSON.parse(") && len(source) > 200*strings.Count(source, "function") {
		return true
	}
	loose := 0 // strings after a key that JSON would not allow
	for at := 0; ; {
		next := strings.IndexByte(source[at:], ':')
		if next < 0 {
			break
		}
		at += next + 1
		after := strings.TrimLeft(source[at:min(len(source), at+4)], " ")
		if at > 1 && after != "" && (after[0] == '\'' || after[0] == '`' || after[0] == '"' && source[at-2] != '"' || after[0] == '!' || strings.HasPrefix(after, "und") || strings.HasPrefix(after, "voi")) {
			loose++
		}
	}
	return loose > 0 && loose >= strings.Count(source, "function")-2
}

// A program finds the constants of one script. It follows what serialisers write: variables, functions that are called
// where they stand, and assignments to members. It takes no branch and repeats no loop, so it reads each node once.
type program struct {
	*reader
	variables map[*js.Var]*Node
	index     index
	framework bool
	certain   bool // the statement runs whenever the script does
	building  bool // the statement is in a function that returns data, whose variables are only parts of that
	room      int  // bytes that joining and decoding strings may still produce
}

// readProgram reports whether source is JavaScript within the limits.
func (r *reader) readProgram(source string) bool {
	// Most of a Flight stream's brackets are in its strings, and what it pushes is JSON.
	if pushed, ok := strings.CutPrefix(source, "self."+flightName+".push("); ok {
		if chunk := parseJSON(strings.TrimRight(pushed, ");")); chunk != nil {
			r.pushFlight(chunk)
			return true
		}
	}
	if strings.Count(source, "[")+strings.Count(source, "{") > maxBrackets {
		return false
	}
	tree, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil {
		return false
	}
	p := &program{reader: r, variables: map[*js.Var]*Node{}, index: index{}, framework: isFramework(source), certain: true, room: 8 * len(source)}
	p.block(tree.List)
	return true
}

func (r *reader) pushFlight(chunk *Node) {
	switch text := chunk.item(1).String(); chunk.item(0).integer() {
	case 1:
		r.flight.WriteString(text)
	case 3:
		r.flight.WriteString(fromBase64(text))
	}
}

func (p *program) keep(name string, v *Node) {
	if v.Is(Object) || v.Is(Array) {
		p.Blobs = append(p.Blobs, Blob{name, v})
	}
}

// block reads statements in order, and returns what they return.
func (p *program) block(statements []js.IStmt) *Node {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *js.ReturnStmt:
			return p.value(s.Value)
		case *js.BlockStmt:
			p.keep("", p.block(s.List))
		case *js.VarDecl:
			p.declare(s)
		case *js.ExprStmt:
			if v := p.value(s.Value); !isAssignment(s.Value) && !p.building {
				p.keep("", v)
			}
		default:
			p.search(s)
		}
	}
	return nil
}

func isAssignment(e js.IExpr) bool {
	binary, ok := e.(*js.BinaryExpr)
	return ok && binary.Op == js.EqToken
}

// search keeps the constants in code that may or may not run.
func (p *program) search(n js.INode) {
	certain, building := p.certain, p.building
	p.certain, p.building = false, false
	js.Walk(p, n)
	p.certain, p.building = certain, building
}

// Enter implements js.IVisitor for search.
func (p *program) Enter(n js.INode) js.IVisitor {
	switch n := n.(type) {
	case *js.VarDecl:
		p.declare(n)
	case *js.ObjectExpr, *js.ArrayExpr, *js.CallExpr, *js.BinaryExpr, *js.UnaryExpr:
		if e := n.(js.IExpr); isAssignment(e) {
			p.value(e)
		} else {
			p.keep("", p.value(e))
		}
	default:
		return p
	}
	return nil
}

// Exit implements js.IVisitor.
func (*program) Exit(js.INode) {}

func (p *program) declare(d *js.VarDecl) {
	for _, element := range d.List {
		v, name := p.value(element.Default), ""
		if variable, ok := element.Binding.(*js.Var); ok && element.Default != nil {
			name = string(variable.Data)
			p.bind(variable, v)
		}
		if !p.building {
			p.keep(name, v)
		}
	}
}

// bind gives a variable its value. One that is given a second is no constant, and becomes unknown.
func (p *program) bind(variable *js.Var, v *Node) {
	variable = declared(variable)
	if _, again := p.variables[variable]; again {
		v = nil
	}
	p.variables[variable] = v
}

func declared(variable *js.Var) *js.Var {
	for variable.Link != nil {
		variable = variable.Link
	}
	return variable
}

func (p *program) assign(target js.IExpr, v *Node) {
	var holder *Node
	var key string
	switch t := target.(type) {
	case *js.Var:
		if p.certain {
			p.bind(t, v)
		} else {
			p.variables[declared(t)] = nil
		}
	case *js.DotExpr:
		holder, key = p.value(t.X), nameOf(t.Y)
	case *js.IndexExpr:
		holder, key = p.value(t.X), p.value(t.Y).String()
	}
	if holder != nil && key != "" && p.certain {
		if p.index.set(holder, key, v); p.building {
			return
		}
	}
	p.keep(nameOf(target), v)
}

// nameOf spells a variable or a member, such as window.app["state"], by its last few steps.
func nameOf(e js.IExpr) string { return lastSteps(e, 8) }

func lastSteps(e js.IExpr, steps int) string {
	if steps == 0 {
		return ""
	}
	switch e := e.(type) {
	case *js.Var:
		return string(e.Data)
	case js.LiteralExpr:
		return string(e.Data)
	case *js.LiteralExpr:
		return string(e.Data)
	case *js.DotExpr:
		return lastSteps(e.X, steps-1) + "." + lastSteps(e.Y, 1)
	case *js.IndexExpr:
		return lastSteps(e.X, steps-1) + "[" + lastSteps(e.Y, 1) + "]"
	case *js.GroupExpr:
		return lastSteps(e.X, steps-1)
	case *js.BinaryExpr:
		if e.Op == js.EqToken { // (self.queue = self.queue || []).push
			return lastSteps(e.X, steps-1)
		}
	}
	return ""
}
