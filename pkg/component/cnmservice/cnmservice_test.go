package cnmservice_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component/cnmservice"
)

var _ = Describe("Service mode", func() {
	ids := func(objects []component.Object) (ids []string) {
		for _, object := range objects {
			ids = append(ids, strings.TrimPrefix(fmt.Sprintf("%T %s", object, object.GetName()), "*v1."))
		}
		return ids
	}

	It("adds the admission policy only on request, and keeps clear of the hostProcess variant's names", func() {
		plain, confined := ids(cnmservice.Objects(cnmservice.Values{})), ids(cnmservice.Objects(cnmservice.Values{Confine: true}))

		Expect(confined).To(ConsistOf(append(plain,
			"ValidatingAdmissionPolicy cloud-node-manager-windows-service",
			"ValidatingAdmissionPolicyBinding cloud-node-manager-windows-service",
		)))
		Expect(confined).To(HaveEach(ContainSubstring(" cloud-node-manager-windows-")))
	})

	DescribeTable("lets the token be read by", func(nodes []string, readers ...string) {
		var names []string
		for _, object := range cnmservice.Objects(cnmservice.Values{Nodes: nodes}) {
			if binding, ok := object.(*rbacv1.RoleBinding); ok && binding.Name == "cloud-node-manager-windows-token-reader" {
				for _, subject := range binding.Subjects {
					names = append(names, subject.Kind+" "+subject.Name)
				}
			}
		}
		Expect(names).To(HaveExactElements(readers))
	},
		Entry("nobody by default", nil),
		Entry("the listed ones, in a fixed order", []string{"b", "a", "b"}, "User system:node:a", "User system:node:b"),
	)

	It("leaves only the record and the right to read it behind", func() {
		Expect(ids(cnmservice.Off())).To(ConsistOf(
			"ConfigMap cloud-node-manager-windows-service",
			"Role cloud-node-manager-windows-record-reader",
			"RoleBinding cloud-node-manager-windows-record-reader",
		))
		Expect(cnmservice.Off()).To(HaveEach(HaveField("GetAnnotations()", HaveKeyWithValue("resources.gardener.cloud/keep-object", "true"))))
	})
})
