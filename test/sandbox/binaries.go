package sandbox

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/version"
)

// emulatedMinors is how far back Kubernetes lets --emulated-version go.
const emulatedMinors = 3

// ErrVersionUnavailable is returned when a test asks for an exact minor that can be neither installed nor emulated.
var ErrVersionUnavailable = errors.New("this version of Kubernetes is not available")

// Binaries are the etcd and the Kubernetes programs that serve one minor.
type Binaries struct {
	// Version is the one whose API is served, such as 1.37.2. The patch number of an emulated one is 0.
	Version *version.Version
	// EmulatedBy is the version of the programs if they run with --emulated-version, and otherwise nil.
	EmulatedBy *version.Version

	// dir holds a release from conda-forge. If it is empty, the programs are the pinned tools.
	dir string
}

// Describe returns the version, and marks an emulated one: "1.37.2" or "1.35 (emulated by 1.37.2)".
func (b Binaries) Describe() string {
	if b.EmulatedBy == nil {
		return b.Version.String()
	}
	return fmt.Sprintf("%s (emulated by %s)", minorOf(b.Version), b.EmulatedBy)
}

func minorOf(v *version.Version) string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// Binaries chooses the servers for a Kubernetes minor such as "1.34". It ignores a patch number. The pinned tools serve
// their own minor and emulate the three before it. For any other minor, Binaries takes the nearest of these four and
// prints a note.
//
// With exact, it prefers that minor's own release from conda-forge, which needs micromamba, and it never takes another
// minor.
func (s *Sandbox) Binaries(ctx context.Context, minor string, exact bool) (Binaries, error) {
	wanted, err := version.ParseGeneric(minor)
	if err != nil {
		return Binaries{}, fmt.Errorf("reading the Kubernetes version: %w", err)
	}
	printed, err := s.pinnedVersion(ctx, apiServer)
	if err != nil {
		return Binaries{}, err
	}
	pinned, err := version.ParseSemantic(printed)
	if err != nil {
		return Binaries{}, err
	}
	nearest := Binaries{Version: pinned}
	if wanted.Minor() < pinned.Minor() {
		nearest = Binaries{Version: pinned.WithMinor(max(wanted.Minor(), pinned.Minor()-emulatedMinors)).WithPatch(0), EmulatedBy: pinned}
	}
	served := nearest.Version.Minor() == wanted.Minor()

	if exact && wanted.Minor() != pinned.Minor() {
		release, err := s.condaRelease(ctx, wanted)
		if !served || !errors.Is(err, ErrVersionUnavailable) {
			return release, err
		}
	}
	if !served {
		s.say("Using Kubernetes %s in place of %s", nearest.Describe(), minorOf(wanted))
	}
	return nearest, nil
}

// program returns the path of etcd or of a Kubernetes program.
func (a *APIServer) program(ctx context.Context, tool Tool) (string, error) {
	if a.Binaries.dir != "" {
		return filepath.Join(a.Binaries.dir, tool.Name), nil
	}
	return a.sandbox.Tool(ctx, tool)
}

// start runs etcd or a Kubernetes program for this server.
func (a *APIServer) start(ctx context.Context, tool Tool, args ...string) (*Process, error) {
	path, err := a.program(ctx, tool)
	if err != nil {
		return nil, err
	}
	if a.EmulatedBy != nil && tool != etcd {
		args = withFlags([]string{"--emulated-version=" + minorOf(a.Version)}, args)
	}
	return a.sandbox.Start(Command{background: true, Name: a.name + "-" + tool.Name, Path: path, Args: args})
}
