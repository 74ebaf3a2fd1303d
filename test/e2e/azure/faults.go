package azure

import (
	"net/http"
	"slices"
	"strings"
)

// Fault says which requests to Resource Manager the simulator refuses, and how.
type Fault struct {
	// Method is that of the requests. If it is empty, all are refused.
	Method string
	// Path is a part of their path, such as "/loadBalancers".
	Path string
	// Status and Code are the answer, such as 403 and "AuthorizationFailed".
	Status int
	Code   string
}

// Refuse has the simulator refuse requests, until the function that it returns is called.
func (c *Cloud) Refuse(fault Fault) (end func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults = append(c.faults, &fault)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.faults = slices.DeleteFunc(c.faults, func(other *Fault) bool { return other == &fault })
	}
}

func (c *Cloud) refusalOf(r *http.Request) (result answer, refused bool) {
	for _, fault := range c.faults {
		if r.Host == managementHost && (fault.Method == "" || fault.Method == r.Method) && strings.Contains(r.URL.Path, fault.Path) {
			return refusal(fault.Status, fault.Code), true
		}
	}
	return answer{}, false
}
