package main

import (
	"fmt"
	"time"
)

func datasette(l *lab) {
	script := "CREATE TABLE premises (id INTEGER PRIMARY KEY, business_name, town, licence_holder, seats INTEGER, phone);\n" +
		"CREATE TABLE inspections (id INTEGER PRIMARY KEY, premises_id INTEGER REFERENCES premises (id), inspected_on, inspector, score INTEGER, main_finding);\n"
	rows, tables := map[string]values{}, map[string]values{}
	for i, name := range l.several("business", pagesPerSite, pagesPerSite) {
		town, holder, seats, phone := l.phrase("place"), l.phrase("person"), l.maybe(fmt.Sprint(l.between(8, 120))), l.maybe(fmt.Sprint("01632 960", l.between(100, 999)))
		script += fmt.Sprintf("INSERT INTO premises VALUES (%d, %q, %q, %q, nullif(%q, ''), nullif(%q, ''));\n", i+1, name, town, holder, seats, phone)
		rows[fmt.Sprint("/hygiene/premises/", i+1)] = values{"name": name, "town": town, "licensee": holder, "seats": asNumber(seats), "telephone": phone}
		var inspections []values
		for range l.between(2, 7) {
			day, inspector, score, finding := l.moment().Format(time.DateOnly), l.phrase("person"), l.between(55, 100), l.maybe(l.phrase("finding"))
			script += fmt.Sprintf("INSERT INTO inspections VALUES (NULL, %d, %q, %q, %d, nullif(%q, ''));\n", i+1, day, inspector, score, finding)
			inspection := values{"date": day, "inspector": inspector, "score": score}
			if finding != "" {
				inspection["finding"] = finding
			}
			inspections = append(inspections, inspection)
		}
		tables[fmt.Sprint("/hygiene/inspections?premises_id=", i+1)] = values{"table": "inspections", "row_count": len(inspections), "license": "Open Government Licence", "inspections": inspections}
	}
	l.feed(script, "sqlite3", "hygiene.db")
	metadata := l.write("metadata.json", `{"title": "Food hygiene register", "license": "Open Government Licence", "source": "Coast District Council"}`)
	l.start(l.conda("datasette", "0.65"), "hygiene.db", "-m", metadata, "-h", "127.0.0.1", "-p", l.port())
	l.site("datasette-row", text("name").described("Name of the business"), text("town"), text("licensee").described("Licence holder"), integer("seats"), text("telephone")).pages(rows)
	l.site("datasette-table", text("table"), integer("row_count"), text("license"),
		records("inspections", date("date"), text("inspector"), integer("score"), text("finding"))).pages(tables)
}
