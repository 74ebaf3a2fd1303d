# The shoot is in Service mode, so cloud-node-agent runs the cloud-node-manager. Arguments of this script, such as
# --registry-mirror, go to its installation.
if (-not (Test-Path C:\k\cloud-node-agent.exe)) { throw 'C:\k\cloud-node-agent.exe is missing. Copy it there, and run this again.' }

# `powershell -File` splits an argument such as --registry-ca=C:\ca.pem at its colon. The process still has them whole.
$options = $args
$typed = [Environment]::GetCommandLineArgs()
for ($i = 1; $i -lt $typed.Count; $i++) {
    if (($typed[$i] -split '[\\/]')[-1] -eq $MyInvocation.MyCommand.Name) {
        $options = @($typed | Select-Object -Skip ($i + 1))
        break
    }
}
C:\k\cloud-node-agent.exe install --kubeconfig C:\k\config @options
if ($LASTEXITCODE) { throw 'cloud-node-agent was not installed.' }
