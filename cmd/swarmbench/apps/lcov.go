package main

import (
	"fmt"
	"strings"
	"time"
)

// lcov makes a coverage report for each project with genhtml.
func lcov(l *lab) {
	percent := func(hit, total int) any { return asNumber(fmt.Sprintf("%.1f", 100*float64(hit)/float64(total))) }
	pages := map[string]values{}
	for _, project := range l.several("project", pagesPerSite, pagesPerSite) {
		var trace strings.Builder
		var folders []values
		var allHit, allLines, allCalled, allFunctions int
		for _, component := range l.several("component", 3, 8) {
			total, functions := l.between(40, 400), l.between(3, 20)
			hit, called := l.between(total/3, total), l.between(1, functions)
			fmt.Fprintf(&trace, "SF:%s\n", l.write(project+"/"+slug(component)+"/main.c", strings.Repeat(l.phrase("code")+"\n", total)))
			for n := range functions {
				fmt.Fprintf(&trace, "FN:%d,step%d\nFNDA:%d,step%[2]d\n", n+1, n, max(called-n, 0))
			}
			for n := range total {
				fmt.Fprintf(&trace, "DA:%d,%d\n", n+1, max(hit-n, 0))
			}
			trace.WriteString("end_of_record\n")
			folders = append(folders, values{"name": slug(component), "line_coverage": percent(hit, total), "function_coverage": percent(called, functions)})
			allHit, allLines, allCalled, allFunctions = allHit+hit, allLines+total, allCalled+called, allFunctions+functions
		}
		name, at := project+" "+l.phrase("version"), l.moment()
		l.run("env", fmt.Sprint("SOURCE_DATE_EPOCH=", at.Unix()), "genhtml", "-t", name, "-p", l.path(project), "-o", "site/"+project, l.write(project+".info", trace.String()))
		pages["/"+project+"/"] = values{"test_name": name, "date": at.Format(time.DateOnly), "lines_hit": allHit, "lines_total": allLines,
			"line_coverage": percent(allHit, allLines), "function_coverage": percent(allCalled, allFunctions), "directories": folders}
	}
	l.serveFiles("site")
	l.site("lcov-index", text("test_name"), date("date"), integer("lines_hit"), integer("lines_total"), number("line_coverage").described("Percent of all lines covered"),
		number("function_coverage"), records("directories", text("name"), number("line_coverage"), number("function_coverage"))).pages(pages)
}
