package text

import (
	"bytes"
	"encoding/csv"
	"errors"
)

// ParseCSV gives read the rows of a table, split at each usual separator in turn, until it returns anything but noHeader.
func ParseCSV[T any](content []byte, noHeader error, read func(rows [][]string, comma rune) (T, error)) (none T, failure error) {
	failure = noHeader
	for _, comma := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(content))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = comma, -1, comma != '\t'
		rows, err := reader.ReadAll()
		if err != nil {
			failure = err
		} else if result, err := read(rows, comma); !errors.Is(err, noHeader) {
			return result, err
		}
	}
	return none, failure
}
