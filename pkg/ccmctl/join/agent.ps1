# The shoot is in Service mode, so cloud-node-agent runs the cloud-node-manager. Arguments of this script, such as
# --registry-mirror, go to its installation.
if (-not (Test-Path C:\k\cloud-node-agent.exe)) { throw 'C:\k\cloud-node-agent.exe is missing. Copy it there, and run this again.' }
C:\k\cloud-node-agent.exe install --kubeconfig C:\k\config @args
if ($LASTEXITCODE) { throw 'cloud-node-agent was not installed.' }
