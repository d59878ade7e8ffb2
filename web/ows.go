package web

import (
	"fmt"
	"net/http"
)

// The OWS exception codes that a client's mistake can have.
const (
	missingValue = "MissingParameterValue"
	invalidValue = "InvalidParameterValue"
	outOfRange   = "TileOutOfRange"
)

// parameterError is a mistake in one parameter, under the name that WMTS gives it.
type parameterError struct {
	code, locator string
	error
}

func badParameter(code, locator, format string, args ...any) error {
	return refusal{http.StatusBadRequest, parameterError{code, locator, fmt.Errorf(format, args...)}}
}
