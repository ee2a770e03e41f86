package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// gramps publishes a family tree with the narrated web report.
func gramps(l *lab) {
	tree := "0 HEAD\n1 GEDC\n2 VERS 5.5.1\n1 CHAR UTF-8\n"
	people := map[string]values{}
	for i, name := range l.several("person", pagesPerSite, pagesPerSite) {
		given, surname, _ := strings.Cut(name, " ")
		id, sex, nickname := fmt.Sprintf("I%04d", i+1), l.oneOf("male", "female"), l.maybe(l.oneOf("Red", "Skipper", "Bunny", "Doc"))
		born := l.moment().AddDate(-l.between(150, 220), 0, 0)
		tree += fmt.Sprintf("0 @%s@ INDI\n1 NAME %s /%s/\n%s1 SEX %s\n", id, given, surname, when(nickname, "2 NICK "+nickname+"\n"), strings.ToUpper(sex[:1]))
		var events []values
		for _, event := range []struct {
			tag, name string
			age       int
		}{{"BIRT", "Birth", 0}, {"CENS", l.maybe("Census"), 20}, {"EMIG", l.maybe("Emigration"), 31}, {"DEAT", "Death", l.between(40, 88)}} {
			if event.name != "" {
				day, place := born.AddDate(event.age, 0, 3*event.age), l.phrase("place")
				tree += fmt.Sprintf("1 %s\n2 DATE %s\n2 PLAC %s\n", event.tag, strings.ToUpper(day.Format("2 Jan 2006")), place)
				events = append(events, values{"event": event.name, "date": day.Format("2006-01-02"), "place": place})
			}
		}
		people[id] = values{"name": anyOf{surname + ", " + given, name}, "gramps_id": id, "gender": sex, "nickname": nickname,
			"birth_date": events[0]["date"], "birth_place": events[0]["place"], "events": events}
	}
	l.setenv("GRAMPSHOME=" + l.dir)
	l.run("gramps", "-q", "-C", "coast", "-i", l.write("tree.ged", tree+"0 TRLR\n"))
	l.run("gramps", "-q", "-O", "coast", "-a", "report", "-p", "name=navwebpage,inc_id=1,title=Families of the coast,target="+l.path("site"))
	l.serveFiles("site")

	// The report names its files at random, so each is found by the person's ID.
	files, err := filepath.Glob(l.path("site/ppl/*/*/*.html"))
	check(err)
	paths := map[string]string{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		check(err)
		paths[grampsID.FindString(string(content))] = strings.TrimPrefix(file, l.path("site"))
	}
	s := l.site("gramps-person", text("name"), text("gramps_id"), text("gender"), text("nickname"), date("birth_date"), text("birth_place"),
		records("events", text("event"), date("date"), text("place")))
	for _, id := range slices.Sorted(maps.Keys(people)) {
		s.page(paths[id], people[id])
	}
}

var grampsID = regexp.MustCompile(`\bI\d{4}\b`)
