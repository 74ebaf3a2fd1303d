package qualify

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// checkCredentials allows the client's ID and secret only in the data of the seed's Secrets. The federated token must not appear
// in any object, because it is renewed often.
func checkCredentials(s *subject) {
	search := func(object component.Object, inSeed bool) {
		text := string(raw(object).Raw)
		data := strings.Join(slices.Collect(maps.Values(dataOf(object))), "\n")
		if secret, ok := object.(*corev1.Secret); ok && inSeed {
			text = string(raw(secret.ObjectMeta).Raw)
		} else {
			text += data
		}

		for _, credential := range []struct{ name, value, forbiddenIn string }{
			{"client ID", clientID, text},
			{"client secret", clientSecret, text},
			{"federated token", federatedToken, text + data},
		} {
			if strings.Contains(credential.forbiddenIn, credential.value) ||
				strings.Contains(credential.forbiddenIn, base64.RawStdEncoding.EncodeToString([]byte(credential.value))) {
				s.failf("%s holds the %s", describe(object), credential.name)
			}
		}
	}
	for _, resource := range s.Resources {
		for _, object := range resource.Objects {
			search(object, resource.InSeed())
		}
	}
}

// compareRuns demands the same objects in the same order, since any difference would be written to every shoot.
func compareRuns(s *subject, again *Output, err error) {
	if err != nil {
		s.failf("a second run is refused: %v", err)
		return
	}
	if !slices.Equal(s.inventory(), again.inventory()) {
		s.failf("a second run gives other objects, or another order")
		return
	}
	for i, resource := range s.Resources {
		for j, object := range resource.Objects {
			if !reflect.DeepEqual(object, again.Resources[i].Objects[j]) {
				s.failf("%s differs in a second run", describe(object))
			}
		}
	}
}

func (o *Output) inventory() []string {
	names := slices.Clone(o.Accounts)
	for _, resource := range o.Resources {
		names = append(names, fmt.Sprint(resource.Name, len(resource.Objects)))
		for _, object := range resource.Objects {
			names = append(names, describe(object))
		}
	}
	return names
}
