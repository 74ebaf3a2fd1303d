package imagetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// PushEmpty stores an image without layers for some platforms. Images with different marks have different digests.
func PushEmpty(reference, mark string, platforms ...string) error {
	var images []v1.Image
	for _, platform := range platforms {
		image, err := Image(platform, v1.Config{Labels: map[string]string{"mark": mark}})
		if err != nil {
			return err
		}
		images = append(images, image)
	}
	return Push(reference, images...)
}

// PagedTags makes a registry list its tags in pages, as real ones do. The lists begin with the further tags given,
// which have no image.
func PagedTags(pageSize int, further ...string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/tags/list") {
				next.ServeHTTP(w, r)
				return
			}
			whole := httptest.NewRecorder()
			next.ServeHTTP(whole, httptest.NewRequestWithContext(r.Context(), http.MethodGet, r.URL.Path, nil))
			var list struct {
				Tags []string `json:"tags"`
			}
			if whole.Code != http.StatusOK || json.Unmarshal(whole.Body.Bytes(), &list) != nil {
				next.ServeHTTP(w, r)
				return
			}

			tags := slices.Concat(further, list.Tags)
			start, _ := strconv.Atoi(r.URL.Query().Get("start")) // the first page has none
			end := min(start+pageSize, len(tags))
			if end < len(tags) {
				w.Header().Set("Link", fmt.Sprintf(`<%s?start=%d>; rel="next"`, r.URL.Path, end))
			}
			list.Tags = tags[start:end]
			_ = json.NewEncoder(w).Encode(list) // The client notices a broken answer.
		})
	}
}
