package main

import (
	"fmt"
	"time"
)

// redmineScript seeds Redmine from the file in its first argument, and serves it on the port in its second.
const redmineScript = `
ActiveRecord::Migration.verbose = false
ActiveRecord::MigrationContext.new('db/migrate', ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
ActionMailer::Base.perform_deliveries = false
Setting.notified_events = []
Redmine::DefaultData::Loader.load('en')
project = Project.create!(name: 'Ferryman', identifier: 'ferryman', is_public: true)
person = lambda do |name|
  first, last = name.split
  User.find_by(firstname: first) || User.create!(firstname: first, lastname: last, login: name.parameterize, mail: "#{name.parameterize}@example.org").tap do |user|
    Member.create!(project: project, user: user, roles: [Role.givable.first])
  end
end
rows = JSON.parse(File.read(ARGV[0]))
rows.pluck('assignee').compact_blank.each(&person)
rows.each do |row|
  issue = Issue.create!(project: project.reload, subject: row['subject'], description: row['description'], author: person[row['author']],
    tracker: Tracker.find_by(name: row['tracker']), priority: IssuePriority.find_by(name: row['priority']), start_date: row['start'],
    due_date: row['due'], done_ratio: row['done'], assigned_to: row['assignee'].presence&.then(&person),
    fixed_version: row['version'].presence&.then { |name| project.versions.find_or_create_by!(name: name) })
  issue.update_columns(status_id: IssueStatus.find_by(name: row['status']).id, created_on: row['start'])
  row['notes']&.each { |note| Journal.create!(journalized: issue, user: person[note['author']], notes: note['text'], created_on: note['at']) }
end
$LOAD_PATH.concat(Dir['/usr/share/rubygems-integration/all/gems/webrick-*/lib'])
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ARGV[1])
`

func redmine(l *lab) {
	const home = "/usr/share/redmine"
	// Debian looks for an instance by its name below the application, so the name leads out to the scratch folder.
	l.setenv("RAILS_ENV=production", "REDMINE_INSTANCE=../../../.."+l.dir)
	l.write("config/database.yml", "production: {adapter: sqlite3, database: "+l.path("redmine.db")+"}")
	l.write("config/secret_key.txt", "loopback-only")
	l.run("mkdir", "log", "tmp", "files", "public")
	var issues []values
	pages := map[string]values{}
	for i := range pagesPerSite {
		first, replies := l.thread(0, 4)
		issue := values{
			"subject": l.phrase("bug"), "description": first.text, "author": first.author, "tracker": l.oneOf("Bug", "Bug", "Feature", "Support"),
			"priority": l.oneOf("Low", "Normal", "High", "Urgent"), "status": l.oneOf("New", "In Progress", "Resolved", "Feedback"),
			"start": first.at.Format(time.DateOnly), "due": l.maybe(first.at.AddDate(0, 0, l.between(7, 60)).Format(time.DateOnly)),
			"done": 10 * l.between(0, 9), "assignee": l.maybe(l.phrase("person")), "version": l.maybe(l.phrase("version")),
			"notes": each(replies, func(p post) values { return values{"author": p.author, "text": p.text, "at": p.at} }),
		}
		issues = append(issues, issue)
		pages[fmt.Sprint("/issues/", i+1)] = values{
			"subject": issue["subject"], "status": issue["status"], "reporter": first.author, "assignee": issue["assignee"], "due_date": issue["due"],
			"percent_done": issue["done"], "description": first.text,
			"notes": each(replies, func(p post) values { return values{"author": p.author, "text": p.text} }),
		}
	}
	l.start("env", "-C", home, "bin/rails", "runner", l.write("serve.rb", redmineScript), l.write("issues.json", toJSON(issues)), l.port())
	l.site("redmine-issue", text("subject"), text("status"), text("reporter"), text("assignee"), date("due_date"), integer("percent_done"),
		text("description"), records("notes", text("author"), text("text"))).pages(pages)
}
