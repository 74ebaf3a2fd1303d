package qualify_test

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/qualify"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/component"
)

const (
	oldest      = "1.21.0, zones with routes"
	plain       = "1.34.0, zones with routes"
	hostProcess = "1.34.0, zones with routes, Windows HostProcess, workload identity"
	service     = "1.34.0, zones with routes, Windows Service"

	ccm = "cloud-controller-manager"
	cnm = "cloud-node-manager"
)

type fault func(*qualify.Output)

// edit changes the first object of a type whose name starts with the prefix.
func edit[T component.Object](prefix string, change func(T)) fault {
	return func(output *qualify.Output) {
		for _, resource := range output.Resources {
			for i, object := range resource.Objects {
				if _, ok := object.(T); ok && strings.HasPrefix(object.GetName(), prefix) {
					changed := object.DeepCopyObject().(T)
					change(changed)
					resource.Objects[i] = changed
					return
				}
			}
		}
		Fail("no object to plant the fault in: " + prefix)
	}
}

func drop[T component.Object](name string) fault {
	return func(output *qualify.Output) {
		for i, resource := range output.Resources {
			output.Resources[i].Objects = slices.DeleteFunc(resource.Objects, func(object component.Object) bool {
				_, ok := object.(T)
				return ok && object.GetName() == name
			})
		}
	}
}

func inController(name string, change func(*corev1.Container)) fault {
	return edit(name, func(d *appsv1.Deployment) { change(&d.Spec.Template.Spec.Containers[0]) })
}

func onNodes(name string, change func(*corev1.Container)) fault {
	return edit(name, func(d *appsv1.DaemonSet) { change(&d.Spec.Template.Spec.Containers[0]) })
}

func addArg(arg string) func(*corev1.Container) {
	return func(c *corev1.Container) { c.Command = append(c.Command, arg) }
}

func inCloudConfig(from, to string) fault {
	return edit("cloud-provider-config", func(s *corev1.Secret) {
		s.Data["cloudprovider.conf"] = bytes.Replace(s.Data["cloudprovider.conf"], []byte(from), []byte(to), 1)
	})
}

func inConfigMap(name, from, to string) fault {
	return edit(name, func(c *corev1.ConfigMap) {
		for key, value := range c.Data {
			c.Data[key] = strings.Replace(value, from, to, 1)
		}
	})
}

func differentEachTime() fault {
	var runs int
	return edit(ccm, func(d *appsv1.Deployment) {
		runs++
		d.Labels["run"] = strconv.Itoa(runs)
	})
}

func reorderedOnce() fault {
	var once sync.Once
	return func(output *qualify.Output) {
		once.Do(func() { slices.Reverse(output.Resources) })
	}
}

var _ = DescribeTable("A planted fault is found by its check", func(name string, plant fault, check, message string) {
	report := qualify.RunWith(builtIn, []qualify.Case{caseNamed(name)}, func(c qualify.Case) (*qualify.Output, error) {
		output, err := qualify.Render(builtIn, c.Input())
		Expect(err).NotTo(HaveOccurred())
		plant(output)
		return output, nil
	})
	Expect(findings(report)).To(ContainElement(And(HavePrefix(check+": "), ContainSubstring(message))))
},
	Entry("a v1.1.1 given to 1.21", oldest, inController(ccm, func(c *corev1.Container) { c.Image = "registry.example.com/ccm:v1.1.1" }),
		"images", "registry.example.com/ccm:v1.1.1 is built for Kubernetes 1.22 and may not serve 1.21"),
	Entry("a Windows service two minors behind", service, inConfigMap(cnm+"-windows-service", ":v1.34.", ":v1.32."),
		"images", "is built for Kubernetes 1.32 and may not serve 1.34"),

	Entry("a removed flag", plain, inController(ccm, addArg("--port=0")), "flags", "has no flag --port"),
	Entry("a flag that is too new", oldest, onNodes(cnm, addArg("--enable-deprecated-beta-topology-labels")), "flags", "cloud-node-manager v1.0.5 has no flag"),
	Entry("an underscore for a dash", plain, onNodes(cnm, addArg("--wait_routes")), "flags", `it has "wait-routes"`),
	Entry("a Windows flag on Linux", plain, onNodes(cnm, addArg("--windows-service")), "flags", "has no flag --windows-service"),
	Entry("a removed flag in a hostProcess pod", hostProcess, onNodes(cnm+"-windows", addArg("--log_file=x")), "flags", "has no flag --log_file"),
	Entry("a removed flag in the Windows service", service, inConfigMap(cnm+"-windows-service", "--wait-routes", "--logtostderr"), "flags", "has no flag --logtostderr"),
	Entry("a controller's name that is too new", oldest, inController(ccm, addArg("--controllers=*,-cloud-node-controller")), "flags", `no controller "cloud-node-controller"`),
	Entry("parallel Service syncs", plain, inController(ccm, addArg("--concurrent-service-syncs=4")), "flags", "accepts only 1"),

	Entry("a misspelt config key", plain, inCloudConfig("loadBalancerSku", "loadBalancerSkuu"), "config", `would ignore the key "loadBalancerSkuu"; it has "loadBalancerSku"`),
	Entry("a misspelt key for the CSI node plugins", plain, inConfigMap("cloud-provider-disk-config", "vnetName", "vnet"), "config", `would ignore the key "vnet"`),
	Entry("a cloud's name that is too new", oldest, inCloudConfig("AZUREPUBLICCLOUD", "AzureCloud"), "config", `knows no cloud "AzureCloud"`),
	Entry("the wrong cloud", plain, inCloudConfig("AZUREPUBLICCLOUD", "AZURECHINACLOUD"), "config", "westeurope is not in the cloud"),
	Entry("the wrong vmType", plain, inCloudConfig(`"vmType": "standard"`, `"vmType": ""`), "config", "vmType"),
	Entry("a cloud config that is no JSON", plain, inCloudConfig("{", ""), "config", "the cloud config is malformed"),
	Entry("a cloud config without a reader", plain, drop[*appsv1.Deployment](ccm), "config", "there is no cloud-controller-manager"),

	Entry("a Secret that is gone", plain, edit("cloud-provider-config", func(s *corev1.Secret) { s.Name = "other" }), "references", "refers to Secret cloud-provider-config-"),
	Entry("a file that is not mounted", plain, inController(ccm, addArg("--cloud-config=/etc/azure.json")), "references", "the file /etc/azure.json"),
	Entry("a mount without its volume", plain, inController(ccm, func(c *corev1.Container) { c.VolumeMounts[0].Name = "other" }), "references", "the volume other"),
	Entry("a key that its ConfigMap lacks", hostProcess, edit(cnm+"-windows-kubeconfig", func(c *corev1.ConfigMap) { c.Data = nil }), "references", "the key kubeconfig of ConfigMap"),
	Entry("a token that the cloud config expects elsewhere", hostProcess, inCloudConfig("workload-identity/token", "token"), "references", "the file /var/run/secrets/gardener.cloud/token"),
	Entry("a token that the kubeconfig expects elsewhere", hostProcess, inConfigMap(cnm+"-windows-kubeconfig", `"tokenFile": "token"`, `"tokenFile": "jwt"`), "references", "the file /cnm-access/jwt"),
	Entry("a variable that is not set", plain, onNodes(cnm, func(c *corev1.Container) { c.Env = nil }), "references", "the variable NODE_NAME"),
	Entry("a port that moved", plain, inController(ccm, func(c *corev1.Container) { c.Ports[0].ContainerPort = 1 }), "references", "the pods' port 10258"),
	Entry("a port that Prometheus cannot find", plain, edit(ccm, func(s *corev1.Service) { s.Spec.Ports[0].Name = "other" }), "references", "a Service with the port metrics"),
	Entry("a renamed container", plain, inController(ccm, func(c *corev1.Container) { c.Name = "other" }), "references", "the container azure-cloud-controller-manager"),
	Entry("a role that is gone", plain, drop[*rbacv1.ClusterRole](cnm), "references", "refers to ClusterRole cloud-node-manager"),
	Entry("an account without a role", plain, drop[*rbacv1.ClusterRoleBinding](cnm), "references", "which has no role"),
	Entry("a token without a role", plain, fault(func(o *qualify.Output) { o.Accounts = append(o.Accounts, "idle") }), "references", "idle gets a token, but no role"),
	Entry("an account that gets no token", plain, fault(func(o *qualify.Output) { o.Accounts = o.Accounts[:1] }), "references", "Secret shoot-access-csi-attacher"),
	Entry("a storage class without its driver", plain, drop[*storagev1.CSIDriver]("file.csi.azure.com"), "references", "StorageClass files refers to CSIDriver"),
	Entry("a budget that selects nothing", plain, edit(ccm, func(b *policyv1.PodDisruptionBudget) { b.Spec.Selector.MatchLabels["a"] = "b" }), "references", "selects the pods of 0 workloads"),
	Entry("one name for two objects", plain, edit("allow-tcp-egress", func(s *corev1.Service) { s.Name = "allow-udp-egress" }), "references", "is rendered twice"),

	Entry("no node manager", plain, drop[*appsv1.DaemonSet](cnm), "completeness", "the Linux cloud-node-manager is missing"),
	Entry("no egress for UDP", plain, drop[*corev1.Service]("allow-udp-egress"), "completeness", "the egress Service for UDP is missing"),
	Entry("no CSI node plugin", plain, drop[*appsv1.DaemonSet]("csi-driver-node-disk"), "completeness", "the disk CSI node plugin is missing"),
	Entry("a hostProcess pod that nobody asked for", plain, edit(cnm, func(d *appsv1.DaemonSet) {
		d.Spec.Template.Spec.SecurityContext = &corev1.PodSecurityContext{WindowsOptions: &corev1.WindowsSecurityContextOptions{HostProcess: new(true)}}
	}), "completeness", "the hostProcess DaemonSet should not be there"),
	Entry("an empty cluster name", plain, inController(ccm, addArg("--cluster-name=")), "completeness", "--cluster-name is missing"),
	Entry("nodes that wait for routes in vain", "1.34.0, scale set with overlay", onNodes(cnm, addArg("--wait-routes=true")), "completeness", "--wait-routes should be false"),

	Entry("a privileged container", plain, onNodes(cnm, func(c *corev1.Container) { c.SecurityContext.Privileged = new(true) }), "checklist", "runs without privileges"),
	Entry("a privileged CSI container that has no exception", plain, inController("csi-driver-controller-disk", func(c *corev1.Container) { c.SecurityContext.Privileged = new(true) }),
		"checklist", "container csi-driver-controller-disk/azure-csi-driver breaks the rule that it runs without privileges"),
	Entry("a limit", plain, inController(ccm, func(c *corev1.Container) { c.Resources.Limits = c.Resources.Requests }), "checklist", "has no limits"),
	Entry("an image from Docker Hub", plain, inController(ccm, func(c *corev1.Container) { c.Image = "team/ccm:v1.34.1" }), "checklist", "Docker Hub"),
	Entry("no disruption budget", plain, drop[*policyv1.PodDisruptionBudget](ccm), "checklist", "has a PodDisruptionBudget"),
	Entry("a replica in hibernation", plain+", hibernated", edit(ccm, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(1)) }), "checklist", "hibernates"),
	Entry("a Linux pod for every node", plain, edit("csi-driver-node-file", func(d *appsv1.DaemonSet) { d.Spec.Template.Spec.NodeSelector = nil }), "checklist", "selects one operating system"),
	Entry("a wildcard", plain, edit(cnm, func(r *rbacv1.ClusterRole) { r.Rules[0].Verbs = []string{"*"} }), "checklist", "has no wildcard"),

	Entry("the client secret in the shoot", plain, inConfigMap("cloud-provider-disk-config", "made-up-tenant", "made-up-client-secret"),
		"credentials", "ConfigMap cloud-provider-disk-config holds the client secret"),
	Entry("the client secret in a Secret of the shoot", service, edit(cnm+"-windows-agent", func(s *corev1.Secret) { s.Data = map[string][]byte{"a": []byte("=made-up-client-secret")} }),
		"credentials", "Secret cloud-node-manager-windows-agent holds the client secret"),
	Entry("the client ID on a command line", plain, inController(ccm, addArg("--cluster-name=made-up-client-id")), "credentials", "holds the client ID"),
	Entry("the federated token in the cloud config", hostProcess, inCloudConfig("made-up-tenant", "made-up-federated-token"), "credentials", "holds the federated token"),

	Entry("a label that changes with each run", plain, differentEachTime(), "determinism", "Deployment cloud-controller-manager differs in a second run"),
	Entry("an order that changes with each run", plain, reorderedOnce(), "determinism", "a second run gives other objects, or another order"),
)
