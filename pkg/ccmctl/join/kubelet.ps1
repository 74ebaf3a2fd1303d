# Only SYSTEM and administrators may read the kubelet's credentials, or replace its program.
icacls.exe C:\k /inheritance:r /grant:r '*S-1-5-18:(OI)(CI)F' '*S-1-5-32-544:(OI)(CI)F'
if ($LASTEXITCODE) { throw 'C:\k could not be protected.' }

$command = 'C:\k\kubelet.exe ' + ((Get-Content C:\k\kubelet-flags.txt) -join ' ')
$service = Get-CimInstance Win32_Service -Filter "Name='kubelet'"
if (-not $service) {
    New-Service -Name kubelet -BinaryPathName $command -DependsOn containerd -StartupType Automatic
} elseif ($service.PathName -ne $command) {
    throw 'A service named kubelet exists with another command. Stop it, run "sc.exe delete kubelet", and try again.'
}
sc.exe failure kubelet reset= 3600 actions= restart/10000
Restart-Service kubelet

# The kubelet trades the bootstrap token for a certificate of its own.
$deadline = (Get-Date).AddMinutes(5)
while (-not (Test-Path C:\k\pki\kubelet-client-current.pem)) {
    if ((Get-Date) -gt $deadline) {
        throw 'The kubelet got no certificate. The token may have expired. To see its log, stop the service and run its command without --windows-service.'
    }
    Start-Sleep -Seconds 2
}
