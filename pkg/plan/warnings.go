package plan

// These are the reasons of a Selection's warnings. Users see them in the status, in events and in the metrics.
const (
	// WarningImage says that an image needs attention, or that a setting does not fit the image that the shoot gets.
	WarningImage = "ImageWarning"
	// WarningIneffective says that a setting has no effect with any image.
	WarningIneffective = "IneffectiveSetting"
	// WarningRoutesResumed says that a shoot that ran without routes has them again.
	WarningRoutesResumed = "RoutesResumed"
)

// Warning tells of a problem that does not stop the shoot from being deployed.
type Warning struct {
	Reason, Text string
}

// Warnings holds warnings in the order in which they were found.
type Warnings []Warning

// Texts returns the warnings without their reasons.
func (w Warnings) Texts() (texts []string) {
	for _, warning := range w {
		texts = append(texts, warning.Text)
	}
	return texts
}

func warningsOf(reason string, texts ...string) (warnings Warnings) {
	for _, text := range texts {
		warnings = append(warnings, Warning{reason, text})
	}
	return warnings
}
