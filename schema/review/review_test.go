package review_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/swarmtab/swarmtab/schema"
	"github.com/swarmtab/swarmtab/schema/review"
)

// A job adds up made-up pages.
type job struct {
	t      *testing.T
	reader *schema.Reader
	tally  *review.Tally
	rows   *review.Recount
}

func jobOf(t *testing.T, properties string) *job {
	reader, err := schema.Compile(schema.Options{Schema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)})
	require.NoError(t, err)
	return &job{t, reader, &review.Tally{}, review.NewRecount(reader.Shape())}
}

var sure = schema.Source{Kind: "label", At: "dl > dd", Confidence: 0.97}

// add counts a page whose top-level values all have one source, and passes the tally through its stored form.
func (j *job) add(template int, source schema.Source, notes map[string]schema.Note, format string, args ...any) {
	data := fmt.Sprintf(format, args...)
	out := schema.Output{Envelope: &schema.Envelope{Data: json.RawMessage(data), Sources: map[string]schema.Source{}}, Notes: notes}
	require.NoError(j.t, json.Unmarshal([]byte(data), &out.Data))
	for name := range out.Data.(map[string]any) {
		out.Envelope.Sources["/"+name] = source
	}
	url := fmt.Sprint("https://shop.example/", j.tally.Pages)
	j.tally.Add(review.PageOf(j.reader.Shape(), url, template, out))
	j.rows.Add(url, out.Envelope)
	stored, err := json.Marshal(j.tally.Clone())
	require.NoError(j.t, err)
	j.tally = nil
	require.NoError(j.t, json.Unmarshal(stored, &j.tally))
}

func (j *job) report() review.Report { return j.tally.Report(j.tally.Warnings(true), j.rows) }

func codes(warnings []review.Warning) (all []string) {
	for _, w := range warnings {
		all = append(all, w.Field+" "+w.Code)
	}
	return all
}

func TestEachKindOfDoubtGetsItsWarningAndARightFieldNone(t *testing.T) {
	j := jobOf(t, `"name":{},"maker":{},"code":{},"sku":{},"note":{},"size":{},"sold":{"type":"boolean"}`)
	for i := range 40 {
		maker, note, size := "Contact us", "", fmt.Sprint(i)
		if i < 3 { // listings come first
			maker, note = fmt.Sprint("Shelf ", i), fmt.Sprintf(`"note":"n%d",`, i)
		}
		if i%4 == 0 {
			size = fmt.Sprint("see table ", i)
		}
		j.add(1, sure, nil, `{"name":"Ware %d","maker":%q,"code":"A%[1]d","sku":"A%[1]d",%[3]s"size":%q,"sold":true}`, i, maker, note, size)
	}
	r := j.report()
	assert.Equal(t, []string{"/maker constant", "/code duplicate", "/sku duplicate", "/note sparse", "/size mixed"}, codes(r.Warnings))
	assert.Equal(t, []string{"/name", "/maker", "/code", "/sku", "/note", "/size", "/sold"}, r.Order)
	name, maker := r.Fields["/name"], r.Fields["/maker"]
	assert.Equal(t, []int{40, 40, 40, 40, 4}, []int{name.Filled, name.Of, name.Sure, name.Distinct, maker.Distinct})
	assert.JSONEq(t, `"Contact us"`, string(maker.Samples[0]))
	assert.Equal(t, []string{"/maker constant"}, codes(maker.Warnings))
}

func TestTemplatesMayDifferFromEachOther(t *testing.T) {
	j := jobOf(t, `"name":{}`)
	for i := range 20 {
		j.add(1+i%2, schema.Source{Kind: []string{"heading", "json-ld"}[i%2], Confidence: 0.95}, nil, `{"name":"Ware %d"}`, i)
	}
	assert.Empty(t, j.report().Warnings)
}

func TestFieldsOfAListAreCountedByRecord(t *testing.T) {
	j := jobOf(t, `"items":{"type":"array","items":{"type":"object","properties":{"name":{},"offer":{"type":"object","properties":{"price":{}}}}}}`)
	for i := range 4 {
		j.add(1, schema.Source{Kind: "cards", Confidence: 0.6}, nil, `{"items":[{"name":"a%d","offer":{"price":%[1]d}},{"name":"b%[1]d"},{"name":"c%[1]d"}]}`, i)
	}
	j.add(1, sure, nil, `{}`)
	r := j.report()
	counts := map[string][]int{}
	for pointer, f := range r.Fields {
		counts[pointer] = []int{f.Filled, f.Of, f.Distinct, f.Sure}
	}
	assert.Equal(t, map[string][]int{"/items": {4, 5, 4, 0}, "/items/*/name": {12, 12, 12, 0}, "/items/*/offer/price": {4, 12, 4, 0}}, counts)
	assert.Equal(t, []string{"/items unsure", "/items/*/offer/price sparse"}, codes(r.Warnings))
}

func TestAJobWithNoPageStillNamesItsFields(t *testing.T) {
	encoded, err := json.Marshal(jobOf(t, `"name":{}`).report())
	require.NoError(t, err)
	assert.JSONEq(t, `{"fields":{"/name":{"filled":0,"of":0,"distinct":0,"sure":0,"samples":[],"warnings":[]}},"check":[],"warnings":[]}`, string(encoded))
}

func TestThePagesToCheckCoverTemplatesAndDoubts(t *testing.T) {
	j := jobOf(t, `"name":{},"maker":{}`)
	j.add(0, sure, nil, `{"name":"front page"}`)
	for i := range 300 {
		switch {
		case i < 30:
			j.add(1, sure, nil, `{"name":"listing"}`)
		case i%50 == 0:
			j.add(2, sure, map[string]schema.Note{"/maker": {Rivals: []any{"Lux", "Northfold"}}}, `{"name":"no maker"}`)
		case i%70 == 0:
			j.add(2, schema.Source{Kind: "class", Confidence: 0.5}, nil, `{"name":"unsure","maker":"x"}`)
		default:
			j.add(2, sure, nil, `{"name":"usual","maker":"Lux"}`)
		}
	}
	var names []string
	check := j.report().Check
	for _, page := range check {
		names = append(names, gjson.GetBytes(page.Data, "name").Str)
	}
	require.Equal(t, []string{"usual", "listing", "no maker", "unsure", "usual"}, names)
	assert.NotEqual(t, check[0].URL, check[4].URL)
	assert.Equal(t, map[string][]json.RawMessage{"/maker": {json.RawMessage(`"Lux"`), json.RawMessage(`"Northfold"`)}}, check[2].Alternatives)
}

func TestATallyStaysSmallWhateverThePagesHold(t *testing.T) {
	j := jobOf(t, `"name":{},"body":{},"tags":{"type":"array"}`)
	for i := range 40 {
		j.add(i, sure, nil, `{"name":"Ware %d","body":"%[1]d%[2]s","tags":[%s"z"]}`, i, strings.Repeat("é", 20_000), strings.Repeat(`"tag",`, 5000))
	}
	stored, err := json.Marshal(j.tally)
	require.NoError(t, err)
	assert.Less(t, len(stored), 128<<10)
	r := j.report()
	assert.True(t, r.Shortened)
	assert.Equal(t, []any{false, "tag"}, []any{gjson.GetBytes(r.Check[0].Data, "body").Exists(), gjson.GetBytes(r.Check[0].Data, "tags.0").Str})
	assert.Contains(t, gjson.GetBytes(r.Check[0].Data, "name").Str, "Ware")
}

func TestDriftIsAChangeOfPlaceOrFillAcrossTheSite(t *testing.T) {
	run := func(before *review.Baseline, pages int, page func(j *job, i int)) *review.Tally {
		j := jobOf(t, `"price":{}`)
		j.tally.Before = before
		for i := range pages {
			page(j, i)
		}
		return j.tally
	}
	priced := func(at string, share int) func(*job, int) {
		return func(j *job, i int) {
			if i%10 < share {
				j.add(1, schema.Source{Kind: "label", At: fmt.Sprintf(at, i), Confidence: 0.97}, nil, `{"price":%d}`, i+j.tally.Pages)
			} else {
				j.add(1, sure, nil, `{}`)
			}
		}
	}
	const row = "tr:nth-child(%d) > td"
	before := run(nil, 20, priced(row, 10)).Baseline()
	for name, c := range map[string]struct {
		now           *review.Tally
		ended, drifts bool
	}{
		"new values in the old place": {run(before, 20, priced(row, 10)), true, false},
		"a few emptied":               {run(before, 20, priced(row, 8)), true, false},
		"most emptied":                {run(before, 20, priced(row, 3)), true, true},
		"another place":               {run(before, 20, priced("#p%d > b", 10)), true, true},
		"only the first pages so far": {run(before, 12, priced(row, 0)), false, false},
		"a far smaller job":           {run(before, 5, priced(row, 0)), true, false},
	} {
		assert.Equal(t, c.drifts, len(review.Drifts(c.now.Warnings(c.ended))) > 0, name)
	}
}
