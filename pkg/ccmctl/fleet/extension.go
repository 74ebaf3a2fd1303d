package fleet

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images/imageref"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/seed/accepted"
)

// FilesUnknown is the verdict while no leader has given one on the present files.
const FilesUnknown accepted.Verdict = "Unknown"

// Extension describes this extension on one seed.
type Extension struct {
	// Version is that of the leader. While Files is unknown, it is the tag that the Deployment asks for.
	Version string      `json:"version,omitempty"`
	Mode    charts.Mode `json:"mode,omitempty"`
	// Files is the verdict on the operator's files, and Problem says more about any but Accepted.
	Files   accepted.Verdict `json:"files"`
	Problem string           `json:"problem,omitempty"`
}

// readExtension also returns the seed's name, if the chart has been told it.
func readExtension(ctx context.Context, client kubernetes.Interface) (string, *Extension, error) {
	deployments, err := client.AppsV1().Deployments("").List(ctx, named(charts.Extension))
	if apierrors.IsForbidden(err) {
		return "", &Extension{Files: FilesUnknown, Problem: "the kubeconfig may not list Deployments in all namespaces"}, nil
	}
	if err != nil {
		return "", nil, fmt.Errorf("looking for the extension's Deployment: %w", err)
	}
	if len(deployments.Items) == 0 {
		return "", nil, nil
	}
	deployment := inCharge(deployments.Items)
	seed := deployment.Annotations[charts.AnnotationSeed]
	extension := &Extension{
		Version: imageref.Tag(deployment.Spec.Template.Spec.Containers[0].Image),
		Mode:    charts.Mode(deployment.Annotations[charts.AnnotationMode]),
		Files:   FilesUnknown,
	}

	switch extension.Mode {
	case "":
		extension.Problem = "this release does not report on its files"
		return seed, extension, nil
	case charts.ModeStandby:
		extension.Problem = "a standby does not report on its files"
		return seed, extension, nil
	}
	// It lists, like all else here, so that an account needs no further verb.
	records, err := client.CoreV1().ConfigMaps(deployment.Namespace).List(ctx, named(accepted.ConfigMapName))
	if err != nil {
		return "", nil, fmt.Errorf("reading the verdict on the operator's files: %w", err)
	}
	extension.Problem = "no pod with the present files leads yet. If that lasts, look at the pods in " + deployment.Namespace
	for _, configMap := range records.Items {
		if record := accepted.RecordIn(&configMap); record.Checksum == deployment.Annotations[charts.AnnotationChecksum] {
			extension.Version, extension.Files, extension.Problem = record.Version, record.Verdict, record.Problem
		}
	}
	return seed, extension, nil
}

// inCharge prefers gardenlet's installation to the one that gardener-operator may have put beside it, and then the latest.
func inCharge(deployments []appsv1.Deployment) appsv1.Deployment {
	serving := slices.DeleteFunc(slices.Clone(deployments), func(deployment appsv1.Deployment) bool {
		return deployment.Annotations[charts.AnnotationSeed] == ""
	})
	if len(serving) == 0 {
		serving = deployments
	}
	return slices.MaxFunc(serving, func(a, b appsv1.Deployment) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
}

func named(name string) metav1.ListOptions {
	return metav1.ListOptions{FieldSelector: "metadata.name=" + name}
}
