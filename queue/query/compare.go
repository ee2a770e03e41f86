package query

import (
	"cmp"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Condition tests one field. An absent field passes only ne, and exists with
// the value false.
type Condition struct {
	Field string `json:"field"`
	// Op is eq, ne, lt, le, gt, ge, contains or exists.
	Op    string          `json:"op"`
	Value json.RawMessage `json:"value,omitempty"`
}

// problem says what is wrong with the condition, if anything.
func (c Condition) problem() string {
	want := gjson.ParseBytes(c.Value)
	switch {
	case c.Field == "":
		return "needs a field"
	case !slices.Contains([]string{"eq", "ne", "lt", "le", "gt", "ge", "contains", "exists"}, c.Op):
		return "needs an op: eq, ne, lt, le, gt, ge, contains or exists"
	case c.Op == "exists":
		if want.Type != gjson.Null && want.String() != "true" && want.String() != "false" {
			return "exists takes true, false or no value"
		}
	case !want.Exists():
		return c.Op + " needs a value"
	case c.Op != "eq" && c.Op != "ne" && want.Type != gjson.Number && want.Type != gjson.String:
		return c.Op + " needs a number or text as its value"
	}
	return ""
}

func (c Condition) holds(record Record) bool {
	have, want := gjson.ParseBytes(record.Get(c.Field)), gjson.ParseBytes(c.Value)
	switch c.Op {
	case "exists":
		present := slices.ContainsFunc(record, func(f Field) bool { return within(f.Name, c.Field) && string(f.Value) != "null" })
		return present == (want.String() != "false")
	case "contains":
		return contains(have, want)
	case "eq":
		return equal(have, want)
	case "ne":
		return !equal(have, want)
	}
	order, comparable := compareAsNumbers(have, want)
	if !comparable {
		order, comparable = compare(have, want)
	}
	return comparable && (order < 0 && c.Op[0] == 'l' || order > 0 && c.Op[0] == 'g' || order == 0 && c.Op[1] == 'e')
}

// within reports whether name is field itself, or lies in the object of that name.
func within(name, field string) bool {
	rest, ok := strings.CutPrefix(name, field)
	return ok && (rest == "" || rest[0] == '.')
}

// equal lets b be text that spells a's value, since some clients can send only text.
func equal(a, b gjson.Result) bool {
	if b.Type == gjson.String && (a.IsBool() || a.Type == gjson.JSON) && gjson.Valid(b.Str) {
		b = gjson.Parse(b.Str)
	}
	if order, comparable := compare(a, b); comparable {
		return order == 0
	}
	return a.Type == b.Type && (a.Type != gjson.JSON || a.Get("@ugly").Raw == b.Get("@ugly").Raw)
}

// contains looks for text in any letter case, in a value or in a list's items.
func contains(have, want gjson.Result) bool {
	return slices.ContainsFunc(have.Array(), func(item gjson.Result) bool {
		if have.IsArray() && item.Type == gjson.Number {
			return equal(item, want)
		}
		return strings.Contains(strings.ToLower(item.String()), strings.ToLower(want.String()))
	})
}

// compare orders two strings or two numbers. A numeric string compared with a number counts as a number, since CSS
// fields are always strings.
func compare(a, b gjson.Result) (order int, comparable bool) {
	if a.Type == gjson.String && b.Type == gjson.String {
		return strings.Compare(a.Str, b.Str), true
	}
	return compareAsNumbers(a, b)
}

func compareAsNumbers(a, b gjson.Result) (order int, comparable bool) {
	x, xOK := number(a)
	y, yOK := number(b)
	return cmp.Or(cmp.Compare(x, y), longInteger(a, x).compare(longInteger(b, y))), xOK && yOK
}

// digits is an integer that a float64 may not hold exactly. Two that round to the same float are ordered by it.
type digits string

func longInteger(value gjson.Result, rounded float64) digits {
	if math.Abs(rounded) < 1<<53 {
		return ""
	}
	written := strings.TrimSpace(cmp.Or(value.Str, value.Raw))
	if _, whole := new(big.Int).SetString(written, 10); !whole {
		return ""
	}
	return digits(strings.Clone(written))
}

func (d digits) compare(other digits) int {
	if d == "" || other == "" || d == other {
		return 0
	}
	x, _ := new(big.Int).SetString(string(d), 10)
	y, _ := new(big.Int).SetString(string(other), 10)
	return x.Cmp(y)
}

func number(value gjson.Result) (float64, bool) {
	if value.Type != gjson.String {
		return value.Num, value.Type == gjson.Number
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(value.Str), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
