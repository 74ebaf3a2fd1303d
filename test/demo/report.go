package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

func (d *demo) printImages(ctx context.Context) error {
	fmt.Print("\nRead back from the API servers: the cloud-controller-manager (CCM) in the seed, and the tag of each\n" +
		"cloud-node-manager (CNM) DaemonSet in the shoot.\n\n")
	return d.printTable(ctx, "SHOOT\tKUBERNETES\tCCM IMAGE\tLINUX CNM\tWINDOWS CNM", d.imageRows)
}

func (d *demo) printPods(ctx context.Context) error {
	fmt.Print("Each shoot's ManagedResources as gardener-resource-manager judges them, and the CNM pod that Kubernetes put on\n" +
		"each node. The kubelets are stand-ins: they report pods as running, but start no container, and their Nodes\n" +
		"come initialised. Nothing calls Azure.\n\n")
	return d.printTable(ctx, "SHOOT\tHEALTH\tNODE\tOS\tCNM POD", d.podRows)
}

func (d *demo) printTable(ctx context.Context, header string, rowsOf func(context.Context, *shoot) ([][]string, error)) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	for _, s := range d.shoots {
		rows, err := rowsOf(ctx, s)
		if err != nil {
			return fmt.Errorf("shoot %s: %w", s.name, err)
		}
		for _, row := range rows {
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
	}
	defer fmt.Println()
	return table.Flush()
}

func (d *demo) imageRows(ctx context.Context, s *shoot) ([][]string, error) {
	kubernetes := s.version
	if served := s.server.Describe(); served != s.version {
		kubernetes += " on " + served
	}
	ccm := &appsv1.Deployment{}
	if err := d.seed.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: "cloud-controller-manager"}, ccm); err != nil {
		return nil, err
	}
	row := []string{s.name, kubernetes, imageOf(ccm.Spec.Template)}

	for _, name := range []string{"cloud-node-manager", "cloud-node-manager-windows"} {
		cnm := &appsv1.DaemonSet{}
		switch err := s.server.Client.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: name}, cnm); {
		case apierrors.IsNotFound(err):
			row = append(row, "none")
		case err != nil:
			return nil, err
		default:
			row = append(row, imageref.Tag(imageOf(cnm.Spec.Template)))
		}
	}
	return [][]string{row}, nil
}

func imageOf(template corev1.PodTemplateSpec) string { return template.Spec.Containers[0].Image }

func (d *demo) podRows(ctx context.Context, s *shoot) (rows [][]string, _ error) {
	resources, nodes, pods := &resourcesv1alpha1.ManagedResourceList{}, &corev1.NodeList{}, &corev1.PodList{}
	if err := errors.Join(
		d.seed.Client.List(ctx, resources, client.InNamespace(s.Namespace)), s.server.Client.List(ctx, nodes), s.server.Client.List(ctx, pods),
	); err != nil {
		return nil, err
	}
	healthy := 0
	for _, resource := range resources.Items {
		if sandbox.CheckHealthy(&resource) == nil {
			healthy++
		}
	}
	for _, node := range nodes.Items {
		var found []string
		for _, pod := range pods.Items {
			if pod.Spec.NodeName == node.Name && strings.HasPrefix(pod.Name, "cloud-node-manager") {
				found = append(found, fmt.Sprintf("%s (%s)", pod.Name, pod.Status.Phase))
			}
		}
		rows = append(rows, []string{
			s.name, fmt.Sprintf("%d of %d healthy", healthy, len(resources.Items)),
			node.Name, node.Labels[corev1.LabelOSStable], cmp.Or(strings.Join(found, ", "), "none"),
		})
	}
	return rows, nil
}

func (d *demo) printCommands(ctx context.Context) error {
	kubectl, err := d.sandbox.Tool(ctx, sandbox.Kubectl)
	if err != nil {
		return err
	}

	fmt.Println("The servers stay up until Ctrl-C. Kubeconfigs:")
	if err := d.printKubeconfig(seedName, d.seed.User); err != nil {
		return err
	}
	for _, s := range d.shoots {
		if err := d.printKubeconfig(s.name, s.server.User); err != nil {
			return err
		}
	}

	last := d.shoots[len(d.shoots)-1]
	fmt.Print(strings.NewReplacer(
		"KUBECTL", shellQuote(kubectl), "DIR", shellQuote(d.sandbox.Dir), "LOG", shellQuote(d.extension.LogFile),
		"NAMESPACE", last.Namespace, "SHOOT", last.name,
	).Replace(commands))
	return nil
}

func (d *demo) printKubeconfig(name string, user *sandbox.User) error {
	path := filepath.Join(d.sandbox.Dir, name+".kubeconfig")
	fmt.Println("  " + path)
	return os.Link(user.Kubeconfig, path)
}

func shellQuote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

const commands = `
To try in another terminal:

  # Paste these two lines first. docs/operations/try-a-rollout.md goes on from them to roll out a CVE fix.
  DEMO=DIR
  on() { KUBECTL --kubeconfig "$DEMO/$1.kubeconfig" "${@:2}"; }

  # What the extension was asked for, and what it wrote
  on seed get controlplanes,extensions,managedresources --all-namespaces

  # Which images it chose, and why
  on seed -n NAMESPACE get controlplane SHOOT -o jsonpath='{.status.providerStatus}'

  # What arrived in the shoot
  on SHOOT -n kube-system get daemonsets,pods -o wide

  # Upgrade the shoot, and see the CCM follow
  on seed patch cluster NAMESPACE --type=merge -p '{"spec":{"shoot":{"spec":{"kubernetes":{"version":"1.35.0"}}}}}'
  on seed -n NAMESPACE annotate controlplane SHOOT gardener.cloud/operation=reconcile
  until on seed -n NAMESPACE get deployment cloud-controller-manager -o wide | grep -o '[^ ]*:v1.35[^ ]*'; do sleep 1; done

  # The extension's log
  tail LOG

`
