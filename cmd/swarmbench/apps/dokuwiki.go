package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

func dokuwiki(l *lab) {
	l.run("mkdir", "conf", "data")
	for _, folder := range strings.Fields("pages attic media media_attic media_meta meta cache index locks tmp log") {
		l.run("mkdir", "data/"+folder)
	}
	l.write("conf/local.php", "<?php $conf['title'] = 'Operations handbook'; $conf['useacl'] = $conf['updatecheck'] = $conf['dnslookups'] = 0; $conf['savedir'] = '"+l.path("data")+"';")
	l.write("data/pages/sidebar.txt", "===== Handbook =====\n  * [[start]]\n  * [[On-call rota]]\n  * [[Suppliers]]\n  * [[Network map]]\n")
	l.start("php", "-d", "auto_prepend_file="+l.write("prepend.php", "<?php define('DOKU_CONF', '"+l.path("conf")+"/');"), "-S", l.address, "-t", "/usr/share/dokuwiki")

	s := l.site("dokuwiki-runbook", text("title"), text("owner"), integer("downtime_minutes"), texts("prerequisites"), texts("steps"),
		text("rollback_command"), records("contacts", text("name"), text("role"), text("phone")), date("last_modified"))
	for _, service := range l.several("service", pagesPerSite, pagesPerSite) {
		title, owner, minutes := l.oneOf("Restarting", "Upgrading", "Restoring")+" the "+service, l.phrase("person"), 5*l.between(1, 11)
		needs, steps := l.several("prerequisite", 0, 4), l.several("step", 3, 7)
		rollback := l.maybe("snapctl restore --latest " + slug(service))
		source := fmt.Sprintf("====== %s ======\n\nUse this procedure for planned work on the %s. Expect about %d minutes of downtime.\n\n**Owner:** %s\\\\\n**Reviewed by:** %s\n\n",
			title, service, minutes, owner, l.phrase("person"))
		source += when(lines("%s", needs), "===== Prerequisites =====\n"+lines("  * %s", needs)) + "\n===== Steps =====\n" + lines("  - %s", steps)
		source += when(rollback, "\n===== Rollback =====\nIf the checks fail, run:\n<code>\n"+rollback+"\n</code>\n") + "\n===== Who to call =====\n^ Role ^ Name ^ Phone ^\n"
		var contacts []values
		for i, name := range l.several("person", 2, 3) {
			role, phone := []string{"First line", "Escalation", "Supplier"}[i], fmt.Sprint("020 7946 0", l.between(100, 999))
			source += fmt.Sprintf("| %s | %s | %s |\n", role, name, phone)
			contacts = append(contacts, values{"name": name, "role": role, "phone": phone})
		}
		at := l.moment()
		check(os.Chtimes(l.write("data/pages/runbooks/"+slug(service)+".txt", source), at, at))
		s.page("/doku.php?id=runbooks:"+slug(service), values{
			"title": title, "owner": owner, "downtime_minutes": minutes, "prerequisites": needs, "steps": steps,
			"rollback_command": rollback, "contacts": contacts, "last_modified": at.Format(time.DateOnly),
		})
	}
}
