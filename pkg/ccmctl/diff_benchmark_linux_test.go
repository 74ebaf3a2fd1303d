package ccmctl_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// BenchmarkDiffExport runs the program on the export of a seed whose Clusters each hold a CloudProfile of 200 kB.
func BenchmarkDiffExport(b *testing.B) {
	g := NewWithT(b)
	program := filepath.Join(b.TempDir(), "ccmctl")
	output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "../../cmd/ccmctl").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)

	asYAML := func(object any) string {
		text, err := yaml.Marshal(object)
		g.Expect(err).NotTo(HaveOccurred())
		return string(text)
	}
	asJSON := func(object any, margin string) string {
		text, err := json.MarshalIndent(object, margin, "    ")
		g.Expect(err).NotTo(HaveOccurred())
		return margin + string(text)
	}
	objects := exportedShoot(g)

	for _, form := range []struct {
		name, start, between, end string
		print                     func(object any) string
	}{
		{"yaml-stream", "", "---\n", "", asYAML},
		{"yaml-list", "apiVersion: v1\nitems:\n", "", "kind: List\n", func(object any) string { return asYAML([]any{object}) }},
		{"json-stream", "", "\n", "\n", func(object any) string { return asJSON(object, "") }},
		{"json-list", "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n", ",\n", "\n    ],\n    \"kind\": \"List\"\n}\n", func(object any) string { return asJSON(object, "        ") }},
	} {
		var texts []string
		for _, object := range objects {
			texts = append(texts, form.print(object))
		}
		for _, shoots := range []int{125, 250} {
			b.Run(fmt.Sprintf("%s/%d", form.name, shoots), func(b *testing.B) {
				g := NewWithT(b)
				// A child's peak memory starts at its parent's, so the export is never held here.
				file, err := os.Create(filepath.Join(b.TempDir(), "export"))
				g.Expect(err).NotTo(HaveOccurred())
				for i, before := 0, form.start; i < shoots; i, before = i+1, form.between {
					g.Expect(file.WriteString(before + strings.ReplaceAll(strings.Join(texts, form.between), "windows-1-34", fmt.Sprint("s", i)))).Error().To(Succeed())
				}
				g.Expect(file.WriteString(form.end)).Error().To(Succeed())
				info, err := file.Stat()
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(file.Close()).To(Succeed())

				var peak int64
				for b.Loop() {
					cmd := exec.Command(program, "diff", "-f", file.Name())
					output, err := cmd.Output()
					g.Expect(err).NotTo(HaveOccurred())
					g.Expect(bytes.Count(output, []byte(" created, "))).To(BeNumerically(">=", shoots))
					peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss*1024)
					b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
				}
				if strings.HasSuffix(form.name, "-stream") {
					b.ReportMetric(bareDecoder(g, file.Name()).Seconds(), "decoder-cpu-s")
				}
				b.ReportMetric(float64(info.Size())/1e6, "export-MB")
				b.ReportMetric(float64(peak)/1e6, "peak-MB")
			})
		}
	}
}

// bareDecoder returns the CPU time that kubectl's decoder alone takes. With a List it would need gigabytes.
func bareDecoder(g Gomega, path string) time.Duration {
	cpuTime := func() time.Duration {
		var usage syscall.Rusage
		g.Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &usage)).To(Succeed())
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	file, err := os.Open(path)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()

	start, decoder := cpuTime(), kubeyaml.NewYAMLOrJSONDecoder(file, 4096)
	for err == nil {
		err = decoder.Decode(new(json.RawMessage))
	}
	g.Expect(err).To(MatchError(io.EOF))
	return cpuTime() - start
}

// exportedShoot returns an example's objects, with a CloudProfile that takes 200 kB as YAML.
func exportedShoot(g Gomega) (objects []map[string]any) {
	var machineTypes []any
	for i := range 2000 {
		machineTypes = append(machineTypes, map[string]any{
			"name": fmt.Sprintf("Standard_D%04ds_v5", i), "architecture": "amd64", "cpu": "16", "gpu": "0", "memory": "64Gi", "usable": true,
		})
	}
	text, err := os.ReadFile("../../example/shoots/windows-1-34.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		var object map[string]any
		g.Expect(yaml.Unmarshal([]byte(document), &object)).To(Succeed())
		if object["kind"] == "Cluster" {
			g.Expect(unstructured.SetNestedSlice(object, machineTypes, "spec", "cloudProfile", "spec", "machineTypes")).To(Succeed())
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}
