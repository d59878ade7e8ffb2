package web

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
)

// The codes of OWS exceptions.
const (
	missingValue = "MissingParameterValue"
	invalidValue = "InvalidParameterValue"
	outOfRange   = "TileOutOfRange"
	offTheTile   = "PointIJOutOfRange"
	unsupported  = "OperationNotSupported"
	otherFault   = "NoApplicableCode"
)

// parameterError is a mistake in one parameter, under the name that WMTS gives it.
type parameterError struct {
	code, locator string
	error
}

func badParameter(code, locator, format string, args ...any) error {
	return refusal{http.StatusBadRequest, parameterError{code, locator, fmt.Errorf(format, args...)}}
}

type exceptionReport struct {
	XMLName   xml.Name  `xml:"http://www.opengis.net/ows/1.1 ExceptionReport"`
	Version   string    `xml:"version,attr"`
	Exception exception `xml:"Exception"`
}

type exception struct {
	Code    string `xml:"exceptionCode,attr"`
	Locator string `xml:"locator,attr,omitempty"`
	Text    string `xml:"ExceptionText"`
}

// owsEndpoint is an endpoint that reports its failures as OWS exceptions.
type owsEndpoint endpoint

func (e owsEndpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e(w, r)
	if err == nil {
		return
	}
	refused := explain(w, r, err)
	report := exceptionReport{Version: "1.0.0", Exception: exception{Code: otherFault, Text: refused.Error()}}
	if mistake, ok := errors.AsType[parameterError](refused.error); ok {
		report.Exception.Code, report.Exception.Locator = mistake.code, mistake.locator
	}
	w.Header()["Content-Type"] = xmlType
	w.WriteHeader(refused.status)
	_, _ = fmt.Fprint(w, xml.Header)
	_ = xml.NewEncoder(w).Encode(report) // fails only if the client has gone
}
