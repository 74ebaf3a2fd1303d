package yamlfile_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

type settings struct {
	Since   string               `json:"since"`
	Tags    []string             `json:"tags"`
	Enabled *bool                `json:"enabled"`
	Burst   int32                `json:"burst"`
	QPS     float32              `json:"qps"`
	Data    map[string][]byte    `json:"data"`
	Time    metav1.Time          `json:"time"`
	Raw     runtime.RawExtension `json:"raw"`
	Rollout *struct {
		Soak *metav1.Duration `json:"soak"`
	} `json:"rollout"`
	Windows struct {
		Executable string `json:"executable"`
	} `json:"windows"`
}

var _ = DescribeTableSubtree("Decode", func(readOne func(string) yamlfile.Document) {
	decode := func(text string) (s settings) {
		GinkgoHelper()
		Expect(readOne(text).Decode(&s)).To(Succeed())
		return s
	}

	It("keeps the spelling of unquoted scalars", func() {
		s := decode("since: 1.30\ntags: [007, 1e3, no, 2024-01-01]\nunknown: 1")
		Expect(s.Since).To(Equal("1.30"))
		Expect(s.Tags).To(Equal([]string{"007", "1e3", "no", "2024-01-01"}))
		Expect(decode(`{"since": 1.30}`).Since).To(Equal("1.30"))
		Expect(decode("a: &a {since: 1.30}\nsince: 1.40\n<<: [*a, {since: 1.50}]").Since).To(Equal("1.30"))
		Expect(decode(`{"burst": 30.0}`).Burst).To(BeEquivalentTo(30))
	})

	It("keeps the spelling of an item in a List", func() {
		Expect(decode("apiVersion: v1\nitems:\n- apiVersion: v1\n  since: 1.30\nkind: List").Since).To(Equal("1.30"))
	})

	It("warns of near misses, and passes over other unknown keys", func() {
		Expect(readOne("future: 1\nwindows:\n  Executable: a").DecodeAndWarn(new(settings))).
			To(ConsistOf(HaveSuffix(`: windows.Executable: unknown key. Did you mean "executable"?`)))
	})

	It("agrees with the decoder of Kubernetes", func() {
		const text = `
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: 2026-01-02T03:04:05Z
  deletionTimestamp: null
  labels: {a: b}
  managedFields: [{fieldsV1: {"f:spec": {}}}]
spec:
  hostNetwork: yes
  containers:
  - name: a
    args: []
    resources: {requests: {cpu: 0.5, memory: 1Gi}}
    livenessProbe: {httpGet: {port: 80}}
    readinessProbe: {httpGet: {port: http}}
  volumes: [{name: a, secret: {defaultMode: 0640}}]`
		var ours, theirs corev1.Pod
		Expect(readOne(text).DecodeStrict(&ours)).To(Succeed())
		Expect(yaml.UnmarshalStrict([]byte(text), &theirs)).To(Succeed())
		Expect(ours).To(BeComparableTo(theirs))
	})
}, Entry("of an object", readOne), Entry("of settings", parseOne))

var _ = It("Decode gives an embedded object as kubectl sends it", func() {
	var s settings
	Expect(readOne("raw: {since: 1.30, mode: 0644, enabled: y, text: 'yes', none: ~}").Decode(&s)).To(Succeed())
	Expect(string(s.Raw.Raw)).To(Equal(`{"enabled":true,"mode":420,"none":null,"since":1.3,"text":"yes"}`))
})

var _ = It("UnknownKeys names every key that a struct lacks", func() {
	Expect(yamlfile.UnknownKeys("spec", []byte(`{"future": 1, "since": "a", "windows": {"Executable": "a"}}`), new(settings))).To(Equal([]string{
		"spec.future: unknown key.", `spec.windows.Executable: unknown key. Did you mean "executable"?`,
	}))
})

var _ = Describe("DecodeStrict", func() {
	DescribeTable("refuses with line and path, and without the value", func(text, want string) {
		Expect(parseOne("qps: 0.5\n" + text).DecodeStrict(new(settings))).To(MatchError(want))

		_, withoutLine, _ := strings.Cut(want, ": ")
		Expect(readOne("qps: 0.5\n" + text).DecodeStrict(new(settings))).To(MatchError("in.yaml, object 1: " + withoutLine))
	},
		Entry(nil, "windows:\n  executble: hunter2", `in.yaml:3: windows.executble: unknown key. Did you mean "executable"?`),
		Entry(nil, "windows: {path: hunter2}", "in.yaml:2: windows.path: unknown key. Remove it, or use one of: executable"),
		Entry(nil, "windows: hunter2", "in.yaml:2: windows: expected keys with values"),
		Entry(nil, "tags: hunter2", "in.yaml:2: tags: expected a list"),
		Entry(nil, "tags: [a, [hunter2]]", "in.yaml:2: tags[1]: expected text, in quotes"),
		Entry(nil, "enabled: 'true'", "in.yaml:2: enabled: expected true or false, without quotes"),
		Entry(nil, "burst: hunter2", "in.yaml:2: burst: expected a whole number in range, without quotes"),
		Entry(nil, "burst: 1.5", "in.yaml:2: burst: expected a whole number in range, without quotes"),
		Entry(nil, "burst: 4294967296", "in.yaml:2: burst: expected a whole number in range, without quotes"),
		Entry(nil, "data: {key: hunter2!}", "in.yaml:2: data.key: expected base64. In a Secret, plain text belongs under stringData"),
		Entry(nil, "time: hunter2", "in.yaml:2: time: expected a time such as 2026-01-02T03:04:05Z"),
		Entry(nil, "rollout: {soak: hunter2}", "in.yaml:2: rollout.soak: expected a duration such as 90s, 10m or 24h"),
		Entry(nil, "rollout: {soak: 10}", "in.yaml:2: rollout.soak: expected a duration such as 90s, 10m or 24h"),
	)
})

var _ = DescribeTable("Suggest", func(word, want string) {
	suggestion, ok := yamlfile.Suggest(word, []string{"tag", "ref", "targetVersion", "csi-driver-disk"})
	Expect(suggestion).To(Equal(want))
	Expect(ok).To(Equal(want != ""))
},
	Entry(nil, "tga", "tag"),
	Entry(nil, "Tags", "tag"),
	Entry(nil, "TARGET_VERSION", "targetVersion"),
	Entry(nil, "tragetVerson", "targetVersion"),
	Entry(nil, "type", ""),
	Entry(nil, "csi-driver-efs", ""),
	Entry(nil, "", ""),
)
