package schema_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swarmtab/swarmtab/schema"
)

// Saved jobs hold learnt rules. The files in testdata/stored have each kind as an
// earlier release wrote it, and are never rewritten.
var storeAs = flag.String("store", "", "write the data sets of release NAME under testdata/stored")

// storedLesson is rules, with a page and the data that they must find there.
type storedLesson struct {
	Name       string          `json:"name"`
	Properties string          `json:"properties"`
	Rules      json.RawMessage `json:"rules"`
	Page       string          `json:"page"`
	Want       string          `json:"want"`
}

func TestStoreLessons(t *testing.T) {
	var set []storedLesson
	for _, test := range lessons {
		lesson, err := readerOf(t, test.properties).LearnContext(t.Context(), []schema.Example{{Doc: sitePage(t, test.example), Data: json.RawMessage(test.data)}})
		require.NoError(t, err)
		set = append(set, storedLesson{test.name, test.properties, lesson.Rules, test.page, test.want})
	}
	encoded, err := json.MarshalIndent(set, "", " ")
	require.NoError(t, err)
	applyLessons(t, encoded)
	if *storeAs != "" {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", "stored", *storeAs+".json"), append(encoded, '\n'), 0o644))
	}
}

func TestEveryStoredLessonStillApplies(t *testing.T) {
	files, _ := filepath.Glob("testdata/stored/*.json")
	require.NotEmpty(t, files)
	for _, file := range files {
		encoded, err := os.ReadFile(file)
		require.NoError(t, err)
		applyLessons(t, encoded)
	}
}

func applyLessons(t *testing.T, encoded []byte) {
	var set []storedLesson
	require.NoError(t, json.Unmarshal(encoded, &set))
	require.NotEmpty(t, set)
	for _, lesson := range set {
		taught, err := readerOf(t, lesson.Properties).Taught(lesson.Rules)
		require.NoError(t, err, lesson.Name)
		assert.Equal(t, lesson.Want, dataOf(t, taught, lesson.Page), lesson.Name)
	}
}
