// Package acting tells which links may change something on a site when they are
// followed with a login. It judges only by what a link shows, and when in doubt
// it says that the link may act.
package acting

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/vocab"
)

const (
	// maxCommandWords is the most words in a command. More make a title.
	maxCommandWords = 4
	// minTokenBytes tells a token from a word, as in token=ETH.
	minTokenBytes = 8
)

var (
	// forgeryGuard matches, in a parameter's letters, the names that only anti-forgery tokens have.
	forgeryGuard = regexp.MustCompile(`csrf|xsrf|nonce$|^sectok$|^sesskey$|^sesc$|^form(key|hash|token)$|postkey$|^crumb$|(authenticity|verification|forgery|security)token`)
	// anyToken matches the names that other tokens have too, and pagingToken those that only continue a list.
	anyToken    = regexp.MustCompile(`token$|^tok$|^auth$|^hash$`)
	pagingToken = regexp.MustCompile(`page|paging|pagination|next|prev|continu|cursor`)
	// tokenAsName is Joomla's form, in which the token is a parameter's name.
	tokenAsName = regexp.MustCompile(`^[0-9a-f]{32}$`)
	// joinedVerb matches names such as "deletepost" and "userremove", and not "deleted" or "removers".
	joinedVerb = regexp.MustCompile(`^(delete|remove)[a-z]{4,}$|[a-z]{2}(delete|remove)$`)
	// wikiTitle matches the end of a wiki's address when it has no short ones, as in index.php/Reset_button.
	wikiTitle = regexp.MustCompile(`\.php/\p{Lu}[\p{Ll}_]*$`)
	// identifier matches a record's number or UUID.
	identifier = regexp.MustCompile(`^(\d+|[0-9a-fA-F-]{16,})(\.\w+)?$`)
	year       = regexp.MustCompile(`^(19|20)\d\d$`)
)

// address is a URL in the parts that may show an action, with escapes undone.
type address struct {
	segments []string
	params   []param
}

type param struct{ name, value string }

// Address reports whether u holds an anti-forgery token or a command.
func Address(u scope.URL) bool { return parse(u).acts() }

func parse(u scope.URL) (a address) {
	route, routeQuery, _ := strings.Cut(strings.TrimLeft(u.Route, "#!"), "?")
	for segment := range strings.FieldsFuncSeq(u.Path+"/"+route, func(r rune) bool { return r == '/' }) {
		a.segments = append(a.segments, unescape(segment))
	}
	for pair := range strings.FieldsFuncSeq(u.Query+"&"+routeQuery, func(r rune) bool { return strings.ContainsRune("?&;", r) }) {
		name, value, _ := strings.Cut(pair, "=")
		a.params = append(a.params, param{unescape(name), unescape(value)})
	}
	return a
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func (a address) acts() bool {
	return a.pathHoldsToken() || a.pathCommands() || slices.ContainsFunc(a.params, func(p param) bool { return p.isToken() || a.commands(p) })
}

func (p param) letters() string { return strings.Join(vocab.Split(p.name), "") }

func (p param) isToken() bool {
	name := p.letters()
	return forgeryGuard.MatchString(name) && p.value != "" || tokenAsName.MatchString(p.name) ||
		anyToken.MatchString(name) && !pagingToken.MatchString(name) && len(p.value) >= minTokenBytes
}

// pathHoldsToken reads a path that holds its parameters, as in /form_key/Zx81…/.
func (a address) pathHoldsToken() bool {
	for i := 1; i < len(a.segments); i++ {
		name, value := a.segments[i-1], a.segments[i]
		if len(value) >= minTokenBytes && !strings.Contains(value, "-") && strings.ToLower(value) != strings.Join(vocab.Split(value), "") &&
			forgeryGuard.MatchString(param{name: name}.letters()) {
			return true
		}
	}
	return false
}

func (a address) commands(p param) bool {
	name, value := vocab.Split(p.name), vocab.Split(p.value)
	switch {
	case isCommand(name), ambiguousVerbs.is(name) && !filterNames.is(name):
		return true
	case len(name) > 0 && actionParams[name[len(name)-1]]:
		return isCommand(value) || len(value) <= maxCommandWords && (verbs.among(value) || ambiguousVerbs.among(value) || actionValues.among(value))
	case routeParams.is(name):
		return address{strings.Split(p.value, "/"), a.params}.pathCommands()
	}
	return verbs.is(value) && !nameParams.is(name)
}

// pathCommands judges the path's last part, or the one before it when the last is the command's object.
func (a address) pathCommands() bool {
	last := len(a.segments) - 1
	for last > 0 && identifier.MatchString(a.segments[last]) {
		last--
	}
	if last > 0 && verbs.is(vocab.Split(a.segments[last-1])) {
		return true
	}
	if last < 0 || a.isArticle() {
		return false
	}
	words := wordsOf(a.segments[last])
	afterRecord := last > 0 && last == len(a.segments)-1 && identifier.MatchString(a.segments[last-1]) && !a.isDated()
	return isCommand(words) || isBlankRecord(words) ||
		a.namesRecord() && len(words) <= maxCommandWords && verbs.among(words) ||
		(afterRecord || a.namesRecord()) && isAmbiguousCommand(words)
}

func wordsOf(segment string) []string {
	return vocab.Split(strings.TrimSuffix(segment, path.Ext(segment)))
}

// isCommand reads a name in an address, such as "delete", "doDelete" or "remove-from-cart".
func isCommand(words []string) bool {
	switch verb := verbs.leading(words); {
	case len(words) == 1:
		return verb > 0 || joinedVerb.MatchString(words[0]) || isJoinedCommand(words[0]) || unspacedCommand(words[0])
	case verb > 0:
		return len(words) <= verb+1 || len(words) <= maxCommandWords && objects[words[verb]]
	}
	return len(words) == 2 && (verbs[words[1]] || isJoinedCommand(words[0]+words[1]) || words[1] == "del")
}

// isJoinedCommand reads a name such as "deleteid" or "deluser".
func isJoinedCommand(word string) bool {
	return word == "del" || slices.ContainsFunc([]string{"del", "delete", "remove"}, func(verb string) bool {
		object, joined := strings.CutPrefix(word, verb)
		return joined && (object == "id" || objects[object])
	})
}

// isBlankRecord reads a name such as "post-new". Some editors store the record as soon as they are opened.
func isBlankRecord(words []string) bool {
	return len(words) == 2 && objects[words[0]] && words[1] == "new"
}

// isAmbiguousCommand reads a name such as "archive" or "close this issue".
func isAmbiguousCommand(words []string) bool {
	return len(words) > 0 && ambiguousVerbs[words[0]] && (len(words) == 1 || len(words) <= maxCommandWords && objects[words[1]])
}

// namesRecord reports whether a parameter says which record is meant, as in id=7, postId=7 or comment=7.
func (a address) namesRecord() bool {
	return slices.ContainsFunc(a.params, func(p param) bool {
		name := p.letters()
		return strings.HasSuffix(name, "id") || objects[name] && name != "page" && identifier.MatchString(p.value)
	})
}

func (a address) isDated() bool { return slices.ContainsFunc(a.segments, year.MatchString) }

// isArticle reports whether the path names a text, as in /help/delete-account, /wiki/Delete and /news/7.
func (a address) isArticle() bool {
	last := len(a.segments) - 1
	if last < 1 || len(a.params) > 0 {
		return false
	}
	if wikiTitle.MatchString(a.segments[last-1] + "/" + a.segments[last]) {
		return true
	}
	folders := vocab.Split(strings.Join(a.segments[:last], " "))
	switch len(wordsOf(a.segments[last])) {
	case 0:
		return proseFolders[strings.ToLower(a.segments[last-1])]
	case 1:
		return proseFolders[strings.ToLower(a.segments[last-1])] && !strings.ContainsAny(a.segments[last], "0123456789")
	}
	return a.isDated() && len(folders) == 0 ||
		proseFolders.among(folders) && (a.isDated() || !slices.ContainsFunc(a.segments, identifier.MatchString))
}

// isNamed reports whether the words are the page's own name, in its path or in a parameter.
func (a address) isNamed(words []string) bool {
	if len(a.segments) > 0 && slices.Equal(wordsOf(a.segments[len(a.segments)-1]), words) {
		return true
	}
	return slices.ContainsFunc(a.params, func(p param) bool {
		name := vocab.Split(p.value)
		return nameParams[p.letters()] && slices.Equal(name[max(0, len(name)-len(words)):], words)
	})
}

// holds reports whether a word is one of the path's parts or a parameter's value.
func (a address) holds(word string) bool {
	return slices.Contains(a.segments, word) || slices.ContainsFunc(a.params, func(p param) bool { return p.value == word })
}

// hasTarget reports whether the address could say what an action is aimed at.
func (a address) hasTarget() bool {
	return len(a.params) > 0 || slices.ContainsFunc(a.segments, identifier.MatchString)
}
