// Package remote reads files at http://, https:// and s3:// addresses.
//
// A file that is not there gives fs.ErrNotExist, one that is refused gives fs.ErrPermission, and passing faults are
// retried. Nothing is remembered between calls, and errors never show an address's query or password.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	attempts = 5
	// patience is how long after the first attempt another may start.
	patience = time.Minute
	// maxReply bounds the bytes of one reply.
	maxReply = 1 << 30
)

// ErrUnavailable matches a passing fault that has outlasted the retries.
var ErrUnavailable = errors.New("the server is unavailable")

type unavailableError struct{ error }

func (e unavailableError) Unwrap() []error { return []error{e.error, ErrUnavailable} }

var client = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout, transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost = 20*time.Second, 32, 32
	return &http.Client{Transport: transport, Timeout: 5 * time.Minute}
}()

// Is reports whether a path is the address of a remote file.
func Is(path string) bool {
	scheme, _, found := strings.Cut(path, "://")
	return found && (scheme == "http" || scheme == "https" || scheme == "s3")
}

// Redact returns an address without its query, user and password, which may be secrets. A local path stays as it is.
func Redact(address string) string {
	if !Is(address) {
		return address
	}
	address, _, _ = strings.Cut(address, "?")
	return userInfo.ReplaceAllString(address, "$1")
}

// userInfo matches even in an address that cannot be parsed, which is when an error is sure to show it.
var userInfo = regexp.MustCompile(`^(\w+://)[^/]*@`)

// Get returns a whole file.
func Get(ctx context.Context, address string) ([]byte, error) {
	answer, err := request{method: http.MethodGet, address: address}.send(ctx)
	return answer.body, err
}

// Post sends JSON and returns the reply. The request must be safe to repeat.
func Post(ctx context.Context, address string, json []byte) ([]byte, error) {
	answer, err := request{http.MethodPost, address, http.Header{"Content-Type": {"application/json"}}, json}.send(ctx)
	return answer.body, err
}

type request struct {
	method, address string
	header          http.Header
	body            []byte
}

type reply struct {
	header http.Header
	body   []byte
}

func (r request) send(ctx context.Context) (reply, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 100*time.Millisecond, 3
	var cause error
	answer, err := backoff.Retry(ctx, func() (answer reply, _ error) {
		answer, cause = r.attempt(ctx)
		if seconds, err := strconv.Atoi(answer.header.Get("Retry-After")); err == nil && cause != nil {
			return answer, errors.Join(cause, backoff.RetryAfter(seconds))
		}
		return answer, cause
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(patience))
	if err == nil {
		return answer, nil
	}
	_, permanent := errors.AsType[*backoff.PermanentError](cause)
	if quoting, ok := errors.AsType[*url.Error](cause); ok {
		cause = quoting.Err
	}
	if !permanent {
		cause = unavailableError{cause}
	}
	return reply{}, fmt.Errorf("%s: %w", Redact(r.address), cause)
}

// attempt reads the whole reply, so that a connection that is cut half way is retried too.
func (r request) attempt(ctx context.Context) (reply, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.address, bytes.NewReader(r.body))
	if err != nil {
		return reply{}, backoff.Permanent(err)
	}
	if r.header != nil {
		outgoing.Header = r.header.Clone()
	}
	if outgoing.URL.Scheme == "s3" {
		if err := directToS3(outgoing); err != nil {
			return reply{}, backoff.Permanent(err)
		}
	}
	response, err := client.Do(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer := reply{header: response.Header}
	switch code := response.StatusCode; {
	case code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= 500:
		return answer, statusError(code)
	case code >= 300:
		return answer, backoff.Permanent(statusError(code))
	case r.header.Get("Range") != "" && code != http.StatusPartialContent:
		return answer, backoff.Permanent(errors.New("its server does not answer range requests. Download the file, or serve it from one that does"))
	}
	answer.body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReply))
	return answer, err
}

type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

func (s statusError) Is(target error) bool {
	switch s {
	case http.StatusNotFound:
		return target == fs.ErrNotExist
	case http.StatusUnauthorized, http.StatusForbidden:
		return target == fs.ErrPermission
	}
	return false
}
