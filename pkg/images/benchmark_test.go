package images_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
)

// BenchmarkResolve measures the lookups of one reconcile.
func BenchmarkResolve(b *testing.B) {
	vector, err := images.Load("../../example/overwrite.yaml")
	if err != nil {
		b.Fatal(err)
	}
	names := slices.DeleteFunc(images.Names(), func(name string) bool { return name == images.CloudControllerManagerInTree })
	for b.Loop() {
		for _, name := range names {
			if _, err := vector.Resolve(name, release.Kubernetes{Minor: 34}); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// nestedRanges returns entries of which each lies inside the one before.
func nestedRanges(count int) (entries []string) {
	for i := range count {
		entries = append(entries, fmt.Sprintf("repository: m%d.example/ccm, targetVersion: '>= 1.%d.%d, < 1.%d.%d'", i, 21+i/500, i%500, 38-i/500, 500-i%500))
	}
	return entries
}

// BenchmarkLint measures all that the extension's start and "ccmctl images lint" do with an overwrite.
func BenchmarkLint(b *testing.B) {
	for _, count := range []int{200, images.MaxEntries} {
		b.Run(fmt.Sprint(count, " nested ranges"), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "overwrite.yaml")
			if err := os.WriteFile(path, []byte(file(nestedRanges(count)...)), 0o600); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				vector, err := images.Load(path)
				if err != nil {
					b.Fatal(err)
				}
				if applied, findings := vector.Applied(), vector.Lint(); len(applied) != count || len(findings) > 0 {
					b.Fatalf("%d entries apply, with these findings: %v", len(applied), findings)
				}
			}
		})
	}
}
