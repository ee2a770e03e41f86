package markdown_test

import "testing"

func TestAGridIsReadThroughItsWrappers(t *testing.T) {
	row := func(role, first, second string) string {
		const handle = `<div class=handle></div>`
		return `<div role=row><div class=cells><div role=` + role + `>` + first + `</div>` + handle + `<div role=` + role + `>` + second + `</div>` + handle + `</div></div>`
	}
	examples{
		"handles between cells": {
			`<div role=grid>` + row("columnheader", "Lamp", "Stock") + row("gridcell", "Oak", "4") + row("gridcell", "", "2") + `</div>`,
			"| Lamp | Stock |\n| --- | --- |\n| Oak | 4 |\n|  | 2 |",
		},
	}.run(t)
}
