package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox"
)

func (d *demo) printTable(ctx context.Context) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SHOOT\tKUBERNETES\tCCM IMAGE\tLINUX CNM\tWINDOWS CNM")
	for _, s := range d.shoots {
		row, err := d.readBack(ctx, s)
		if err != nil {
			return fmt.Errorf("shoot %s: %w", s.name, err)
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	fmt.Print("\nRead back from the API servers: the cloud-controller-manager (CCM) in the seed, and the tag of each\n" +
		"cloud-node-manager (CNM) DaemonSet in the shoot. No pods run here, and nothing calls Azure.\n\n")
	defer fmt.Println()
	return table.Flush()
}

func (d *demo) readBack(ctx context.Context, s *shoot) ([]string, error) {
	kubernetes, err := servedVersion(s)
	if err != nil {
		return nil, err
	}
	ccm := &appsv1.Deployment{}
	if err := d.seed.Client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: "cloud-controller-manager"}, ccm); err != nil {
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
			image := imageOf(cnm.Spec.Template)
			row = append(row, image[strings.LastIndex(image, ":")+1:])
		}
	}
	return row, nil
}

func imageOf(template corev1.PodTemplateSpec) string { return template.Spec.Containers[0].Image }

// servedVersion also names the Shoot's version where the sandbox had to start another.
func servedVersion(s *shoot) (string, error) {
	server, err := discovery.NewDiscoveryClientForConfig(s.server.Config)
	if err != nil {
		return "", err
	}
	info, err := server.ServerVersion()
	if err != nil {
		return "", err
	}
	served, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return "", err
	}
	if served.String() != s.version {
		return fmt.Sprintf("%s (served by %s)", s.version, served), nil
	}
	return served.String(), nil
}

func (d *demo) printCommands(ctx context.Context) error {
	kubectl, err := d.sandbox.Tool(ctx, sandbox.Kubectl)
	if err != nil {
		say("The commands below need kubectl: %v", err)
		kubectl = "kubectl"
	}

	fmt.Println("The servers stay up until Ctrl-C. Kubeconfigs:")
	if err := d.printKubeconfig("seed", d.seed.User); err != nil {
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
		"NAMESPACE", last.namespace, "SHOOT", last.name,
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

  on() { KUBECTL --kubeconfig DIR/"$1".kubeconfig "${@:2}"; }

  # What the extension was asked for, and what it wrote
  on seed get controlplanes,extensions,managedresources --all-namespaces

  # Which images it chose, and why
  on seed -n NAMESPACE get controlplane SHOOT -o jsonpath='{.status.providerStatus}'

  # What arrived in the shoot
  on SHOOT -n kube-system get daemonsets

  # Upgrade the shoot, and see the CCM follow
  on seed patch cluster NAMESPACE --type=merge -p '{"spec":{"shoot":{"spec":{"kubernetes":{"version":"1.35.0"}}}}}'
  on seed -n NAMESPACE annotate controlplane SHOOT gardener.cloud/operation=reconcile
  until on seed -n NAMESPACE get deployment cloud-controller-manager -o wide | grep -o '[^ ]*:v1.35[^ ]*'; do sleep 1; done

  # The extension's log
  tail LOG

`
