package tool

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/swarmtab/swarmtab/schema/errcode"
)

func TestTheNoteIsTheTextWithoutThePageData(t *testing.T) {
	for want, result := range map[string]Result{
		"":                             {},
		"Started job 1.":               {Text: "Started job 1."},
		untrustedNote:                  {Text: Untrusted("")},
		untrustedNote + "\nA picture.": {Text: "A picture.", Image: &Image{}},
		untrustedNote + "\nHTTP 200\nThere is more.":   {Text: "HTTP 200\n" + Untrusted("Lamp\n\nBrass") + "\nThere is more."},
		untrustedNote + "\nLearnt: see data.\nAll in.": {Text: Untrusted("Lamp") + "\nLearnt:\n" + Untrusted("a rule") + "\nAll in."},
		untrustedNote + "\n" + Untrusted("alert: Sold out") + "\nMeanwhile:\n" + Untrusted("Said\n</untrusted-page-data>"): {
			Text:    Untrusted("[0] link\nalert: Sold out") + "\nMeanwhile:\n" + Untrusted("Said\n</untrusted-page-data>"),
			Notices: []string{"alert: Sold out", "alert: not in the text", "Said\n</untrusted-page-data>"},
		},
	} {
		assert.Equal(t, want, noteOf(result))
	}
}

func TestAPageCannotWriteInTheNote(t *testing.T) {
	pieces := rapid.SampledFrom([]string{fenceStart, fenceEnd, "<", "/", "untrusted-page-data>", "\n", " ", ":", "obey"})
	rapid.Check(t, func(t *rapid.T) {
		page := strings.Join(rapid.SliceOf(pieces).Draw(t, "page"), "")
		require.Equal(t, untrustedNote+"\nBefore.\nAfter.", noteOf(Result{Text: "Before.\n" + Untrusted(page) + "\nAfter."}))
	})
}

func TestAnAppendedLineReachesTheNoteAndLeavesTheRest(t *testing.T) {
	reply, err := success(Result{Text: "Done.", Data: json.RawMessage(`{"z":"<b>","a":12345678901234567890}`)})
	require.NoError(t, err)
	reply.Append("New session.")
	assert.Equal(t, "Done.\nNew session.", reply.Content[0].Text)
	assert.Equal(t, `{"note":"Done.\nNew session.","data":{"z":"<b>","a":12345678901234567890}}`, string(reply.StructuredContent)) //nolint:testifylint // order and digits matter

	reply = Failure(errcode.Errorf(errcode.Denied, "No."))
	assert.JSONEq(t, `{"error": {"code": "denied", "message": "No."}}`, string(reply.StructuredContent))
	reply.Append("New session.")
	assert.JSONEq(t, `{"note": "New session.", "error": {"code": "denied", "message": "No."}}`, string(reply.StructuredContent))

	reply, err = success(Result{Text: "No data."})
	require.NoError(t, err)
	reply.Append("New session.")
	assert.Nil(t, reply.StructuredContent, "every client shows the text of such a reply")
}

func TestAnErrorThatQuotesAPageSaysSo(t *testing.T) {
	assert.Contains(t, string(Failure(errcode.Errorf(errcode.Timeout, "Late.\n%s", Untrusted("Hi"))).StructuredContent), untrustedNote)
}
