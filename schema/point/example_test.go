package point

import (
	"encoding/json"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
)

func TestWhatIsPointedAtIsReadAsItsField(t *testing.T) {
	root, doc := compile(t, lampSchema).Shape(), parse(t, `<html lang=de>`)
	for want, pointed := range map[string]Choice{
		`1299.5`:                          {Pointer: "/offer/price", Text: "Preis: 1.299,50 €"},
		`1.299`:                           {Pointer: "/offer/price", Text: "1.299", Typed: true},
		`9007199254740993`:                {Pointer: "/offer/price", Text: "9007199254740993", Machine: true},
		`"2026-10-17"`:                    {Pointer: "/released", Text: "am 17. Oktober 2026"},
		`"Lux\n\nGmbH"`:                   {Pointer: "/maker", Text: " Lux\u00a0\r\n\n\n GmbH\n", Link: "https://shop.example/lux"},
		`"N/A"`:                           {Pointer: "/maker", Text: "N/A"},
		`"https://shop.example/i.jpg"`:    {Pointer: "/image", Text: "Lamp", Link: "https://shop.example/zoom", Picture: "https://shop.example/i.jpg"},
		`["iron","desk"]`:                 {Pointer: "/tags", Text: "iron, desk,"},
		`["iron","oak","tin"]`:            {Pointer: "/tags", Text: "iron, oak and tin"},
		`["iron, cast","desk"]`:           {Pointer: "/tags", Text: "iron, cast\ndesk"},
		`"https://shop.example/data.jpg"`: {Pointer: "/image", Text: "/data.jpg", Machine: true},
	} {
		v, err := Read(root, doc, pointed)
		require.NoError(t, err, want)
		got, err := json.Marshal(v)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	for want, pointed := range map[string]Choice{
		"gives no number":       {Pointer: "/offer/price", Text: "Lux"},
		"gives no text":         {Pointer: "/maker", Text: " "},
		"is no link or picture": {Pointer: "/image", Text: "Lamp"},
		"is no field":           {Pointer: "/colour", Text: "red"},
		"is no value or list":   {Pointer: "/offer", Text: "3"},
	} {
		_, err := Read(root, doc, pointed)
		assert.ErrorContains(t, err, want)
	}
}

func lessonOf(t *testing.T, source string, pages ...string) (Lesson, []Correction) {
	corrections := make([]Correction, len(pages))
	for i, page := range pages {
		corrections[i] = Correction{}
		for pointer, v := range gjson.Parse(page).Map() {
			corrections[i][pointer] = Right{Value: json.RawMessage(v.Raw)}
		}
	}
	lesson, err := NewLesson(compile(t, source).Shape(), corrections)
	require.NoError(t, err)
	return lesson, corrections
}

func TestAnExampleStatesOnlyWhatWasTaught(t *testing.T) {
	lesson, pages := lessonOf(t, lampSchema, `{"/offer/price": 9007199254740993, "/maker": null}`)
	example := lesson.Example(pages[0], json.RawMessage(`{"maker": "Lux", "tags": ["iron"]}`), json.RawMessage(`{"name": "Unchecked", "maker": "Wrong"}`))
	assert.Equal(t, `{"maker":null,"offer":{"price":9007199254740993},"tags":["iron"]}`, string(example))
}

const foundLamps = `{"lamps": [{"name": "A", "price": 1}, {"name": "B", "price": 2}, {"price": 3}, {"name": "D", "price": 4}]}`

func TestAListsExampleKeepsItsRecordsButForTheFieldsInDoubt(t *testing.T) {
	lesson, pages := lessonOf(t, listSchema, `{"/lamps/1/price": 20}`, `{"/lamps/0/url": "https://shop.example/a"}`)
	assert.JSONEq(t, `{"lamps": [{"name": "A"}, {"name": "B", "price": 20}, {"name": "D"}]}`, string(lesson.Example(pages[0], nil, json.RawMessage(foundLamps))))
	assert.JSONEq(t, `{"lamps": [{"name": "A", "url": "https://shop.example/a"}, {"name": "B"}, {"name": "D"}]}`, string(lesson.Example(pages[1], nil, json.RawMessage(foundLamps))))
}

func TestTheWrongListLeavesNothingInItsExample(t *testing.T) {
	lesson, pages := lessonOf(t, listSchema, `{"/lamps": [], "/lamps/1/name": "Oak"}`)
	assert.JSONEq(t, `{"lamps": [{"name": "Oak"}]}`, string(lesson.Example(pages[0], nil, json.RawMessage(foundLamps))))
}

func TestAnEarlierExampleGivesUpWhatItOnlyTookOverOnceThatIsInDoubt(t *testing.T) {
	lesson, _ := lessonOf(t, listSchema, `{"/lamps/0/price": 20, "/lamps/0/name": "Oak"}`)
	earlier := json.RawMessage(`{"lamps": [{"name": "A", "price": 1, "url": null}]}`)
	assert.JSONEq(t, `{"lamps": [{"name": "A", "url": null}]}`, string(lesson.Undoubted(earlier, schema.Pointed{"/lamps/*/name": {7}})))
	assert.Equal(t, earlier, lesson.Undoubted(earlier, nil), "an agent gave every value")
}

func TestAnExampleOfAChangedPageTakesItsNewValues(t *testing.T) {
	lesson, _ := lessonOf(t, lampSchema, `{"/tags": ["iron"]}`)
	example := lesson.Renewed(json.RawMessage(`{"offer": {"price": 1}, "maker": null}`), json.RawMessage(`{"name": "Unchecked", "offer": {"price": 2}, "maker": "Wrong"}`))
	assert.JSONEq(t, `{"offer": {"price": 2}, "maker": null}`, string(example))
}

func TestACorrectionOutsideTheSchemaIsRefused(t *testing.T) {
	for _, correction := range []Correction{{"/lamps/3/name": {}}, {"/lamps/01/name": {}}, {"lamps": {}}, {"/lamps/0": {}}, {"/lamps": {Value: json.RawMessage(`[{}]`)}}} {
		_, err := NewLesson(compile(t, listSchema).Shape(), []Correction{correction})
		assert.Error(t, err, correction)
	}
}

func TestCorrectionsThatDoNotComeTrueAreNamed(t *testing.T) {
	lesson, pages := lessonOf(t, listSchema, `{"/lamps/0/name": "b", "/lamps/0/price": 2.0, "/lamps/1/price": 9, "/lamps/1/name": null, "/lamps/2/name": null}`)
	assert.Equal(t, []string{"/lamps/1/name", "/lamps/1/price"}, lesson.Unmet(pages[0], json.RawMessage(foundLamps)))
}

func TestChangesAreNamedValueByValue(t *testing.T) {
	changes := Changes(compile(t, listSchema).Shape(), json.RawMessage(`{"lamps": [{"name": "A", "price": 1}]}`), json.RawMessage(`{"lamps": [{"name": "A"}, {"name": "B"}]}`))
	assert.Equal(t, []Change{
		{"/lamps", "/lamps", "1 record", "2 records"},
		{"/lamps/0/price", "/lamps/*/price", json.Number("1"), nil},
		{"/lamps/1/name", "/lamps/*/name", nil, "B"},
	}, changes)
}

// taughtBy learns from a page on which the last run with each text was pointed at, and reads another page.
func taughtBy(t *testing.T, source, page string, texts map[string]string, other string) string {
	reader, doc, correction := compile(t, source), parse(t, page), Correction{}
	sheet, err := NewSheet(doc)
	require.NoError(t, err)
	for pointer, text := range texts {
		for _, r := range sheet.runs[:sheet.shown.to] {
			if r.Text == text {
				correction[pointer] = Right{json.RawMessage(strconv.Quote(text)), r.Place}
			}
		}
	}
	lesson, err := NewLesson(reader.Shape(), []Correction{correction})
	require.NoError(t, err)
	found, err := reader.Read(doc, 0)
	require.NoError(t, err)
	learnt, err := reader.LearnContext(t.Context(), []schema.Example{{Doc: doc, Data: lesson.Example(correction, nil, found.Envelope.Data), Pointed: lesson.Pointed(correction, nil)}})
	require.NoError(t, err)
	reader, err = reader.Taught(learnt.Rules)
	require.NoError(t, err)
	out, err := reader.Read(parse(t, other), 0)
	require.NoError(t, err)
	return string(out.Envelope.Data)
}

func TestARuleReadsThePlaceThatWasPointedAtThoughAnotherHasTheValue(t *testing.T) {
	page := `<h1>Lamp</h1><dl><dt>Sold by:<dd>%s</dl><p class=mark>%s</p>`
	assert.JSONEq(t, `{"smithy": "Ember"}`, taughtBy(t, `{"type": "object", "properties": {"smithy": {"type": "string"}}}`,
		fmt.Sprintf(page, "Northfold", "Northfold"), map[string]string{"/smithy": "Northfold"}, fmt.Sprintf(page, "Lux", "Ember")))
}

func TestOneRecordTeachesAFieldOfAll(t *testing.T) {
	card := `<li class=card><h3>%s</h3><div><p>%s</p><p>%s</p></div>`
	page := `<h1>Lamps</h1><ul>` + fmt.Sprintf(card, "Iron", "Cast in one piece", "Ships slowly") + fmt.Sprintf(card, "Oak", "Turned by hand", "Oiled twice") +
		fmt.Sprintf(card, "Tin", "Light to carry", "Dents easily")
	got := taughtBy(t, `{"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}, "remark": {"type": "string"}}}}`,
		page, map[string]string{"/0/remark": "Cast in one piece"}, page)
	assert.Equal(t, `["Cast in one piece","Turned by hand","Light to carry"]`, gjson.Get(got, "#.remark").Raw)
}

func TestARuleTakesTheElementThatWasPointedAtRatherThanCutItsText(t *testing.T) {
	page := `<main><h1><a href=#top><code class=ref>%s</code></a>%s</h1><p>Beside <a href=/tin><code class=ref>tin</code></a>.</p></main>`
	assert.JSONEq(t, `{"handle": "oak"}`, taughtBy(t, `{"type": "object", "properties": {"handle": {"type": "string"}}}`,
		fmt.Sprintf(page, "iron", " — The heavy one"), map[string]string{"/handle": "iron"}, fmt.Sprintf(page, "oak", ": Turned by hand")))
}
