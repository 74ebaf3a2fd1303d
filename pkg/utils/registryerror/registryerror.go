// Package registryerror tells apart the errors of a container registry that its user can put right.
package registryerror

import (
	"crypto/x509"
	"errors"
	"net/http"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// Cause is why a request to a registry has failed.
type Cause int

// The causes that have a remedy of their own, and Other.
const (
	Other Cause = iota
	UnknownCA
	NoTLS
	Denied
	NotFound
)

// TrustCA is the remedy for UnknownCA in a program that uses the system's CAs.
const TrustCA = "Add the registry's CA to the system's, or on Linux name its file in SSL_CERT_FILE"

// LogIn is the remedy for Denied in a program that uses Docker's credentials.
func LogIn(reference name.Reference) string {
	return "Check the repository's name, and run: docker login " + reference.Context().RegistryStr()
}

// CauseOf takes an error of go-containerregistry. For a private address it holds two attempts, one with TLS and one without.
func CauseOf(err error) Cause {
	answer, answered := errors.AsType[*transport.Error](err)
	switch {
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return UnknownCA
	case !answered && errors.Is(err, http.ErrSchemeMismatch):
		return NoTLS
	case answered && (answer.StatusCode == http.StatusUnauthorized || answer.StatusCode == http.StatusForbidden):
		return Denied
	case answered && answer.StatusCode == http.StatusNotFound:
		return NotFound
	default:
		return Other
	}
}
