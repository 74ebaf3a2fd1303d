package qualify

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

// rendered is an Output, arranged for the checks.
type rendered struct {
	*Output
	seed, shoot cluster
	workloads   []workload
	programs    []program
}

// cluster holds the objects that go to one API server.
type cluster []component.Object

// workload is a Deployment or a DaemonSet.
type workload struct {
	component.Object
	inSeed bool
	// home holds the objects that the workload can refer to.
	home      cluster
	selector  *metav1.LabelSelector
	pod       *corev1.PodTemplateSpec
	revisions *int32
}

func (s *subject) read(output *Output) {
	s.Output = output
	for _, resource := range output.Resources {
		if resource.InSeed() {
			s.seed = append(s.seed, resource.Objects...)
		} else {
			s.shoot = append(s.shoot, resource.Objects...)
		}
	}
	s.workloads = slices.Concat(s.seed.workloads(true), s.shoot.workloads(false))
	s.programs = s.findPrograms()
}

func (c cluster) workloads(inSeed bool) []workload {
	var workloads []workload
	for _, object := range c {
		switch o := object.(type) {
		case *appsv1.Deployment:
			workloads = append(workloads, workload{o, inSeed, c, o.Spec.Selector, &o.Spec.Template, o.Spec.RevisionHistoryLimit})
		case *appsv1.DaemonSet:
			workloads = append(workloads, workload{o, inSeed, c, o.Spec.Selector, &o.Spec.Template, o.Spec.RevisionHistoryLimit})
		}
	}
	return workloads
}

func (w workload) containers() []corev1.Container {
	return slices.Concat(w.pod.Spec.InitContainers, w.pod.Spec.Containers)
}

func (w workload) onWindows() bool {
	return w.pod.Spec.NodeSelector[corev1.LabelOSStable] == string(corev1.Windows)
}

// all returns the objects of one type.
func all[T component.Object](c cluster) []T {
	var found []T
	for _, object := range c {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// find returns an object, or nil.
func (c cluster) find(kind, namespace, name string) component.Object {
	for _, object := range c {
		if object.GetName() == name && object.GetNamespace() == namespace && kindOf(object) == kind {
			return object
		}
	}
	return nil
}

func kindOf(object component.Object) string {
	return object.GetObjectKind().GroupVersionKind().Kind
}

// describe names an object. It leaves out the checksum in the name of an immutable Secret, so that the same fault in several
// cases is one finding.
func describe(object component.Object) string {
	name := object.GetName()
	if secret, ok := object.(*corev1.Secret); ok && secret.Immutable != nil {
		name = name[:strings.LastIndex(name, "-")+1] + "*"
	}
	return kindOf(object) + " " + name
}

// dataOf returns the files in a Secret or a ConfigMap, and nothing for other kinds.
func dataOf(object component.Object) map[string]string {
	data := map[string]string{}
	var binary map[string][]byte
	switch o := object.(type) {
	case *corev1.Secret:
		maps.Copy(data, o.StringData)
		binary = o.Data
	case *corev1.ConfigMap:
		maps.Copy(data, o.Data)
		binary = o.BinaryData
	}
	for key, value := range binary {
		data[key] = string(value)
	}
	return data
}

func commandLine(container corev1.Container) []string {
	return slices.Concat(container.Command, container.Args)
}

// flagValue returns the value of a flag's last occurrence. A flag without a value is "true".
func flagValue(args []string, flag string) (value string, found bool) {
	for _, arg := range args {
		if arg == "--"+flag {
			value, found = "true", true
		} else if rest, ok := strings.CutPrefix(arg, "--"+flag+"="); ok {
			value, found = rest, true
		}
	}
	return value, found
}
