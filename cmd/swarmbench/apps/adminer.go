package main

import (
	"fmt"
	"net/http"
	"strings"
)

// adminerIndex opens the scratch database, which has no password, through Adminer's hook for settings.
const adminerIndex = `<?php
function adminer_object() {
  $_SESSION['pwds']['sqlite'][''][''] = '';
  return new class extends Adminer { function login($login, $password) { return true; } };
}
require '/usr/share/adminer/adminer.php';
`

// adminer shows the structure of a database's tables.
func adminer(l *lab) {
	script, tables := "", map[string]values{}
	names := each(l.several("component", pagesPerSite, pagesPerSite), func(name string) string { return strings.ReplaceAll(name, " ", "_") })
	for i, table := range names {
		definitions, columns := []string{"id bigint NOT NULL"}, []values{{"name": "id", "type": "bigint"}}
		var indexed []string
		for n, definition := range l.several("column", 3, 8) {
			name, kind, _ := strings.Cut(definition, " ")
			definitions, columns = append(definitions, definition+" NOT NULL"), append(columns, values{"name": name, "type": kind})
			if n < 2 && l.maybe(name) != "" {
				indexed = append(indexed, name)
			}
		}
		var keys []values
		for _, n := range l.random.Perm(i)[:min(i, l.between(0, 2))] {
			column, action := names[n]+"_id", l.oneOf("CASCADE", "RESTRICT")
			definitions = append(definitions, fmt.Sprintf("%s bigint NOT NULL REFERENCES %s (id) ON DELETE %s", column, names[n], action))
			columns, keys = append(columns, values{"name": column, "type": "bigint"}), append(keys, values{"source": column, "target": names[n] + "(id)", "on_delete": action})
		}
		script += fmt.Sprintf("CREATE TABLE %s (%s, PRIMARY KEY (id));\n", table, strings.Join(definitions, ", "))
		for _, column := range indexed {
			script += fmt.Sprintf("CREATE INDEX %[1]s_%[2]s ON %[1]s (%[2]s);\n", table, column)
		}
		tables["/?sqlite=&username=&db=office.db&table="+table] = values{"table": table, "database": "office.db", "primary_key": "id", "columns": columns,
			"indexed_columns": anyOf{append([]string{"id"}, indexed...), indexed}, "foreign_keys": keys}
	}
	l.feed(script, "sqlite3", "office.db")
	l.write("index.php", adminerIndex)
	// The cookie keeps the pages from checking for a new version.
	l.header = http.Header{"Cookie": {"adminer_version=0"}}
	l.start("php", "-d", "session.save_path="+l.dir, "-S", l.address)
	l.site("adminer-table", text("table"), text("database"), text("primary_key"), records("columns", text("name"), text("type")), texts("indexed_columns"),
		records("foreign_keys", text("source"), text("target"), text("on_delete"))).pages(tables)
}
