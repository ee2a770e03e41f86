package main

import (
	"fmt"
	"strings"
)

const mediawikiInfobox = `{| class="wikitable" style="float:right"
|+ {{PAGENAME}}
|-
! Location
| [[{{{place}}}]], {{{country}}}
|-
! First lit
| {{{lit}}}
{{#if:{{{automated|}}}|{{!}}-
! Automated
{{!}} {{{automated}}}}}
|-
! Tower height
| {{{height}}} m
|-
! Focal height
| {{{focal}}} m
|-
! Range
| {{{range}}} nautical miles
|}`

func mediawiki(l *lab) {
	const home = "/usr/share/mediawiki"
	l.setenv("MW_CONFIG_FILE=" + l.path("LocalSettings.php"))
	l.run("php", home+"/maintenance/install.php", "--dbtype=sqlite", "--dbpath="+l.path("data"), "--confpath="+l.dir, "--server="+l.url(""),
		"--scriptpath=", "--skins=Vector", "--extensions=ParserFunctions,Cite", "--pass=loopback-only-wiki", "Coastal Wiki", "Admin")
	l.write("LocalSettings.php", l.run("cat", "LocalSettings.php")+
		"\n$wgPingback = $wgEnableEmail = $wgUseInstantCommons = $wgCacheDirectory = false;\n$wgJobRunRate = 0;\n")

	files := []string{l.write("pages/Template:Infobox", mediawikiInfobox), l.write("pages/Template:!", "|")}
	pages := map[string]values{}
	for _, place := range l.several("place", pagesPerSite, pagesPerSite) {
		name, country, lit, height := place+" Lighthouse", l.phrase("country"), l.between(1790, 1910), l.between(11, 48)
		automated := l.maybe(fmt.Sprint(l.between(1960, 1998)))
		lead := fmt.Sprintf("%s is %s tower on the coast of %s. It marks the approach to %s.", name, l.oneOf("a granite", "a cast-iron", "an octagonal brick"), country, l.phrase("place"))
		source := fmt.Sprintf("{{Infobox|place=%s|country=%s|lit=%d|automated=%s|height=%d|focal=%d|range=%d}}\n%s\n\n== History ==\n%s<ref>%s, ''Lights of the North'', p. %d.</ref>\n\n%s\n",
			place, country, lit, automated, height, height+l.between(3, 40), l.between(9, 26), strings.Replace(lead, name, "'''"+name+"'''", 1),
			l.prose("lighthouse history", 2, 3), l.phrase("person"), l.between(5, 300), l.prose("lighthouse history", 1, 2))
		var keepers []values
		year := lit
		for i, keeper := range l.several("person", 0, 4) {
			if i == 0 {
				source += "== Principal keepers ==\n{| class=\"wikitable\"\n! Name !! From !! To\n"
			}
			until := year + l.between(3, 19)
			source += fmt.Sprintf("|-\n| %s || %d || %d\n", keeper, year, until)
			keepers, year = append(keepers, values{"name": keeper, "from": year, "to": until}), until
		}
		if keepers != nil {
			source += "|}\n"
		}
		seeAlso := each(l.several("place", 0, 3), func(other string) string { return other + l.oneOf(" Harbour", " Lifeboat Station") })
		categories := []string{"Lighthouses in " + country, fmt.Sprint("Towers completed in ", lit)}
		source += when(lines("%s", seeAlso), "== See also ==\n"+lines("* [[%s]]", seeAlso)) + "== References ==\n<references/>\n" + lines("[[Category:%s]]", categories)
		files = append(files, l.write("pages/"+name, source))
		pages["/index.php?title="+strings.ReplaceAll(name, " ", "_")] = values{
			"name": name, "intro": lead, "location": place + ", " + country, "year_automated": asNumber(automated), "tower_height_m": height,
			"keepers": keepers, "see_also": seeAlso, "categories": categories,
		}
	}
	l.run("php", append([]string{home + "/maintenance/importTextFiles.php"}, files...)...)
	l.start("php", "-S", l.address, "-t", home)
	l.site("mediawiki-article", text("name"), text("intro").described("The opening paragraph"), text("location"), integer("year_automated"), number("tower_height_m"),
		records("keepers", text("name"), integer("from"), integer("to")), texts("see_also"), texts("categories")).pages(pages)
}
