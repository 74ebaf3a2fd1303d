package qualify

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"
	"sigs.k8s.io/yaml"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/render"
)

// fileFlags are the flags that name a file.
var fileFlags = []string{"kubeconfig", "authentication-kubeconfig", "authorization-kubeconfig", "cloud-config", "tls-cert-file", "tls-private-key-file"}

var (
	variablePattern = regexp.MustCompile(`\$\((\w+)\)`)
	// fromWindows converts a path in a hostProcess container to the form in which its volume mounts are written.
	fromWindows = strings.NewReplacer("%CONTAINER_SANDBOX_MOUNT_POINT%", "", `\`, "/")
)

// files maps paths to their content, which is empty for the files that others write.
type files map[string]string

// checkPod follows a pod's references, down to the files that its programs open.
func checkPod(s *subject, w workload) {
	r := referrer{s, w.home, w.Object}
	r.selected(w.selector)
	if account := w.pod.Spec.ServiceAccountName; account != "" && r.need("ServiceAccount", w.GetNamespace(), account) != nil && !w.home.binds(account) {
		s.failf("%s runs as %s, which has no role", describe(w), account)
	}

	volumes := map[string]files{}
	for _, volume := range w.pod.Spec.Volumes {
		volumes[volume.Name] = r.filesIn(volume)
	}
	for _, container := range w.containers() {
		mounted := files{}
		for _, mount := range container.VolumeMounts {
			volume, ok := volumes[mount.Name]
			if !ok {
				r.missing("the volume " + mount.Name)
			}
			for name, content := range volume {
				mounted[path.Join(mount.MountPath, name)] = content
			}
		}
		r.checkContainer(container, mounted)
	}
}

func (r referrer) checkContainer(container corev1.Container, mounted files) {
	args := commandLine(container)
	for _, flag := range fileFlags {
		if file, ok := flagValue(args, flag); ok {
			r.open(mounted, fromWindows.Replace(file))
		}
	}
	var variables []string
	for _, variable := range container.Env {
		variables = append(variables, variable.Name)
		if variable.Name == "AZURE_CREDENTIAL_FILE" {
			r.open(mounted, variable.Value)
		}
	}
	for _, use := range variablePattern.FindAllStringSubmatch(strings.Join(args, " "), -1) {
		if !slices.Contains(variables, use[1]) {
			r.missing("the variable " + use[1])
		}
	}
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		if probe != nil && probe.HTTPGet != nil && !hasPort(container, probe.HTTPGet.Port) {
			r.missing("the port " + probe.HTTPGet.Port.String())
		}
	}
}

func hasPort(container corev1.Container, port intstr.IntOrString) bool {
	return slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool {
		return port == intstr.FromString(p.Name) || port == intstr.FromInt32(p.ContainerPort)
	})
}

// open checks that a file is mounted, and that the files which it refers to are mounted too.
func (r referrer) open(mounted files, file string) {
	content, ok := mounted[file]
	if !ok {
		r.missing("the file " + file)
	}
	var (
		config     cloudConfig
		kubeconfig clientcmdv1.Config
		named      []string
	)
	if json.Unmarshal([]byte(content), &config) == nil {
		named = append(named, config.FederatedTokenFile)
	}
	if content != "" && yaml.Unmarshal([]byte(content), &kubeconfig) == nil {
		for _, cluster := range kubeconfig.Clusters {
			named = append(named, cluster.Cluster.CertificateAuthority)
		}
		for _, user := range kubeconfig.AuthInfos {
			named = append(named, user.AuthInfo.TokenFile)
		}
	}
	for _, name := range named {
		if name != "" && !path.IsAbs(name) {
			name = path.Join(path.Dir(file), name)
		}
		if _, ok := mounted[name]; name != "" && !ok {
			r.missing("the file " + name)
		}
	}
}

func (r referrer) filesIn(volume corev1.Volume) files {
	found := files{}
	for _, source := range sourcesOf(volume) {
		if source.kind == "" {
			found[source.name] = ""
			continue
		}
		data, ok := r.dataIn(source.kind, source.name)
		if !ok {
			r.missing(source.kind + " " + source.name)
		}
		if len(source.items) == 0 {
			maps.Copy(found, data)
		}
		for _, item := range source.items {
			content, has := data[item.Key]
			if ok && !has {
				r.missing("the key " + item.Key + " of " + source.kind + " " + source.name)
			}
			found[item.Path] = content
		}
	}
	return found
}

// source is a Secret or a ConfigMap in a volume. A source without a kind is a ServiceAccount token, and name is its path.
type source struct {
	kind, name string
	items      []corev1.KeyToPath
}

func sourcesOf(volume corev1.Volume) []source {
	var sources []source
	switch {
	case volume.Secret != nil:
		sources = append(sources, source{"Secret", volume.Secret.SecretName, volume.Secret.Items})
	case volume.ConfigMap != nil:
		sources = append(sources, source{"ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Items})
	case volume.Projected != nil:
		for _, part := range volume.Projected.Sources {
			switch {
			case part.Secret != nil:
				sources = append(sources, source{"Secret", part.Secret.Name, part.Secret.Items})
			case part.ConfigMap != nil:
				sources = append(sources, source{"ConfigMap", part.ConfigMap.Name, part.ConfigMap.Items})
			case part.ServiceAccountToken != nil:
				sources = append(sources, source{name: part.ServiceAccountToken.Path})
			}
		}
	}
	return sources
}

// dataIn returns the keys of a Secret or ConfigMap that is rendered, or that Gardener or Kubernetes provides.
func (r referrer) dataIn(kind, name string) (files, bool) {
	if object := r.home.find(kind, r.object.GetNamespace(), name); object != nil {
		return dataOf(object), true
	}
	if kind == "ConfigMap" && name == "kube-root-ca.crt" {
		return files{corev1.ServiceAccountRootCAKey: ""}, true
	}
	if kind != "Secret" || r.object.GetNamespace() != seedNamespace {
		return nil, false
	}
	switch account, isAccess := strings.CutPrefix(name, "shoot-access-"); {
	case isAccess:
		return files{"token": ""}, slices.Contains(r.Accounts, account)
	case name == genericKubeconfig:
		return files{"kubeconfig": ""}, true
	case name == render.ServerCertificate:
		return files{corev1.TLSCertKey: "", corev1.TLSPrivateKeyKey: ""}, true
	default:
		credentials := r.credentials()
		return dataOf(credentials), name == credentials.Name
	}
}
