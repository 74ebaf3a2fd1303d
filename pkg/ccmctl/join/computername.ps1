# The shoot has no zones, so the cloud-controller-manager finds a VM by its computer name.
$node = (Select-String -Path C:\k\kubelet-flags.txt -Pattern '^--hostname-override=(.+)').Matches[0].Groups[1].Value
if ($env:COMPUTERNAME -ne $node) {
    throw ("This computer is named $env:COMPUTERNAME, and its Node would be $node. In a shoot without zones the cloud-controller-manager " +
        "deletes such a Node. Create the VM again with the computer name $node. Renaming Windows does not change the name that Azure reports.")
}
