// Apps builds a pack of labelled pages from real applications, which it seeds
// with made-up content and serves on loopback. docs/accuracy.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/swarmtab/swarmtab/cmd/swarmbench/pack"
)

// A recipe seeds an application, serves it and labels its pages.
type recipe struct {
	build func(*lab)
	// debian lists the packages that it needs.
	debian []string
}

var recipes = map[string]recipe{
	"cgit":         {cgit, []string{"cgit", "git"}},
	"datasette":    {datasette, []string{"sqlite3"}},
	"gitea":        {gitea, []string{"git"}},
	"gramps":       {gramps, []string{"gramps"}},
	"ikiwiki":      {ikiwiki, []string{"ikiwiki"}},
	"klaus":        {klaus, []string{"klaus", "git"}},
	"public-inbox": {publicInbox, []string{"public-inbox", "libplack-perl"}},
	"cups":         {cups, []string{"cups", "cups-client"}},
	"dokuwiki":     {dokuwiki, []string{"dokuwiki", "php-cli"}},
	"gitweb":       {gitweb, []string{"gitweb", "libcgi-pm-perl"}},
	"redmine":      {redmine, []string{"redmine", "redmine-sqlite", "ruby-webrick"}},
	"wordpress":    {wordpress, []string{"wordpress", "wordpress-theme-twentytwentyone", "mariadb-server", "php-cli"}},
	"fossil":       {fossil, []string{"fossil"}},
	"hgweb":        {hgweb, []string{"mercurial"}},
	"mediawiki":    {mediawiki, []string{"mediawiki", "php-cli", "php-sqlite3"}},
	"mhonarc":      {mhonarc, []string{"mhonarc"}},
	"calibre":      {calibre, []string{"calibre", "unzip"}},
	"hledger":      {hledger, []string{"hledger-web"}},
	"hyperkitty":   {hyperkitty, []string{"python3-django-hyperkitty", "python3-whoosh"}},
	"lcov":         {lcov, []string{"lcov"}},
	"pelican":      {pelican, []string{"pelican"}},
	"rt":           {requestTracker, []string{"request-tracker5", "rt5-db-sqlite", "rt5-standalone"}},
	"expresscart":  {expressCart, nil},
	"evershop":     {everShop, []string{"postgresql-15"}},
	"awstats":      {awstats, []string{"awstats"}},
	"adminer":      {adminer, []string{"adminer", "php-cli", "php-sqlite3", "sqlite3"}},
	"lazygal":      {lazygal, []string{"lazygal", "exiv2"}},
	"django":       {django, []string{"python3-django"}},
	"gourmand":     {gourmand, []string{"gourmand", "xvfb", "xauth"}},
	"hexo":         {hexo, nil},
	"junitreport":  {junitReport, []string{"ant", "ant-optional"}},
	"monit":        {monit, []string{"monit"}},
}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "", "the folder of the pack to write")
	tools := flag.String("tools", ".tools/apps", "the folder for programs from conda-forge and npm")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := buildPack(ctx, *out, *tools, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func buildPack(ctx context.Context, out, tools string, names []string) error {
	known := slices.Sorted(maps.Keys(recipes))
	if out == "" || len(names) == 0 {
		return fmt.Errorf("usage: apps -out DIR APPLICATION..., from %v", known)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is not one of the applications %v", name, known)
		}
		for _, needed := range recipes[name].debian {
			if status, _ := exec.CommandContext(ctx, "dpkg-query", "-Wf", "${db:Status-Status}", needed).Output(); string(status) != "installed" {
				return fmt.Errorf("%s needs a package: apt-get install --no-install-recommends %s", name, strings.Join(recipes[name].debian, " "))
			}
		}
	}
	tools, err := filepath.Abs(tools)
	if err != nil {
		return err
	}
	var sites []pack.Site
	var failures []error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		built, err := buildSites(ctx, name, tools, recipes[name].build)
		sites, failures = append(sites, built...), append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	log.Printf("Writing %d sites to %s.", len(sites), out)
	return pack.Write(out, "apps", sites)
}

// buildSites runs a recipe and stops its servers. The scratch folder is kept if the recipe fails.
func buildSites(ctx context.Context, name, tools string, build func(*lab)) ([]pack.Site, error) {
	dir, err := os.MkdirTemp("", "swarmbench-"+name+"-")
	if err != nil {
		return nil, err
	}
	l := &lab{inventor: newInventor(name), ctx: ctx, dir: dir, tools: tools, env: []string{"HOME=" + dir, "TZ=UTC", "LC_ALL=C.UTF-8"}}
	err = try(func() {
		defer l.stop()
		l.address = freeAddress()
		build(l)
	})
	if err != nil {
		return nil, fmt.Errorf("%s, in %s: %w", name, dir, err)
	}
	return each(l.sites, func(s *site) pack.Site { return s.Site }), os.RemoveAll(dir)
}
