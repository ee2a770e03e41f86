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
const MoreWords = `more|older|earlier|next|mehr|weitere|ältere|plus|suite|más|mais|altr|più|meer|więcej|více|další|fler|mer|lisää|fazla|` +
	`ещё|еще|больше|ще|більше|lainnya|banyak|thêm|المزيد|עוד|もっと|さらに|更多|더`

var (
	// loadsMore is a label that asks for more of a list. Up to three words may name the items, as in "Show 20 more comments".
	loadsMore = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:click to |tap to )?(?:load|show|view|see|display|fetch|get)(?: me)? (?:more|older|earlier)(?: \pL+){0,3}`,
		`(?:load|show) (?:the )?next(?: \pL+){0,2}`, `more (?:results|items|products|posts|articles|stories|comments|reviews|jobs|news|replies)`,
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
	ownDetails = regexp.MustCompile(` (?:details?|info|information|about|options|filters|actions|settings|text)\b`)
	moreWords  = regexp.MustCompile(MoreWords)
	moreNames  = regexp.MustCompile(`(?i)load[-_]?more`)
	notLetters = regexp.MustCompile(`[^\pL\pM]+`)
)

// LoadMore returns the label of the first control in the page's content that loads more of it, or "".
func LoadMore(doc *dom.Document) string {
	body := doc.Body()
	for n := body; n != nil; {
		switch n.DataAtom {
		case atom.Header, atom.Aside, atom.Select, atom.Svg:
			n = dom.After(n, body)
			continue
		case atom.Button, atom.A, atom.Input, atom.Div, atom.Span:
			if label := MoreLabel(n); label != "" && isShown(n) {
				return label
			}
		}
		n = dom.Next(n, body)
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
	words := strings.ToLower(label)
	if !short || len(label) > MaxMoreBytes || !moreWords.MatchString(words) {
		return ""
	}
	words, _, _ = strings.Cut(words, "(") // as in "Load more (20 of 96 left)"
	words = strings.TrimSpace(notLetters.ReplaceAllString(words, " "))
	if loadsMore.MatchString(words) && !ownDetails.MatchString(words) || isNamedMore(n) && !strings.Contains(words, " ") {
		return label
	}
	return ""
}

// isPressed reports whether a click on n runs a script. A link to a page does only if it is named or labelled for that.
func isPressed(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Button:
		return true
	case atom.Input:
		return dom.Attr(n, "type") == "button" || dom.Attr(n, "type") == "submit"
	case atom.A:
		if href := dom.Attr(n, "href"); href == "" || href == "#" || strings.HasPrefix(href, "javascript:") {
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
			if containsAny(attr.Val, "more", "More") && moreNames.MatchString(attr.Val) {
				return dom.FindFunc(n, func(inner *html.Node) bool {
					return inner != n && (inner.DataAtom == atom.Button || inner.DataAtom == atom.A)
				}) == nil // a wrapper stands for the control in it
			}
		}
	}
	return false
}

func isNamedMore(n *html.Node) bool {
	return moreNames.MatchString(dom.Attr(n, "class") + " " + dom.Attr(n, "id"))
}
