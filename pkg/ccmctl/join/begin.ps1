#Requires -RunAsAdministrator
# Joins this VM to the shoot. It needs a running containerd, and in C:\k the kubelet.exe and the files that
# `ccmctl windows join` wrote. It is safe to run again.
$ErrorActionPreference = 'Stop'

foreach ($file in 'kubelet.exe', 'bootstrap-kubeconfig', 'kubelet-config.yaml', 'kubelet-flags.txt') {
    if (-not (Test-Path "C:\k\$file")) { throw "C:\k\$file is missing. Copy it there." }
}
