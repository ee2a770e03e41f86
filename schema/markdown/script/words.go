package script

import "strings"

var (
	// ordinals holds the raised endings of numbers. Those of times of day are among them.
	ordinals = set(`st nd rd th er ers re res ère ères e es ème èmes eme ième nde nds o os as º ª ° do da ro ra to ta mo ma vo va
		de ste te ter ten am pm h й я е го`)
	// feminineInA holds the languages in which a raised "a" ends an ordinal, and is no variable.
	feminineInA = set("es pt it gl ca")
	// abbreviations holds words whose end is raised.
	abbreviations = set(`Mme Mmes Mlle Mlles Me Mes Mr Mrs Ms Mgr Dr Dra Dre Drs Pr Pre Prof Profa Sr Sra Srta St Ste Sts Jr Mc Ma Cie Ets
		Bd Vve Wm No no Nos nos Nr Nº nº vo ro fo`)
	// currencies holds those that are written in letters.
	currencies = set("USD EUR GBP CHF CAD AUD PLN RON SEK NOK DKK CZK zł kr Kč lei Lei Ft лв руб грн")
	// marks holds the signs of trade marks.
	marks = set("TM tm SM MD MC")
	// measures holds the units, functions and other words that are raised to a power.
	measures = set(`inch inches foot feet yard yards mile miles meter meters metre metres second seconds radius height length side
		speed velocity distance time sinh cosh tanh sigma sin cos tan cot sec csc log exp mol min rad deg ohm mil amu erg lux bar atm
		abc xyz`)
	// shortWords holds the words of two letters that are seldom a product of variables.
	shortWords = set("al it is us we he me up so go do of on US UK EU UN AI IT TV")
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}
