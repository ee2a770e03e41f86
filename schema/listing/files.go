package listing

import (
	"slices"

	"github.com/swarmtab/swarmtab/schema/records"
)

// withOtherFiles completes a plain list of files, names and addresses only, with those that
// the page's content lists in another way, as pages do that have grown over the years.
func (p *Page) withOtherFiles(items []any, best *mapping) []any {
	link := slices.IndexFunc(best.wants, func(w want) bool { return w.wantsFile() && len(w.path) == 1 })
	all := slices.IndexFunc(p.lists(), (*records.List).IsOfFiles)
	if link < 0 || all < 0 || len(best.wants) > 2 || p.lists()[all] == best.list {
		return items
	}
	others := p.lists()[all].Outside(best.list)
	if others == nil || len(others.Records) < 2 {
		return items
	}
	files := p.mapColumns(others, p.columnsOf(others, best.wants), best.wants)
	if files.mapped() < len(best.wants) {
		return items
	}
	name, listed := best.wants[link].path[0], map[string]bool{}
	address := func(item any) string { text, _ := item.(map[string]any)[name].(string); return text }
	for _, item := range items {
		if !records.IsFile(address(item)) {
			return items
		}
		listed[address(item)] = true
	}
	return append(items, slices.DeleteFunc(files.items(), func(item any) bool { return item == nil || listed[address(item)] })...)
}
