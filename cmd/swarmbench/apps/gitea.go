package main

import (
	"encoding/json"
	"fmt"
	"net/http"
)

const giteaConfig = `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[log]
LEVEL = Error
[actions]
ENABLED = false
`

func gitea(l *lab) {
	program := l.conda("gitea", "1.25")
	l.setenv("GITEA_WORK_DIR=" + l.dir)
	l.write("custom/conf/app.ini", fmt.Sprintf(giteaConfig, l.port(), l.url("/")))
	l.dropRoot()
	l.run(program, "migrate")
	l.run(program, "admin", "user", "create", "--admin", "--username=harbour", "--email=harbour@example.org", "--random-password", "--must-change-password=false")
	token := l.run(program, "admin", "user", "generate-access-token", "--username=harbour", "--scopes=all", "--raw")
	l.start(program, "web")
	send := func(method, user, path string, body values) (id int) {
		var created struct{ ID int }
		if answer := l.request(method, "/api/v1"+path, body, http.Header{"Authorization": {"token " + token}, "Sudo": {user}}); len(answer) > 0 {
			check(json.Unmarshal(answer, &created))
		}
		return created.ID
	}

	const repository = "/repos/harbour/paperkite"
	send("POST", "harbour", "/user/repos", values{"name": "paperkite", "description": l.phrase("purpose"), "auto_init": true})
	for _, person := range phrases()["person"] {
		send("POST", "harbour", "/admin/users", values{"username": login(person), "email": email(person), "password": "loopback-only", "must_change_password": false})
		send("PUT", "harbour", repository+"/collaborators/"+login(person), values{"permission": "write"})
	}
	ids := map[string]int{}
	for _, topic := range phrases()["topic"] {
		ids[topic] = send("POST", "harbour", repository+"/labels", values{"name": topic, "color": "#3a7bd5"})
	}
	for _, version := range phrases()["version"] {
		ids[version] = send("POST", "harbour", repository+"/milestones", values{"title": version})
	}

	issues := l.site("gitea-issue", text("title"), text("state").described("Open or closed"), text("opened_by"), texts("labels"), text("milestone"), texts("assignees"),
		text("body").described("The text of the issue itself"), records("replies", text("user"), text("text")).described("Comments after the opening post"))
	for n := 1; n <= pagesPerSite; n++ {
		first, replies := l.thread(0, 3)
		title, labels, milestone, assignees := l.phrase("bug"), l.several("topic", 0, 3), l.maybe(l.phrase("version")), each(l.several("person", 0, 2), login)
		state := l.oneOf("Open", "Open", "Open", "Closed")
		send("POST", login(first.author), repository+"/issues", values{"title": title, "body": first.text, "milestone": ids[milestone], "assignees": assignees,
			"labels": each(labels, func(label string) int { return ids[label] }), "closed": state == "Closed"})
		for _, p := range replies {
			send("POST", login(p.author), fmt.Sprint(repository, "/issues/", n, "/comments"), values{"body": p.text})
		}
		issues.page(fmt.Sprint("/harbour/paperkite/issues/", n), values{
			"title": title, "state": state, "opened_by": login(first.author), "labels": labels, "milestone": milestone, "assignees": assignees, "body": first.text,
			"replies": each(replies, func(p post) values { return values{"user": login(p.author), "text": p.text} }),
		})
	}

	releases := l.site("gitea-release", text("release_name"), text("tag"), text("publisher"), texts("changes"), texts("known_issues"))
	for n := range pagesPerSite {
		tag, publisher, changes, known := fmt.Sprintf("v%d.%d.%d", 1+n/5, n%5, l.between(0, 3)), login(l.phrase("person")), l.several("change", 2, 6), l.several("bug", 0, 2)
		name := l.oneOf("Paperkite "+tag[1:], tag[1:]+" "+l.phrase("place"))
		notes := l.phrase("reason") + "\n\n### Changes\n" + lines("- %s", changes) + when(lines("%s", known), "\n### Known issues\n"+lines("- %s", known))
		send("POST", publisher, repository+"/releases", values{"tag_name": tag, "name": name, "body": notes})
		releases.page("/harbour/paperkite/releases/tag/"+tag, values{"release_name": name, "tag": tag, "publisher": publisher, "changes": changes, "known_issues": known})
	}
}
