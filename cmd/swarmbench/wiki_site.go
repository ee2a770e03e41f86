package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

const (
	dokuwiki     = "/usr/share/dokuwiki"
	wikiUser     = "editor"
	wikiPassword = "tulip-7-river"
	wikiPicture  = "map.png"
)

// wikiSite is Debian's DokuWiki with one user, one page, and a picture to upload in its folder.
type wikiSite struct{ url, dir string }

// withWiki calls use with a new wiki.
func (b *bench) withWiki(use func(wikiSite) error) error {
	dir, err := os.MkdirTemp("", "swarmbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeWiki(dir); err != nil {
		return err
	}
	php := exec.CommandContext(b.ctx, "php", "-d", "auto_prepend_file="+filepath.Join(dir, "prepend.php"), "-S", "127.0.0.1:0", "-t", dokuwiki)
	log, err := php.StderrPipe()
	if err == nil {
		err = php.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = php.Process.Kill(), php.Wait() }()
	first, _ := bufio.NewReader(log).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	url := regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	if url == "" {
		return fmt.Errorf("PHP did not start: %s", first)
	}
	return use(wikiSite{url, dir})
}

func writeWiki(dir string) error {
	var picture bytes.Buffer
	hash, err := bcrypt.GenerateFromPassword([]byte(wikiPassword), bcrypt.MinCost)
	err = errors.Join(err, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 640, 480))), os.Mkdir(filepath.Join(dir, "conf"), 0o700))
	for folder := range strings.FieldsSeq("pages attic media media_attic media_meta meta cache index locks tmp log") {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, "data", folder), 0o700))
	}
	for name, content := range map[string]string{
		"prepend.php":          "<?php define('DOKU_CONF', __DIR__ . '/conf/');",
		"conf/local.php":       "<?php $conf['title'] = 'Handbook'; $conf['useacl'] = 1; $conf['updatecheck'] = $conf['dnslookups'] = 0; $conf['savedir'] = __DIR__ . '/../data';",
		"conf/acl.auth.php":    "* @ALL 1\n* @user 16\n",
		"conf/users.auth.php":  fmt.Sprintf("%s:%s:Editor:editor@example.com:user\n", wikiUser, hash),
		"data/pages/start.txt": "====== Handbook ======\n\nSee [[Field trip]].\n",
		wikiPicture:            picture.String(),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return err
}

// check confirms from the wiki's own files that the task was done.
func (w wikiSite) check() error {
	source, err := os.ReadFile(filepath.Join(w.dir, "data/pages/field_trip.txt"))
	if err == nil && !regexp.MustCompile(`(?s)quarry.*\{\{:map\.png.*Bring boots`).Match(source) {
		err = fmt.Errorf("the saved page is %q", source)
	}
	_, missing := os.Stat(filepath.Join(w.dir, "data/media", wikiPicture))
	return errors.Join(err, missing)
}
