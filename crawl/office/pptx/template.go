package pptx

import (
	"cmp"

	"github.com/swarmtab/swarmtab/crawl/office/pack"
)

// template is a layout or a master. A slide's placeholders take their places and bullets from it.
type template struct {
	byIndex, byRole map[string]*pack.Element
	bodyStyle       *pack.Element
	master          *template // nil for a master
}

// template reads a part once. masterKind is the kind of relationship to its master, or "" for a master itself.
func (d *deck) template(file *pack.Package, name, masterKind string) *template {
	if t := d.templates[masterKind+name]; t != nil {
		return t
	}
	root := file.Tree(name)
	t := &template{byIndex: map[string]*pack.Element{}, byRole: map[string]*pack.Element{}, bodyStyle: root.Child("txStyles", "bodyStyle")}
	for shape := range root.Within("sp") {
		if placeholder := placeholderOf(shape); placeholder != nil {
			t.byIndex[placeholder.Attr("idx")] = shape
			t.byRole[roleOf(placeholder)] = cmp.Or(t.byRole[roleOf(placeholder)], shape)
		}
	}
	if masterKind != "" {
		t.master = d.template(file, file.Relations(name).First(masterKind), "")
		t.bodyStyle = t.master.bodyStyle
	}
	d.templates[masterKind+name] = t
	return t
}

// matches returns the shapes of a layout and its master from which a placeholder inherits. Either may be nil.
func (t *template) matches(placeholder *pack.Element) []*pack.Element {
	if placeholder == nil {
		return nil
	}
	role := roleOf(placeholder)
	match := t.byRole[role]
	if index := placeholder.Attr("idx"); index != "" {
		match = cmp.Or(t.byIndex[index], match)
	}
	return []*pack.Element{match, t.master.byRole[role]}
}

func placeholderOf(shape *pack.Element) *pack.Element { return nonVisual(shape).Child("nvPr", "ph") }

// roleOf returns the type of the master's placeholder that stands behind one of a slide, or "" for nil.
func roleOf(placeholder *pack.Element) string {
	if placeholder == nil {
		return ""
	}
	switch kind := placeholder.Attr("type"); kind {
	case "title", "ctrTitle":
		return "title"
	case "dt", "ftr", "sldNum":
		return kind
	}
	return "body"
}
