package controller

import (
	"encoding/json"
	"io"
	"strings"

	extensionsv1alpha1 "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/randfill"
)

var _ = Describe("The decoder of watch events", func() {
	DescribeTable("gives the same object as Kubernetes' own", func(kind runtime.Object, decode func([]byte) (runtime.Object, error)) {
		filler := randfill.NewWithSeed(1).NilChance(0.2).NumElements(0, 2).Funcs(
			func(raw *runtime.RawExtension, _ randfill.Continue) { raw.Raw = []byte(`{"a":[1,null]}`) },
			func(fields *metav1.FieldsV1, _ randfill.Continue) { fields.SetRawString(`{"f:spec":{}}`) },
		)
		for range 50 {
			sent, want := kind.DeepCopyObject(), kind.DeepCopyObject()
			filler.Fill(sent)
			text, err := json.Marshal(sent)
			Expect(err).NotTo(HaveOccurred())
			Expect(utiljson.Unmarshal(text, want)).To(Succeed())

			event, object, err := newEventDecoder(body(`{"object": `+string(text)+`, "type": "ADDED"}`), decode).Decode()
			Expect(err).NotTo(HaveOccurred())
			Expect(event).To(Equal(watch.Added))
			Expect(object).To(Equal(want))
		}
	},
		Entry("for a ControlPlane", &extensionsv1alpha1.ControlPlane{}, decodeAs[extensionsv1alpha1.ControlPlane]),
		Entry("for an Extension", &extensionsv1alpha1.Extension{}, decodeAs[extensionsv1alpha1.Extension]),
	)

	It("leaves an earlier object alone when it reads the next event", func() {
		decoder := newEventDecoder(body(`{"type": "ADDED", "object": {"spec": {"shoot": {"v":1}}}} {"type": "ADDED", "object": {"spec": {"shoot": {"v":2}}}}`), decodeCluster)
		_, first, err := decoder.Decode()
		Expect(err).NotTo(HaveOccurred())
		_, second, err := decoder.Decode()
		Expect(err).NotTo(HaveOccurred())
		Expect([]runtime.Object{first, second}).To(HaveExactElements(
			HaveField("Spec.Shoot.Raw", MatchJSON(`{"v":1}`)), HaveField("Spec.Shoot.Raw", MatchJSON(`{"v":2}`))))
	})

	DescribeTable("ends with an error after which an informer resumes the watch", func(rest string, want error) {
		_, _, err := newEventDecoder(body(rest), decodeCluster).Decode()
		Expect(err).To(BeIdenticalTo(want))
	},
		Entry("between two events", "\n", io.EOF),
		Entry("inside an event", `{"type": "ADDED", "object": {"spec"`, io.ErrUnexpectedEOF),
	)
})

func body(text string) io.ReadCloser { return io.NopCloser(strings.NewReader(text)) }
