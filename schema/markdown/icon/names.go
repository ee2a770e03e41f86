package icon

import (
	"strings"
	"unicode"
)

// names holds the names of icons, without their set and style.
var names = answers(map[Answer]string{
	Yes: `check, checkmark, check mark, tick, ok, yes, done, done all, check all, check double, double check, check check, check box,
		checkbox marked, checkbox, task, included, true`,
	No: `times, xmark, x, x mark, cross, cross mark, crossmark, close, clear, cancel, remove, ban, no, block, highlight off, not interested,
		check box blank, checkbox blank, not included, excluded, false`,
	Dash: "minus, dash, subtract, horizontal rule",
})

// plainNames holds those that mean the same in a class that names no icon set.
var plainNames = words("check checkmark tick yes no cross xmark included excluded")

// sets holds the prefixes of icon sets.
var sets = words(`fa fas far bi glyphicon glyphicons lucide feather icon icons ico mdi material zmdi ti tabler ri ph pi bx bxs la octicon dashicons
	ion ionicons heroicon heroicons hero uil fi el oi cil icofont eicon i ic svg symbol sprite`)

// styles holds the words that give an icon's shape, weight or colour.
var styles = words(`circle circled square octagon round rounded sharp fill filled solid outline outlined line regular bold thick light thin
	alt o s m sm md lg big small mini sign ios baseline green red grey gray white black blue`)

// phrases holds the words that answer a question, in several languages.
var phrases = answers(map[Answer]string{
	Yes: `yes, included, available, supported, enabled, true, ja, enthalten, inklusive, verfügbar, oui, inclus, disponible,
		sí, sì, si, incluido, incluida, incluso, sim, incluído, inbegrepen, tak, да, はい, あり, 是, 支持, 예, ✓, ✔, ✔️, ✅`,
	No: `no, not included, excluded, not available, unavailable, not supported, unsupported, disabled, false, none, nein, nicht enthalten,
		nicht verfügbar, non, non inclus, non disponible, no incluido, no incluida, no disponible, non incluso, não, não incluído,
		nee, niet inbegrepen, nej, nie, нет, いいえ, なし, 否, 不支持, 아니요, ✗, ✘, ✕, ❌`,
})

// strokes holds how the paths of Heroicons' ticks and crosses begin. Pages paste those in without a name.
var strokes = map[string]Answer{
	"M5 13l4 4L19 7": Yes, "M4.5 12.75l6 6 9-13.5": Yes, "m4.5 12.75 6 6 9-13.5": Yes, "M16.704 4.153a": Yes, "M16.707 5.293a": Yes,
	"M6 18L18 6M6 6l12 12": No, "M6 18 18 6M6 6l12 12": No, "M6.28 5.22a": No, "M4.293 4.293a": No,
}

// AnswerOf reads a text that is only an answer, such as "Not included:".
func AnswerOf(text string) Answer {
	if len(text) > longestName {
		return None
	}
	return phrases[strings.ToLower(strings.Trim(text, " \t\r\n\u00a0.:,!()-"))]
}

// answerOfName reads a name such as "fa-check-circle" or "CloseIcon". isIconName is false for a class or a file, which may be anything.
func answerOfName(name string, isIconName bool) Answer {
	if name == "" || len(name) > longestName {
		return None
	}
	var rest []string
	parts := split(name)
	for _, word := range parts {
		if word = strings.TrimRight(word, "0123456789"); sets[word] {
			isIconName = true
		} else if word != "" && word != "px" && !styles[word] {
			rest = append(rest, word)
		}
	}
	key := strings.Join(rest, " ")
	if !isIconName && !plainNames[key] || key == "no" && parts[0] == "no" && len(parts) > 1 { // "no-icon"
		return None
	}
	return names[key]
}

// split returns the words of a name in lower case.
func split(name string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func answerOfStroke(path string) Answer {
	for start, answer := range strokes {
		if strings.HasPrefix(path, start) {
			return answer
		}
	}
	return None
}

func answers(lists map[Answer]string) map[string]Answer {
	table := map[string]Answer{}
	for answer, list := range lists {
		for phrase := range strings.SplitSeq(list, ",") {
			table[strings.TrimSpace(phrase)] = answer
		}
	}
	return table
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
