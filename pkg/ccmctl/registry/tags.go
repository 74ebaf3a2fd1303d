package registry

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// MaxTags ends the reading of a list whose pages go on for ever.
const MaxTags = 100_000

// Tags lists all tags of a repository, page by page.
func Tags(ctx context.Context, repository string, plainHTTP bool) ([]string, error) {
	links := &pageLinks{}
	puller, reference, err := connect(repository, plainHTTP, remote.WithTransport(links))
	if err != nil {
		return nil, err
	}
	links.scheme = reference.Context().Scheme()

	pages, err := puller.Lister(ctx, reference.Context())
	if err != nil {
		return nil, explain(err, reference)
	}
	var tags []string
	for pages.HasNext() {
		page, err := pages.Next(ctx)
		if err != nil {
			return nil, explain(err, reference)
		}
		if tags = append(tags, page.Tags...); len(tags) > MaxTags {
			return nil, fmt.Errorf("it has more than %d tags. Delete old ones, or leave the image out with --image", MaxTags)
		}
	}
	return tags, nil
}

// pageLinks lets the library follow the pages of a registry with TLS that it would also accept without, such as one
// at a private address. It refuses a link there unless that says http, and then sends the request with TLS all the same.
type pageLinks struct {
	// scheme is the one that the library expects.
	scheme string
}

func (p *pageLinks) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := remote.DefaultTransport.RoundTrip(request)
	if err != nil || response.Header.Get("Link") == "" {
		return response, err
	}
	response.Header.Set("Link", strings.Replace(response.Header.Get("Link"), "<https://", "<"+p.scheme+"://", 1))
	// A relative link takes its scheme from here.
	response.Request = request.Clone(request.Context())
	response.Request.URL.Scheme = p.scheme
	return response, nil
}
