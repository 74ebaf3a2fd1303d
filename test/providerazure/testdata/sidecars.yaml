# The sidecars that a preview expects to stay at provider-azure's tags, whichever the vector has.
images:
- {name: csi-provisioner, tag: v6.3.0, targetVersion: '1.34 - 1.35'}
- {name: csi-attacher, tag: v4.12.0}
- {name: csi-snapshotter, tag: v8.6.0}
- {name: csi-snapshot-controller, tag: v8.6.0}
- {name: csi-liveness-probe, tag: v2.19.0}
- {name: csi-node-driver-registrar, tag: v2.17.0}
