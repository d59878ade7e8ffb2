package region

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"github.com/go-viper/mapstructure/v2"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Read parses and checks a region file, without opening the files that it names.
func Read(path string) (*Spec, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var tree map[string]any
	if err := toml.Unmarshal(text, &tree); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	spec := &Spec{Path: path, places: placesOf(text)}
	var seen mapstructure.Metadata
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{TagName: "toml", Result: spec, Metadata: &seen, DecodeHook: spellOut})
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(tree); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var problems []error
	for _, key := range seen.Unused {
		problems = append(problems, spec.problem(key, errors.New("unknown key")))
	}
	return spec, errors.Join(append(problems, spec.settle()...)...)
}

// spellOut expands the short forms of a region file.
func spellOut(_, to reflect.Type, value any) (any, error) {
	switch to {
	case reflect.TypeFor[Source](), reflect.TypeFor[DriverSpec]():
		switch value.(type) {
		case string:
			return map[string]any{"path": value}, nil
		case []any:
			return map[string]any{"box": value}, nil
		}
	case reflect.TypeFor[Code]():
		switch number := value.(type) {
		case int64:
			return strconv.FormatInt(number, 10), nil
		case float64:
			return numberCode(number), nil
		}
	}
	return value, nil
}

func numberCode(value float64) Code { return Code(strconv.FormatFloat(value, 'f', -1, 64)) }

// place is where a key stands in the file.
type place struct{ line, offset int }

func placesOf(text []byte) map[string]place {
	places := map[string]place{}
	var parser unstable.Parser
	var note func(prefix string, node *unstable.Node) string
	note = func(prefix string, node *unstable.Node) string {
		for parts := node.Key(); parts.Next(); prefix += "." {
			prefix += string(parts.Node().Data)
			if _, seen := places[prefix]; !seen {
				start := parser.Shape(parts.Node().Raw).Start
				places[prefix] = place{start.Line, start.Offset}
			}
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for fields := node.Value().Children(); fields.Next(); {
				note(prefix, fields.Node())
			}
		}
		return prefix
	}
	parser.Reset(text)
	for table := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			note(table, node)
		} else {
			table = note("", node)
		}
	}
	return places
}

// inOrder returns the keys of one of the file's tables in the order in which they were written.
func inOrder[T any](s *Spec, table string, entries map[string]T) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.places[table+"."+a].offset, s.places[table+"."+b].offset), cmp.Compare(a, b))
	})
}

// problem says which key of the file an error belongs to.
func (s *Spec) problem(key string, err error) error {
	if err == nil {
		return nil
	}
	if at, ok := s.places[key]; ok {
		return fmt.Errorf("%s:%d: %s: %w", s.Path, at.line, key, err)
	}
	return fmt.Errorf("%s: %s: %w", s.Path, key, err)
}

// locate resolves a path that is relative to the region file.
func (s *Spec) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.Path), path)
}
