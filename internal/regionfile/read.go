package regionfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/landcast-maps/landcast/internal/text"
)

// Read parses and checks a region file, and looks for the files that it names without opening them. It lists all the
// problems that it finds. With them it still returns the spec, if that can be loaded to look for more.
func Read(path string) (*Spec, error) {
	content, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tree, content, err := parse(path, content)
	if err != nil {
		return nil, err
	}
	spec := &Spec{Path: path, places: placesOf(content)}
	err = Gather(spec.decode("", tree, reflect.ValueOf(spec).Elem()), errors.Join(spec.settle()...), spec.findFiles())
	if _, noYears := spec.years(); noYears != nil {
		return nil, err
	}
	return spec, err
}

var (
	// windowsPath matches a quoted path with backslashes, which TOML would take for escapes: maps\new holds a newline.
	windowsPath = regexp.MustCompile(`(?i)"[^"\n]*\\[^"\n]*\.(tiff?|img|rst|asc|shp|zip|gpkg|(geo)?json|km[lz]|[ct]sv|qml)"|\bscenes\s*=\s*"[^"\n]*"`)
	// escapes matches backslashes, and what follows one if that may be a character's code.
	escapes = regexp.MustCompile(`\\+(u[0-9a-fA-F]{4})?`)
	// typography undoes what word processors and web pages do to plain text.
	typography = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", "\u00a0", " ", "\u200b", "", "\ufeff", "", "−", "-", "–", "-")
)

// parse reads TOML as people write it, and also returns the text as it was mended. Typography is undone only on
// lines that are not valid with it, so a title keeps its own.
func parse(path string, content []byte) (tree map[string]any, mended []byte, err error) {
	for {
		content, tree = windowsPath.ReplaceAllFunc(content, forwardSlashes), nil
		if err = toml.Unmarshal(content, &tree); err == nil {
			return tree, content, nil
		}
		syntax, ok := errors.AsType[*toml.DecodeError](err)
		if !ok {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		number, _ := syntax.Position()
		lines := bytes.Split(content, []byte("\n"))
		line := string(lines[number-1])
		if lines[number-1] = []byte(typography.Replace(line)); string(lines[number-1]) == line {
			return nil, nil, fmt.Errorf("%s:%d: %s\n  %.200s\nA line reads key = value, with text in quotes and each key once",
				path, number, strings.TrimPrefix(err.Error(), "toml: "), strings.TrimSpace(line))
		}
		content = bytes.Join(lines, []byte("\n"))
	}
}

func forwardSlashes(path []byte) []byte {
	return escapes.ReplaceAllFunc(path, func(match []byte) []byte {
		// \u00e1 is a letter, but \u2018 begins the name of one of CORINE's folders.
		if bytes.HasPrefix(match, []byte(`\u`)) && !bytes.HasPrefix(match, []byte(`\u20`)) {
			return match
		}
		return append([]byte("/"), bytes.TrimLeft(match, `\`)...)
	})
}

// place is where a key stands in the file.
type place struct{ line, offset int }

// placesOf finds every key, by its dotted path in lower case.
func placesOf(content []byte) map[string]place {
	places := map[string]place{}
	var parser unstable.Parser
	var note func(prefix string, node *unstable.Node) string
	note = func(prefix string, node *unstable.Node) string {
		for parts := node.Key(); parts.Next(); prefix += "." {
			prefix += strings.ToLower(string(parts.Node().Data))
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
	parser.Reset(content)
	for table := ""; parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			note(table, node)
		} else {
			table = note("", node)
		}
	}
	return places
}

// InOrder returns the keys of one of the file's tables in the order in which they were written.
func InOrder[T any](s *Spec, table string, entries map[string]T) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return s.CompareKeys(table+"."+a, table+"."+b)
	})
}

// CompareKeys orders dotted keys as they stand in the file.
func (s *Spec) CompareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(s.placeOf(a).offset, s.placeOf(b).offset), cmp.Compare(a, b))
}
