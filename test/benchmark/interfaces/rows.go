package main

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// row is one line of the table.
type row struct {
	name    string
	measure func(context.Context, *inputs) (cost, error)
}

// allRows lists the commands as a user types them. inputs.go says what each $NAME stands for.
func allRows() []row {
	const found = 1 // the exit code for a finding
	return []row{
		ccmctl("version", 0, "."),
		ccmctl("check --values $VALUES -f $CLOUDPROFILE", 0, "can be applied"),
		ccmctl("qualify --overwrite $HOTFIXES", 0, "Findings: 0"),
		ccmctl("render -f $SHOOT", 0, "kind: Deployment"),

		ccmctl("images explain 1.34.3 --overwrite $OVERWRITE", 0, "cloud-node-manager"),
		ccmctl("images matrix --overwrite $OVERWRITE", 0, "hotfix"),
		ccmctl("images list --overwrite $OVERWRITE", 0, "hotfix"),
		ccmctl("images lint $OVERWRITE", 0, "hotfix"),
		ccmctl("images diff $OVERWRITE", 0, "hotfix"),
		ccmctl("images verify --plain-http --overwrite $MIRROR", 0, "hotfix"),
		ccmctl("images verify --contents --plain-http --overwrite $ONE_IMAGE --image cloud-controller-manager --kubernetes 1.34 --architecture amd64", 0, "/padded:"),
		ccmctl("images update --plain-http --overwrite $MIRROR", 0, newestPatch),

		ccmctl("status --kubeconfig $SEED", 0, "of which this extension owns"),
		ccmctl("status --kubeconfig $SEED --kubeconfig $SEED_AGAIN", 0, "verdict"),
		ccmctl("images find $IMAGE --kubeconfig $SEED", found, "shoot--test--"),
		ccmctl("diff --kubeconfig $SEED", 0, "restarted"),
		ccmctl("diff --kubeconfig $SEED -n "+firstNamespace, 0, firstNamespace),
		ccmctl("status -f $JSON_LIST", 0, "of which this extension owns"),
		ccmctl("render -f $JSON_LIST -n "+firstNamespace, 0, "kind: Deployment"),
		ccmctl("diff -f $JSON_LIST", 0, "restarted"),
		ccmctl("diff -f $YAML_LIST", 0, "restarted"),
		ccmctl("diff -f $YAML_DOCUMENTS", 0, "restarted"),
		{"diff's yardstick: kubectl's decoder on $YAML_DOCUMENTS", measureDecoder},

		ccmctl("doctor --kubeconfig $CLUSTER", found, "pending"),
		ccmctl("windows join vm-$RUN --kubeconfig $CLUSTER --output-dir $DIR/vm-$RUN", 0, "Wrote:"),
		ccmctl("windows leave windows-$RUN --kubeconfig $CLUSTER", 0, "windows-"),
		{"agent: installation and first pass, with the download", measureFirstPass},
		{"agent: pass that changes nothing", measureSteadyPass},

		{"webhook: median answer", measureWebhook(50)},
		{"webhook: 99th percentile", measureWebhook(99)},
	}
}

// ccmctl returns the row of a command line. The command must end with that exit code and print that text, so that a
// quick failure cannot pass for a quick answer.
func ccmctl(line string, exitCode int, prints string) row {
	return row{line, func(ctx context.Context, in *inputs) (cost, error) {
		return fastest(func(run int) (cost, error) {
			args, err := in.expand(ctx, line, run)
			if err != nil {
				return cost{}, err
			}
			return measureProcess(in.command(ctx, args...), exitCode, prints)
		})
	}}
}

var listedCommand = regexp.MustCompile(`(?m)^  (\S+)`)

// checkEveryCommandHasRow walks through the help texts below a command.
func checkEveryCommandHasRow(ctx context.Context, program string, path ...string) error {
	help, err := exec.CommandContext(ctx, program, append(slices.Clone(path), "--help")...).Output()
	if err != nil {
		return fmt.Errorf("ccmctl %s --help: %w", strings.Join(path, " "), err)
	}
	_, list, isGroup := strings.Cut(string(help), "Available Commands:\n")
	if !isGroup {
		name := strings.Join(path, " ")
		if !slices.ContainsFunc(allRows(), func(r row) bool { return strings.HasPrefix(r.name+" ", name+" ") }) {
			return fmt.Errorf("ccmctl %s has no row. Add one to test/benchmark/interfaces/rows.go", name)
		}
		return nil
	}
	list, _, _ = strings.Cut(list, "\n\n")
	for _, match := range listedCommand.FindAllStringSubmatch(list, -1) {
		if match[1] == "help" || match[1] == "completion" {
			continue // These are cobra's own.
		}
		if err := checkEveryCommandHasRow(ctx, program, append(slices.Clone(path), match[1])...); err != nil {
			return err
		}
	}
	return nil
}
