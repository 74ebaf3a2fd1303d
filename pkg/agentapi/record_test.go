package agentapi_test

import (
	"encoding/base64"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
)

// Installed agents depend on the texts in these tests.
var _ = Describe("Format 1", func() {
	DescribeTable("of a record", func(record agentapi.Record, text string) {
		Expect(record.Encode()).To(Equal(text))
		record.FormatVersion = 1
		Expect(agentapi.ParseRecord(text)).To(Equal(record))
	},
		Entry("in Service mode", agentapi.Record{Mode: agentapi.ModeService, Image: "a/b:c", Executable: `d\e.exe`, Args: []string{`--f="g"`}},
			`{"formatVersion":1,"mode":"Service","image":"a/b:c","executable":"d\\e.exe","args":["--f=\"g\""]}`),
		Entry("that is off", agentapi.Record{Mode: agentapi.ModeOff}, `{"formatVersion":1,"mode":"Off"}`),
	)

	It("of a report", func() {
		const text = `{"formatVersion":1,"agentVersion":"v1","image":"a/b:c","tokenExpires":"2030-01-02T03:04:05Z","problem":"p"}`
		report := agentapi.Report{FormatVersion: 1, AgentVersion: "v1", Image: "a/b:c", TokenExpires: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), Problem: "p"}
		Expect(report.Encode()).To(Equal(text))
		Expect(agentapi.ParseReport(text)).To(Equal(report))
	})

	It("may gain fields", func() {
		Expect(agentapi.ParseRecord(`{"formatVersion":1,"mode":"Off","reason":"new"}`)).To(HaveField("Mode", agentapi.ModeOff))
	})

	DescribeTable("is not", func(text, complaint string) {
		Expect(agentapi.ParseRecord(text)).Error().To(MatchError(ContainSubstring(complaint)))
	},
		Entry(nil, ``, "not valid JSON"),
		Entry(nil, `null`, "reads 1, not 0"),
		Entry(nil, `{"formatVersion":2,"mode":{"name":"Off"}}`, "reads 1, not 2"),
		Entry(nil, `{"formatVersion":1,"mode":"off"}`, `mode: "off" is neither`),
		Entry(nil, `{"formatVersion":1,"mode":"Service","image":"a/b:c"}`, "image and executable are required"),
	)
})

var _ = Describe("Lifetime", func() {
	token := func(claims string) string {
		return "header." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".signature"
	}

	It("reads both times", func() {
		issued, expires, err := agentapi.Lifetime(token(`{"iat":60,"exp":3600}`))
		Expect(err).NotTo(HaveOccurred())
		Expect(issued.Format(time.DateTime)).To(Equal("1970-01-01 00:01:00"))
		Expect(expires.Format(time.DateTime)).To(Equal("1970-01-01 01:00:00"))
	})

	DescribeTable("refuses", func(text string) {
		Expect(agentapi.Lifetime(text)).Error().To(MatchError("not a ServiceAccount token with an expiry"))
	},
		Entry("nothing", ""),
		Entry("other text", "a.!.c"),
		Entry("a token that never expires", token(`{"iat":60}`)),
	)
})
