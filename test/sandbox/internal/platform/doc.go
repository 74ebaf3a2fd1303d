// Package platform holds what the sandbox does differently on each operating system. It imports only the standard
// library, so that checking it for Windows does not compile Gardener a second time.
package platform
