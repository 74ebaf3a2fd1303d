package sandbox

import (
	"context"
	"os"
)

// StartPrometheus runs Prometheus on an address, with a config that has no global section. It scrapes and evaluates every second.
func (s *Sandbox) StartPrometheus(ctx context.Context, address, config string) (*Process, error) {
	program, err := s.Tool(ctx, Prometheus)
	if err != nil {
		return nil, err
	}
	file, err := s.WriteFile("prometheus.yaml", []byte(config+"global: {scrape_interval: 1s, evaluation_interval: 1s}\n"))
	if err != nil {
		return nil, err
	}
	storage, err := os.MkdirTemp(s.Dir, "prometheus")
	if err != nil {
		return nil, err
	}
	process, err := s.Start(Command{Path: program, Args: []string{"--web.listen-address=" + address, "--config.file=" + file, "--storage.tsdb.path=" + storage}})
	if err != nil {
		return nil, err
	}
	return process, process.WaitForURL(ctx, "http://"+address+"/-/ready")
}
