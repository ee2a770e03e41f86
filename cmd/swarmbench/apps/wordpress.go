package main

import (
	"fmt"
	"strings"
	"time"
)

// wordpressConfig turns off mail, scheduled jobs and every request that WordPress would send.
const wordpressConfig = `<?php
const DB_NAME = 'blog', DB_USER = 'root', DB_PASSWORD = '', DB_CHARSET = 'utf8mb4', DB_HOST = '%s', WP_HOME = '%s', WP_SITEURL = WP_HOME;
const WP_DEFAULT_THEME = 'twentytwentyone', DISABLE_WP_CRON = true, WP_HTTP_BLOCK_EXTERNAL = true, AUTOMATIC_UPDATER_DISABLED = true;
function wp_mail() { return true; }
$wp_filter['pre_http_request'][10][] = ['function' => fn() => new WP_Error('offline'), 'accepted_args' => 0];
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`

const wordpressSeed = `<?php
const WP_INSTALLING = true;
require 'site/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Slow Coast', 'admin', 'admin@example.org', false);
update_option('show_avatars', 0);
foreach (json_decode(file_get_contents('php://stdin'), true) as $post) {
  $author = username_exists($post['login']) ?: wp_insert_user(['user_login' => $post['login'], 'user_pass' => wp_generate_password(), 'display_name' => $post['author']]);
  $id = wp_insert_post($post + ['post_author' => $author, 'post_status' => 'publish', 'post_category' => [wp_create_category($post['category'])]]);
  foreach ($post['comments'] ?? [] as $comment) wp_insert_comment($comment + ['comment_post_ID' => $id]);
}
`

func wordpress(l *lab) {
	database := freeAddress()
	server := []string{"--no-defaults", "--datadir=" + l.path("db"), "--innodb-log-file-size=4M", "--skip-name-resolve"}
	l.run("mariadb-install-db", server...)
	l.startAt(database, "/usr/sbin/mariadbd", append(server, "--user="+l.run("id", "-un"), "--skip-grant-tables", "--socket="+l.path("db.sock"),
		"--bind-address=127.0.0.1", "--port="+strings.TrimPrefix(database, "127.0.0.1:"))...)
	l.run("mariadb", "--no-defaults", "--socket="+l.path("db.sock"), "-e", "CREATE DATABASE blog")
	l.run("cp", "-rL", "/usr/share/wordpress", "site")
	l.write("site/wp-config.php", fmt.Sprintf(wordpressConfig, database, l.url("")))

	var posts []values
	pages := map[string]values{}
	for i := range pagesPerSite {
		title, author, at, category := l.phrase("trip"), l.phrase("person"), l.moment(), l.phrase("country")
		paragraphs, tags := []string{l.prose("walk", 2, 4), l.prose("walk", 2, 4), l.prose("walk", 1, 3)}, l.several("interest", 0, 3)
		var rows, comments []values
		replied := at
		for _, name := range l.several("person", 0, 4) {
			remark := l.prose("remark", 1, 2)
			replied = l.after(replied)
			rows = append(rows, values{"comment_author": name, "comment_content": remark, "comment_date": replied.Format(time.DateTime)})
			comments = append(comments, values{"name": name, "date": replied.Format(time.DateOnly), "comment": remark})
		}
		posts = append(posts, values{"import_id": 100 + i, "post_title": title, "post_content": lines("<p>%s</p>", paragraphs), "post_date": at.Format(time.DateTime),
			"login": login(author), "author": author, "category": category, "tags_input": tags, "comments": rows})
		pages[fmt.Sprint("/?p=", 100+i)] = values{"headline": title, "author": author, "published": at.Format(time.DateOnly), "category": category,
			"tags": tags, "content": strings.Join(paragraphs, "\n\n"), "comments": comments}
	}
	l.feed(toJSON(posts), "php", l.write("seed.php", wordpressSeed))
	l.start("php", "-S", l.address, "-t", "site")
	l.site("wordpress-post", text("headline"), text("author"), date("published"), text("category"), texts("tags"), text("content"),
		records("comments", text("name"), date("date"), text("comment"))).pages(pages)
}
