package main

import (
	"fmt"
	"time"
)

// hledger serves a household's accounts, with a register for each kind of expense.
func hledger(l *lab) {
	pounds := func(pence int) string { return fmt.Sprintf("%d.%02d", pence/100, pence%100) }
	journal, pages := "", map[string]values{}
	for _, kind := range []string{"books", "coffee", "fuel", "garden", "gifts", "groceries", "holidays", "lunch", "parties", "repairs", "stationery", "takeaway"} {
		account, at, total := "expenses:"+kind, l.moment(), 0
		var entries []values
		for _, payee := range l.several("business", 2, 8) {
			pence := l.between(250, 14000)
			at, total = at.AddDate(0, 0, l.between(1, 20)), total+pence
			journal += fmt.Sprintf("%s %s\n  %s  £%s\n  %s\n\n", at.Format(time.DateOnly), payee, account, pounds(pence), l.oneOf("assets:bank", "assets:cash", "liabilities:card"))
			entries = append(entries, values{"date": at.Format(time.DateOnly), "description": payee, "amount": asNumber(pounds(pence))})
		}
		pages["/register?q=inacct:"+account] = values{"account": anyOf{account, kind}, "balance": asNumber(pounds(total)),
			"latest_date": at.Format(time.DateOnly), "transactions": entries}
	}
	l.start("hledger-web", "--serve", "--host", "127.0.0.1", "--port", l.port(), "-f", l.write("household.journal", journal))
	l.site("hledger-register", text("account"), number("balance").described("The account's total after its latest transaction"),
		date("latest_date").described("Date of the latest transaction"), records("transactions", date("date"), text("description"), number("amount"))).pages(pages)
}
