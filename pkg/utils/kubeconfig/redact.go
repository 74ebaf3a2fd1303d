// Package kubeconfig keeps a kubeconfig's credentials out of the errors that client-go gives for it.
package kubeconfig

import (
	"errors"
	"regexp"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

const remedy = "Correct it: give each entry a name of its own, fill in any template, and put a value in quotes if it starts with a sign"

var (
	// cause is why the first file cannot be loaded. It may quote any value, and for a repeated user it quotes all users.
	cause = regexp.MustCompile(`(?s)(error loading config file "[^"]*"): (.*?)(?:, error loading config file|$)`)
	// These two are the causes, or the parts of them, that quote no credential.
	unopened = regexp.MustCompile(`^(open|read) .*`)
	harmless = regexp.MustCompile(`^yaml: line \d+: .*|duplicate name "[^"]*"|Go struct field \S+ of type [\w.]+|illegal base64 data`)

	proxy = regexp.MustCompile(`(?s)(invalid 'proxy-url') .*`)
	// pasted is a key, a token or a whole kubeconfig that stands in the place of its path.
	pasted = regexp.MustCompile(`(?s)[\w+/=.-]{200,}|(-----BEGIN|apiVersion: v1).*`)
)

// Redact returns an error from clientcmd's loading rules, or from the config that they load, in a form that may be shown.
func Redact(err error) error {
	if err == nil {
		return nil
	}
	// client-go's advice is a variable that has no effect here.
	text := strings.ReplaceAll(err.Error(), clientcmd.ErrEmptyConfig.Error(), "the kubeconfig names no server. Check that it is whole, and has a current-context")
	text = proxy.ReplaceAllString(text, "$1. Write a URL such as http://proxy.example.com:3128")
	if match := cause.FindStringSubmatch(text); match != nil {
		if why := unopened.FindString(match[2]); why != "" {
			text = match[1] + ": " + why
		} else if why := harmless.FindString(match[2]); why != "" {
			text = match[1] + " (" + why + "). " + remedy
		} else {
			text = match[1] + ". " + remedy
		}
	}
	return errors.New(pasted.ReplaceAllString(text, "REDACTED"))
}

// Server returns the address of a config's server without a user or a password. Call it before making a client,
// whose error would quote a wrong address whole.
func Server(config *rest.Config) (string, error) {
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return "", errors.New("the server is no URL. Write one such as https://api.dev.example.com")
	}
	address.User = nil
	return address.String(), nil
}
