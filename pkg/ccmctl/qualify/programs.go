package qualify

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/yamlfile"
)

// program is a cloud-controller-manager or a cloud-node-manager, as a rendered workload or the agents' record starts it.
type program struct {
	// name is that of its image in the vector.
	name  string
	where string
	image string
	args  []string
	// release is what the image's tag says, or else what the vector says.
	release release.Release
}

func (p program) String() string {
	if p.name == images.CloudControllerManagerInTree {
		return "the in-tree fork for " + p.release.Minor.String()
	}
	return fmt.Sprintf("%s %s", p.name, p.release)
}

func (p program) isControllerManager() bool {
	return p.name == images.CloudControllerManager || p.name == images.CloudControllerManagerInTree
}

// findPrograms recognises the programs by their command, since an overwrite may give an image any name.
func (s *subject) findPrograms() []program {
	var programs []program
	add := func(name, where, image string, args []string) {
		parsed, known := imageref.Release(image)
		if !known {
			parsed, _ = s.releaseFor(s.operator.Images, name)
		}
		programs = append(programs, program{name, where, image, args, parsed})
	}

	for _, w := range s.workloads {
		for _, container := range w.containers() {
			if len(container.Command) == 0 {
				continue
			}
			args := commandLine(container)[1:]
			switch executable := path.Base(container.Command[0]); {
			case executable == "cloud-controller-manager":
				add(images.CloudControllerManager, describe(w), container.Image, args)
			case executable == "azure-cloud-controller-manager":
				add(images.CloudControllerManagerInTree, describe(w), container.Image, args)
			case executable == "cloud-node-manager":
				add(images.CloudNodeManager, describe(w), container.Image, args)
			case strings.HasSuffix(executable, ".exe"):
				add(images.CloudNodeManagerWindows, describe(w), container.Image, args)
			}
		}
	}
	for _, configMap := range all[*corev1.ConfigMap](s.shoot) {
		if record, err := agentapi.ParseRecord(configMap.Data[agentapi.RecordKey]); err == nil && record.Mode == agentapi.ModeService {
			add(images.CloudNodeManagerWindows, describe(configMap), record.Image, record.Args)
		}
	}
	return programs
}

func (s *subject) controllerManager() (program, bool) {
	if i := slices.IndexFunc(s.programs, program.isControllerManager); i >= 0 {
		return s.programs[i], true
	}
	return program{}, false
}

// checkImages checks each program against the version skew policy.
func checkImages(s *subject) {
	for _, p := range s.programs {
		if !p.release.Serves(s.Kubernetes.Minor) {
			s.failf("%s: %s is built for Kubernetes %s and may not serve %s", p.where, p.image, p.release.Minor, s.Kubernetes.Minor)
		}
		if p.release.Minor > release.Newest {
			s.warnf("releases after v%s are not in the release table, so they were judged as v%[1]s", release.Newest)
		}
		if p.name == images.CloudControllerManagerInTree {
			s.warnf("the in-tree fork is not in the release table, so it was judged as the out-of-tree release of its minor")
		}
	}
}

func checkFlags(s *subject) {
	for _, p := range s.programs {
		terms := []release.Term{release.NodeManagerFlag}
		if p.isControllerManager() {
			terms = []release.Term{release.ControllerManagerFlag}
		} else if p.name == images.CloudNodeManagerWindows {
			terms = append(terms, release.WindowsFlag)
		}
		for _, arg := range p.args {
			flag, _, _ := strings.Cut(arg, "=")
			name, isFlag := strings.CutPrefix(flag, "--")
			if !isFlag || !slices.ContainsFunc(terms, func(term release.Term) bool { return p.release.Knows(term, name) }) {
				s.failf("%s: %s has no flag %s, and would not start%s", p.where, p, flag, hint(p.release, terms[0], name))
			}
		}

		if controllers, ok := flagValue(p.args, "controllers"); ok {
			for controller := range strings.SplitSeq(controllers, ",") {
				if name := strings.TrimPrefix(controller, "-"); name != "*" && !p.release.Knows(release.Controller, name) {
					s.failf("%s: %s has no controller %q%s", p.where, p, name, hint(p.release, release.Controller, name))
				}
			}
		}
		if syncs, ok := flagValue(p.args, "concurrent-service-syncs"); ok && syncs != "1" {
			s.failf("%s: --concurrent-service-syncs is %s, but upstream accepts only 1", p.where, syncs)
		}
	}
}

func hint(r release.Release, term release.Term, name string) string {
	if suggestion, ok := yamlfile.Suggest(name, r.Vocabulary(term)); ok {
		return fmt.Sprintf("; it has %q", suggestion)
	}
	return ""
}
