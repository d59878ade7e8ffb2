package regionfile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/text"
)

// decode sets a part of the spec from the value under a key. It goes on past a fault, so as to list them all, and takes
// the short forms of a region file: a path or a box for a source, one item for a list, a number in quotes.
func (s *Spec) decode(key string, value any, into reflect.Value) error {
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return s.decode(key, value, into.Elem())
	case reflect.Struct:
		return s.decodeStruct(key, value, into)
	case reflect.Map:
		return s.decodeMap(key, value, into)
	case reflect.Slice:
		return s.decodeList(key, value, into)
	case reflect.Interface:
		into.Set(reflect.ValueOf(value))
		return nil
	default:
		return s.Problem(key, decodeScalar(value, into))
	}
}

func (s *Spec) decodeStruct(key string, value any, into reflect.Value) error {
	fields := fieldsOf(into.Type())
	if _, isPath := value.(string); isPath && fields["path"] != nil {
		value = map[string]any{"path": value}
	} else if _, isBox := value.([]any); isBox && into.Type() == reflect.TypeFor[Source]() {
		value = map[string]any{"box": value}
	}
	table, ok := value.(map[string]any)
	if !ok {
		return s.Problem(key, fmt.Errorf("must be a table in { }, of: %s", strings.Join(slices.Sorted(maps.Keys(fields)), ", ")))
	}
	var problems []error
	for name, item := range table {
		if index := fields[strings.ToLower(name)]; index != nil {
			problems = append(problems, s.decode(within(key, name), item, into.FieldByIndex(index)))
		} else {
			problems = append(problems, s.unknownKey(key, name, slices.Sorted(maps.Keys(fields))))
		}
	}
	return errors.Join(problems...)
}

func (s *Spec) decodeMap(key string, value any, into reflect.Value) error {
	table, ok := value.(map[string]any)
	if !ok {
		return s.Problem(key, fmt.Errorf("must be a table: lines of name = value below [%s]", key))
	}
	into.Set(reflect.MakeMap(into.Type()))
	var problems []error
	for name, item := range table {
		element := reflect.New(into.Type().Elem()).Elem()
		_, isTable := item.(map[string]any)
		// A key written below a table falls into it. Only maps are never named like one.
		if err := s.decode(within(key, name), item, element); isTopKey(name) && !isTable && (err != nil || key == "maps") {
			problems = append(problems, s.unknownKey(key, name, nil))
		} else {
			problems = append(problems, err)
			into.SetMapIndex(reflect.ValueOf(name), element)
		}
	}
	return errors.Join(problems...)
}

func (s *Spec) decodeList(key string, value any, into reflect.Value) error {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	var problems []error
	for _, item := range items {
		element := reflect.New(into.Type().Elem()).Elem()
		if err := s.decode(key, item, element); err != nil {
			problems = append(problems, err)
		} else {
			into.Set(reflect.Append(into, element))
		}
	}
	return errors.Join(problems...)
}

func decodeScalar(value any, into reflect.Value) error {
	var word string
	switch v := value.(type) {
	case []any, map[string]any:
		return errors.New("must be one value, not a list or a table")
	case float64:
		word = string(NumberCode(v))
	default:
		word = strings.TrimSpace(fmt.Sprint(v))
	}
	number, notNumber := strconv.ParseFloat(word, 64)
	truth, notTruth := strconv.ParseBool(word)
	switch kind := into.Kind(); {
	case kind == reflect.String:
		into.SetString(word)
	case kind == reflect.Bool && notTruth == nil:
		into.SetBool(truth)
	case kind == reflect.Bool:
		return fmt.Errorf("%q is not true or false", word)
	case notNumber != nil || !(math.Abs(number) < 1e15):
		return fmt.Errorf("%q is not a plain number, such as 2030 or 0.5", word)
	case into.CanFloat():
		into.SetFloat(number)
	case number != math.Trunc(number):
		return fmt.Errorf("%s is not a whole number", word)
	default:
		into.SetInt(int64(number))
	}
	return nil
}

// fieldsOf returns the index of each field of a struct by its key, with those of the structs that it embeds.
func fieldsOf(t reflect.Type) map[string][]int {
	fields := map[string][]int{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
			fields[name] = field.Index
		}
	}
	return fields
}

func within(table, name string) string { return strings.TrimPrefix(table+"."+name, ".") }

func isTopKey(name string) bool { return fieldsOf(reflect.TypeFor[Spec]())[name] != nil }

func (s *Spec) unknownKey(table, name string, known []string) error {
	if isTopKey(name) {
		return s.Problem(within(table, name), fmt.Errorf("unknown key here. Move %s above the first [table]", name))
	}
	return s.Problem(within(table, name), errors.New("unknown key. "+text.Suggest(name, known)))
}
