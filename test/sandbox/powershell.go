package sandbox

import (
	"context"
	"path/filepath"
)

// PowerShell returns the path of conda-forge's pwsh, which it installs once.
func (s *Sandbox) PowerShell(ctx context.Context) (string, error) {
	dir, err := cachePath("powershell-7")
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "bin", "pwsh"), fillOnce(ctx, dir, func(partial string) error {
		s.say("Installing PowerShell with micromamba")
		_, err := s.micromamba(ctx, "create", "--yes", "--quiet", "--prefix", partial, "powershell=7")
		return err
	})
}
