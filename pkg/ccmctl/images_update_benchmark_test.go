package ccmctl_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/layers/imagetest"
)

// BenchmarkImagesUpdate updates the cloud-controller-manager of every minor, from a list with pages of 1,000 tags.
func BenchmarkImagesUpdate(b *testing.B) {
	for _, count := range []int{100, 50_000} {
		b.Run(fmt.Sprint(count, " tags"), func(b *testing.B) {
			g, dir := NewWithT(b), b.TempDir()
			b.Setenv("DOCKER_CONFIG", dir)
			g.Expect(os.WriteFile(filepath.Join(dir, "config.json"), []byte("{}"), 0o600)).To(Succeed())

			var older []string
			for i := range count {
				older = append(older, fmt.Sprintf("v1.%d.%d-%d", 23+i%15, i/15%100, i/1500))
			}
			server := imagetest.StartRegistry(imagetest.PagedTags(1000, older...))
			defer server.Close()
			repository := server.Listener.Addr().String() + "/ccm"
			for minor := release.Minor(23); minor <= release.Newest; minor++ {
				g.Expect(imagetest.PushEmpty(fmt.Sprintf("%s:v%s.100", repository, minor), "", "linux/amd64", "linux/arm64")).To(Succeed())
			}
			overwrite := filepath.Join(dir, "overwrite.yaml")
			g.Expect(os.WriteFile(overwrite, fmt.Appendf(nil, "images: [{name: cloud-controller-manager, repository: %q}]", repository), 0o600)).To(Succeed())

			for b.Loop() {
				result := ccmctl("images", "update", "--overwrite", overwrite, "--image=cloud-controller-manager")
				g.Expect(strings.Count(result.Stdout, "/releases/tag/")).To(BeEquivalentTo(release.Newest-22), result.Stderr)
			}
		})
	}
}
