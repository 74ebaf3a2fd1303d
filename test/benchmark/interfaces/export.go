package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// export holds each object of a seed as text.
type export struct {
	json [][]byte
	yaml func() ([][]byte, error)
}

// exportSeed gets what kubectl get -A --show-managed-fields would for the kinds that ccmctl diff reads.
func (in *inputs) exportSeed(ctx context.Context) (export, error) {
	seed, err := in.seed()
	if err != nil {
		return export{}, err
	}
	var objects [][]byte
	for _, kind := range [][2]string{
		{"extensions.gardener.cloud/v1alpha1", "ClusterList"},
		{"extensions.gardener.cloud/v1alpha1", "ControlPlaneList"},
		{"extensions.gardener.cloud/v1alpha1", "ExtensionList"},
		{"resources.gardener.cloud/v1alpha1", "ManagedResourceList"},
		{"apps/v1", "DeploymentList"},
		{"v1", "SecretList"},
		{"v1", "ConfigMapList"},
	} {
		list := &unstructured.UnstructuredList{}
		list.SetAPIVersion(kind[0])
		list.SetKind(kind[1])
		if err := seed.Client.List(ctx, list); err != nil {
			return export{}, err
		}
		for _, item := range list.Items {
			text, err := json.MarshalIndent(item.Object, "        ", "    ")
			if err != nil {
				return export{}, err
			}
			objects = append(objects, text)
		}
	}

	return export{json: objects, yaml: sync.OnceValues(func() ([][]byte, error) {
		converted := make([][]byte, len(objects))
		return converted, inParallel(len(objects), func(i int) (err error) {
			converted[i], err = yaml.JSONToYAML(objects[i])
			return err
		})
	})}, nil
}

// writeJSONList writes the export in the layout of kubectl get -o json.
func (in *inputs) writeJSONList(context.Context) (string, error) {
	exported, err := in.export()
	if err != nil {
		return "", err
	}
	return in.sandbox.WriteFile("list.json", slices.Concat(
		[]byte("{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n        "),
		bytes.Join(exported.json, []byte(",\n        ")),
		[]byte("\n    ],\n    \"kind\": \"List\"\n}\n"),
	))
}

// writeYAMLList writes the export in the layout of kubectl get -o yaml.
func (in *inputs) writeYAMLList(context.Context) (string, error) {
	documents, err := in.yamlDocuments()
	if err != nil {
		return "", err
	}
	list := []byte("apiVersion: v1\nitems:")
	for _, document := range documents {
		list = append(list, "\n- "...)
		list = append(list, bytes.ReplaceAll(bytes.TrimSuffix(document, []byte("\n")), []byte("\n"), []byte("\n  "))...)
	}
	return in.sandbox.WriteFile("list.yaml", append(list, "\nkind: List\n"...))
}

func (in *inputs) writeYAMLDocuments(context.Context) (string, error) {
	documents, err := in.yamlDocuments()
	if err != nil {
		return "", err
	}
	return in.sandbox.WriteFile("documents.yaml", bytes.Join(documents, []byte("---\n")))
}

func (in *inputs) yamlDocuments() ([][]byte, error) {
	exported, err := in.export()
	if err != nil {
		return nil, err
	}
	return exported.yaml()
}

// measureDecoder times kubectl's decoder on the documents. It would need gigabytes for the List.
func measureDecoder(ctx context.Context, in *inputs) (cost, error) {
	path, err := in.variable(ctx, "YAML_DOCUMENTS")
	if err != nil {
		return cost{}, err
	}
	return fastest(func(int) (cost, error) {
		return measureProcess(exec.CommandContext(ctx, self, "-decode", path), 0, "")
	})
}

func decodeAsKubectl(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := kubeyaml.NewYAMLOrJSONDecoder(file, 4096)
	for {
		if err := decoder.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
