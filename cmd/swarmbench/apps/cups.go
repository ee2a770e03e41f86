package main

import (
	"fmt"
	"os"
	"strings"
)

// cups holds every job, and its printers write to /dev/null.
func cups(l *lab) {
	check(os.Chmod(l.dir, 0o755)) // The pages are made by an unprivileged user.
	files := lines("%s "+l.path("state"), strings.Fields("ServerRoot StateDir CacheDir RequestRoot")) +
		lines("%s stderr", strings.Fields("AccessLog ErrorLog PageLog")) + "FileDevice Yes\nPrintcap " + l.path("printcap") + "\n"
	settings := "Listen " + l.address + "\nServerName 127.0.0.1\nBrowsing No\nWebInterface Yes\n" +
		"<Policy default>\nJobPrivateValues none\n<Limit All>\nOrder deny,allow\n</Limit>\n</Policy>\n"
	l.start("/usr/sbin/cupsd", "-f", "-c", l.write("state/cupsd.conf", settings), "-s", l.write("state/cups-files.conf", files))
	l.setenv("CUPS_SERVER=" + l.address)

	drivers := [][2]string{{"laserjet", "HP LaserJet Series PCL 4/5"}, {"generic", "Generic PostScript Printer"}, {"epson24", "Epson 24-Pin Series"}}
	s := l.site("cups-printer", text("printer_name"), text("description"), text("location"), text("driver"),
		records("jobs", text("id"), text("name"), text("user"), text("size")))
	jobID := 0
	for _, name := range l.several("project", pagesPerSite, pagesPerSite) {
		description, room, driver := l.oneOf("Shared laser", "Labels and forms", "Large format", "Spare for visitors"), l.maybe(l.phrase("room")), drivers[l.between(0, 2)]
		l.run("/usr/sbin/lpadmin", "-p", name, "-E", "-v", "file:/dev/null", "-m", "drv:///sample.drv/"+driver[0]+".ppd", "-D", description, "-L", room)
		var jobs []values
		for _, title := range l.several("document", 0, 5) {
			user, kilobytes := login(l.phrase("person")), l.between(1, 90)
			jobID++
			l.feed(strings.Repeat("a", 1024*kilobytes), "lp", "-U", user, "-d", name, "-H", "hold", "-t", title)
			jobs = append(jobs, values{"id": fmt.Sprint(name, "-", jobID), "name": title, "user": user, "size": fmt.Sprint(kilobytes, "k")})
		}
		drivenBy := anyOf{driver[1]}
		for _, abilities := range []string{"grayscale", "color", "grayscale, 2-sided printing", "color, 2-sided printing"} {
			drivenBy = append(drivenBy, driver[1]+" ("+abilities+")")
		}
		s.page("/printers/"+name, values{"printer_name": name, "description": description, "location": room, "driver": drivenBy, "jobs": jobs})
	}
}
