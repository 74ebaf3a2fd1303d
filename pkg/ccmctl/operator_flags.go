package ccmctl

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/charts"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/ccmctl/values"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/images"
	"github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/pkg/plan"
)

const valuesUsage = "`file` with the chart's values, an operator Extension or a ControllerDeployment"

// operatorFlags name what an operator gives to the extension: two files, or the chart's values that hold both.
type operatorFlags struct {
	configPath    string
	overwritePath string
	valuesPath    string
	seed          string
	// addOn is nil for the commands whose answer is the same in every mode.
	addOn *bool
}

// addOperatorFlags adds --config and the flags of addOverwriteFlags.
func addOperatorFlags(cmd *cobra.Command) *operatorFlags {
	f := addOverwriteFlags(cmd)
	cmd.Flags().StringVar(&f.configPath, "config", "", "`file` with the operator's ControllerConfiguration")
	cmd.MarkFlagsMutuallyExclusive("values", "config")
	return f
}

// addOverwriteFlags adds --overwrite, --values and --seed.
func addOverwriteFlags(cmd *cobra.Command) *operatorFlags {
	f := &operatorFlags{}
	cmd.Flags().StringVar(&f.overwritePath, "overwrite", os.Getenv(images.OverwriteEnv), "`file` with an image vector overwrite; $"+images.OverwriteEnv+" sets the default")
	cmd.Flags().StringVar(&f.valuesPath, "values", "", valuesUsage)
	cmd.Flags().StringVar(&f.seed, "seed", "", "with --values, answer for the seed of this `name`, using the values of its seed group")
	cmd.MarkFlagsMutuallyExclusive("values", "overwrite")
	return f
}

// withMode adds --add-on.
func (f *operatorFlags) withMode(cmd *cobra.Command) *operatorFlags {
	f.addOn = cmd.Flags().Bool("add-on", false, "answer as in add-on mode, which deploys only the Windows variant; with --values, the default is the mode that the values set")
	return f
}

// given reports whether the flags name any file.
func (f *operatorFlags) given() bool {
	return f.configPath != "" || f.overwritePath != "" || f.valuesPath != ""
}

// load reads the files as the extension does, and prints the overwrite's warnings.
func (f *operatorFlags) load(cmd *cobra.Command) (plan.Operator, error) {
	operator, err := f.read(cmd)
	if err == nil {
		warn(cmd, operator.Images.Warnings()...)
	}
	return operator, err
}

// read is load without the overwrite's warnings.
func (f *operatorFlags) read(cmd *cobra.Command) (plan.Operator, error) {
	if f.valuesPath != "" {
		return f.readValues(cmd)
	}
	if cmd.Flags().Changed("values") || cmd.Flags().Changed("seed") {
		return plan.Operator{}, usageErrorf("no values to read: name a file with --values")
	}
	operator, err := plan.LoadOperator(f.configPath, f.overwritePath)
	operator.AddOn = f.addOn != nil && *f.addOn
	return operator, err
}

func (f *operatorFlags) readValues(cmd *cobra.Command) (plan.Operator, error) {
	file, err := values.Read(f.valuesPath)
	if err != nil {
		return plan.Operator{}, err
	}
	settings, grouped := file.For(f.seed)

	// The program's errors come first, because they name the line.
	operator, err := settings.Operator()
	if err != nil {
		return plan.Operator{}, err
	}
	if err := file.RenderChart(); err != nil {
		return plan.Operator{}, err
	}

	switch {
	case f.seed != "" && !grouped:
		warn(cmd, fmt.Sprintf("no group names the seed %s, so it gets the top-level values.", f.seed))
	case f.seed == "" && len(file.Groups) > 0:
		warn(cmd, "this answer is for the seeds outside every group. Add --seed NAME for one in a group.")
	}

	switch {
	case f.addOn == nil:
	case cmd.Flags().Changed("add-on"):
		operator.AddOn = *f.addOn
	case settings.Mode == charts.ModeStandby:
		return plan.Operator{}, fmt.Errorf("%s: in mode Standby the extension touches no shoot. Add --add-on, or --add-on=false for an owner", f.valuesPath)
	default:
		operator.AddOn = settings.Mode == charts.ModeAddOn
	}
	return operator, nil
}
