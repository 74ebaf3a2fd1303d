package controller_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/controller"
)

func TestController(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Controller")
}

// The server is scripted, because a real one cannot be made to end a watch with an error.
var _ = It("caches only the Shoot of a Cluster, from pages and from a watch, and lists again when that expires", func(ctx context.Context) {
	const kind = `"apiVersion": "extensions.gardener.cloud/v1alpha1", "kind": "Cluster`
	cluster := func(name string, version int) string {
		return fmt.Sprintf(`{%s", "metadata": {"name": %q, "resourceVersion": "%d"}, "spec": {"cloudProfile": {"a": 1}, "seed": {"b": 1}, "shoot": {"v":%[3]d}}}`, kind, name, version)
	}
	events := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch query := r.URL.Query(); {
		case query.Has("sendInitialEvents"):
			w.WriteHeader(http.StatusUnprocessableEntity)
		case query.Has("watch"):
			for r.Context().Err() == nil {
				select {
				case event := <-events:
					fmt.Fprintln(w, event)
					_ = http.NewResponseController(w).Flush()
				case <-r.Context().Done():
				}
			}
		case query.Get("limit") != "10" || query.Has("resourceVersion"):
			w.WriteHeader(http.StatusBadRequest)
		case query.Has("continue"):
			fmt.Fprintf(w, `{%sList", "metadata": {"resourceVersion": "1"}, "items": [%s]}`, kind, cluster("b", 1))
		default:
			fmt.Fprintf(w, `{%sList", "metadata": {"resourceVersion": "1", "continue": "b"}, "items": [%s]}`, kind, cluster("a", 1))
		}
	}))
	DeferCleanup(server.Close)

	var options manager.Options
	Expect(controller.ConfigureManager(&options)).To(Succeed())
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(extensionsv1alpha1.SchemeGroupVersion.WithKind("Cluster"), meta.RESTScopeRoot)
	mapper.Add(resourcesv1alpha1.SchemeGroupVersion.WithKind("ManagedResource"), meta.RESTScopeNamespace)
	options.Cache.Scheme, options.Cache.Mapper, options.Cache.HTTPClient = options.Scheme, mapper, server.Client()
	cache, err := options.NewCache(&rest.Config{Host: server.URL}, options.Cache)
	Expect(err).NotTo(HaveOccurred())
	go func() { _ = cache.Start(ctx) }()

	expectShoots := func(versions ...int) {
		GinkgoHelper()
		var want []any
		for _, version := range versions {
			want = append(want, HaveField("Spec", extensionsv1alpha1.ClusterSpec{Shoot: runtime.RawExtension{Raw: fmt.Appendf(nil, `{"v":%d}`, version)}}))
		}
		Eventually(func() ([]extensionsv1alpha1.Cluster, error) {
			var list extensionsv1alpha1.ClusterList
			err := cache.List(ctx, &list)
			return list.Items, err
		}, "1m").Should(ConsistOf(want...))
	}
	expectShoots(1, 1)
	events <- `{"type": "MODIFIED", "object": ` + cluster("a", 2) + "}"
	expectShoots(2, 1)
	events <- `{"type": "DELETED", "object": ` + cluster("b", 3) + "}"
	expectShoots(2)
	events <- `{"type": "ERROR", "object": {"kind": "Status", "metadata": {}, "status": "Failure", "reason": "Expired", "code": 410}}`
	expectShoots(1, 1)
})
