package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const junitBuild = `<project default="report"><target name="report">
<junitreport todir="."><fileset dir="results"/><report format="frames" todir="site"/></junitreport>
</target></project>`

// junitReport is Ant's report of a run of unit tests.
func junitReport(l *lab) {
	camel := func(words string) string {
		return strings.Join(each(strings.Split(slug(words), "-"), func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }), "")
	}
	classes, packages := map[string]values{}, map[string]values{}
	for _, project := range l.several("project", pagesPerSite, pagesPerSite) {
		folder, host := "org.example."+strings.ReplaceAll(slug(project), "-", ""), fmt.Sprint("build-", l.between(1, 9))
		var rows []values
		var first values
		for _, class := range slices.Sorted(slices.Values(each(l.several("component", 2, 6), func(name string) string { return camel(name) + "Test" }))) {
			var tests []values
			cases, failures, millis := "", 0, 0
			for _, trigger := range l.several("trigger", 2, 8) {
				name, took, status, problem := "worksWhen"+camel(trigger), l.between(2, 2500), "Success", ""
				if l.between(0, 3) == 0 {
					message := fmt.Sprintf("expected %d rows but found %d", l.between(10, 99), l.between(0, 9))
					failures, status = failures+1, "Failure"
					problem = fmt.Sprintf("<failure message=%q>java.lang.AssertionError: %[1]s\n\tat %s.%s.%s(%[3]s.java:%[5]d)</failure>", message, folder, class, name, l.between(20, 300))
				}
				millis += took
				cases += fmt.Sprintf(`<testcase classname="%s.%s" name=%q time="%.3f">%s</testcase>`, folder, class, name, float64(took)/1000, problem)
				tests = append(tests, values{"name": name, "status": status, "seconds": float64(took) / 1000})
			}
			seconds := float64(millis) / 1000
			l.write("results/"+folder+"."+class+".xml", fmt.Sprintf(`<testsuite name="%s.%s" tests="%d" failures="%d" errors="0" skipped="0" time="%.3f" timestamp=%q hostname=%q>%s</testsuite>`,
				folder, class, len(tests), failures, seconds, l.moment().Format("2006-01-02T15:04:05"), host, cases))
			rows = append(rows, values{"name": class, "tests": len(tests), "failures": failures})
			if first == nil {
				first = values{"class": anyOf{folder + "." + class, class}, "test_count": len(tests), "failure_count": failures, "total_seconds": seconds, "host": host, "tests": tests}
			}
		}
		path := "/" + strings.ReplaceAll(folder, ".", "/") + "/"
		classes[path+"*_"+fmt.Sprint(rows[0]["name"])+".html"] = first
		packages[path+"package-summary.html"] = values{"package": folder, "host": host, "classes": rows}
	}
	l.run("ant", "-q", "-f", l.write("build.xml", junitBuild))
	l.serveFiles("site")
	// The report numbers the pages of classes.
	numbered := map[string]values{}
	for pattern, data := range classes {
		files, err := filepath.Glob(l.path("site" + pattern))
		check(err)
		if len(files) != 1 {
			check(fmt.Errorf("%d pages match %s", len(files), pattern))
		}
		numbered[strings.TrimPrefix(files[0], l.path("site"))] = data
	}
	l.site("junitreport-class", text("class"), integer("test_count"), integer("failure_count"), number("total_seconds"), text("host"),
		records("tests", text("name"), text("status"), number("seconds"))).pages(numbered)
	l.site("junitreport-package", text("package"), text("host").described("The machine that ran the tests"),
		records("classes", text("name"), integer("tests"), integer("failures"))).pages(packages)
}
