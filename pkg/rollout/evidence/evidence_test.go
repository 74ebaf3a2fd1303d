package evidence_test

import (
	"strings"
	"time"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/agentapi"
	shootv1alpha1 "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/apis/shoot/v1alpha1"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
)

var works = HaveField("Health", shootv1alpha1.HealthWorking)

func fails(reason string) types.GomegaMatcher {
	return And(HaveField("Health", shootv1alpha1.HealthFailing), HaveField("Reason", HaveSuffix(reason)))
}

func showsNothing(reason string) types.GomegaMatcher {
	return And(HaveField("Health", BeEmpty()), HaveField("Unused", false), HaveField("Reason", ContainSubstring(reason)))
}

var isUnused = And(HaveField("Health", BeEmpty()), HaveField("Unused", true))

// judging is the body of a table about one image of the vector. The common steps come before an entry's own.
func judging(name string, common ...func(*shoot)) func(func(*shoot), types.GomegaMatcher) {
	return func(change func(*shoot), want types.GomegaMatcher) {
		s := newShoot(name)
		for _, step := range append(common, change) {
			step(s)
		}
		Expect(s.observe()).To(want)
	}
}

var _ = DescribeTable("A container in a Deployment", judging(images.CloudControllerManager),
	Entry("runs", func(*shoot) {}, works),
	Entry("is being pulled in vain", func(s *shoot) { s.pod().waits("ErrImagePull") }, fails("cannot be pulled")),
	Entry("waits for the next pull, while the old pod runs on", func(s *shoot) { s.pod().holds(oldImage); s.addPod().waits("ImagePullBackOff") },
		And(fails("container azure-cloud-controller-manager of cloud-controller-manager cannot be pulled"), HaveField("Others", []string{oldImage}))),
	Entry("cannot be created", func(s *shoot) { s.pod().waits("CreateContainerError") }, fails("cannot be created")),
	Entry("waits to restart, from an exit that was counted", func(s *shoot) { s.pod().crashLoops(9, minutesAgo(6)) }, fails("exits with code 2 (Error)")),
	Entry("has restarted since the last look", func(s *shoot) { s.pod().restarted(1, minutesAgo(4)) }, fails("exits with code 2 (Error)")),
	Entry("had restarted before the last look", func(s *shoot) { s.pod().restarted(1, minutesAgo(6)) }, works),
	Entry("had restarted long before a first look", func(s *shoot) { s.pod().restarted(1, minutesAgo(30)); s.question.Since = time.Time{} }, works),
	Entry("fails in one of three replicas", func(s *shoot) { s.addPod(); s.addPod().crashLoops(3, minutesAgo(1)) }, fails("(Error)")),
	Entry("fails, with a reference that a webhook has rewritten", func(s *shoot) {
		s.workload.Updated = true
		s.pod().holds("mirror.example/image:new").crashLoops(3, minutesAgo(1))
	}, fails("(Error)")),
	Entry("fails in the old pod only", func(s *shoot) { s.pod().holds(oldImage).crashLoops(3, minutesAgo(1)); s.addPod() }, And(works, HaveField("Others", BeEmpty()))),

	Entry("waits for a volume", func(s *shoot) { s.pod().waits("ContainerCreating") }, showsNothing("is starting")),
	Entry("waits for a Node", func(s *shoot) { s.pod().Spec.NodeName = "" }, showsNothing("waits for a Node")),
	Entry("has no pod", func(s *shoot) { s.workload.Pods = nil }, showsNothing("no pod")),
	Entry("ends with its pod", func(s *shoot) { s.pod().crashLoops(1, minutesAgo(1)).DeletionTimestamp = new(minutesAgo(1)) }, showsNothing("no pod")),
	Entry("was evicted", func(s *shoot) { s.pod().crashLoops(1, minutesAgo(1)).Status.Phase = corev1.PodFailed }, showsNothing("no pod")),
	Entry("last ran on a Node that is out", func(s *shoot) { s.pod().losesNode() }, showsNothing("not ready")),
	Entry("last failed on a Node that is out", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(2)).losesNode() }, showsNothing("not ready")),
	Entry("last failed on a Node that is gone", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(2)); s.nodes = nil }, showsNothing("not ready")),
	Entry("restarted as its Node came back", func(s *shoot) {
		setReady(s.pod().restarted(1, minutesAgo(0)).node, corev1.ConditionTrue, minutesAgo(0))
	}, showsNothing("Node was out")),
	Entry("has run for a while since", func(s *shoot) {
		setReady(s.pod().restarted(1, minutesAgo(1)).node, corev1.ConditionTrue, minutesAgo(1))
	}, works),
	Entry("was lost in a quick reboot", func(s *shoot) {
		s.pod().restarted(1, minutesAgo(0)).status().LastTerminationState.Terminated.Reason = "Unknown"
	}, showsNothing("Node was out")),
	Entry("restarts while the API server is away", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(1)); s.apiServer.Status.AvailableReplicas = 0 }, showsNothing("API server")),
	Entry("still waits to restart after that", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(3)); s.apiServerCameUp(minutesAgo(2)) }, showsNothing("API server")),
	Entry("goes on failing after that", func(s *shoot) { s.pod().crashLoops(4, minutesAgo(1)); s.apiServerCameUp(minutesAgo(2)) }, fails("(Error)")),
	Entry("cannot be pulled while the API server is away", func(s *shoot) { s.pod().waits("ErrImagePull"); s.apiServer.Status.AvailableReplicas = 0 }, fails("pulled")),

	Entry("cannot be applied", func(s *shoot) { s.keepOldImage(); s.applied("False", "ApplyFailed") },
		And(fails("cloud-controller-manager cannot be applied: denied"), HaveField("Others", []string{oldImage}))),
	Entry("is being applied once more", func(s *shoot) { s.keepOldImage(); s.applied("Progressing", "ApplyFailed") }, fails("denied")),
	Entry("is yet to be applied", func(s *shoot) { s.keepOldImage(); s.applied("Progressing", "ApplyProgressing") }, showsNothing("not been applied")),
	Entry("runs, while another object cannot be applied", func(s *shoot) { s.applied("False", "ApplyFailed") }, works),
	Entry("has its pod refused, at length", func(s *shoot) { s.pod().holds(oldImage); s.workload.Refusal = strings.Repeat("x", 5000) },
		fails("are refused: "+strings.Repeat("x", 300))),
	Entry("runs, in a ManagedResource that is ignored", func(s *shoot) { s.applied("True", "ManagedResourceIgnored") }, showsNothing("is ignored")),
	Entry("fails, in one that is about to be ignored", func(s *shoot) {
		s.pod().waits("ErrImagePull")
		s.resource.Annotations = map[string]string{resourcesv1alpha1.Ignore: "true"}
	}, showsNothing("is ignored")),
)

const driver, probe, attacher = "azure-csi-driver", "azure-csi-liveness-probe", "azure-csi-attacher"

var _ = DescribeTable("A sidecar", judging(images.CSIProvisioner),
	Entry("fails alone", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(1)) }, fails("(Error)")),
	Entry("fails beside another sidecar, which it does not need", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(1)).other(attacher).crashLoops(9, minutesAgo(2)) }, fails("(Error)")),
	Entry("fails long after the driver has restarted", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(1)).other(driver).restarted(9, minutesAgo(20)) }, fails("(Error)")),
	Entry("fails with the driver", func(s *shoot) { s.pod().crashLoops(9, minutesAgo(1)).other(driver).crashLoops(3, minutesAgo(2)) }, showsNothing(driver+" was failing")),
	Entry("restarts while another image cannot be pulled", func(s *shoot) { s.pod().crashLoops(3, minutesAgo(1)).other(driver).waits("ErrImagePull") }, showsNothing("another container")),
	Entry("runs while another image cannot be pulled", func(s *shoot) { s.pod().other(driver).waits("ErrImagePull") }, showsNothing("another container")),
	Entry("cannot be pulled, like another", func(s *shoot) { s.pod().waits("ErrImagePull").other(driver).waits("ErrImagePull") }, fails("cannot be pulled")),
)

var _ = DescribeTable("Of a driver and its liveness probe that both fail, only one is blamed",
	func(driverRestarts, probeRestarts int, driverExit, probeExit int, culprit string) {
		for name, container := range map[string]string{images.CSIDriverDisk: driver, images.CSILivenessProbe: probe} {
			s := newShoot(name)
			s.pod().other(driver).crashLoops(int32(driverRestarts), minutesAgo(time.Duration(driverExit)))
			s.pod().other(probe).crashLoops(int32(probeRestarts), minutesAgo(time.Duration(probeExit)))
			s.pod().other(attacher).crashLoops(50, minutesAgo(4))
			if container == culprit {
				Expect(s.observe()).To(fails("(Error)"))
			} else {
				Expect(s.observe()).To(showsNothing(culprit + " was failing"))
			}
		}
	},
	Entry("the driver, if it has failed more often", 4, 3, 1, 2, driver),
	Entry("the probe, if that has", 3, 4, 2, 1, probe),
	Entry("else the one that ended earlier", 3, 3, 1, 2, probe),
	Entry("else the driver", 3, 3, 1, 1, driver),
)

var _ = DescribeTable("A node manager in a DaemonSet", judging(images.CloudNodeManager),
	Entry("fails in the only new pod", func(s *shoot) { s.pod().holds(oldImage); s.addPod().waits("ErrImagePull") }, fails("cannot be pulled")),
	Entry("fails in as many pods as work", func(s *shoot) { s.addPod().crashLoops(3, minutesAgo(1)) }, fails("(Error)")),
	Entry("fails in fewer", func(s *shoot) { s.addPod(); s.addPod().crashLoops(3, minutesAgo(1)) }, works),
	Entry("works, and fails only on Nodes that are out", func(s *shoot) { s.addPod().waits("ErrImagePull").losesNode() }, works),
	Entry("has no Node to run on", func(s *shoot) { s.workload.Pods, s.workload.WantsNoPod = nil, true }, isUnused),
	Entry("is in a shoot that does not answer", func(s *shoot) { s.silence = errSilent }, showsNothing("does not answer")),
	Entry("has its pods refused", func(s *shoot) {
		s.pod().holds(oldImage)
		s.refusals = []corev1.Event{event("any", "FailedCreate", minutesAgo(3))}
	}, fails("the pods of cloud-node-manager are refused: denied")),
	Entry("had pods refused before the move", func(s *shoot) {
		s.pod().holds(oldImage)
		s.refusals = []corev1.Event{event("any", "FailedCreate", minutesAgo(61))}
	}, showsNothing("no pod")),

	Entry("leaves a new Node tainted", func(s *shoot) { s.addPod(); joinsUninitialized(s.addPod().node, minutesAgo(5)) }, fails("uninitialized on a new Node")),
	Entry("cannot be pulled on a new Node", func(s *shoot) { s.addPod(); joinsUninitialized(s.addPod().waits("ErrImagePull").node, minutesAgo(5)) }, fails("new Node")),
	Entry("has had too little time on it", func(s *shoot) { joinsUninitialized(s.addPod().node, minutesAgo(4)) }, works),
	Entry("has only just got a pod on it", func(s *shoot) {
		joinsUninitialized(s.pod().node, minutesAgo(30))
		s.pod().CreationTimestamp = minutesAgo(1)
	}, works),
	Entry("waits for a volume on it", func(s *shoot) { joinsUninitialized(s.addPod().waits("ContainerCreating").node, minutesAgo(5)) }, works),
	Entry("is not the image on it", func(s *shoot) { joinsUninitialized(s.addPod().holds(oldImage).node, minutesAgo(5)) }, works),
	Entry("finds a Node tainted since before the move", func(s *shoot) { joinsUninitialized(s.addPod().node, minutesAgo(61)) }, works),
	Entry("loses a new Node", func(s *shoot) { joinsUninitialized(s.pod().node, minutesAgo(5)); s.pod().losesNode(); s.addPod() }, works),
)

var _ = DescribeTable("An image in a Deployment and in a DaemonSet", judging(images.CSIDriverDisk),
	Entry("works in a shoot without Nodes", func(*shoot) {}, works),
	Entry("is in use before its first pod", func(s *shoot) { s.workload.Pods = nil }, showsNothing("no pod")),
	Entry("fails in a shoot that does not answer", func(s *shoot) { s.silence = errSilent; s.pod().waits("ErrImagePull") }, fails("cannot be pulled")),
)

const ensured, syncFailed = "EnsuredLoadBalancer", "SyncLoadBalancerFailed"

var _ = DescribeTable("A cloud-controller-manager that has led for half an hour",
	judging(images.CloudControllerManager, func(s *shoot) {
		s.elect("pod-0", minutesAgo(30))
		s.egressEvents = []corev1.Event{event("tcp", ensured, minutesAgo(29)), event("udp", syncFailed, minutesAgo(20))}
	}),
	Entry("fails an egress Service", func(*shoot) {}, And(fails("Service ns/udp fails (SyncLoadBalancerFailed)"), HaveField("EgressFailing", true))),
	Entry("has ensured it since", func(s *shoot) { s.egressEvents = append(s.egressEvents, event("udp", ensured, minutesAgo(19))) }, And(works, HaveField("EgressFailing", false))),
	Entry("has only tried again", func(s *shoot) {
		s.egressEvents = append(s.egressEvents, event("udp", "EnsuringLoadBalancer", minutesAgo(1)))
	}, fails(")")),
	Entry("fails one that failed before the move", func(s *shoot) { s.question.EgressFailedBefore = true }, And(works, HaveField("EgressFailing", true))),
	Entry("took the Lease after the failure", func(s *shoot) { s.elect("pod-0", minutesAgo(10)) }, works),
	Entry("is the old pod", func(s *shoot) { s.pod().holds(oldImage); s.addPod() }, works),
	Entry("has left no events", func(s *shoot) { s.egressEvents = nil }, works),
	Entry("is in a shoot that does not answer", func(s *shoot) { s.silence = errSilent }, works),
	Entry("begins to fail a user's Service", func(s *shoot) {
		s.egressEvents, s.userEvents = nil, []corev1.Event{
			event("shop", syncFailed, minutesAgo(20)), event("broken", syncFailed, minutesAgo(70)), event("broken", syncFailed, minutesAgo(20)),
		}
	}, And(works, HaveField("Notice", ContainSubstring("for Service ns/shop (")))),
)

var (
	runsNew   = agentapi.Report{Image: newImage}
	runsOld   = agentapi.Report{Image: oldImage}
	wentBack  = agentapi.Report{Image: oldImage, FailedImage: newImage, Problem: "it did not stay up"}
	isSilent  = agentapi.Report{Image: oldImage, FailedImage: newImage, TokenExpires: now.Add(-time.Minute)}
	isOffline = agentapi.Report{Image: newImage, Supplied: true}
)

var _ = DescribeTable("The Windows service", judging(images.CloudNodeManagerWindows, func(s *shoot) { s.mode = shootv1alpha1.WindowsModeService }),
	Entry("runs", func(s *shoot) { s.addHost(runsNew) }, works),
	Entry("fails on as many hosts as it runs on", func(s *shoot) { s.addHost(runsNew); s.addHost(wentBack) }, And(fails("it did not stay up"), HaveField("Others", []string{oldImage}))),
	Entry("fails on fewer", func(s *shoot) { s.addHost(runsNew); s.addHost(runsNew); s.addHost(wentBack) }, works),
	Entry("fails after it had stayed up", func(s *shoot) { s.addHost(agentapi.Report{Image: newImage, FailedImage: newImage, Problem: "ended"}) }, fails("ended")),
	Entry("is not yet started, or failed under an agent of an earlier release", func(s *shoot) { s.addHost(runsOld) }, showsNothing("not started")),
	Entry("failed under an agent that is silent", func(s *shoot) { s.addHost(isSilent) }, showsNothing("silent")),
	Entry("failed on a host that is out", func(s *shoot) { setReady(s.addHost(wentBack), corev1.ConditionUnknown, minutesAgo(1)) }, showsNothing("not ready")),
	Entry("runs a supplied executable", func(s *shoot) { s.addHost(isOffline) }, showsNothing("supplied")),
	Entry("leaves a new Node tainted", func(s *shoot) { joinsUninitialized(s.addHost(runsNew), minutesAgo(5)) }, fails("on a new Node")),
	Entry("has no agent", func(*shoot) {}, isUnused),
	Entry("is in a shoot that does not answer", func(s *shoot) { s.silence = errSilent }, showsNothing("does not answer")),
)
