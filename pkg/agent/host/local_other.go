//go:build !windows

package host

import "errors"

// Local returns this machine.
func Local() (Host, error) {
	return nil, errors.New("cloud-node-agent manages Windows services; run it on the Windows node")
}

// TieChildren does nothing: only Windows runs the agent as a service.
func TieChildren() error {
	return nil
}
