package qualify

import (
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/release"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/utils/refusal"
)

// judgeRefusal checks that a case is refused if it has an obstacle, and only then.
func judgeRefusal(s *subject, err error) {
	obstacle := s.obstacle(s.operator.Images)
	switch {
	case err == nil && obstacle != "":
		s.failf("is rendered although %s", obstacle)
	case err != nil && obstacle == "":
		s.failf("should work, but is refused: %v", err)
	case err != nil && len(refusal.Of(err)) == 0:
		s.failf("fails with an error that names no field: %v", err)
	case err != nil && s.obstacle(images.BuiltIn()) == "":
		s.warnf("with this overwrite, some shoots of Kubernetes %s are refused that the built-in images serve, because %s", s.Kubernetes, obstacle)
	}
}

// obstacle says why a case cannot work, if it cannot. It reasons from what the releases understand, and shares no
// rule with package plan.
func (s *subject) obstacle(vector *images.Vector) string {
	minor := s.Kubernetes.Minor
	ccm, served := s.releaseFor(vector, images.CloudControllerManager)
	if !served && (minor < release.Oldest || !(release.Release{Minor: release.Newest}).Serves(minor)) {
		return "no release serves this Kubernetes version"
	}

	newer := newerSettings[s.setting]
	switch {
	case s.keepsInTree() && (s.Windows != "" || newer.nodeManagerFlag != "" || s.setting == commonSettings):
		return "the in-tree fork has no cloud-node-manager to configure"
	case s.setting == defaultClass && minor < release.Storage:
		return "the shoot gets no storage"
	case s.WorkloadIdentity && !ccm.Knows(release.ConfigKey, "aadFederatedTokenFile"):
		return "the cloud-controller-manager cannot use workload identity"
	case newer.configKey != "" && !ccm.Knows(release.ConfigKey, newer.configKey):
		return "the cloud-controller-manager " + newer.inability
	}
	if cnm, _ := s.releaseFor(vector, images.CloudNodeManager); s.lacksFlag(cnm) {
		return "the cloud-node-manager " + newer.inability
	}
	if s.Windows == "" {
		return ""
	}
	return s.windowsObstacle(vector)
}

func (s *subject) windowsObstacle(vector *images.Vector) string {
	minor := s.Kubernetes.Minor
	if s.Windows == shootv1alpha1.WindowsModeHostProcess {
		gate := s.setting == gateOn || (minor >= release.HostProcessByDefault && s.setting != gateOff)
		if !gate || minor < release.HostProcessGated {
			return "the API server does not keep hostProcess pods"
		}
	}

	switch cnm, served := s.releaseFor(vector, images.CloudNodeManagerWindows); {
	case !served:
		return "there is no Windows image"
	case s.Windows == shootv1alpha1.WindowsModeService && !cnm.Knows(release.WindowsFlag, "windows-service"):
		return "the cloud-node-manager cannot run as a Windows service"
	case s.lacksFlag(cnm):
		return "the Windows cloud-node-manager " + newerSettings[s.setting].inability
	default:
		return ""
	}
}

func (s *subject) lacksFlag(cnm release.Release) bool {
	flag := newerSettings[s.setting].nodeManagerFlag
	return flag != "" && !cnm.Knows(release.NodeManagerFlag, flag)
}

func (s *subject) keepsInTree() bool {
	first, err := release.ParseKubernetes(s.operator.Config.OutOfTreeSince)
	return err == nil && s.Kubernetes.Minor < first.Minor
}

// releaseFor returns the release that the case's pin, or else the vector, names for an image.
func (s *subject) releaseFor(vector *images.Vector, name string) (release.Release, bool) {
	choice, err := vector.Resolve(name, s.Kubernetes)
	if pinned, pinErr := release.ParseTag(s.pin); pinErr == nil && name == images.CloudControllerManager {
		return pinned, err == nil
	}
	return choice.Release, err == nil
}
