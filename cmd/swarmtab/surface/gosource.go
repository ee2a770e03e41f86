package surface

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// AddGoFile adds what a Go file exports. In Go any change to a signature or a type is a break.
func (s Surface) AddGoFile(prefix, path string) error {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if receiver := typeList(node.Recv); receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				s.add(within(within(prefix, receiver), node.Name.Name), "func("+typeList(node.Type.Params)+") ("+typeList(node.Type.Results)+")")
			}
		case *ast.TypeSpec:
			s.addGoType(within(prefix, node.Name.Name), node.Type)
		case *ast.ValueSpec:
			for i, name := range node.Names {
				s.add(within(prefix, name.Name))
				if i < len(node.Values) {
					s.add(within(prefix, name.Name), types.ExprString(node.Values[i]))
				}
			}
		default:
			return true
		}
		return false
	})
	return nil
}

func (s Surface) addGoType(subject string, definition ast.Expr) {
	structure, ok := definition.(*ast.StructType)
	if !ok {
		s.add(subject, types.ExprString(definition))
		return
	}
	s.add(subject, "struct")
	for _, field := range structure.Fields.List {
		if field.Names == nil {
			s.add(subject, "embeds "+types.ExprString(field.Type))
		}
		for _, name := range field.Names {
			s.add(subject, name.Name+" "+types.ExprString(field.Type))
		}
	}
}

// typeList leaves out the names, which callers do not depend on.
func typeList(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var list []string
	for _, field := range fields.List {
		for range max(len(field.Names), 1) {
			list = append(list, types.ExprString(field.Type))
		}
	}
	return strings.Join(list, ", ")
}
