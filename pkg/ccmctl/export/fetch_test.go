package export_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/export"
)

func TestExport(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Export")
}

var _ = Describe("Fetch", func() {
	const shoots = 3

	// fetch reads a seed that lists one ControlPlane a page, and leaves the requests for Clusters to the handler.
	fetch := func(ctx context.Context, cluster http.HandlerFunc) (objects *export.Objects, counted []int, err error) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			switch {
			case path.Base(r.URL.Path) == "controlplanes":
				page, _ := strconv.Atoi(r.URL.Query().Get("continue")) // The first page has no number.
				next := strings.TrimPrefix(strconv.Itoa((page+1)%shoots), "0")
				_, _ = fmt.Fprintf(w, `{"metadata": {"continue": %q}, "items": [{"metadata": {"namespace": "s%d", "name": "cp"}, "spec": {"type": "azure"}}]}`, next, page)
			case path.Base(r.URL.Path) == "configmaps":
				_, _ = fmt.Fprint(w, `{"items": []}`)
			case strings.Contains(r.URL.Path, "/clusters/"):
				cluster(w, r)
			default:
				http.NotFound(w, r)
			}
		}))
		defer server.Close()
		client := kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL, QPS: -1})
		objects, err = export.Fetch(ctx, client, "", func(done, _ int) { counted = append(counted, done) })
		return objects, counted, err
	}

	It("follows the pages of a list, and reads the shoots at the same time", func(ctx context.Context) {
		var asked sync.WaitGroup
		asked.Add(shoots)
		objects, counted, err := fetch(ctx, func(w http.ResponseWriter, r *http.Request) {
			asked.Done()
			asked.Wait()
			_, _ = fmt.Fprintf(w, `{"metadata": {"name": %q, "managedFields": [{}]}, "spec": {"cloudProfile": {}, "shoot": {}}}`, path.Base(r.URL.Path))
		})

		Expect(err).NotTo(HaveOccurred())
		Expect(counted).To(Equal([]int{1, 2, 3}))
		Expect(objects.Clusters).To(HaveLen(shoots))
		Expect(objects.Clusters[types.NamespacedName{Name: "s2"}]).To(And(HaveField("Spec.Shoot", Not(BeNil())), HaveField("ManagedFields", BeEmpty())))
	})

	It("passes on the seed's reason for a refusal", func(ctx context.Context) {
		_, _, err := fetch(ctx, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			_, _ = fmt.Fprint(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Forbidden", "message": "no role allows it"}`)
		})
		Expect(err).To(MatchError(MatchRegexp(`^reading clusters s\d: no role allows it$`)))
	})
})
