package azure

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// collection holds the resources of one type, such as load balancers.
type collection[T any] struct {
	// path is the ID of each resource, less its name.
	path  string
	items map[string]*T
	// complete adds what Azure assigns to a resource of this type. old is nil for a new one.
	complete func(resource, old *T)
	// inUse keeps a resource from being deleted.
	inUse func(*T) bool
}

func (k *collection[T]) id(name string) string { return k.path + "/" + name }

func (k *collection[T]) put(name string, resource *T) {
	// The SDK's types share these fields but no interface, and decoding leaves all others as they are.
	common := fmt.Sprintf(`{"id":%q,"name":%q,"etag":%q,"properties":{"provisioningState":"Succeeded"}}`, k.id(name), name, rand.Text())
	utilruntime.Must(json.Unmarshal([]byte(common), resource))
	if k.complete != nil {
		k.complete(resource, k.items[name])
	}
	k.items[name] = resource
}

// encodeInto adds each resource to a State, under the last two parts of its ID.
func (k *collection[T]) encodeInto(state State) {
	for name, resource := range k.items {
		encoded, err := json.Marshal(resource)
		utilruntime.Must(err)
		state.Resources[path.Base(k.path)+"/"+name] = encoded
	}
}

// serve makes the collection answer under a type such as Microsoft.Network/loadBalancers.
func (k *collection[T]) serve(c *Cloud, resourceType string) {
	k.path = "/subscriptions/" + c.account.Subscription + "/resourceGroups/" + c.account.ResourceGroup + "/providers/" + resourceType
	k.items = map[string]*T{}

	handle := func(method, suffix string, handler func(r *http.Request, name string) answer) {
		c.handleSignedIn(method, k.path+suffix, func(r *http.Request) answer {
			result := handler(r, r.PathValue("name"))
			c.link()
			if method != http.MethodGet {
				c.recordWrite()
			}
			return result
		})
	}
	handle(http.MethodGet, "", func(*http.Request, string) answer {
		return success(map[string][]*T{"value": slices.AppendSeq([]*T{}, maps.Values(k.items))})
	})
	handle(http.MethodGet, "/{name}", func(_ *http.Request, name string) answer {
		if resource, found := k.items[name]; found {
			return success(resource)
		}
		return refusal(http.StatusNotFound, "ResourceNotFound")
	})
	handle(http.MethodPut, "/{name}", func(r *http.Request, name string) answer {
		resource := new(T)
		if json.NewDecoder(r.Body).Decode(resource) != nil {
			return refusal(http.StatusBadRequest, "InvalidRequestContent")
		}
		k.put(name, resource)
		return success(resource)
	})
	handle(http.MethodDelete, "/{name}", func(_ *http.Request, name string) answer {
		if resource, found := k.items[name]; found && k.inUse != nil && k.inUse(resource) {
			return refusal(http.StatusBadRequest, "InUse")
		}
		delete(k.items, name)
		return success(nil)
	})
}
