package main

import (
	"fmt"
	"slices"
	"time"
)

// rtConfig takes the database's file and the port.
const rtConfig = `
Set($rtname, 'helpdesk'); Set($Organization, 'example.org'); Set($Timezone, 'UTC');
Set($DatabaseType, 'SQLite'); Set($DatabaseName, %q);
Set($WebDomain, '127.0.0.1'); Set($WebPort, %s); Set($WebPath, ''); Set($WebRemoteUserAuth, 1); Set($ShowHistory, 'always');
Set($MailCommand, sub { 1 }); Set($LogToSyslog, undef); Set($LogToSTDERR, 'error');
Set(%%GnuPG, Enable => 0); Set(%%SMIME, Enable => 0);
1;
`

// rtScript seeds Request Tracker from tickets.json, and serves it to its administrator on the port in its argument.
const rtScript = `
use lib '/usr/share/request-tracker5/lib';
use RT; use JSON; use HTTP::Server::PSGI;
RT::LoadConfig(); $RT::MasonDataDir = "$ENV{HOME}/mason"; $RT::MasonSessionDir = $ENV{HOME}; RT::Init(Heavy => 1);
sub must { $_[0] or die $_[-1] }
$RT::Handle->dbh->do("UPDATE Scrips SET Disabled = 1");
my $seed = decode_json(do { local (@ARGV, $/) = 'tickets.json'; <> });
must(RT::Queue->new(RT->SystemUser)->Create(Name => $_)) for qw(Support Operations);
for (@{$seed->{users}}) {
  my $user = RT::User->new(RT->SystemUser);
  must($user->Create(%$_, Privileged => 1));
  must($user->PrincipalObj->GrantRight(Right => 'SuperUser', Object => RT->System));
}
for my $row (@{$seed->{tickets}}) {
  my $ticket = RT::Ticket->new(RT::CurrentUser->new($row->{author}));
  must($ticket->Create(%{$row->{fields}}, MIMEObj => MIME::Entity->build(Charset => 'UTF-8', Data => Encode::encode('UTF-8', $row->{text}))));
  for (@{$row->{replies}}) {
    my $same = RT::Ticket->new(RT::CurrentUser->new($_->{author}));
    $same->Load($ticket->id);
    must($same->Correspond(Content => $_->{text}));
  }
}
require RT::Interface::Web::Handler;
my $app = RT::Interface::Web::Handler->PSGIApp;
HTTP::Server::PSGI->new(host => '127.0.0.1', port => $ARGV[0])->run(sub { $_[0]{REMOTE_USER} = 'root'; $app->(@_) });
`

func requestTracker(l *lab) {
	l.setenv("RT_SITE_CONFIG="+l.write("RT_SiteConfig.pm", fmt.Sprintf(rtConfig, l.path("rt.db"), l.port())), "RT_SITE_CONFIG_DIR="+l.path("none"))
	l.run("/usr/sbin/rt-setup-database-5", "--action", "init", "--skip-create")
	// A person is shown by login and name together.
	both := func(person string) string { return login(person) + " (" + person + ")" }
	named := func(person string) any {
		if person == "" {
			return anyOf{"Nobody in particular", "Nobody"}
		}
		return anyOf{both(person), person, login(person)}
	}
	users := each(phrases()["person"], func(person string) values {
		return values{"Name": login(person), "RealName": person, "EmailAddress": email(person)}
	})
	var tickets []values
	pages, profiles := map[string]values{}, map[string]values{}
	// active holds the tickets that each person asked for or owns.
	people, active := l.several("person", pagesPerSite, pagesPerSite), map[string][]values{}
	for _, person := range people {
		for n := range l.between(1, 4) {
			first, replies := l.thread(0, 3)
			first.author = person
			subject, queue, status, owner := l.phrase("bug"), l.oneOf("General", "Support", "Operations"), l.oneOf("new", "open"), l.maybe(l.phrase("person"))
			due := time.Date(2025, 1, l.between(2, 360), 17, 0, 0, 0, time.UTC)
			fields := values{"Subject": subject, "Queue": queue, "Status": status, "Requestor": email(person), "Due": due.Format(time.DateTime)}
			if owner != "" {
				fields["Owner"] = login(owner)
			}
			posts := func(posts []post, name func(string) string) []values {
				return each(posts, func(p post) values { return values{"author": name(p.author), "text": p.text} })
			}
			tickets = append(tickets, values{"fields": fields, "author": login(person), "text": first.text, "replies": posts(replies, login)})
			for _, watcher := range slices.Compact([]string{person, owner}) {
				active[watcher] = append(active[watcher], values{"id": len(tickets), "subject": subject, "status": status})
			}
			if all := append([]post{first}, replies...); n == 0 {
				pages[fmt.Sprint("/Ticket/Display.html?id=", len(tickets))] = values{"ticket_number": len(tickets), "subject": subject, "status": status, "queue": queue,
					"owner": named(owner), "requestor": named(person), "due": shownAs(due, "Mon Jan 02 15:04:05 2006"),
					"messages": anyOf{posts(all, both), posts(all, login), posts(all, func(name string) string { return name })}}
			}
		}
	}
	for _, person := range people {
		profiles["/User/Summary.html?id="+login(person)] = values{"full_name": person, "username": login(person), "email": email(person), "active_tickets": active[person]}
	}
	l.write("tickets.json", toJSON(values{"users": users, "tickets": tickets}))
	l.start("/usr/bin/perl", l.write("serve.pl", rtScript), l.port())
	l.site("rt-ticket", integer("ticket_number"), text("subject"), text("status"), text("queue"), text("owner"), text("requestor"), text("due"),
		records("messages", text("author"), text("text"))).pages(pages)
	l.site("rt-user", text("full_name"), text("username"), text("email"), records("active_tickets", integer("id"), text("subject"), text("status"))).pages(profiles)
}
