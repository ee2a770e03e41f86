package survey

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/schema/dom"
)

// MaxMoreBytes is the longest label that is read as a request for more.
const MaxMoreBytes = 80

// MoreWords is a pattern, for Go and for JavaScript, that every label of such a control matches in lower case.
const MoreWords = `more|all|older|earlier|next|mehr|weitere|ältere|plus|suite|más|mais|altr|più|meer|więcej|více|další|fler|mer|lisää|fazla|` +
	`ещё|еще|больше|ще|більше|lainnya|banyak|thêm|المزيد|עוד|もっと|さらに|更多|더`

var (
	// loadsMore is a label that asks for more of a list. Up to three words may name the items, as in "Show 20 more comments".
	loadsMore = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:click to |tap to )?(?:load|show|view|see|display)(?: me)? (?:more|older|earlier)(?: \pL+){0,3}`,
		`(?:load|show) (?:all|(?:the )?next)(?: \pL+){0,2}`, `(?:get |fetch )?more (?:results|items|products|posts|articles|stories|comments|reviews|jobs|news|replies)`,
		`(?:mehr|weitere|ältere)(?: \pL+){0,2} (?:laden|anzeigen|zeigen)`, `(?:meer(?: \pL+)? (?:laden|tonen|weergeven))`, `(?:laad|toon|bekijk) meer(?: \pL+)?`,
		`(?:charger|afficher|voir) (?:plus|la suite)(?: \pL+){0,3}`, `plus de résultats`, `(?:cargar|mostrar|ver) más(?: \pL+){0,2}`,
		`(?:carregar|mostrar|ver) mais(?: \pL+){0,2}`, `(?:carica|mostra|vedi) (?:altr[oie]|di più)(?: \pL+){0,2}`,
		`(?:pokaż|załaduj|wczytaj|zobacz) więcej(?: \pL+)?`, `(?:načíst|zobrazit) (?:více|další)(?: \pL+){0,2}`,
		`(?:visa|ladda|vis|last inn|indlæs) (?:fler|flere|mer|mere)(?: \pL+)?`, `(?:näytä|lataa) lisää`, `daha fazla(?: \pL+)? (?:göster|yükle)`,
		`(?:показать|загрузить) (?:ещё|еще|больше)(?: \pL+){0,2}`, `(?:показати|завантажити) (?:ще|більше)`,
		`(?:muat|tampilkan|lihat) (?:lainnya|lebih banyak)`, `(?:xem|tải) thêm`, `(?:عرض|تحميل) المزيد`, `(?:טען|הצג) עוד`,
		`(?:もっと|さらに)(?:見る|みる|表示|読み込む)(?:する)?`, `(?:点击)?(?:加载|加載|載入|查看|显示|顯示)更多`, `더 ?보기`,
	}, "|") + `)$`)
	// ownDetails is what a control shows of one item, or of a form.
	ownDetails = regexp.MustCompile(` (?:details?|info|information|about|options|filters|actions|settings|text|often|like|of)\b`)
	moreWords  = regexp.MustCompile(MoreWords)
	// nextPage is the address of a list's own further page.
	nextPage   = regexp.MustCompile(`(?i)^\?|[?&/](?:page|paged|p|offset|start|cursor|after)[=/]`)
	iconName   = regexp.MustCompile(`\b[a-z]+_[a-z_]+\b|^(?:add|refresh|autorenew|sync)\b`)
	moreNames  = regexp.MustCompile(`(?i)load[-_]?more`)
	notLetters = regexp.MustCompile(`[^\pL\pM]+`)
)

// mostAlike is how many controls may share a label. Any more belong to the items, and not to their list.
const mostAlike = 2

// LoadMore returns the label of the first control in the page's content that loads more of it, or "".
func LoadMore(doc *dom.Document) string {
	var labels []string
	counts := map[string]int{}
	for body, n := doc.Body(), doc.Body(); n != nil; {
		switch n.DataAtom {
		case atom.Header, atom.Aside, atom.Select, atom.Svg:
			n = dom.After(n, body)
			continue
		case atom.Button, atom.A, atom.Input, atom.Div, atom.Span:
			if label := MoreLabel(n); label != "" && isShown(n) {
				labels, n = append(labels, label), dom.After(n, body)
				counts[label]++
				continue
			}
		}
		n = dom.Next(n, body)
	}
	for _, label := range labels {
		if counts[label] <= mostAlike || strings.HasPrefix(strings.ToLower(label), "load") {
			return label
		}
	}
	return ""
}

// MoreLabel returns n's label if n is an enabled control that loads more of a list, and otherwise "".
func MoreLabel(n *html.Node) string {
	if !isPressed(n) || dom.HasAttr(n, "disabled") || dom.Attr(n, "aria-disabled") == "true" || dom.HasAttr(n, "aria-haspopup") {
		return ""
	}
	text, short := dom.ShortText(n, MaxMoreBytes)
	label := cmp.Or(text, dom.Attr(n, "aria-label"), dom.Attr(n, "value"))
	if !short || len(label) > MaxMoreBytes || !moreWords.MatchString(strings.ToLower(label)) {
		return ""
	}
	words := strings.ToLower(iconName.ReplaceAllString(label, "")) // an icon font spells its picture's name
	words, _, _ = strings.Cut(words, "(")                          // as in "Load more (20 of 96 left)"
	words = strings.TrimSpace(notLetters.ReplaceAllString(words, " "))
	if loadsMore.MatchString(words) && !ownDetails.MatchString(words) || words == "more" && (isNamedMore(n) || followsList(n)) {
		return label
	}
	return ""
}

// isPressed reports whether a click on n runs a script. A link to a page does only if it is named or labelled
// for that, or leads to a further page of a list.
func isPressed(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Button:
		return true
	case atom.Input:
		return dom.Attr(n, "type") == "button" || dom.Attr(n, "type") == "submit"
	case atom.A:
		if href := dom.Attr(n, "href"); href == "" || href == "#" || strings.HasPrefix(href, "javascript:") || mayPage(href) {
			return true
		}
		if first := n.FirstChild; first != nil && strings.HasPrefix(strings.TrimSpace(first.Data), "Load ") {
			return true
		}
	}
	for _, attr := range n.Attr {
		switch attr.Key {
		case "onclick", "hx-get", "data-remote":
			return true
		case "role":
			if attr.Val == "button" {
				return true
			}
		case "class", "id":
			if containsAny(attr.Val, "more", "More") && moreNames.MatchString(attr.Val) || n.DataAtom != atom.A && containsAny(attr.Val, "btn", "button") {
				return dom.FindFunc(n, func(inner *html.Node) bool {
					return inner != n && (inner.DataAtom == atom.Button || inner.DataAtom == atom.A)
				}) == nil // a wrapper stands for the control in it
			}
		}
	}
	return false
}

func mayPage(href string) bool {
	return containsAny(href, "?", "/page/") && nextPage.MatchString(href)
}

// followsList tells a bare "More" below a list from one that opens a menu.
func followsList(n *html.Node) bool {
	before := dom.PrevElement(n)
	return n.DataAtom == atom.Button && !dom.HasAttr(n, "aria-expanded") && before != nil && dom.IsBlock(before) && before.FirstChild != before.LastChild
}

func isNamedMore(n *html.Node) bool {
	return moreNames.MatchString(dom.Attr(n, "class") + " " + dom.Attr(n, "id"))
}
