package windows_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/gardenerextensionazurecloudprovider/gardener-extension-azure-cloud-provider/test/sandbox/sandboxtest"
)

// standIns is a PowerShell profile that gives Linux a drive C:, and prints what the script asks of Windows.
const standIns = `
$null = New-PSDrive -Name C -PSProvider FileSystem -Root $env:DRIVE_C -Scope Global
function icacls.exe { 'protected' }
function sc.exe {}
function Get-CimInstance {}
function New-Service { 'created the service' }
function Restart-Service { $null = New-Item -Force C:\k\pki\kubelet-client-current.pem }
$ErrorView = 'NormalView'
`

// runScript runs the join.ps1 in dir with a real PowerShell, on a computer of that name. The agent prints its arguments.
func runScript(ctx context.Context, dir, computer string, args ...string) (string, error) {
	GinkgoHelper()
	drive := GinkgoT().TempDir()
	Expect(os.CopyFS(filepath.Join(drive, "k"), os.DirFS(dir))).To(Succeed())
	Expect(os.Mkdir(filepath.Join(drive, "powershell"), 0o700)).To(Succeed())
	for name, content := range map[string]string{
		"powershell/profile.ps1": standIns,
		"k/kubelet.exe":          "",
		"k/cloud-node-agent.exe": "#!/bin/sh\nprintf '[%s]' \"$@\"\n",
	} {
		Expect(os.WriteFile(filepath.Join(drive, name), []byte(content), 0o700)).To(Succeed())
	}

	command := exec.CommandContext(ctx, Must(sb.PowerShell(ctx)), args...)
	command.Dir = filepath.Join(drive, "k")
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + drive, "XDG_CONFIG_HOME=" + drive, "DRIVE_C=" + drive, "COMPUTERNAME=" + computer,
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
	printed, err := command.CombinedOutput()
	return string(printed), err
}
